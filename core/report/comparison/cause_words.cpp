#include "report/comparison/cause_words.hpp"

#include "model/figures.hpp"
#include "report/comparison/comparison_words.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Returns the names of the factors. If there are `hunks`, they are named in place of the source.
std::vector<std::string> factor_names(std::span<const Factor> factors, std::span<const Hunk> hunks) {
    std::vector<std::string> names;
    for (const Factor& factor : factors) {
        if (factor.kind != Factor::Kind::source || hunks.empty()) names.push_back(factor.text());
    }
    if (!hunks.empty()) names.push_back(hunks_text(hunks));
    return names;
}

/// The hunks of a cause, unless they are the whole edit.
std::span<const Hunk> telling_hunks(const Cause& cause, const Comparison& comparison) {
    if (cause.hunks.size() == 1 && comparison.hunks.size() == 1) return {};
    return cause.hunks;
}

bool is_telling(const Cause& cause, const Comparison& comparison) {
    const bool names_arguments = !cause.factors.empty() && !cause.factors.front().arguments_a.empty();
    return comparison.factors.size() > 1 || names_arguments || cause.stage || !telling_hunks(cause, comparison).empty();
}

bool has_several_parts(const Cause& cause) {
    return cause.factors.size() > 1 || cause.hunks.size() > 1;
}

std::string effect_title(const std::string& name) {
    const auto* column = std::ranges::find(figure_columns, name, &FigureColumn::key);
    if (column != figure_columns.end()) return to_lower(column->title);
    const auto* id = std::ranges::find(finding_names, name);
    if (id == finding_names.end()) return "the difference in the code";
    return to_lower(title_of(static_cast<FindingId>(id - finding_names.begin())));
}

}  // namespace

std::vector<const Cause*> telling_causes(const KernelPair& pair, const Comparison& comparison) {
    std::vector<const Cause*> causes;
    for (const Cause& cause : pair.causes) {
        if (is_telling(cause, comparison)) causes.push_back(&cause);
    }
    return causes;
}

std::string cause_subject(const Cause& cause, const Comparison& comparison) {
    const auto hunks = telling_hunks(cause, comparison);
    const std::string names = join_with_and(factor_names(cause.factors, hunks));
    if (!cause.by_experiment)
        return cause.factors.size() > 1 ? fmt::format("some or all of {} (inferred)", names) : names + " (inferred)";
    if (has_several_parts(cause)) return names + " together";
    return comparison.factors.size() > 1 || !hunks.empty() ? names + " alone" : names;
}

std::string cause_detail(const Cause& cause) {
    std::vector<std::string> titles;
    std::ranges::transform(cause.explains, std::back_inserter(titles), effect_title);
    std::string text = fmt::format("{} {}.", has_several_parts(cause) ? "explain" : "explains", join_with_and(titles));
    if (cause.stage == Cause::Stage::ptxas)
        text += " The difference arises in ptxas: its two versions give different code for the same PTX.";
    if (cause.stage == Cause::Stage::frontend)
        text += " The difference arises in the front end: it remains when the same ptxas compiles each side's PTX.";
    if (cause.stage == Cause::Stage::both)
        text +=
            " Both the front end and ptxas contribute: the older PTX compiled by the newer ptxas matches neither side.";
    return text;
}

std::string cause_clause(const Cause& cause, const Comparison& comparison) {
    if (!is_telling(cause, comparison)) return "";
    std::string clause = "the cause is " + cause_subject(cause, comparison);
    if (cause.stage == Cause::Stage::ptxas) clause += ", in ptxas";
    if (cause.stage == Cause::Stage::frontend) clause += ", in the front end";
    if (cause.stage == Cause::Stage::both) clause += ", in both the front end and ptxas";
    return clause;
}

std::vector<std::string> cause_remarks(const KernelPair& pair, const Comparison& comparison) {
    if (const auto names = factor_names(pair.harmless, pair.harmless_hunks); !names.empty())
        return {fmt::format("Not needed to reproduce those: {}.", join_with_and(names))};
    if (!pair.causes.empty() || pair.code.kind == VerdictKind::identical) return {};
    if (!comparison.can_be_rebuilt())
        return {"No edit or flag can be tried on its own, because a compiled file cannot be built again."};
    if (comparison.factors.empty()) return {"Unexplained: the sides have the same source, toolkit, target and flags."};
    return {};
}

}  // namespace warpbench
