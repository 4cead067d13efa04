#pragma once

#include "protocol/program_messages.hpp"

#include <functional>

namespace warpbench {

struct ProgramObserver {
    std::function<void(const ProgramOutput&)> on_output;
    std::function<bool()> is_cancelled;
};

/// Returns the path that the request's `cupti` must be set to.
Result<std::string> cupti_for(const ProgramRequest& request, const Gpu& gpu);

/// Runs a program to its end, with the shared library whose bytes are `library` loaded into each of its processes that
/// starts CUDA. It fails only if the program was not started.
Result<ProgramReply> run_watched(ProgramRequest request, const Gpu& gpu, std::string_view library,
                                 const ProgramObserver& observer);

}  // namespace warpbench
