#pragma once

#include "findings/subject.hpp"

namespace warpbench {

/// What a statement's doubles come from or turn into.
enum class DoubleNeighbours : std::uint8_t { floats, integers };

/// Returns the statements whose doubles are made from floats or integers and are all gone again by the statement's end.
/// A double that is loaded, stored, passed, or carried on to another statement is one that the user holds on purpose.
std::map<const UserStatement*, DoubleNeighbours> statements_with_passing_doubles(const ExaminedFunction& subject);

/// The statements through which floats become doubles and then floats again, without being stored in an array.
struct DoubleDetour {
    std::vector<const UserStatement*> statements{};
    /// The doubles are clearly meant: they are loaded or passed as doubles, or a statement says double or uses a
    /// variable that is declared as one.
    bool is_named = false;
};
std::vector<DoubleDetour> double_detours(const ExaminedFunction& subject);

}  // namespace warpbench
