#pragma once

#include "launch/launch_spec.hpp"

/// Writes launches as the project file's TOML.
namespace warpbench {

/// One key of a launch's table.
struct LaunchEntry {
    std::string_view key;
    std::string value;                 ///< empty when the launch does not use the key
    std::vector<std::string> items{};  ///< the items, if the value is a list that is written one to a line

    bool operator==(const LaunchEntry&) const = default;
};

/// Returns every key that a launch can have, in the order that they are written in.
std::vector<LaunchEntry> launch_entries(const LaunchSpec& launch);

/// Writes a launch's whole table, with its header.
std::string launch_table(const LaunchSpec& launch);

std::string in_quotes(std::string_view text);
/// Writes a key, in quotes only where TOML requires them.
std::string key_text(std::string_view key);
/// Writes a plain number as it is, and anything else in quotes.
std::string expression_text(std::string_view expression);

}  // namespace warpbench
