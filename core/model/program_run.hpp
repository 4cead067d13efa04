#pragma once

#include "model/measurement.hpp"

namespace warpbench {

/// A user's program, and where it starts. No shell sees its words.
struct UserProgram {
    std::vector<std::string> command{};
    std::string folder{};      ///< If empty, it starts where the runner did.
    std::string input_file{};  ///< If empty, its input is empty.

    bool operator==(const UserProgram&) const = default;
};

/// What some launches took on the GPU.
struct LaunchTimes {
    std::uint64_t launches = 0;
    std::uint64_t graph_launches = 0;  ///< those of `launches` that a graph made
    double total_us = 0;
    double median_us = 0;
};

struct SurveyedShape {
    LaunchShape shape{};
    LaunchTimes times{};
};

/// A kernel that a program launched. Kernels with the same name are told apart by their registers, because Triton gives
/// all variants of a kernel one name.
struct SurveyedKernel {
    std::string name;  ///< mangled
    int registers = 0;
    bool is_swapped = false;  ///< These are the launches in which Warpbench's build ran in place of the program's.
    LaunchTimes times{};
    std::vector<SurveyedShape> shapes{};  ///< The one that took the most time comes first.
};

/// One run of a program, with the kernels of all its processes.
struct ProgramRun {
    Gpu gpu{};
    std::vector<SurveyedKernel> kernels{};  ///< The one that took the most time comes first.
    int exit_code = 0;
    int signal = 0;            ///< 0 when the program exited by itself
    bool was_stopped = false;  ///< Warpbench ended it.
    double seconds = 0;
    std::uint64_t processes = 0;  ///< those that started CUDA
    std::vector<std::string> notes{};

    bool has_failed() const { return !was_stopped && (exit_code != 0 || signal != 0); }
    double total_us() const {
        double sum = 0;
        for (const SurveyedKernel& kernel : kernels) sum += kernel.times.total_us;
        return sum;
    }
};

}  // namespace warpbench
