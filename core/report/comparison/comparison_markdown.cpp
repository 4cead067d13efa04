#include "model/units.hpp"
#include "report/comparison_text.hpp"
#include "report/comparison_words.hpp"
#include "report/markdown.hpp"
#include "report/profile_words.hpp"
#include "report/text_report.hpp"
#include "report/timing_words.hpp"
#include "support/shell_words.hpp"

#include <algorithm>

namespace warpbench {
namespace {

// An issue on GitHub may have 65,536 characters.
constexpr std::size_t most_rows = 120;
constexpr std::size_t most_pairs = 3;
constexpr std::size_t most_listed = 40;
constexpr std::size_t evidence_shown = 2;

std::string command_of(char side, const Build& build, const Build& other) {
    const fs::path& path = build.snapshot.path;
    if (build.snapshot.is_compiled)
        return fmt::format("# {}: {}, as compiled by {}\n", side, replace_all(path.filename().string(), "\n", " "),
                           build_title(build));
    const bool namesakes = path != other.snapshot.path && path.filename() == other.snapshot.path.filename();
    const auto options = options_text(build.config.flags, build.config.defines);
    const auto nvcc = std::ranges::find(build.tools, "nvcc", &Tool::name);
    return fmt::format("# {}: nvcc {}\nnvcc -cubin {}{}{}{}\n", side,
                       nvcc == build.tools.end() ? build.toolkit_version : nvcc->version,
                       contains(options, "-arch") || contains(options, "-gencode")
                           ? ""
                           : fmt::format("-arch={} ", build.config.target.name()),
                       options, options.empty() ? "" : " ",
                       join_shell_words(std::vector{
                           (namesakes ? fs::path(std::string(1, side)) / path.filename() : path.filename()).string()}));
}

std::string changes_markdown(const KernelPair& pair) {
    std::string text = pair.changes.empty() ? "" : "\n**What changed**\n\n";
    for (const Change& change : pair.changes) {
        const auto place = place_text(change);
        text += fmt::format("- `{}`: {}{}\n", to_string(change.id), escaped(change.message),
                            place.empty() ? "" : fmt::format(" ({})", escaped(place)));
        for (const auto& [side, evidence] : {std::pair{'A', &change.evidence_a}, std::pair{'B', &change.evidence}}) {
            for (const Evidence& item : std::span(*evidence).first(
                     change.evidence_is_worth_quoting() ? std::min(evidence->size(), evidence_shown) : 0)) {
                text += fmt::format("  - {}: {}\n", side, code_span(item.text));
            }
        }
    }
    return text;
}

std::string timing_markdown(const Timing& timing) {
    std::string text = fmt::format("\n**Time** on {}; {}\n\n| L2 | A | B | |\n|---|--:|--:|---|\n",
                                   escaped(timing.sides()[0].gpu.name), escaped(launch_text(timing.sides()[0])));
    for (const Timing::Round& round : timing.rounds) {
        text += fmt::format("| {} | {} | {} | **{}**. {} |\n", to_string(round.sides[0].cache),
                            format_time(round.sides[0].summary.median), format_time(round.sides[1].summary.median),
                            verdict_headline(timing, round), verdict_detail(round));
    }
    text += '\n';
    for (const Remark& remark : timing_remarks(timing)) text += fmt::format("- {}\n", escaped(remark.text));
    return text;
}

std::string profiles_markdown(const Profile& a, const Profile& b) {
    std::string text = fmt::format("\n**Counters** on {}\n\n| | A | B |\n|---|--:|--:|\n", escaped(b.gpu.name));
    for (const auto& [of_a, of_b] : counter_pairs(a, b))
        text += fmt::format("| {} | {} | {} |\n", of_a.title, escaped(of_a.text), escaped(of_b.text));
    text += '\n';
    for (const auto& sentence : moved_counters(a, b)) text += fmt::format("- {}\n", escaped(sentence));
    return text;
}

std::string pair_markdown(const KernelPair& pair, const Comparison& comparison, const FoldOptions& folds) {
    std::string text =
        fmt::format("\n### {}\n\n**{}**: {}. {}\n\n| | A | B | B \u2212 A |\n|---|--:|--:|--:|\n",
                    escaped(pair_name(pair)), title_of(pair.code.kind), escaped(pair.code.reason), ptx_sentence(pair));
    for (const FigureRow& row : figure_rows(pair))
        text += fmt::format("| {} | {} | {} | {} |\n", row.title, row.a, row.b, row.difference);
    if (pair.timing) text += timing_markdown(*pair.timing);
    if (pair.profile_a) text += profiles_markdown(*pair.profile_a, *pair.profile_b);
    text += changes_markdown(pair);
    if (comparison.causes_are_known) {
        std::string why;
        for (const Cause& cause : pair.causes)
            why +=
                fmt::format("- **{}** {}\n", escaped(cause_subject(cause, comparison)), escaped(cause_detail(cause)));
        for (const auto& remark : cause_remarks(pair, comparison)) why += fmt::format("- {}\n", escaped(remark));
        if (!why.empty()) text += "\n**Why**\n\n" + why;
    }
    for (const DiffView view : {DiffView::source, DiffView::ptx, DiffView::sass}) {
        const auto diff = pair.diff(view);
        if (!diff || std::ranges::none_of(diff->rows, [&folds](const DiffRow& row) { return stands_out(row, folds); }))
            continue;
        text += fmt::format(
            "\n<details><summary>{}: {}</summary>\n\n{}\n</details>\n", title_of(view), tally_text(*diff),
            fenced("diff", unified(*diff, folds, most_rows)) +
                (view == DiffView::source ? "" : "\nLines with no sign are B's; A's may use other registers.\n"));
    }
    return text;
}

std::string pairs_markdown(const Comparison& comparison) {
    std::string text = "\n| Kernel | Verdict | Changed | Registers | Instructions |\n|---|---|--:|--:|--:|\n";
    for (const KernelPair& pair : std::span(comparison.pairs).first(std::min(comparison.pairs.size(), most_listed))) {
        text += fmt::format("| {} | {} | {} | {} | {} |\n", escaped(pair_name(pair)), title_of(pair.code.kind),
                            share_text(pair), from_to_text(pair, &Resources::registers),
                            from_to_text(pair, &Resources::instructions));
    }
    if (comparison.pairs.size() > most_listed)
        text += fmt::format("| and {} more | | | | |\n", comparison.pairs.size() - most_listed);
    for (const Function* kernel : comparison.only_a)
        text += fmt::format("| {} | Only in A | | | |\n", escaped(compact_name(kernel->short_name)));
    for (const Function* kernel : comparison.only_b)
        text += fmt::format("| {} | Only in B | | | |\n", escaped(compact_name(kernel->short_name)));
    for (const auto& sentence : common_substitutions(comparison)) text += fmt::format("\n{}\n", escaped(sentence));
    return text;
}

}  // namespace

std::string comparison_markdown(const Comparison& comparison, const FoldOptions& folds, const KernelPair* only) {
    const Build& a = *comparison.a.inspection.build;
    const Build& b = *comparison.b.inspection.build;
    const auto [label_a, label_b] = side_labels(comparison.factors);
    std::string text = fmt::format("## {} (A) against {} (B)\n\n{}", escaped(label_a), escaped(label_b),
                                   fenced("sh", command_of('A', a, b) + command_of('B', b, a)));
    if (only == nullptr && comparison.pairs.size() + comparison.only_a.size() + comparison.only_b.size() > 1)
        text += pairs_markdown(comparison);
    for (std::size_t written = 0; const KernelPair& pair : comparison.pairs) {
        const bool of_interest = comparison.pairs.size() == 1 || pair.code.kind != VerdictKind::identical;
        if (only != nullptr ? &pair == only : of_interest && written++ < most_pairs)
            text += pair_markdown(pair, comparison, folds);
    }
    for (const auto& caveat : comparison.caveats) text += fmt::format("\nNote: {}\n", escaped(caveat));
    text += fmt::format("\n<sub>Warpbench {}{}</sub>\n", WARPBENCH_VERSION,
                        comparison.builds_for_causes > 0
                            ? fmt::format("; the causes come from {} between A and B",
                                          count_of(static_cast<std::size_t>(comparison.builds_for_causes), "build"))
                            : "");
    for (const Build* build : {&a, &b}) {
        if (const auto folder = build->snapshot.path.parent_path(); folder.has_relative_path())
            text = replace_all(text, folder.string() + '/', "");
    }
    return text;
}

}  // namespace warpbench
