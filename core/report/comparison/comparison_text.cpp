#include "report/comparison/comparison_text.hpp"

#include "report/build/text_report.hpp"
#include "report/comparison/answer.hpp"
#include "report/comparison/cause_words.hpp"
#include "report/comparison/comparison_words.hpp"
#include "report/comparison/traffic_words.hpp"
#include "report/profile/profile_report.hpp"
#include "report/profile/profile_words.hpp"
#include "report/text_table.hpp"
#include "report/timing/timing_text.hpp"

#include <algorithm>
#include <utility>

namespace warpbench {
namespace {

/// The SASS is shown by default only if at most this many pairs differ.
constexpr std::size_t most_with_code = 3;

std::string change_text(const Change& change, std::size_t width) {
    const auto place = place_text(change);
    std::string headline = change.message;
    if (!place.empty()) headline += fmt::format(" ({})", place);
    headline += fmt::format(" [{}]", to_string(change.id));
    std::string text = hanging_paragraph(change.severity == Severity::warning ? "  ! " : "  - ", headline, width);
    const QuotedEvidence quoted = quoted_evidence(change);
    for (const Evidence& item : quoted.a) text += fmt::format("      A {:04x}  {}\n", item.address, item.text);
    for (const Evidence& item : quoted.b) text += fmt::format("      B {:04x}  {}\n", item.address, item.text);
    return text;
}

std::string changes_text(std::string_view title, std::span<const Change* const> changes, std::size_t width) {
    std::string text = changes.empty() ? "" : fmt::format("\n{}\n", title);
    for (const Change* change : changes) text += change_text(*change, width);
    return text;
}

std::string causes_text(const KernelPair& pair, const Comparison& comparison, std::size_t width) {
    std::string text;
    for (const Cause* cause : telling_causes(pair, comparison)) {
        const std::string subject = cause_subject(*cause, comparison);
        text += hanging_paragraph("  - ", fmt::format("{} {}", subject, cause_detail(*cause)), width);
    }
    for (const auto& remark : cause_remarks(pair, comparison)) text += hanging_paragraph("  ", remark, width);
    return text.empty() ? "" : "\nWhy\n" + text;
}

std::string summary_text(const KernelPair& pair, const Comparison& comparison, std::size_t width) {
    std::string text =
        '\n' + hanging_paragraph("", fmt::format("{}: {}", pair_name(pair), to_string(pair.code.kind)), width);
    text += hanging_paragraph("  ", answer_text(pair, comparison), width);
    text += '\n' + hanging_paragraph("  Code: ", fmt::format("{}. {}", pair.code.reason, ptx_sentence(pair)), width);
    TextRows rows{{"", "A", "B", "B - A"}};
    for (const FigureRow& row : figure_rows(pair)) rows.push_back({"  " + row.title, row.a, row.b, row.difference});
    text += '\n' + text_table(rows, 1);
    if (pair.timing) text += timing_pair_text(*pair.timing, width);
    if (pair.profile_a) text += profile_pair_text(*pair.profile_a, *pair.profile_b);
    text += changes_text("What changed", changes_of(pair, ChangeLevel::main), width);
    if (comparison.causes_are_known) text += causes_text(pair, comparison, width);
    const std::vector<std::string> traced = traced_remarks(pair, comparison);
    if (!traced.empty()) text += "\nTraced\n";
    for (const auto& remark : traced) text += hanging_paragraph("  - ", remark, width);
    if (pair.profile_a) {
        text += "\nThe counters that moved most\n";
        for (const auto& sentence : moved_counters(*pair.profile_a, *pair.profile_b))
            text += hanging_paragraph("  - ", sentence, width);
    }
    return text;
}

std::string pairs_table(const Comparison& comparison) {
    TextRows rows{{"Kernel", "Verdict", "Changed", "Registers", "Instructions"}};
    for (const KernelPair& pair : comparison.pairs) {
        rows.push_back({pair_name(pair), std::string(to_string(pair.code.kind)), share_text(pair),
                        from_to_text(pair, &Resources::registers), from_to_text(pair, &Resources::instructions)});
    }
    return text_table(rows, 2);
}

std::string only_text(char side, std::span<const Function* const> kernels, std::size_t width) {
    std::vector<std::string> names;
    std::ranges::transform(kernels, std::back_inserter(names), [](const Function* kernel) { return kernel->label; });
    return names.empty() ? "" : '\n' + hanging_paragraph(fmt::format("Only in {}: ", side), join(names, "; "), width);
}

bool pair_differs(const KernelPair& pair) {
    return pair.code.kind != VerdictKind::identical || !pair.changes.empty();
}

/// Says what the two sides are, and lists their kernels.
std::string comparison_head(const Comparison& comparison, std::size_t width) {
    const auto [label_a, label_b] = side_labels(comparison.factors);
    std::string head = fmt::format("A: {}\nB: {}\n", label_a, label_b);
    if (const auto common = common_text(comparison); !common.empty()) head += fmt::format("Both: {}\n", common);
    if (comparison.pairs.size() > 1) head += '\n' + pairs_table(comparison);
    head += only_text('A', comparison.only_a, width) + only_text('B', comparison.only_b, width);
    if (comparison.pairs.empty())
        head +=
            "\nNo kernel is on both sides. To compare two kernels with different names, give --kernel and "
            "--b-kernel.\n";
    return head;
}

}  // namespace

std::string comparison_text(const Comparison& comparison, const ComparisonStyle& style) {
    const std::size_t width = std::min(style.terminal.width.value_or(usual_text_width), usual_text_width);
    std::string text = printable(comparison_head(comparison, width));

    const std::vector<std::string> common = common_substitutions(comparison);
    if (style.shows_details && !common.empty()) text += printable('\n' + join(common, "\n") + '\n');
    std::size_t folded = common.size();

    const bool few_differ = std::cmp_less_equal(std::ranges::count_if(comparison.pairs, pair_differs), most_with_code);
    for (const KernelPair& pair : comparison.pairs) {
        if (comparison.pairs.size() > 1 && !pair_differs(pair) && !pair.timing && !pair.profile_a) continue;
        text += printable(summary_text(pair, comparison, width));
        const auto details = changes_of(pair, ChangeLevel::detail);
        if (style.shows_details) text += printable(changes_text("Details", details, width));
        folded += details.size();
        std::vector<DiffView> views;
        if (style.views) {
            views = *style.views;
        } else if (few_differ && pair.code.kind != VerdictKind::identical) {
            views.push_back(DiffView::sass);
        }
        for (const DiffView view : views) {
            const auto diff = pair.diff(view);
            if (!diff) continue;
            text += fmt::format("\n{}: {}\n{}", title_of(view), tally_text(*diff),
                                side_by_side(*diff, style.folds, style.terminal));
        }
    }
    if (!style.shows_details && folded > 0)
        text += fmt::format("\nGive --details for {}.\n", count_of(folded, "smaller change"));
    if (!few_differ && !style.views)
        text += "\nFor the code side by side, choose a kernel with --kernel, or give --view sass.\n";
    for (const auto& caveat : comparison.caveats) text += printable('\n' + hanging_paragraph("note: ", caveat, width));
    return text;
}

}  // namespace warpbench
