#pragma once

#include "compile/compile.hpp"
#include "launch/launch_spec.hpp"
#include "protocol/messages.hpp"

#include <memory>

namespace warpbench {

/// A build, and how one of its kernels is to be launched.
struct Entrant {
    Toolkit toolkit;
    std::shared_ptr<const Build> build;
    LaunchSpec spec;
    Parameters parameters{};
};

/// The launches that were written for a kernel.
std::vector<LaunchSpec> launches_of(std::span<const LaunchSpec> launches, const Function& kernel);

/// The launch for a kernel that is held against one launched by `other`: its own of that name, or its first, or else
/// that same one.
LaunchSpec launch_beside(const LaunchSpec& other, std::span<const LaunchSpec> launches, const Function& kernel);

/// Whether the launch cannot be worked out until the GPU is known.
bool needs_sm_count(const Entrant& entrant);

/// The launch, checked against its kernel. Symbols that the linked sources define are in `more_cubins`.
Result<Launch> make_launch(const Entrant& entrant, const std::optional<Gpu>& gpu,
                           std::span<const std::string> more_cubins = {});

/// What the runner needs. An -rdc build is linked first, with the sources that its launch names.
Result<Contender> make_contender(const Entrant& entrant, const std::optional<Gpu>& gpu, const CompileOptions& options,
                                 const std::stop_token& stop = {});

}  // namespace warpbench
