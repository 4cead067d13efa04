#include "diff/change.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr std::size_t most_lines = 4;
constexpr std::size_t most_substitutions = 5;

struct LineFigures {
    int line = 0;  ///< B's
    int a = 0;
    int b = 0;

    int difference() const { return std::abs(b - a); }
};

bool lines_can_be_compared(const ComparedKernels& sides) {
    // A compiled file has no source lines, and lines of PTX and of C++ do not correspond.
    const InputKind kind = sides.a.build.snapshot.kind();
    if (!traits_of(kind).is_source || kind != sides.b.build.snapshot.kind()) return false;
    // Callees with sections of their own are not counted, so both sides must have as many.
    return sides.a.image.functions.size() == sides.b.image.functions.size();
}

/// Returns the lines of B on which a figure has changed most. The pressures are null unless the figure is the number of
/// live registers, which is compared only on lines where both sides have one.
template <class Read>
std::vector<LineFigures> changed_lines(const ComparedKernels& sides, const Pressure* a, const Pressure* b,
                                       Read figure) {
    const auto costs = [](const ComparedKernel& compared, const SassCode& code, const Pressure* pressure) {
        const auto file = compared.sass->listing.file_index(compared.file.native());
        return file ? line_costs(compared.sass->listing, code, *file, pressure) : std::map<int, LineCost>{};
    };
    if (!lines_can_be_compared(sides)) return {};
    std::map<int, LineFigures> by_line;
    for (const auto& [line, cost] : costs(sides.a, sides.code_a(), a)) by_line[sides.in_b(line)].a = figure(cost);
    for (const auto& [line, cost] : costs(sides.b, sides.code_b(), b)) by_line[line].b = figure(cost);
    std::vector<LineFigures> lines;
    for (const auto& [line, figures] : by_line) {
        const bool comparable = a == nullptr || (figures.a > 0 && figures.b > 0);
        if (line != 0 && comparable && figures.a != figures.b) lines.push_back({line, figures.a, figures.b});
    }
    std::ranges::stable_sort(lines, std::greater{}, &LineFigures::difference);
    lines.resize(std::min(lines.size(), most_lines));
    constexpr int negligible_share = 10;
    while (lines.size() > 1 && negligible_share * lines.back().difference() < lines.front().difference())
        lines.pop_back();
    return lines;
}

Change line_change(FindingId id, const ComparedKernels& sides, std::string opening,
                   std::span<const LineFigures> lines) {
    std::vector<std::string> parts;
    std::ranges::transform(lines, std::back_inserter(parts),
                           [](const LineFigures& l) { return fmt::format("line {} ({} to {})", l.line, l.a, l.b); });
    const int line = lines.front().line;
    return {{id, Severity::note, sides.b.place(line), std::move(opening) + join_with_and(parts)}};
}

/// The first row of the substitution is the evidence, if it lies in the kernel's own section on both sides.
Change substitution_change(const ComparedKernels& sides, const ListingDiff& sass, const Substitution& substitution) {
    const DiffRow& row = sass.rows[substitution.rows.front()];
    const DiffLine& a = sass.a[row.a->line];
    const DiffLine& b = sass.b[row.b->line];
    std::vector<std::size_t> in_a;
    std::vector<std::size_t> in_b;
    if (!a.in_callee && !b.in_callee) {
        in_a.push_back(*sides.code_a().instruction_at(*a.address));
        in_b.push_back(*sides.code_b().instruction_at(*b.address));
    }
    Change change = change_with_evidence(FindingId::substitution, sides, in_a, in_b);
    change.message = fmt::format("{} becomes {}, {} times", substitution.a, substitution.b, substitution.rows.size());
    return change;
}

}  // namespace

std::vector<Change> detail_changes(const ComparedKernels& sides, const ListingDiff& sass) {
    std::vector<Change> changes = loop_mix_changes(sides);
    const auto lines = changed_lines(sides, nullptr, nullptr, [](const LineCost& cost) { return cost.instructions; });
    if (!lines.empty()) {
        changes.push_back(
            line_change(FindingId::line_instructions, sides, "the number of instructions changes most on ", lines));
    }
    for (std::size_t i = 0; i < std::min(sass.substitutions.size(), most_substitutions); ++i)
        changes.push_back(substitution_change(sides, sass, sass.substitutions[i]));
    return changes;
}

std::optional<Change> pressure_change(const ComparedKernels& sides, const Pressure& a, const Pressure& b) {
    const auto lines = changed_lines(sides, &a, &b, [](const LineCost& cost) { return cost.peak_live.value_or(0); });
    if (lines.empty()) return std::nullopt;
    const auto peak =
        a.peak == b.peak ? fmt::format("stays at {}", a.peak) : fmt::format("goes from {} to {}", a.peak, b.peak);
    return line_change(FindingId::line_pressure, sides,
                       fmt::format("the peak of live registers {}; the live count changes most on ", peak), lines);
}

}  // namespace warpbench
