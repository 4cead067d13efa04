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

/// Returns the figure to cut to raise an occupancy, or nothing when only another block size would raise it.
std::optional<GuardedFigure> figure_that_limits(const Occupancy& occupancy) {
    const auto limiters = occupancy.limiters();
    if (std::ranges::count(limiters, Limiter::registers) > 0) return GuardedFigure::registers;
    if (std::ranges::count(limiters, Limiter::shared_memory) > 0) return GuardedFigure::shared;
    return std::nullopt;
}

BlamedLines lines_behind(GuardedFigure figure, const ExaminedFunction& subject, const InspectionWithBlocks& inspected,
                         LiveCount live_count, const CompileOptions& options, const std::stop_token& stop) {
    if (needs_a_trace(figure)) return {};
    if (figure == GuardedFigure::occupancy) {
        const auto limiter = figure_that_limits(*inspected.occupancy(subject.function));
        if (!limiter) return {"Its block size limits it, and it starts", {subject.place()}};
        figure = *limiter;
    }
    if (figure == GuardedFigure::spills) return {"Registers spill", spill_lines(subject)};
    if (figure == GuardedFigure::stack) return {"The stack is used", stack_lines(subject)};
    if (figure == GuardedFigure::shared) return {"Shared memory is taken", shared_lines(subject)};
    if (subject.sass == nullptr || live_count == LiveCount::skipped) return {};
    const auto live =
        count_live_registers(inspected.inspection.toolkit, subject.build, subject.sass->section->name, options, stop);
    if (!live) return {};
    return {"The most registers are live", peak_lines(subject, Pressure(*subject.sass, *live))};
}

/// Returns empty text when the build does not have the file, or the file has no such line.
std::string source_text_at(const Build& build, const Place& place) {
    const std::string* text = build.text_of(place.file);
    if (text == nullptr) return {};
    const auto lines = split_lines(*text);
    if (std::cmp_greater(place.line, lines.size())) return {};
    return std::string(trim(lines[static_cast<std::size_t>(place.line - 1)]));
}

}  // namespace

void add_breach_lines(CheckedKernel& checked, const Function& kernel, const InspectionWithBlocks& inspected,
                      LiveCount live_count, const CompileOptions& options, const std::stop_token& stop) {
    const Inspection& inspection = inspected.inspection;
    UserSource source(*inspection.build);
    const ExaminedFunction subject(*inspection.build, kernel, *inspection.ptx, inspection.sass.get(), source);
    for (Breach& breach : checked.breaches) {
        for (QuotedLine& line : breach.lines) line.text = source_text_at(*inspection.build, line.place);
        if (!breach.lines.empty()) continue;
        BlamedLines blamed = lines_behind(breach.figure, subject, inspected, live_count, options, stop);
        if (blamed.places.empty()) blamed = {"It starts", {subject.place()}};
        breach.lines_are = blamed.words;
        for (const Place& place : blamed.places) {
            if (place.line != 0) breach.lines.push_back({place, source_text_at(*inspection.build, place)});
        }
    }
}

}  // namespace warpbench
