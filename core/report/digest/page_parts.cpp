#include "report/digest/page_parts.hpp"

#include "model/units.hpp"
#include "names/labels.hpp"
#include "report/check/check_report.hpp"
#include "report/digest/line_findings.hpp"
#include "report/profile/profile_words.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace warpbench {
namespace {

std::set<Target> targets_of(const Digest& digest) {
    std::set<Target> targets;
    for (const FileDigest& file : digest.files) targets.insert(file.targets.begin(), file.targets.end());
    return targets;
}

PageItem finding_item(const LineFinding& each, const Digest& digest) {
    const Finding& finding = each.finding;
    std::string place = each.kernels.front()->source;
    if (finding.place.line != 0)
        place = fmt::format("{}:{}", digest.shown_path(finding.place.file), finding.place.line);
    std::string kernels = shortened(each.kernels.front()->kernel.label);
    if (each.kernels.size() > 1) kernels += fmt::format(" and {} more", each.kernels.size() - 1);
    std::string message = finding.message;
    if (const std::string origin = measured_text(finding); !origin.empty()) message += fmt::format(" ({})", origin);
    PageItem item{fmt::format("{}: {}: {} [{}] in {}", place, to_string(finding.severity), message,
                              to_string(finding.id), kernels)};
    if (!finding.advice.empty()) item.details.push_back("Try: " + finding.advice);
    return item;
}

/// Groups sources by their message, and keeps the messages in the order in which they first appear.
class SourcesByMessage {
public:
    void add(const std::string& message, const std::string& source) {
        const auto [entry, is_new] = indices_.try_emplace(message, groups.size());
        if (is_new) groups.push_back({message, {}});
        std::vector<std::string>& sources = groups[entry->second].second;
        if (sources.empty() || sources.back() != source) sources.push_back(source);
    }

    std::vector<std::pair<std::string, std::vector<std::string>>> groups;

private:
    std::map<std::string, std::size_t> indices_;
};

PageSection failures_section(const Digest& digest) {
    SourcesByMessage failures;
    for (const FileDigest& file : digest.files) {
        if (file.error) failures.add(file.error->message, file.source);
    }
    PageSection section{"Files that failed"};
    for (const auto& [message, sources] : failures.groups)
        section.items.push_back({fmt::format("{}: {}", first_few_text(sources), message)});
    return section;
}

std::string diagnostic_line(const Diagnostic& diagnostic, const Digest& digest) {
    std::string text = fmt::format("{}: {}", to_string(diagnostic.severity), diagnostic.message);
    if (diagnostic.file.empty()) return text;
    return fmt::format("{}:{}: {}", digest.shown_path(diagnostic.file), diagnostic.line, text);
}

}  // namespace

std::string grouped_count(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", format_grouped(static_cast<std::int64_t>(count)), noun, count == 1 ? "" : "s");
}

Tally& Tally::add(std::size_t count, std::string_view one, std::string_view several) {
    if (count > 0)
        clauses_.push_back(
            fmt::format("{} {}", format_grouped(static_cast<std::int64_t>(count)), count == 1 ? one : several));
    return *this;
}

std::string Tally::after(const std::string& subject) const {
    return clauses_.empty() ? subject : fmt::format("{}: {}", subject, join(clauses_, ", "));
}

std::string subject_of(const Digest& digest) {
    return digest.is_project ? digest.root.filename() : digest.files.front().path.filename();
}

std::string configs_text(const Digest& digest) {
    std::set<std::string> toolkits;
    for (const FileDigest& file : digest.files) {
        if (!file.toolkit.empty()) toolkits.insert("CUDA " + file.toolkit);
    }
    std::vector<std::string> targets;
    std::ranges::transform(targets_of(digest), std::back_inserter(targets), &Target::name);
    std::vector<std::string> parts{join_with_and(std::vector(toolkits.begin(), toolkits.end())),
                                   join_with_and(targets)};
    std::erase(parts, "");
    return join(parts, ", ");
}

std::string files_total(const Digest& digest) {
    const auto changed = [&digest](FileChange change) {
        return static_cast<std::size_t>(std::ranges::count(digest.files, change, &FileDigest::change));
    };
    std::string text = Tally()
                           .add(digest.count(FileStatus::failed), "failed")
                           .add(digest.count(FileStatus::unaffected), "unaffected")
                           .add(digest.count(FileStatus::no_kernels), "without kernels")
                           .add(changed(FileChange::added), "added")
                           .add(changed(FileChange::deleted), "deleted")
                           .add(changed(FileChange::moved), "moved")
                           .after(grouped_count(digest.files.size(), "file"));
    std::set<std::string> databases;
    std::size_t without_database = 0;
    for (const FileDigest& file : digest.files) {
        if (!file.database.empty()) databases.insert(digest.shown_path(file.database));
        if (file.database.empty() && !file.targets.empty()) ++without_database;
    }
    if (databases.empty()) return without_database > 0 ? text + "; no flags from a build system" : text;
    text += "; flags from " + first_few_text({databases.begin(), databases.end()});
    if (without_database > 0) text += fmt::format(", except for {} of the files", without_database);
    return text;
}

