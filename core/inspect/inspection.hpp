#pragma once

#include "analysis/occupancy.hpp"
#include "compile/compile.hpp"
#include "findings/findings.hpp"
#include "project/project.hpp"

#include <memory>

namespace warpbench {

/// A successful build with its code as data, and what the rules find in it.
struct Inspection {
    Toolkit toolkit;
    std::shared_ptr<const Build> build;
    std::shared_ptr<const PtxProgram> ptx;
    std::shared_ptr<const SassProgram> sass{};  ///< null when `sass_error` says why
    std::optional<Error> sass_error{};
    BuildFindings findings{};
};

std::shared_ptr<const PtxProgram> ptx_program(const Build& build);

/// Fails only when it is cancelled. `ptx` may be null, or else is the build's.
Result<Inspection> inspect(const Toolkit& toolkit, std::shared_ptr<const Build> build,
                           std::shared_ptr<const PtxProgram> ptx, const CompileOptions& options,
                           const std::stop_token& stop = {});

/// What the user says of the blocks, over what the launch and the launch bounds say.
struct BlockChoice {
    std::optional<int> threads{};
    std::optional<std::int64_t> dynamic_shared_bytes{};

    bool operator==(const BlockChoice&) const = default;
};

/// Stands in, and is shown as assumed, when nothing gives a block size. No finding rests on it.
constexpr int assumed_block_threads = 256;

struct BlockShape {
    enum class Origin : std::uint8_t { user, launch, launch_bounds };

    int threads = 0;
    std::int64_t dynamic_shared_bytes = 0;
    Origin origin = Origin::user;  ///< of `threads`

    bool operator==(const BlockShape&) const = default;
};
std::string_view to_string(BlockShape::Origin origin);

/// Unset when nothing says how large the blocks are. `launch` may be null. One that cannot be worked out is an error.
Result<std::optional<BlockShape>> block_shape(const Function& kernel, const PtxProgram& ptx, const BlockChoice& choice,
                                              const LaunchSpec* launch, const Parameters& parameters);

Result<Occupancy> occupancy_of(const Function& kernel, Target target, const BlockShape& shape);

/// Ranked. For a device function's copy, those of the kernel that holds it.
std::vector<Finding> findings_of(const Inspection& inspection, const Function& function,
                                 const std::optional<BlockShape>& shape);

/// An inspection with the blocks of each kernel, by mangled name, as far as they are known.
struct Reading {
    Inspection inspection;
    std::map<std::string, BlockShape> shapes{};
    std::vector<std::string> caveats{};  ///< why something is missing

    std::optional<BlockShape> shape_of(const Function& kernel) const;
    std::optional<Occupancy> occupancy(const Function& kernel) const;
    std::vector<Finding> findings(const Function& function) const {
        return findings_of(inspection, function, shape_of(function));
    }
};

/// Each kernel takes its first launch.
Reading read_with_launches(Inspection inspection, const Project& project, std::span<const std::string> assignments,
                           const BlockChoice& choice);

}  // namespace warpbench
