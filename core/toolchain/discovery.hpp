#pragma once

#include "toolchain/toolkit.hpp"

#include <span>

namespace warpbench {

/// The toolkits of this machine, in order of preference.
struct ToolkitSet {
    std::vector<Toolkit> toolkits;
    std::vector<Tool> disassemblers;    ///< every nvdisasm and cuobjdump, with a toolkit or alone
    std::vector<std::string> problems;  ///< why other candidates were passed over
};

/// Where `toolkits install` puts what it fetches.
fs::path own_toolkits_folder();

/// Every folder that may hold bin/nvcc or bin/nvdisasm, in order of preference: PATH, CUDA_HOME, CUDA_PATH,
/// /usr/local/cuda*, conda prefixes, Warpbench's own folder, then `added`. WARPBENCH_TOOLKITS, a list like PATH,
/// replaces all of these except Warpbench's own folder and `added`.
std::vector<fs::path> toolkit_candidates(std::span<const fs::path> added);

ToolkitSet find_toolkits(std::span<const fs::path> candidates, const std::stop_token& stop = {});

/// Whether a choice of toolkit names a version, such as 12 or 12.4, rather than a folder.
bool is_version(std::string_view choice);

/// Finds the toolkit that `choice` names: a version, a toolkit's folder or that of its wrapper script, or empty for the
/// preferred toolkit. Returns null when it is not in the set.
const Toolkit* find_toolkit(const ToolkitSet& set, std::string_view choice);

/// Works like `find_toolkit`, but examines a folder that is not in the set, and its failure says what to do.
Result<Toolkit> choose_toolkit(const ToolkitSet& set, std::string_view choice, const std::stop_token& stop = {});

/// Returns the error for someone whose toolkit has no nvdisasm.
Error no_disassembler(const Toolkit& toolkit);

}  // namespace warpbench
