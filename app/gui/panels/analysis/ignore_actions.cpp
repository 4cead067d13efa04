#include "panels/analysis/ignore_actions.hpp"

#include "document/navigator.hpp"
#include "parse/source/ignore_comments.hpp"
#include "project/source_writer.hpp"
#include "widgets/strings.hpp"

namespace warpbench::gui {

IgnoreActions::IgnoreActions(SourceFile& source, const LiveFindings& findings, Navigator& navigator, Requests& requests)
    : source_(source), findings_(findings), navigator_(navigator), requests_(requests) {
    connect(onLine_, &QAction::triggered, this, &IgnoreActions::ignoreOnLine);
    connect(inProject_, &QAction::triggered, this, &IgnoreActions::ignoreInProject);
    setFinding(nullptr);
}

void IgnoreActions::setFinding(const LiveFindings::Entry* entry) {
    const bool canBeSilenced = entry != nullptr && !entry->silencedBy && findings_.build();
    inProject_->setEnabled(canBeSilenced);
    onLine_->setEnabled(false);
    if (!canBeSilenced) return;

    rule_ = entry->finding.id;
    place_ = entry->finding.place;
    const Build& build = *findings_.build();
    onLine_->setEnabled(build.snapshot.traits().is_source && place_.line != 0 && build.text_of(place_.file) != nullptr);
}

void IgnoreActions::ignoreOnLine() {
    const auto build = findings_.build();
    if (!build) return;
    // These are copied, because going to the line may select another finding.
    const FindingId rule = rule_;
    const Place place = place_;
    navigator_.show(*build, place, Navigator::Intent::edit);
    // If the navigator could not open the file, it has already told the user why.
    if (source_.tabOf(place.file) != source_.activeTab()) return;

    const int line = navigator_.toEditor(*build).forward(place.line);
    if (line == 0 || source_.active().isReadOnly) {
        emit requests_.failed(
            line == 0 ? tr("The finding was not silenced, because its line has changed since the last good build.")
                      : tr("The finding cannot be silenced here, because its file is read-only."));
        return;
    }
    auto text = with_ignore_comment(source_.active().content.text, line, rule);
    if (!text) {
        emit requests_.failed(tr("The finding was not silenced: %1").arg(toQt(text.error().message)));
        return;
    }
    source_.replaceText(source_.activeTab(), std::move(*text));
}

void IgnoreActions::ignoreInProject() {
    const auto saved = source_.editProject(
        [this](std::string text) { return with_ignored_rule(std::move(text), source_.project().path, rule_); });
    if (!saved) emit requests_.failed(tr("The rule was not silenced: %1").arg(toQt(saved.error().message)));
}

}  // namespace warpbench::gui
