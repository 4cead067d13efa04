#pragma once

#include "analysis/control_flow.hpp"
#include "model/listing.hpp"

#include <map>

namespace warpbench {

/// A branch as it is drawn beside a listing. Lane 0 is next to the text.
struct Jump {
    std::size_t from_row = 0;
    std::size_t to_row = 0;
    int lane = 0;
    bool closes_loop = false;
};

struct Label {
    std::size_t row = 0;
    std::size_t instruction = 0;  ///< the one that follows it
};
using Labels = std::map<std::string_view, Label, std::less<>>;

/// The shape of one section's code, in PTX or SASS, and where its instructions stand among the rows.
struct Outline {
    /// When more lanes than this would be needed, the longest jumps share the outermost one.
    static constexpr int max_lanes = 8;

    Outline() = default;
    Outline(std::vector<std::size_t> rows, Labels named, std::span<const FlowStep> steps);

    std::vector<std::size_t> instruction_rows;  ///< the first row of each instruction
    Labels labels;
    ControlFlow flow;
    std::vector<Jump> jumps;
    int lanes = 0;

    /// Returns the instruction on a row, or nothing for labels, directives and padding.
    std::optional<std::size_t> instruction_on(std::size_t row) const;
    /// Returns the first instruction on or after a row.
    std::optional<std::size_t> instruction_from(std::size_t row) const;
    /// Returns the loop that starts at an instruction, or null if none does.
    const Loop* loop_headed_by(std::size_t instruction) const;
};

}  // namespace warpbench
