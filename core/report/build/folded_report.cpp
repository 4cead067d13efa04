#include "report/build/folded_report.hpp"

#include "report/build/findings_report.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

/// A template gets at most this many sections that have no findings of their own. One line sums up the rest.
constexpr std::size_t most_plain_sections = 3;

bool is_instance(const Function& function) {
    return template_name_of(function) != function.short_name;
}

/// The parts that stand under one heading.
struct ReportSection {
    const ReportPart* first = nullptr;
    std::vector<std::string> labels{};
    std::vector<const FoldedFinding*> own{};
    std::size_t shared = 0;  ///< the number of its findings that other sections have too
};

/// Puts the parts into sections, and each finding into its section or else into `shared`.
std::vector<ReportSection> sections_of(std::span<const ReportPart> parts, std::span<const FoldedFinding> folded,
                                       std::vector<const FoldedFinding*>& shared) {
    std::vector<std::vector<const FoldedFinding*>> findings_of_part(parts.size());
    for (const FoldedFinding& each : folded) {
        for (const FindingInFunction& member : each.members) findings_of_part[member.part].push_back(&each);
    }

    using SectionKey = std::tuple<std::string_view, std::string_view, std::vector<const FoldedFinding*>, std::size_t>;
    std::map<SectionKey, std::size_t> indices;
    std::vector<ReportSection> sections;
    std::vector<std::size_t> section_of_part;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const ReportPart& part = parts[i];
        SectionKey key{template_name_of(part.function), part.summary, findings_of_part[i],
                       part.findings.silenced.size()};
        const auto [entry, is_new] = indices.try_emplace(std::move(key), sections.size());
        if (is_new) sections.push_back({&part});
        sections[entry->second].labels.push_back(part.function.label);
        section_of_part.push_back(entry->second);
    }

    for (const FoldedFinding& each : folded) {
        std::set<std::size_t> holders;
        for (const FindingInFunction& member : each.members) holders.insert(section_of_part[member.part]);
        if (holders.size() == 1) {
            sections[*holders.begin()].own.push_back(&each);
            continue;
        }
        shared.push_back(&each);
        for (const std::size_t holder : holders) ++sections[holder].shared;
    }
    return sections;
}

std::string section_heading(const ReportSection& section) {
    std::vector<std::string> counts;
    if (!section.own.empty()) counts.push_back(count_of(section.own.size(), "finding"));
    if (section.shared > 0) counts.push_back(count_of(section.shared, "shared finding") + " below");
    if (counts.empty()) counts.emplace_back("no findings");
    if (const std::size_t silenced = section.first->findings.silenced.size(); silenced > 0)
        counts.push_back(fmt::format("{} silenced", silenced));
    return fmt::format("{}: {}\n", first_few_text(section.labels), join(counts, ", "));
}

std::string sections_text(std::span<const ReportSection> sections) {
    std::map<std::string_view, std::size_t> plain_sections;
    std::map<std::string_view, std::vector<std::string>> left_out;
    std::string text;
    for (const ReportSection& section : sections) {
        const Function& function = section.first->function;
        const std::string_view name = template_name_of(function);
        const bool is_plain_instance = is_instance(function) && section.own.empty();
        if (is_plain_instance) ++plain_sections[name];
        if (is_plain_instance && plain_sections[name] > most_plain_sections) {
            left_out[name].insert(left_out[name].end(), section.labels.begin(), section.labels.end());
            continue;
        }
        text += '\n' + section_heading(section) + section.first->summary;
        // A summary of several paragraphs ends in a table, which is set off from the findings.
        if (!section.own.empty() && contains(section.first->summary, "\n\n")) text += '\n';
        for (const FoldedFinding* each : section.own) text += folded_finding_text(*each);
    }
    for (const auto& [name, labels] : left_out) {
        text +=
            fmt::format("\n{}: no findings of their own. --kernel gives the details of one.\n", first_few_text(labels));
    }
    return text;
}

std::string silenced_paragraph(std::span<const SilencedFinding> silenced) {
    return silenced.empty() ? "" : fmt::format("\n{}\n", silenced_text(silenced));
}

}  // namespace

std::string sharers_count_text(const FoldedFinding& folded) {
    const bool is_one_template = std::ranges::all_of(folded.members, [&folded](const FindingInFunction& member) {
        return template_name_of(member.function) == template_name_of(folded.function);
    });
    return count_of(folded.members.size(), is_one_template && is_instance(folded.function) ? "instance" : "function");
}

std::string sharers_text(const FoldedFinding& folded) {
    if (folded.members.size() < 2) return {};
    std::vector<std::string> labels;
    labels.reserve(folded.members.size());
    for (const FindingInFunction& member : folded.members) labels.push_back(member.function.label);
    return fmt::format("{} have this: {}.{}", sharers_count_text(folded), first_few_text(labels),
                       folded.figures_differ ? " The figures are those of the first." : "");
}

std::string folded_finding_text(const FoldedFinding& folded) {
    return finding_text(folded.finding, sharers_text(folded));
}

std::string folded_report(std::span<const ReportPart> parts) {
    std::vector<FindingInFunction> reported;
    std::vector<SilencedFinding> silenced;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        for (const Finding& finding : parts[i].findings.reported) reported.push_back({parts[i].function, finding, i});
        std::ranges::copy(parts[i].findings.silenced, std::back_inserter(silenced));
    }
    const std::vector<FoldedFinding> folded = fold_findings(std::move(reported));
    std::vector<const FoldedFinding*> shared;
    std::string text = sections_text(sections_of(parts, folded, shared));
    if (!shared.empty()) text += fmt::format("\n{}\n", count_of(shared.size(), "shared finding"));
    for (const FoldedFinding* each : shared) text += folded_finding_text(*each);
    return text + silenced_paragraph(silenced);
}

std::string folded_findings_text(const Function& function, const SiftedFindings& findings) {
    std::vector<FindingInFunction> reported;
    reported.reserve(findings.reported.size());
    for (const Finding& finding : findings.reported) reported.push_back({function, finding});
    std::string text = reported.empty() ? "No findings\n" : "";
    for (const FoldedFinding& each : fold_findings(std::move(reported))) text += folded_finding_text(each);
    return text + silenced_paragraph(findings.silenced);
}

}  // namespace warpbench
