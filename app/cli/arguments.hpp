#pragma once

#include "commands.hpp"

namespace warpbench::cli {

struct Invocation {
    std::string name;  ///< The command's name, or "error" when there is none.
    bool json = false;
    Result<AnyCommand> command;
};

/// `arguments` leaves out the program's own name.
Invocation parse_arguments(std::vector<std::string> arguments);

}  // namespace warpbench::cli
