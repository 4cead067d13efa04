#pragma once

#include "support/files.hpp"

#include <string_view>
#include <vector>

namespace warpbench {

/// Names the conda-forge package that has one of NVIDIA's library headers. The name is empty for any other header.
std::string_view package_of_header(std::string_view include_name);
std::vector<std::string> header_packages();

/// Where `toolkits install --package` puts a package's headers for one release.
fs::path package_folder(std::string_view release, std::string_view package);
/// The include folders of the packages that are installed for a release.
std::vector<fs::path> installed_package_folders(std::string_view release);

}  // namespace warpbench
