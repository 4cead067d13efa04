#pragma once

#include "compare/comparison.hpp"

#include <span>

/// Finds the lines that the words of a comparison mention, so that a front end can name their files and lead to them.
namespace warpbench {

struct PlaceOnSide {
    Side side = Side::b;
    Place place{};

    bool operator==(const PlaceOnSide&) const = default;
};

/// A run of a text. It has a place if it mentions a line.
struct TextRun {
    std::string text;
    std::optional<PlaceOnSide> place{};
};

/// Returns the places that the message of a change may mention.
std::vector<PlaceOnSide> places_of(const Change& change, const KernelPair& pair);
/// Returns the places that a pair's answer and causes may mention.
std::vector<PlaceOnSide> places_of(const KernelPair& pair, const Comparison& comparison);
/// Returns the places that the remarks on a pair's traces may mention.
std::vector<PlaceOnSide> places_of_traces(const KernelPair& pair);

/// Cuts a text at mentions such as "line 19", "lines 3 and 7 of A" and "tile.cuh:4", and adds the file where one leaves
/// it out: "line 19 of gemv.cu". A mention stays plain text unless `places` show which file it means.
std::vector<TextRun> with_lines_found(std::string_view text, std::span<const PlaceOnSide> places);

}  // namespace warpbench
