#pragma once

#include "measure/kernel_to_time.hpp"
#include "program/program_control.hpp"

namespace warpbench {

struct SwapJob {
    UserProgram program;
    /// Our build and its kernel. If the launch has a capture, that says which of the program's kernels is replaced, and
    /// the launch may give another shape. Otherwise it is the program's kernel of the same name.
    KernelToTime replacement;
    /// A run of the program as it is, which gives the time before. If it is unset, one is made first, unless
    /// `runs_once`.
    std::optional<ProgramRun> before{};
    bool runs_once = false;
};

/// The launches of one shape, with the program's kernel and with ours.
struct SwappedShape {
    LaunchShape shape{};  ///< as the program asks for it
    std::optional<LaunchTimes> before{};
    LaunchTimes after{};
};

struct SwapOutcome {
    Function kernel;  ///< ours
    std::optional<ProgramRun> run_before{};
    ProgramRun run{};
    std::uint64_t swapped = 0;
    std::uint64_t left = 0;              ///< launches in which the program's own kernel still ran
    std::vector<std::string> reasons{};  ///< why those launches were left, as clauses
    std::optional<LaunchTimes> before{};
    std::optional<LaunchTimes> after{};
    std::vector<SwappedShape> shapes{};
    std::vector<std::string> notes{};
    /// It is set if the program failed, or if any launch was not swapped.
    std::optional<Error> error{};
};

/// Runs a program with our build of a kernel in place of its own. It fails only if that run was never made.
Result<SwapOutcome> swap_kernel(RunnerClient& runner, const SwapJob& job, const ProgramControl& control,
                                const std::stop_token& stop = {});

}  // namespace warpbench
