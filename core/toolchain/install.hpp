#pragma once

#include "toolchain/discovery.hpp"

#include <array>
#include <functional>

namespace warpbench {

/// The release that is installed when no version is asked for.
constexpr std::string_view recommended_release = "13.0";

/// The releases that the window offers. Any other release that conda-forge has can be typed.
constexpr std::array<std::string_view, 8> known_releases{"13.2", "13.1", "13.0", "12.9",
                                                         "12.8", "12.6", "12.4", "12.2"};

enum class InstallScope : std::uint8_t { nothing, disassemblers, whole_toolkit, headers, cupti };

constexpr const char* cupti_package = "cuda-cupti";

struct InstallPlan {
    std::string release;
    InstallScope scope = InstallScope::nothing;
    std::string package{};  ///< `cupti_package`, or one whose headers are wanted

    fs::path folder() const;
    /// Names what would be installed: "CUDA 12.4", "nvdisasm and cuobjdump for CUDA 13.0".
    std::string describe() const;
};

/// Plans what must be installed so that `release` has a toolkit with disassemblers and without mixed versions. An empty
/// `release` means that of the preferred toolkit, which is then kept even if it mixes versions.
Result<InstallPlan> plan_install(const ToolkitSet& set, std::string_view release);

/// Plans the install of `cupti_package`, or of the headers of one of `header_packages`.
Result<InstallPlan> plan_package_install(const ToolkitSet& set, std::string_view release, const std::string& package);

/// The first of micromamba, mamba and conda on PATH.
std::optional<fs::path> find_installer();

/// Installs from conda-forge into Warpbench's own folder. The result appears there whole or not at all.
Result<> install(const InstallPlan& plan, const std::function<void(std::string_view)>& progress,
                 const std::stop_token& stop);

}  // namespace warpbench
