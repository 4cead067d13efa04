#include "request/make_build.hpp"

#include "parse/source/ignore_comments.hpp"
#include "request/header_part.hpp"

#include <algorithm>

namespace warpbench {
namespace {

Build with_comment_warnings(Build build) {
    std::ranges::move(ignore_comment_warnings(build), std::back_inserter(build.diagnostics));
    return build;
}

}  // namespace

Result<BuildResult> make_build(const Request& request, const CompileOptions& options, const std::string& kernel,
                               const std::stop_token& stop) {
    const Toolkit& toolkit = request.toolkit();
    switch (request.snapshot().kind()) {
        case InputKind::cuda_source: {
            WB_TRY(made, compile_with_kernel(toolkit, request.snapshot(), request.config(), kernel, options, stop));
            Build build = with_comment_warnings(std::move(made.build));
            const std::vector<fs::path>& headers = request.input().wanted_headers;
            if (!headers.empty()) build = part_in_headers(std::move(build), headers);
            return BuildResult{toolkit, std::move(build), std::move(made.kernel)};
        }
        case InputKind::ptx: {
            WB_TRY(build, compile(toolkit, request.snapshot(), request.config(), options, stop));
            return BuildResult{toolkit, with_comment_warnings(std::move(build)), kernel};
        }
        case InputKind::compiled_file:
            break;
    }
    WB_TRY(opened, open_compiled_file(*request.input().compiled, request.config().target, request.machine()->toolkits,
                                      options, stop));
    return BuildResult{std::move(opened.toolkit), std::move(opened.build), kernel};
}

std::string WorkingToolkit::describe(Target failed) const {
    if (target == failed) return fmt::format("CUDA {} builds this", toolkit.version);
    return fmt::format("CUDA {} builds this for {}", toolkit.version, target.name());
}

std::optional<WorkingToolkit> find_working_toolkit(const Request& failed, const CompileOptions& options,
                                                   const std::string& kernel, const std::stop_token& stop) {
    if (!failed.snapshot().traits().is_source) return std::nullopt;
    Choices choices = failed.choices();
    choices.aim = failed.config().target;
    for (const Toolkit& toolkit : failed.machine()->toolkits.toolkits) {
        if (toolkit.root == failed.toolkit().root || stop.stop_requested()) continue;
        choices.overrides.toolkit = toolkit.root.string();
        const auto request = resolve(failed.input(), choices, failed.machine(), stop);
        if (!request) continue;
        const auto made = make_build(*request, options, kernel, stop);
        if (made && made->build.ok()) return WorkingToolkit{toolkit, request->config().target};
    }
    return std::nullopt;
}

}  // namespace warpbench
