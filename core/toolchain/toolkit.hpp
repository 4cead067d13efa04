#pragma once

#include "model/target.hpp"
#include "model/tool.hpp"
#include "parse/nvcc/nvcc_plan.hpp"

#include <array>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// A CUDA toolkit, described by the programs that its nvcc would really run.
struct Toolkit {
    fs::path root;
    std::string version;  ///< nvcc's release, such as 12.4
    Tool nvcc;
    Tool cicc;
    Tool ptxas;
    Tool headers;
    std::optional<Tool> nvdisasm;  ///< its own, or one borrowed from another folder
    std::optional<Tool> cuobjdump;
    std::vector<Target> targets;
    std::vector<std::string> warnings;  ///< about mixed versions
    /// The folders whose bin/nvcc is a script that was found to start this toolkit's, such as Debian's /usr.
    std::vector<fs::path> wrapper_roots;
    /// For each target that this toolkit lacks and another one here has, the release of that other one.
    std::map<Target, std::string> targets_elsewhere;

    std::vector<Tool> tools() const;
    bool supports(Target target) const;
    bool is_borrowed(const Tool& tool) const;
    /// Says which toolkit to choose or to install for a target that this one lacks. It is empty if none is known.
    std::string where_to_find(Target target) const;
};

/// Describes the toolkit whose bin/nvcc is in `root`. It has no disassemblers yet: see `find_toolkits`.
Result<Toolkit> identify_toolkit(const fs::path& root, const std::stop_token& stop = {});

/// Asks one of NVIDIA's programs for its version.
Tool identify_tool(std::string_view name, const fs::path& path, const std::stop_token& stop = {});

/// Returns "12.4" for 12.4.131.
std::string release_of(std::string_view version);

/// Returns the release of the CUDA runtime's headers in a folder, or an empty text when it has none.
std::string release_of_headers(const fs::path& folder);
/// Returns {12, 4} for 12.4.131, so that releases can be ordered.
std::pair<int, int> release_numbers(std::string_view version);

/// Asks nvcc for its plan, in a scratch folder. nvcc passes these arguments to a shell, so they must be safe for one.
Result<NvccPlan> dry_run(const fs::path& nvcc, std::vector<std::string> arguments, const fs::path& scratch,
                         const std::stop_token& stop);

/// Returns the folders that one of a plan's variables names behind `option`, such as those of -L in LIBRARIES.
std::vector<fs::path> folders_in_plan(const NvccPlan& plan, std::string_view variable, std::string_view option);

inline constexpr std::array include_path_variables{"CPATH", "CPLUS_INCLUDE_PATH"};

/// Our environment, made fit for a compiler: temporary files in `scratch`, messages in English, and none of the
/// variables that would add flags behind our back.
Environment compiler_environment(const fs::path& scratch);

}  // namespace warpbench
