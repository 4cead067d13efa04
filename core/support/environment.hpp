#pragma once

#include "support/files.hpp"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

using Environment = std::map<std::string, std::string, std::less<>>;

Environment current_environment();

/// Returns nothing when the variable is unset or empty.
std::optional<std::string> environment_variable(const char* name);

/// Splits a PATH-like list. Relative folders are dropped, because they would let the folder of an opened file supply
/// the programs that Warpbench runs.
std::vector<fs::path> split_search_path(std::string_view list);

/// Finds a program as a shell would, in `search_path` or else in this process's PATH.
std::optional<fs::path> find_program(std::string_view name, std::string_view search_path);
std::optional<fs::path> find_program(std::string_view name);

fs::path home_folder();
/// Warpbench's own folders under the XDG base directories. They may not exist yet.
fs::path config_folder();
fs::path data_folder();
fs::path cache_folder();
/// The folder of the running program.
fs::path program_folder();

}  // namespace warpbench
