#include "shell/includer_finder.hpp"

#include "request/header_build.hpp"
#include "request/includers.hpp"
#include "shell/document.hpp"
#include "widgets/strings.hpp"

namespace warpbench::gui {

IncluderFinder::IncluderFinder(Document& document) : document_(document) {
    connect(&document.source, &SourceFile::leaving, this, [this] {
        lane_.cancel();
        isFirstBuild_ = true;
    });
    connect(&document.builds, &LiveBuild::finished, this, &IncluderFinder::takeBuild);
}

void IncluderFinder::takeBuild() {
    SourceFile& source = document_.source;
    const std::shared_ptr<const Build> build = document_.builds.latest();
    if (!build) return;
    source.setIncluded(build->user_headers);

    const SourceRole& role = *source.tabs()[source.compiledTab()].source;
    if (!isFirstBuild_) return;
    isFirstBuild_ = false;
    if (!role.standsAlone && !role.isUntitled && needs_includer(*build)) search();
}

void IncluderFinder::search() {
    lane_.submit(
        [input = document_.config.input(), choices = document_.config.choices(),
         setup = document_.machine.setup()](const std::stop_token& stop) -> Result<RequestedBuild> {
            WB_CHECK(choices);
            WB_TRY(request, resolve(input, *choices, setup, stop));
            return build_alone_or_through_includer(std::move(request), {}, "", stop);
        },
        [this](const Result<RequestedBuild>& found) {
            SourceFile& source = document_.source;
            if (found && found->request.snapshot().path == source.snapshot().path) return;
            const auto opened = found.and_then([&source](const RequestedBuild& through) {
                return source.compileThrough(through.request.snapshot().path);
            });
            if (!opened) {
                emit document_.requests.failed(sentence(opened.error().message));
                return;
            }
            // This build has only the header's kernels, and its last note says why it was made.
            const Build& build = found->made.build;
            if (!build.kernels.empty()) document_.kernelChoice.choose(build.kernels.front());
            emit switched(toQt(build.diagnostics.back().message) + '.');
        });
}

}  // namespace warpbench::gui
