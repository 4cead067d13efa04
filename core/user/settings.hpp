#pragma once

#include "launch/connection.hpp"
#include "toolchain/discovery.hpp"

#include <functional>
#include <set>

namespace warpbench {

/// The user's settings, which the window and the command line share.
struct Settings {
    std::set<fs::path> toolkit_folders;
    std::set<fs::path> trusted_folders;
    std::vector<Connection> gpu_connections{};
    bool fast_compile = true;  ///< Whether the window keeps its tools parked between edits.
};

fs::path settings_path();

/// Returns the defaults when there is no file yet, and fails when the file is damaged.
Result<Settings> load_settings();

/// The stored settings, or the defaults if their file cannot be read.
struct UsableSettings {
    Settings settings{};
    /// Why the file could not be read. The caller should show this to the user once.
    std::optional<Error> damage{};
};
UsableSettings load_usable_settings();

/// Reads the file afresh, changes it and writes it back. A file that cannot be read is left untouched.
Result<> update_settings(const std::function<void(Settings&)>& change);

/// The toolkits in the usual places and in the user's folders.
ToolkitSet find_toolkits(const Settings& settings, const std::stop_token& stop = {});

/// Adds a toolkit's folder to the settings, once it has proved to be one.
Result<Toolkit> add_toolkit_folder(const fs::path& folder, const std::stop_token& stop = {});

/// Stores a connection, in the place of any that has its name.
Result<> save_connection(const Connection& connection);
Result<> remove_connection(std::string_view name);

}  // namespace warpbench
