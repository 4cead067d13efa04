#include "report/comparison_words.hpp"

#include "analysis/occupancy_steps.hpp"
#include "model/figures.hpp"
#include "report/text_report.hpp"

#include <algorithm>

namespace warpbench {
namespace {

std::string factors_text(std::span<const Factor> factors) {
    std::vector<std::string> names;
    std::ranges::transform(factors, std::back_inserter(names), &Factor::text);
    return join_with_and(names);
}

std::string effect_title(const std::string& name) {
    const auto* column = std::ranges::find(figure_columns, name, &FigureColumn::key);
    if (column != figure_columns.end()) return to_lower(column->title);
    return name == "code_verdict" ? "the difference in the code" : name;
}

}  // namespace

std::vector<FigureRow> figure_rows(const KernelPair& pair) {
    std::vector<FigureRow> rows;
    for (const FigureColumn& column : figure_columns) {
        const Figure a = pair.a->kernel.resources.*column.field;
        const Figure b = pair.b->kernel.resources.*column.field;
        const bool is_size = column.field == &Resources::code_bytes || column.field == &Resources::constant_bytes;
        if (is_size || (a == 0 && b == 0)) continue;
        rows.push_back({std::string(column.title), format_figure(a, column.unit), format_figure(b, column.unit),
                        a && b && a != b ? format_change(*b - *a, column.unit) : ""});
    }
    if (const auto &a = pair.a->occupancy, &b = pair.b->occupancy; a && b) {
        const double change = 100 * (b->fraction() - a->fraction());
        const auto threads = a->usage.threads == b->usage.threads ? fmt::format(" of {}", a->usage.threads) : "";
        const auto blocks = [&threads](const Occupancy& o) {
            return threads.empty() ? fmt::format("{} of {}", o.blocks, o.usage.threads) : std::to_string(o.blocks);
        };
        rows.push_back({fmt::format("Blocks{}{} on an SM", threads, pair.block_is_assumed ? " (assumed)" : ""),
                        blocks(*a), blocks(*b),
                        a->blocks != b->blocks ? format_change(b->blocks - a->blocks, Unit::count) : ""});
        rows.push_back(
            {"Occupancy", percent_text(*a), percent_text(*b), change != 0 ? fmt::format("{:+.3g}", change) : ""});
    }
    return rows;
}

std::string common_text(const Comparison& comparison) {
    const Build& a = *comparison.a.inspection.build;
    const Build& b = *comparison.b.inspection.build;
    std::vector<std::string> parts;
    if (a.snapshot.path == b.snapshot.path) parts.push_back(a.snapshot.path.filename());
    if (a.config.toolkit == b.config.toolkit && a.toolkit_version == b.toolkit_version && !a.toolkit_version.empty())
        parts.push_back("CUDA " + a.toolkit_version);
    if (a.config.target == b.config.target) parts.push_back(a.config.target.name());
    if (a.is_before_link && b.is_before_link) parts.emplace_back("before the link");
    if (!comparison.can_be_rebuilt()) return join(parts, ", ");
    std::vector<Factor> dropped = comparison.factors;
    std::erase_if(dropped, [](const Factor& factor) {
        return factor.kind != Factor::Kind::flag && factor.kind != Factor::Kind::define;
    });
    Build bare;
    bare.snapshot.path = a.snapshot.path;
    for (Factor& factor : dropped) factor.b.clear();
    const Config shared = config_with(a, bare, dropped);
    if (auto options = options_text(shared.flags, shared.defines); !options.empty())
        parts.push_back(std::move(options));
    return join(parts, ", ");
}

std::string pair_name(const KernelPair& pair) {
    const std::string a = table_name(pair.a->kernel, pair.a->build.kernels);
    const std::string b = table_name(pair.b->kernel, pair.b->build.kernels);
    return a == b ? a : fmt::format("{} against {}", a, b);
}

std::string_view title_of(VerdictKind kind) {
    constexpr auto titles =
        std::to_array<std::string_view>({"Identical", "Renamed registers", "Rescheduled", "Different", "Unknown"});
    return titles.at(static_cast<std::size_t>(kind));
}

std::string ptx_sentence(const KernelPair& pair) {
    if (pair.ptx == VerdictKind::unknown) return "";
    if (pair.ptx == VerdictKind::different)
        return pair.code.kind == VerdictKind::different ? "The PTX differs too." : "The PTX differs.";
    return pair.ptx == VerdictKind::identical ? "The PTX is the same."
                                              : "The PTX differs only in the numbers of its registers.";
}

std::string_view title_of(DiffView view) {
    return view == DiffView::source ? "Source" : (view == DiffView::ptx ? "PTX" : "SASS");
}

std::string cause_subject(const Cause& cause, const Comparison& comparison) {
    const std::string names = factors_text(cause.factors);
    if (!cause.by_experiment)
        return cause.factors.size() > 1 ? fmt::format("some or all of {} (inferred)", names) : names + " (inferred)";
    if (cause.factors.size() > 1) return names + " together";
    return comparison.factors.size() > 1 ? names + " alone" : names;
}

std::string cause_detail(const Cause& cause) {
    std::vector<std::string> titles;
    std::ranges::transform(cause.explains, std::back_inserter(titles), effect_title);
    std::string text = fmt::format("{} {}.", cause.factors.size() > 1 ? "explain" : "explains", join_with_and(titles));
    if (cause.stage == Cause::Stage::ptxas)
        text += " The stage is ptxas: the two versions make this difference from the same PTX.";
    if (cause.stage == Cause::Stage::frontend)
        text += " The stage is the front end: the same ptxas makes this difference from the two PTX.";
    if (cause.stage == Cause::Stage::both)
        text += " Both stages take part: the older PTX through the newer ptxas is like neither side.";
    return text;
}

std::vector<std::string> cause_remarks(const KernelPair& pair, const Comparison& comparison) {
    if (!pair.harmless.empty()) return {fmt::format("Not needed to reproduce those: {}.", factors_text(pair.harmless))};
    if (!pair.causes.empty() || pair.code.kind == VerdictKind::identical) return {};
    if (!comparison.can_be_rebuilt()) return {"Unexplained: a compiled file cannot be built again to find the cause."};
    if (comparison.factors.empty()) return {"Unexplained: the sides have the same source, toolkit, target and flags."};
    return {fmt::format("No figure or finding differs. What sets the sides apart is {}.",
                        factors_text(comparison.factors))};
}

std::string place_text(const Change& change) {
    const Place& place = change.place;
    if (place.line == 0 || change.id == FindingId::debug_build ||
        contains(change.message, fmt::format("line {}", place.line)))
        return "";
    const auto where = place.line == place.source_line
                           ? fmt::format("line {}", place.line)
                           : fmt::format("{}:{}", fs::path(place.file).filename().string(), place.line);
    return change.is_placed_in_a ? where + " of A" : where;
}

std::string share_text(const KernelPair& pair) {
    const double share = 100 * pair.changed_share();
    if (!pair.sass_diff) return "-";
    return share > 0 && share < 1 ? "<1%" : fmt::format("{:.0f}%", share);
}

std::string from_to_text(const KernelPair& pair, Figure Resources::* figure) {
    const auto a = format_figure(pair.a->kernel.resources.*figure, column_of(figure).unit);
    const auto b = format_figure(pair.b->kernel.resources.*figure, column_of(figure).unit);
    return a == b ? a : fmt::format("{} to {}", a, b);
}

std::vector<std::string> common_substitutions(const Comparison& comparison) {
    constexpr std::size_t most = 5;
    std::map<std::pair<std::string, std::string>, std::pair<std::size_t, std::size_t>> counts;
    for (const KernelPair& pair : comparison.pairs) {
        if (!pair.sass_diff) continue;
        for (const auto& [edit, count] : pair.sass_diff->replaced_mnemonics)
            counts[edit] = {counts[edit].first + 1, counts[edit].second + count};
    }
    std::multimap<std::size_t, std::string, std::greater<>> by_kernels;
    for (const auto& [edit, count] : counts) {
        if (count.first < std::max<std::size_t>(3, comparison.pairs.size() / 4)) continue;
        by_kernels.emplace(count.first, fmt::format("{} becomes {} in {} kernels, {} times in all.", edit.first,
                                                    edit.second, count.first, count.second));
    }
    std::vector<std::string> sentences;
    for (const auto& [kernels, sentence] : by_kernels) {
        if (sentences.size() < most) sentences.push_back(sentence);
    }
    return sentences;
}

}  // namespace warpbench
