#pragma once

#include "channel.hpp"
#include "gpu/session.hpp"

namespace warpbench {

/// Runs a user's program with the library that is embedded in this runner, and sends its output on.
Result<ProgramReply> run_program(ProgramRequest request, Session& session, Channel& channel);

}  // namespace warpbench