KernelColumns::KernelColumns(const Digest& digest)
    : has_source_(digest.is_project), has_target_(targets_of(digest).size() > 1) {}

PageSection KernelColumns::section(std::string title, PageSection::Rank rank, const TextRow& more_columns) const {
    PageSection section{std::move(title), rank, {"Kernel"}};
    if (has_source_) section.columns.emplace_back("Source");
    if (has_target_) section.columns.emplace_back("Target");
    section.left_columns = section.columns.size();
    section.columns.insert(section.columns.end(), more_columns.begin(), more_columns.end());
    return section;
}

TextRow KernelColumns::row(const std::string& label, const std::string& source, Target target) const {
    TextRow row{label};
    if (has_source_) row.push_back(source);
    if (has_target_) row.push_back(target.name());
    return row;
}

PageSection kernels_section(const Digest& digest, std::string title, PageSection::Rank rank,
                            std::span<const KernelDigest* const> kernels) {
    const KernelColumns columns(digest);
    PageSection section = columns.section(std::move(title), rank,
                                          {"Registers", "Spills", "Stack", "Shared", "Occupancy", "Instructions"});
    for (const KernelDigest* each : kernels) {
        TextRow row = columns.row(each->kernel.label, each->source, each->target);
        for (const GuardedFigure figure : built_figures)
            row.push_back(guarded_value_text(figure, each->figure(figure)));
        row.push_back(format_figure(each->kernel.resources.instructions, Unit::count));
        section.rows.push_back(std::move(row));
    }
    return section;
}

void add_findings_sections(Page& page, const Digest& digest, std::string_view adjective) {
    const auto title = [adjective](std::string_view capital, std::string_view plain) {
        return fmt::format("{}{} by line", adjective, adjective.empty() ? capital : plain);
    };
    PageSection warnings{title("Warnings", "warnings")};
    PageSection notes{title("Notes", "notes"), PageSection::Rank::minor};
    for (const LineFinding& each : findings_by_line(digest)) {
        PageSection& section = each.finding.severity == Severity::note ? notes : warnings;
        section.items.push_back(finding_item(each, digest));
    }
    page.sections.push_back(std::move(warnings));
    page.sections.push_back(std::move(notes));
}

void add_closing_sections(Page& page, const Digest& digest) {
    page.sections.push_back(failures_section(digest));

    PageSection remarks{"Remarks"};
    for (const std::string& note : digest.notes) remarks.items.push_back({note});
    SourcesByMessage caveats;
    SourcesByMessage general;
    SourcesByMessage placed;
    for (const FileDigest& file : digest.files) {
        for (const std::string& caveat : file.caveats) caveats.add(caveat, file.source);
        if (!digest.is_project) continue;
        if (file.is_before_link)
            caveats.add("the figures are those before the link, which may change them", file.source);
        for (const Diagnostic& each : file.diagnostics) {
            SourcesByMessage& group = each.file.empty() && !file.error ? general : placed;
            group.add(diagnostic_line(each, digest), file.source);
        }
    }
    const auto item_of = [&digest](const std::string& message, const std::vector<std::string>& sources) {
        if (sources.size() == digest.files.size()) return PageItem{message};
        const std::string files = sources.size() == 1 ? sources.front() : grouped_count(sources.size(), "file");
        return PageItem{fmt::format("{} ({})", message, files)};
    };
    for (const auto& [message, sources] : caveats.groups) remarks.items.push_back(item_of(message, sources));

    // A message that several files share concerns the whole project, and becomes a remark. One file's own notes, such
    // as those on its flags, are shown only on request.
    PageSection messages{"Build messages", PageSection::Rank::on_request};
    for (const auto& [message, sources] : general.groups) {
        const bool is_about_the_project = sources.size() > 1 || digest.files.size() == 1;
        PageSection& section = is_about_the_project ? remarks : messages;
        section.items.push_back(item_of(message, sources));
    }
    for (const auto& [message, sources] : placed.groups) messages.items.push_back(item_of(message, sources));
    page.sections.push_back(std::move(remarks));
    page.sections.push_back(std::move(messages));

    if (!digest.is_project) return;
    PageSection files{"Files", PageSection::Rank::on_request, {"Source", "Status"}, 2};
    for (const FileDigest& file : digest.files) files.rows.push_back({file.source, std::string(file.status_name())});
    for (const std::string& name : digest.left_out) files.rows.push_back({name, "left out"});
    page.sections.push_back(std::move(files));
}

}  // namespace warpbench
