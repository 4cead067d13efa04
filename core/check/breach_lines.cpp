#include "check/breach_lines.hpp"

#include "compile/listings.hpp"
#include "findings/resource_lines.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <utility>

namespace warpbench {
namespace {

struct BlamedLines {
    std::string words{};  ///< for `Breach::lines_are`
    std::vector<Place> places{};
};

/// Returns the figure that must be reduced to raise an occupancy, or nothing if only another block size would raise it.
std::optional<GuardedFigure> figure_that_limits(const Occupancy& occupancy) {
    const auto limiters = occupancy.limiters();
    if (std::ranges::count(limiters, Limiter::registers) > 0) return GuardedFigure::registers;
    if (std::ranges::count(limiters, Limiter::shared_memory) > 0) return GuardedFigure::shared;
    return std::nullopt;
}

/// Returns the figure whose lines explain a breach, if there is one.
std::optional<GuardedFigure> figure_behind(const Breach& breach, const Function& kernel,
                                           const InspectionWithBlocks& inspected) {
    if (breach.figure != GuardedFigure::occupancy) return breach.figure;
    return figure_that_limits(*inspected.occupancy(kernel));
}

using LiveCounts = std::map<std::string, LiveRegisters>;

LiveCounts count_where_needed(std::span<const CheckedKernel> checked, std::span<const Function> kernels,
                              const InspectionWithBlocks& inspected, std::size_t most_counted,
                              const CompileOptions& options, const std::stop_token& stop) {
    const Inspection& inspection = inspected.inspection;
    if (!inspection.sass) return {};
    std::vector<std::string> sections;
    std::size_t breaching = 0;
    for (std::size_t i = 0; i < checked.size() && breaching < most_counted; ++i) {
        if (!checked[i].breaches.empty()) ++breaching;
        const auto is_of_registers = [&](const Breach& breach) {
            return breach.lines.empty() && figure_behind(breach, kernels[i], inspected) == GuardedFigure::registers;
        };
        if (std::ranges::none_of(checked[i].breaches, is_of_registers)) continue;
        if (const SassCode* code = inspection.sass->code_of(kernels[i])) sections.push_back(code->section->name);
    }
    return count_live_registers_of_all(inspection.toolkit, *inspection.build, sections, options, stop)
        .value_or(LiveCounts{});
}

BlamedLines lines_behind(const Breach& breach, const ExaminedFunction& subject, const InspectionWithBlocks& inspected,
                         const LiveCounts& live_counts) {
    if (needs_a_trace(breach.figure)) return {};
    const auto figure = figure_behind(breach, subject.function, inspected);
    if (!figure) return {"The block size limits the occupancy. The kernel starts", {subject.place()}};
    if (figure == GuardedFigure::spills) return {"Registers spill", spill_lines(subject)};
    if (figure == GuardedFigure::stack) return {"The stack is used", stack_lines(subject)};
    if (figure == GuardedFigure::shared) return {"Shared memory is used", shared_lines(subject)};
    const auto live = subject.sass != nullptr ? live_counts.find(subject.sass->section->name) : live_counts.end();
    if (live == live_counts.end()) return {};
    return {"The most registers are live", peak_lines(subject, Pressure(*subject.sass, live->second))};
}

/// Returns empty text when the build does not have the file, or the file has no such line.
std::string source_text_at(const Build& build, const Place& place) {
    const std::string* text = build.text_of(place.file);
    if (text == nullptr) return {};
    const auto lines = split_lines(*text);
    if (std::cmp_greater(place.line, lines.size())) return {};
    return std::string(trim(lines[static_cast<std::size_t>(place.line - 1)]));
}

void add_lines_to_kernel(CheckedKernel& checked, const Function& kernel, const InspectionWithBlocks& inspected,
                         const LiveCounts& live_counts) {
    const Inspection& inspection = inspected.inspection;
    UserSource source(*inspection.build);
    const ExaminedFunction subject(*inspection.build, kernel, *inspection.ptx, inspection.sass.get(), source);
    for (Breach& breach : checked.breaches) {
        for (QuotedLine& line : breach.lines) line.text = source_text_at(*inspection.build, line.place);
        if (!breach.lines.empty()) continue;
        BlamedLines blamed = lines_behind(breach, subject, inspected, live_counts);
        if (blamed.places.empty()) blamed = {"The kernel starts", {subject.place()}};
        breach.lines_are = blamed.words;
        for (const Place& place : blamed.places) {
            if (place.line != 0) breach.lines.push_back({place, source_text_at(*inspection.build, place)});
        }
    }
}

}  // namespace

void add_breach_lines(std::span<CheckedKernel> checked, std::span<const Function> kernels,
                      const InspectionWithBlocks& inspected, std::size_t most_counted, const CompileOptions& options,
                      const std::stop_token& stop) {
    const LiveCounts live_counts = count_where_needed(checked, kernels, inspected, most_counted, options, stop);
    for (std::size_t i = 0; i < checked.size() && !stop.stop_requested(); ++i) {
        if (!checked[i].breaches.empty()) add_lines_to_kernel(checked[i], kernels[i], inspected, live_counts);
    }
}

}  // namespace warpbench
