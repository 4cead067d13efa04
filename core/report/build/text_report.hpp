#pragma once

#include "doctor/doctor.hpp"
#include "inspect/inspection.hpp"

#include <span>
#include <string>

namespace warpbench {

/// "CUDA 13.0, sm_90", with "before the link" where that holds.
std::string build_title(const Build& build);
/// Writes a build's figures and findings. Its tools are left to `tools_text`.
std::string build_text(const Build& build, const InspectionWithBlocks& inspected);
/// Writes diagnostics in the form that editors and CI systems parse: file:line:column: severity: message.
std::string diagnostics_text(std::span<const Diagnostic> diagnostics);
std::string toolkits_text(const ToolkitSet& set);
std::string checkup_text(const Checkup& checkup);

/// Writes a line for each tool, with its name, version and path.
std::string tools_text(std::span<const Tool> tools);
/// Says why a successful build has no kernels.
std::string no_kernels_text(const Build& build);

/// Writes a config's flags and defines as they would be typed.
std::string options_text(std::vector<std::string> flags, const Defines& defines);

}  // namespace warpbench
