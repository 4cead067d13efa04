#pragma once

#include "inspect/traced_kernel.hpp"
#include "model/signature.hpp"

namespace warpbench {

/// A guessed launch, with notes on the problems that its trace showed and that larger buffers could not fix.
struct Proposal {
    LaunchDraft draft;
    std::vector<std::string> notes{};
};

/// Guesses launches for the kernels of one build. It disassembles the build when it is first asked.
class LaunchProposer {
public:
    LaunchProposer(Toolkit toolkit, std::shared_ptr<const Build> build, CompileOptions options);

    /// Traces the launch that `propose_launch` gives, and enlarges each buffer to hold what the kernel uses of it.
    /// Where there can be no trace, the guess stays as it is. It fails only when it is cancelled.
    Result<Proposal> propose(const Function& kernel, const Signature& signature, const Project& project,
                             const std::stop_token& stop = {});

private:
    Toolkit toolkit_;
    std::shared_ptr<const Build> build_;
    CompileOptions options_;
    std::shared_ptr<const PtxProgram> ptx_;
    std::optional<Inspection> inspection_;
    std::optional<KernelTracer> tracer_;  ///< It points into `inspection_`.
};

}  // namespace warpbench
