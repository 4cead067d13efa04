#include "report/comparison/comparison_words.hpp"

#include "analysis/occupancy_steps.hpp"
#include "compare/leading_change.hpp"
#include "model/figures.hpp"
#include "report/build/text_report.hpp"
#include "report/comparison/traffic_words.hpp"
#include "report/first_few.hpp"
#include "report/sentences.hpp"

#include <algorithm>
#include <map>

namespace warpbench {
namespace {

void add_occupancy_rows(const KernelPair& pair, std::vector<FigureRow>& rows) {
    if (!pair.a->occupancy || !pair.b->occupancy) return;
    const Occupancy& a = *pair.a->occupancy;
    const Occupancy& b = *pair.b->occupancy;

    FigureRow blocks{"Blocks", std::to_string(a.blocks), std::to_string(b.blocks), ""};
    if (a.usage.threads == b.usage.threads) {
        blocks.title += fmt::format(" of {}", a.usage.threads);
    } else {
        blocks.a += fmt::format(" of {}", a.usage.threads);
        blocks.b += fmt::format(" of {}", b.usage.threads);
    }
    if (pair.block_is_assumed) blocks.title += " (assumed)";
    blocks.title += " on an SM";
    if (a.blocks != b.blocks) blocks.difference = format_change(b.blocks - a.blocks, Unit::count);
    rows.push_back(std::move(blocks));

    const double change = 100 * (b.fraction() - a.fraction());
    rows.push_back({"Occupancy", percent_text(a), percent_text(b), change != 0 ? fmt::format("{:+.3g}", change) : ""});
}

/// Writes the flags and defines that both sides have. They are what is left of A's once those that differ are dropped.
std::string shared_options_text(const Comparison& comparison) {
    const Build& a = *comparison.a.inspection.build;
    std::vector<Factor> dropped = comparison.factors;
    std::erase_if(dropped, [](const Factor& factor) {
        return factor.kind != Factor::Kind::flag && factor.kind != Factor::Kind::define;
    });
    for (Factor& factor : dropped) factor.b.clear();
    Build without_options;
    without_options.snapshot.path = a.snapshot.path;
    const Config shared = config_with(a, without_options, dropped);
    return options_text(shared.flags, shared.defines);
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
    add_occupancy_rows(pair, rows);
    std::ranges::move(traffic_rows(pair), std::back_inserter(rows));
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
    if (comparison.can_be_rebuilt()) {
        std::string options = shared_options_text(comparison);
        if (!options.empty()) parts.push_back(std::move(options));
    }
    return join(parts, ", ");
}

std::string pair_name(const KernelPair& pair) {
    const std::string a = pair.a->kernel.label;
    const std::string b = pair.b->kernel.label;
    return a == b ? a : fmt::format("{} against {}", a, b);
}

std::string_view title_of(VerdictKind kind) {
    constexpr auto titles =
        std::to_array<std::string_view>({"Identical", "Renamed registers", "Rescheduled", "Different", "Unknown"});
    return titles.at(static_cast<std::size_t>(kind));
}

std::string ptx_sentence(const KernelPair& pair) {
    const std::optional<PtxImage>& of_a = pair.a->ptx_image;
    const std::optional<PtxImage>& of_b = pair.b->ptx_image;
    if (!of_a || !of_b) return "";
    if (pair.ptx == VerdictKind::unknown) return fmt::format("The PTX cannot be compared: {}.", pair.ptx_reason);
    if (pair.ptx == VerdictKind::different) {
        const std::string start = pair.code.kind == VerdictKind::different ? "The PTX differs too" : "The PTX differs";
        // The PTX view shows only the kernel's own text, so a difference that lies elsewhere needs its reason in words.
        const bool is_in_kernel = of_a->parts.front().hash != of_b->parts.front().hash;
        return is_in_kernel ? start + "." : fmt::format("{}: {}.", start, pair.ptx_reason);
    }
    return pair.ptx == VerdictKind::identical ? "The PTX is the same." : "The PTX differs only in its register names.";
}

std::string_view title_of(DiffView view) {
    if (view == DiffView::source) return "Source";
    return view == DiffView::ptx ? "PTX" : "SASS";
}

std::string title_of(FindingId id) {
    switch (id) {
        case FindingId::fp64:
            return "Double precision";
        case FindingId::int_division:
            return "Integer division";
        case FindingId::loop_mix:
            return "Loop instructions";
        case FindingId::line_instructions:
            return "Instructions by line";
        case FindingId::line_pressure:
            return "Live registers by line";
        case FindingId::read_only_loads:
            return "Read-only loads";
        default:
            return capitalized(replace_all(to_string(id), "-", " "));
    }
}

std::string line_text(const Change& change) {
    const Place& place = change.place;
    if (place.line == 0 || change.id == FindingId::debug_build) return "";
    if (place.line == place.source_line) return fmt::format("line {}", place.line);
    return fmt::format("{}:{}", fs::path(place.file).filename().string(), place.line);
}

std::string place_text(const Change& change) {
    const std::string where = line_text(change);
    if (where.empty() || contains(change.message, fmt::format("line {}", change.place.line))) return "";
    return change.is_placed_in_a ? where + " of A" : where;
}

std::vector<const Change*> changes_of(const KernelPair& pair, ChangeLevel level) {
    std::vector<const Change*> changes;
    for (const Change& change : pair.changes) {
        if (is_detail(change, pair) == (level == ChangeLevel::detail)) changes.push_back(&change);
    }
    return changes;
}

QuotedEvidence quoted_evidence(const Change& change) {
    constexpr std::size_t most = 2;
    if (!change.evidence_is_worth_quoting()) return {};
    return {first_few(change.evidence_a, most), first_few(change.evidence, most)};
}

std::string share_text(const KernelPair& pair) {
    if (!pair.sass_diff) return "-";
    const double share = 100 * pair.changed_share();
    return share > 0 && share < 1 ? "<1%" : fmt::format("{:.0f}%", share);
}

std::string from_to_text(const KernelPair& pair, Figure Resources::* figure) {
    const auto a = format_figure(pair.a->kernel.resources.*figure, column_of(figure).unit);
    const auto b = format_figure(pair.b->kernel.resources.*figure, column_of(figure).unit);
    return a == b ? a : fmt::format("{} to {}", a, b);
}

std::vector<std::string> common_substitutions(const Comparison& comparison) {
    constexpr std::size_t most = 5;
    struct Tally {
        std::size_t kernels = 0;
        std::size_t times = 0;
    };
    std::map<std::pair<std::string, std::string>, Tally> tallies;
    for (const KernelPair& pair : comparison.pairs) {
        if (!pair.sass_diff) continue;
        for (const auto& [mnemonics, times] : pair.sass_diff->replaced_mnemonics) {
            Tally& tally = tallies[mnemonics];
            ++tally.kernels;
            tally.times += times;
        }
    }
    const std::size_t fewest_kernels = std::max<std::size_t>(3, comparison.pairs.size() / 4);
    std::multimap<std::size_t, std::string, std::greater<>> by_kernels;
    for (const auto& [mnemonics, tally] : tallies) {
        if (tally.kernels < fewest_kernels) continue;
        by_kernels.emplace(tally.kernels, fmt::format("{} becomes {} in {} kernels, {} times in all.", mnemonics.first,
                                                      mnemonics.second, tally.kernels, tally.times));
    }
    std::vector<std::string> sentences;
    for (const auto& [kernels, sentence] : by_kernels) {
        if (sentences.size() < most) sentences.push_back(sentence);
    }
    return sentences;
}

}  // namespace warpbench
