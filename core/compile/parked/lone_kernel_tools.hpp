#pragma once

#include "compile/parked/library_includes.hpp"
#include "compile/parked/parked_assembler.hpp"
#include "compile/parked/parked_front_end.hpp"

#include <atomic>

namespace warpbench::parked {

/// Tools that build one kernel of a source by itself. They are parked after all the libraries that the source includes,
/// wherever it does so, and so serve an edit in any of the user's files. Moving those includes to the front, and
/// leaving the other functions out, can change the code, so what they build is never more than provisional.
class LoneKernelTools {
public:
    LoneKernelTools();

    /// Notes the libraries that `whole` includes. Returns true if `prepare` has to be called.
    bool follow(const Build& whole, const HeaderOwners& owners);
    /// Parks the tools, and waits until they are.
    void prepare(const Recipe& recipe, const Snapshot& snapshot, const LoneKernel& kernel, const CompileLimits& limits,
                 const RunOptions& options);

    struct Compiled {
        std::string users_text;  ///< what the preprocessor made of all that follows the libraries
        std::string log;
    };
    /// Builds the kernel, and writes the recipe's PTX and cubin files. The recipe must have no mirror.
    Result<Compiled> run(const Recipe& recipe, const Snapshot& snapshot, const LoneKernel& kernel,
                         const CompileLimits& limits, const RunOptions& options);

private:
    struct Preprocessed {
        std::string for_front_end;
        std::string users_text;
    };
    /// The preprocessed libraries, which are megabytes and the same from edit to edit.
    struct Libraries {
        std::string text;
        std::string kernel;
        std::string with_lone_kernel;
        std::set<fs::path> files;  ///< real paths
    };

    Result<Preprocessed> preprocess(const Recipe& recipe, const Snapshot& snapshot, const LoneKernel& kernel,
                                    const CompileLimits& limits, const RunOptions& options);
    std::shared_ptr<const Libraries> libraries_from(std::string_view text, const std::string& kernel,
                                                    const fs::path& folder);

    ParkingPlace preprocessor_;
    ParkedFrontEnd front_end_;
    ParkedAssembler assembler_;
    std::atomic<bool> is_parked_ = false;

    std::mutex mutex_;  ///< guards the rest
    Config config_;
    LibraryIncludes includes_;
    std::set<fs::path> edited_;  ///< the real paths of the headers that have had unsaved text
    std::shared_ptr<const Libraries> libraries_;
};

}  // namespace warpbench::parked
