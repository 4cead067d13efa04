#pragma once

#include "protocol/program_messages.hpp"

/// NVIDIA does not document that a launch's function can be replaced. So before a user's program relies on that, a
/// second runner is started as a program of our own, which tells which of two kernels ran.
namespace warpbench {

constexpr std::string_view swap_trial_option = "--try-swap";

SwapWish swap_to_try();

/// Launches the original kernel, and fails unless the replacement ran.
Result<> launch_swap_trial();

}  // namespace warpbench
