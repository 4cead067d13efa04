#pragma once

#include "compile/parked/lone_kernel_tools.hpp"
#include "compile/parked/parked_assembler.hpp"
#include "compile/parked/parked_disassembler.hpp"
#include "compile/parked/parked_front_end.hpp"
#include "compile/parked/parked_preprocessor.hpp"
#include "model/build.hpp"

#include <atomic>

namespace warpbench {

/// The tools of one source that is being edited, parked where they have done all that comes before the edit. Each step
/// gives what the plain one would, or else nothing, and then the plain one is run.
class ParkedTools {
public:
    /// Does what `dry_run` does, but answers from memory when only the scratch folder differs from the last time.
    Result<NvccPlan> plan(const BuildInputs& inputs, std::vector<std::string> arguments, const fs::path& scratch,
                          const std::stop_token& stop);

    std::optional<parked::Preprocessed> preprocess(const Recipe& recipe, const BuildInputs& inputs,
                                                   const CompileLimits& limits, const RunOptions& options);
    std::optional<CommandResult> translate(const Recipe& recipe, std::string_view preprocessed,
                                           const CompileLimits& limits, const RunOptions& options);
    std::optional<CommandResult> assemble(const Recipe& recipe, std::string_view ptx, const CompileLimits& limits,
                                          const RunOptions& options);
    std::optional<Listing> list(const Toolkit& toolkit, const Build& build, const CompileLimits& limits,
                                const std::stop_token& stop);

    /// Parks the tools for edits of these inputs, and waits until they are.
    void prepare(const BuildInputs& inputs, Target target, const CompileLimits& limits, const std::stop_token& stop);

    parked::LoneKernelTools& for_lone_kernel() { return for_lone_kernel_; }

    /// How often each step has been served.
    struct Uses {
        std::atomic<int> preprocessor = 0;
        std::atomic<int> front_end = 0;
        std::atomic<int> assembler = 0;
        std::atomic<int> disassembler = 0;
    };
    const Uses& uses() const { return uses_; }
    /// Why the compilers cannot be parked, if that is known.
    std::string refusal();

private:
    parked::ParkedPreprocessor preprocessor_;
    parked::ParkedFrontEnd front_end_;
    parked::ParkedAssembler assembler_;
    parked::ParkedDisassembler disassembler_;
    parked::LoneKernelTools for_lone_kernel_;
    Uses uses_;

    std::mutex mutex_;  ///< guards the next three
    std::string plan_key_;
    NvccPlan plan_;
    fs::path plan_folder_;
};

}  // namespace warpbench
