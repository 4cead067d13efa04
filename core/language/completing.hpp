#pragma once

#include "language/code_facts.hpp"

namespace warpbench {

/// What is being typed at the cursor, as far as its line tells.
struct CompletionSpot {
    enum class Kind : std::uint8_t { name, member, include };

    Kind kind = Kind::name;
    /// The column at which the part that a completion replaces starts.
    int column = 0;
};

/// `line` is the cursor's line up to the cursor. The result is unset in a number.
std::optional<CompletionSpot> completion_spot(std::string_view line);

/// Returns the names in `text`, and those of `known`, that start with `typed` and are longer.
std::vector<Completion> words_starting_with(std::string_view typed, std::string_view text,
                                            std::span<const std::string> known);

/// Returns the .cuh files that an unfinished #include may name, since clangd offers only other kinds of header. `line`
/// ends at the cursor, and `options` are clang's.
std::vector<Completion> cuda_headers_for(std::string_view line, const fs::path& includer,
                                         std::span<const std::string> options);

/// Keeps the completions whose names contain the typed characters in order, and drops repeated names. Names that start
/// with the typed text come first, and otherwise the order stays.
std::vector<Completion> best_matches(std::string_view typed, std::span<const Completion> completions);

}  // namespace warpbench
