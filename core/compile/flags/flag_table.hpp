#pragma once

#include "compile/flags/flags.hpp"

#include <string_view>

namespace warpbench {

/// How nvcc spells one of its options.
struct FlagSyntax {
    enum Value : std::uint8_t { none, separate, attached };  ///< attached: also straight after the name, as in -O3

    std::string_view short_name;
    std::string_view long_name;
    Value value = none;
    FlagRole role = FlagRole::ordinary;
};

/// Finds the option that `word` starts with. Returns null when it is not in the table.
const FlagSyntax* find_flag_syntax(std::string_view word);

}  // namespace warpbench
