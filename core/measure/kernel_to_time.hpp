#pragma once

#include "compile/compile.hpp"
#include "launch/launch_spec.hpp"
#include "protocol/messages.hpp"

#include <memory>

namespace warpbench {

/// A build, and how one of its kernels is to be launched.
struct KernelToTime {
    Toolkit toolkit;
    std::shared_ptr<const Build> build;
    LaunchSpec spec;
    Parameters parameters{};

    /// Whether the same code would run in the same way. Two builds count as equal when their code is.
    bool runs_as(const KernelToTime& other) const;
};

/// Returns the one size of block that a kernel's PTX allows, if it states one.
std::optional<Dimensions> required_block(std::string_view ptx, std::string_view kernel);

/// Whether the launch cannot be worked out until the GPU is known.
bool needs_sm_count(const KernelToTime& to_time);

/// Works the launch out, and checks it against its kernel. Symbols that the linked sources define are in `more_cubins`.
Result<Launch> make_launch(const KernelToTime& to_time, const std::optional<Gpu>& gpu,
                           std::span<const std::string> more_cubins = {});

/// Makes what the runner needs. An -rdc build is linked first, with the sources that its launch names.
Result<RunnableKernel> make_runnable(const KernelToTime& to_time, const std::optional<Gpu>& gpu,
                                     const CompileOptions& options, const std::stop_token& stop = {});

/// Says how to get a cubin for a GPU's target, in a way that the kernel's toolkit or compiled file will not refuse.
std::string how_to_build_for(Target gpu, const KernelToTime& to_time);

/// The runner knows no toolkit, so its advice for code that the GPU cannot run may be impossible. This corrects it.
Error with_possible_advice(Error error, std::span<const KernelToTime> sides);

}  // namespace warpbench
