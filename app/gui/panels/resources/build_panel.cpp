#include "panels/resources/build_panel.hpp"

#include "document/config_choice.hpp"
#include "document/navigator.hpp"
#include "document/requests.hpp"
#include "files/source_file.hpp"
#include "live/live_build.hpp"
#include "live/live_inspection.hpp"
#include "live/live_kernel.hpp"
#include "live/live_provisional.hpp"
#include "names/labels.hpp"
#include "report/build/text_report.hpp"
#include "toolchain/install.hpp"
#include "widgets/strings.hpp"

#include <QStringList>
#include <algorithm>

namespace warpbench::gui {

BuildPanel::BuildPanel(const Sources& sources, const QString& name, const QString& title)
    : Panel(name, title),
      source_(sources.source),
      builds_(sources.builds),
      kernel_(sources.kernel),
      inspections_(sources.inspections),
      provisional_(sources.provisional),
      navigator_(sources.navigator),
      requests_(sources.requests),
      config_(sources.config) {}

bool BuildPanel::showWhyNoFunction() {
    if (kernel_.function() != nullptr) return false;
    const auto& error = builds_.error();
    if (error && error->kind == ErrorKind::missing_toolkit) {
        showMissingToolkit(*error);
    } else if (builds_.hasFailed()) {
        showFirstError();
    } else if (!builds_.shown()) {
        showEmpty(tr("Building\u2026"));
    } else if (!builds_.shown()->templates.empty()) {
        showTemplates();
    } else {
        showEmpty(tr("Nothing to show"), toQt(no_kernels_text(*builds_.shown())));
    }
    return true;
}

void BuildPanel::showMissingToolkit(const Error& error) {
    const auto spec = config_.spec();
    const QString release = toQt(spec && is_version(spec->toolkit) ? release_of(spec->toolkit) : recommended_release);
    showEmpty(tr("A CUDA toolkit is needed"), sentence(error.message),
              {tr("Install CUDA %1").arg(release), [this, release] { emit requests_.installRequested(release); }});
}

void BuildPanel::showFirstError() {
    const auto diagnostics = builds_.diagnostics();
    const Diagnostic first = *std::ranges::find(diagnostics, Severity::error, &Diagnostic::severity);
    Offer offer;
    if (first.line > 0) {
        const Place place{first.file, first.line, first.source_line};
        const QString file = menuText(pathText(fs::path(first.file).filename()));
        const bool isInSource = place.file == source_.snapshot().path.native();
        offer.text = isInSource ? tr("Go to line %1").arg(first.line) : tr("Go to %1:%2").arg(file).arg(first.line);
        offer.act = [this, place, build = builds_.latest()] {
            navigator_.show(*build, place, Navigator::Intent::edit);
        };
    } else if (builds_.latest() && !builds_.latest()->snapshot.instances.empty()) {
        offer = {tr("Edit the instances\u2026"), [this] { emit requests_.instancesRequested(); }};
    }
    const bool isSource = source_.snapshot().traits().is_source;
    showEmpty(isSource ? tr("The build failed") : tr("The file cannot be read"), sentence(first.message), offer);
}

void BuildPanel::showTemplates() {
    constexpr qsizetype most = 3;
    QStringList names;
    for (const KernelTemplate& each : builds_.shown()->templates) names << toQt(shortened(each.text()));
    if (const qsizetype others = names.size() - most; others > 1) {
        names.resize(most);
        names << tr("and %1 more").arg(others);
    }
    showEmpty(tr("This file has only templates, which produce no code until they are instantiated"), names.join('\n'),
              {tr("Add an instance\u2026"), [this] { emit requests_.instancesRequested(); }});
}

bool BuildPanel::showWhyNoSass() {
    if (inspections_.sassCode() != nullptr) return false;
    const auto error = inspections_.current() ? inspections_.current()->sass_error : std::nullopt;
    if (error && error->kind == ErrorKind::missing_disassembler) {
        const QString release = toQt(builds_.toolkit().version);
        showEmpty(
            tr("SASS needs nvdisasm"),
            tr("This CUDA %1 toolkit has no nvdisasm, and no compatible one was found. The PTX and the figures work "
               "without it.")
                .arg(release),
            {tr("Install nvdisasm %1").arg(release), [this, release] { emit requests_.installRequested(release); }});
    } else if (error) {
        showEmpty(tr("The cubin could not be disassembled"), sentence(error->message));
    } else if (inspections_.isDisassembling()) {
        showEmpty(tr("Disassembling\u2026"));
    } else {
        showEmpty(tr("%1 has no SASS of its own").arg(toQt(kernel_.function()->short_name)));
    }
    return true;
}

Label* BuildPanel::staleMark() {
    auto* mark = new Label(Tone::warning, tr("Stale"));
    mark->setToolTip(tr("The latest build failed. This is the last one that succeeded."));
    mark->setVisible(false);
    const auto showOrHide = [this, mark] { mark->setVisible(showsStaleBuild()); };
    connect(&builds_, &LiveBuild::finished, mark, showOrHide);
    connect(&provisional_, &LiveProvisional::kernelChanged, mark, showOrHide);
    connect(&provisional_, &LiveProvisional::inspectedChanged, mark, showOrHide);
    return mark;
}

bool BuildPanel::showsStaleBuild() const {
    return builds_.isStale();
}

}  // namespace warpbench::gui
