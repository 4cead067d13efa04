#pragma once

#include "support/error.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// One `build` statement of a ninja file.
struct NinjaStatement {
    std::string rule;
    std::vector<std::string> inputs;  ///< the explicit ones, which `$in` stands for
    std::string command;              ///< as ninja would give it to a shell
};

/// Reads the variables, rules and build statements of a ninja file that includes no other. Nothing is run.
Result<std::vector<NinjaStatement>> parse_ninja_file(std::string_view text);

}  // namespace warpbench
