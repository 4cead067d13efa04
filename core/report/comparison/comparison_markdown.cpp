#include "model/units.hpp"
#include "report/build/text_report.hpp"
#include "report/comparison/answer.hpp"
#include "report/comparison/cause_words.hpp"
#include "report/comparison/comparison_text.hpp"
#include "report/comparison/comparison_words.hpp"
#include "report/comparison/traffic_words.hpp"
#include "report/first_few.hpp"
#include "report/markdown.hpp"
#include "report/profile/profile_words.hpp"
#include "report/timing/timing_words.hpp"
#include "support/shell_words.hpp"

#include <algorithm>

namespace warpbench {
namespace {

// An issue on GitHub may have 65,536 characters.
constexpr std::size_t most_markdown_diff_rows = 120;
constexpr std::size_t most_listed_pairs = 40;

/// Returns a shell comment and the nvcc command that makes one side. A compiled file gets only the comment.
std::string command_of(char side, const Build& build, const Build& other) {
    const fs::path& path = build.snapshot.path;
    if (!build.snapshot.traits().is_source)
        return fmt::format("# {}: {}, as compiled by {}\n", side, replace_all(path.filename().string(), "\n", " "),
                           build_title(build));
    const bool has_same_file_name = path != other.snapshot.path && path.filename() == other.snapshot.path.filename();
    const auto options = options_text(build.config.flags, build.config.defines);
    const auto nvcc = std::ranges::find(build.tools, "nvcc", &Tool::name);
    const std::string version = nvcc == build.tools.end() ? build.toolkit_version : nvcc->version;
    const fs::path file = has_same_file_name ? fs::path(std::string(1, side)) / path.filename() : path.filename();

    std::string command = "nvcc -cubin ";
    if (!contains(options, "-arch") && !contains(options, "-gencode"))
        command += fmt::format("-arch={} ", build.config.target.name());
    if (!options.empty()) command += options + ' ';
    command += join_shell_words(std::vector{file.string()});
    return fmt::format("# {}: nvcc {}\n{}\n", side, version, command);
}

std::string change_items_markdown(std::span<const Change* const> changes) {
    std::string text;
    for (const Change* change : changes) {
        const auto place = place_text(*change);
        text += fmt::format("- `{}`: {}{}\n", to_string(change->id), markdown_escaped(change->message),
                            place.empty() ? "" : fmt::format(" ({})", markdown_escaped(place)));
        const QuotedEvidence quoted = quoted_evidence(*change);
        for (const Evidence& item : quoted.a) text += fmt::format("  - A: {}\n", code_span(item.text));
        for (const Evidence& item : quoted.b) text += fmt::format("  - B: {}\n", code_span(item.text));
    }
    return text;
}

std::string changes_markdown(const KernelPair& pair) {
    const std::string items = change_items_markdown(changes_of(pair, ChangeLevel::main));
    return items.empty() ? "" : "\n**What changed**\n\n" + items;
}

std::string folded_markdown(std::string_view summary, const std::string& body) {
    return body.empty() ? "" : fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n", summary, body);
}

std::string timing_markdown(const Timing& timing) {
    std::string text =
        fmt::format("\n**Time** on {}; {}\n\n| L2 | A | B | |\n|---|--:|--:|---|\n",
                    markdown_escaped(timing.sides()[0].gpu.name), markdown_escaped(launch_text(timing.sides()[0])));
    for (const Timing::Round& round : timing.rounds) {
        text += fmt::format("| {} | {} | {} | **{}**. {} |\n", to_string(round.sides[0].cache),
                            format_time(round.sides[0].summary.median), format_time(round.sides[1].summary.median),
                            verdict_headline(timing, round), verdict_detail(round));
    }
    text += '\n';
    for (const Remark& remark : timing_remarks(timing)) text += fmt::format("- {}\n", markdown_escaped(remark.text));
    return text;
}

std::string profiles_markdown(const Profile& a, const Profile& b) {
    std::string text =
        fmt::format("\n**Counters** on {}\n\n| | A | B |\n|---|--:|--:|\n", markdown_escaped(b.gpu.name));
    for (const auto& [of_a, of_b] : counter_pairs(a, b))
        text += fmt::format("| {} | {} | {} |\n", of_a.title, markdown_escaped(of_a.text), markdown_escaped(of_b.text));
    text += '\n';
    for (const auto& sentence : moved_counters(a, b)) text += fmt::format("- {}\n", markdown_escaped(sentence));
    return text;
}

std::string causes_markdown(const KernelPair& pair, const Comparison& comparison) {
    std::string items;
    for (const Cause* cause : telling_causes(pair, comparison))
        items += fmt::format("- **{}** {}\n", markdown_escaped(cause_subject(*cause, comparison)),
                             markdown_escaped(cause_detail(*cause)));
    for (const auto& remark : cause_remarks(pair, comparison)) items += fmt::format("- {}\n", markdown_escaped(remark));
    return items.empty() ? "" : "\n**Why**\n\n" + items;
}

std::string traces_markdown(const KernelPair& pair, const Comparison& comparison) {
    std::string items;
    for (const auto& remark : traced_remarks(pair, comparison))
        items += fmt::format("- {}\n", markdown_escaped(remark));
    return items.empty() ? "" : "\n**Traced**\n\n" + items;
}

/// Returns empty text when nothing stands out in this view.
std::string diff_markdown(const KernelPair& pair, DiffView view, const FoldOptions& folds) {
    const auto diff = pair.diff(view);
    if (!diff) return {};
    if (std::ranges::none_of(diff->rows, [&folds](const DiffRow& row) { return stands_out(row, folds); })) return {};
    std::string body = fenced("diff", unified_diff(*diff, folds, most_markdown_diff_rows));
    if (view != DiffView::source) body += "\nUnmarked lines are shown as in B; in A they may use other registers.\n";
    return folded_markdown(fmt::format("{}: {}", title_of(view), tally_text(*diff)), body);
}

/// Chooses the pairs that are written in full: `only`, or else a lone pair, or else the first few that differ.
std::vector<const KernelPair*> pairs_in_full(const Comparison& comparison, PageLength length, const KernelPair* only) {
    std::vector<const KernelPair*> chosen;
    for (const KernelPair& pair : comparison.pairs) {
        const bool is_worth_writing = comparison.pairs.size() == 1 || pair.code.kind != VerdictKind::identical;
        const bool is_chosen = only != nullptr ? &pair == only : is_worth_writing;
        if (is_chosen) chosen.push_back(&pair);
        if (chosen.size() == most_shown(length, most_markdown_pairs)) break;
    }
    return chosen;
}

std::string pair_markdown(const KernelPair& pair, const Comparison& comparison, const FoldOptions& folds) {
    std::string text =
        fmt::format("\n### {}\n\n> {}\n\n**{}**: {}. {}\n\n| | A | B | B \u2212 A |\n|---|--:|--:|--:|\n",
                    markdown_escaped(pair_name(pair)), markdown_escaped(answer_text(pair, comparison)),
                    title_of(pair.code.kind), markdown_escaped(pair.code.reason), ptx_sentence(pair));
    for (const FigureRow& row : figure_rows(pair))
        text += fmt::format("| {} | {} | {} | {} |\n", row.title, row.a, row.b, row.difference);
    if (pair.timing) text += timing_markdown(*pair.timing);
    if (pair.profile_a) text += profiles_markdown(*pair.profile_a, *pair.profile_b);
    text += changes_markdown(pair);
    if (comparison.causes_are_known) text += causes_markdown(pair, comparison);
    text += traces_markdown(pair, comparison);
    text += folded_markdown("Details", change_items_markdown(changes_of(pair, ChangeLevel::detail)));
    for (const DiffView view : {DiffView::source, DiffView::ptx, DiffView::sass})
        text += diff_markdown(pair, view, folds);
    return text;
}

std::string pairs_markdown(const Comparison& comparison, PageLength length) {
    const std::size_t most = most_shown(length, most_listed_pairs);
    std::string text = "\n| Kernel | Verdict | Changed | Registers | Instructions |\n|---|---|--:|--:|--:|\n";
    for (const KernelPair& pair : first_few(comparison.pairs, most)) {
        text += fmt::format("| {} | {} | {} | {} | {} |\n", markdown_escaped(pair_name(pair)), title_of(pair.code.kind),
                            share_text(pair), from_to_text(pair, &Resources::registers),
                            from_to_text(pair, &Resources::instructions));
    }
    const auto count_the_rest = [&](std::size_t rows) {
        if (rows > most) text += fmt::format("| and {} more | | | | |\n", rows - most);
    };
    count_the_rest(comparison.pairs.size());
    for (const Function* kernel : first_few(comparison.only_a, most))
        text += fmt::format("| {} | Only in A | | | |\n", markdown_escaped(kernel->label));
    count_the_rest(comparison.only_a.size());
    for (const Function* kernel : first_few(comparison.only_b, most))
        text += fmt::format("| {} | Only in B | | | |\n", markdown_escaped(kernel->label));
    count_the_rest(comparison.only_b.size());
    std::string items;
    for (const auto& sentence : common_substitutions(comparison))
        items += fmt::format("- {}\n", markdown_escaped(sentence));
    return text + folded_markdown("Substitutions in many kernels", items);
}

}  // namespace

std::string comparison_markdown(const Comparison& comparison, const FoldOptions& folds, PageLength length,
                                const KernelPair* only) {
    const Build& a = *comparison.a.inspection.build;
    const Build& b = *comparison.b.inspection.build;
    const auto [label_a, label_b] = side_labels(comparison.factors);
    std::string text =
        fmt::format("## {} (A) against {} (B)\n\n{}", markdown_escaped(label_a), markdown_escaped(label_b),
                    fenced("sh", command_of('A', a, b) + command_of('B', b, a)));
    if (only == nullptr && comparison.pairs.size() + comparison.only_a.size() + comparison.only_b.size() > 1)
        text += pairs_markdown(comparison, length);
    for (const KernelPair* pair : pairs_in_full(comparison, length, only))
        text += pair_markdown(*pair, comparison, folds);
    for (const auto& caveat : comparison.caveats) text += fmt::format("\nNote: {}\n", markdown_escaped(caveat));
    text += fmt::format("\n<sub>Warpbench {}", WARPBENCH_VERSION);
    if (comparison.builds_for_causes > 0) {
        const auto builds = static_cast<std::size_t>(comparison.builds_for_causes);
        text += fmt::format("; the causes were found with {} between A and B", count_of(builds, "build"));
    }
    text += "</sub>\n";
    // The report may be published, so the user's folders are taken out of it.
    for (const Build* build : {&a, &b}) {
        if (const auto folder = build->snapshot.path.parent_path(); folder.has_relative_path())
            text = replace_all(text, folder.string() + '/', "");
    }
    return text;
}

}  // namespace warpbench
