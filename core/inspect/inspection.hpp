#pragma once

#include "analysis/occupancy.hpp"
#include "compile/compile.hpp"
#include "findings/findings.hpp"
#include "findings/ignored_lines.hpp"
#include "inspect/silencing.hpp"
#include "project/project.hpp"

#include <memory>

namespace warpbench {

/// A successful build with its code as data, and what the rules find in it.
struct Inspection {
    Toolkit toolkit;
    std::shared_ptr<const Build> build;
    std::shared_ptr<const PtxProgram> ptx;
    std::shared_ptr<const SassProgram> sass{};  ///< If it is null, `sass_error` says why.
    std::optional<Error> sass_error{};
    BuildFindings findings{};  ///< They include those that the user has silenced.
    IgnoredLines ignored_lines{};
};

std::shared_ptr<const PtxProgram> ptx_program(const Build& build);

/// Disassembles a build and applies the rules. It fails only when it is cancelled. `ptx` is the result of `ptx_program`
/// if the caller has that already, and otherwise null.
Result<Inspection> inspect(const Toolkit& toolkit, std::shared_ptr<const Build> build,
                           std::shared_ptr<const PtxProgram> ptx, const CompileOptions& options,
                           const std::stop_token& stop = {});

/// Does the same with a listing that the caller has, or with the reason why there is none.
Inspection inspect_listing(const Toolkit& toolkit, std::shared_ptr<const Build> build,
                           std::shared_ptr<const PtxProgram> ptx, Result<Listing> listing);

/// The block size and shared memory that the user has chosen. They override the launch and the launch bounds.
struct BlockChoice {
    std::optional<int> threads{};
    std::optional<std::int64_t> dynamic_shared_bytes{};
    std::optional<Dimensions> sides{};  ///< Their product is `threads`. When they are unset, all threads lie along x.

    bool operator==(const BlockChoice&) const = default;
};

/// This block size stands in when nothing gives one. It is shown as assumed, and no finding rests on it.
constexpr int assumed_block_threads = 256;

struct BlockShape {
    enum class Origin : std::uint8_t { user, launch, launch_bounds, source };

    int threads = 0;
    std::int64_t dynamic_shared_bytes = 0;
    Origin origin = Origin::user;  ///< Where `threads` comes from.

    bool operator==(const BlockShape&) const = default;
};
std::string_view to_string(BlockShape::Origin origin);

/// Returns the blocks that the user's choice gives, or else the launch, or else the launch bounds. The result is unset
/// when none of them gives a size. A launch that cannot be worked out is an error. For the launch site's blocks, see
/// `block_in_source`.
Result<std::optional<BlockShape>> block_shape(const Function& kernel, const PtxProgram& ptx, const BlockChoice& choice,
                                              const std::optional<LaunchSpec>& launch, const Parameters& parameters);

/// Returns the blocks of the kernel's launch site, but only if nothing better gives a size: the user has chosen none,
/// the kernel has no launch bounds, and `launch` is unset or a guess. The dynamic shared memory must also be known,
/// from the site or from the user.
std::optional<BlockShape> block_in_source(const Build& build, const Function& kernel, const PtxProgram& ptx,
                                          const BlockChoice& choice, const std::optional<LaunchSpec>& launch);

Result<Occupancy> occupancy_of(const Function& kernel, Target target, const BlockShape& shape);

struct TracedKernel;
using KernelTrace = Result<std::shared_ptr<const TracedKernel>>;

/// Returns a function's findings, the most important first. A copy of a device function has those of its kernel.
/// `traced` is the kernel's trace, or null.
std::vector<Finding> findings_of(const Inspection& inspection, const Function& function,
                                 const std::optional<BlockShape>& shape, const TracedKernel* traced = nullptr);

/// An inspection with the blocks of each kernel, by stable name, as far as they are known.
struct InspectionWithBlocks {
    Inspection inspection;
    std::map<std::string, BlockShape> shapes{};
    /// The blocks that `block_in_source` gives. They override `shapes`, except in a check.
    std::map<std::string, BlockShape> source_shapes{};
    /// For each kernel that has launches, the blocks of every one, by the launch's name.
    std::map<std::string, std::map<std::string, Result<BlockShape>>> launch_shapes{};
    std::vector<std::string> idle_launches{};     ///< The names of the launches that are for none of the kernels.
    std::vector<std::string> caveats{};           ///< Each says why something is missing.
    std::map<std::string, KernelTrace> traces{};  ///< It is empty unless `add_traces` was called.
    std::vector<FindingId> ignored_rules{};       ///< those that the project silences

    /// Returns null if the kernel was not traced, or could not be.
    const TracedKernel* trace_of(const Function& kernel) const;
    std::optional<BlockShape> shape_of(const Function& kernel) const;
    std::optional<BlockShape> shape_apart_from_source(const Function& kernel) const;
    std::optional<Occupancy> occupancy(const Function& kernel) const;
    /// Returns all of a function's findings, whether or not they are silenced.
    std::vector<Finding> findings(const Function& function) const {
        return findings_of(inspection, function, shape_of(function), trace_of(function));
    }
    SiftedFindings sift(std::vector<Finding> found, const Function& function) const {
        return sift_findings(std::move(found), function, inspection, ignored_rules);
    }
};

/// Returns those of the NAME=VALUE assignments that the project has a use for.
std::vector<std::string> used_by(const Project& project, std::span<const std::string> assignments);

/// Works out the blocks of each kernel from its first launch, and those of its other launches too.
InspectionWithBlocks with_blocks(Inspection inspection, const Project& project,
                                 std::span<const std::string> assignments, const BlockChoice& choice);

}  // namespace warpbench
