#pragma once

#include "support/error.hpp"

#include <span>
#include <string>
#include <vector>

namespace warpbench {

constexpr std::string_view local_connection_name = "local";

/// How to reach a machine with GPUs.
struct Connection {
    std::string name{local_connection_name};
    std::vector<std::string> prefix{};  ///< runs the command that follows it there, as `ssh host` does
    std::string runner{};               ///< warpbench-runner on that machine; empty to copy ours across

    bool is_local() const { return prefix.empty(); }
    bool operator==(const Connection&) const = default;
};

/// Checks what the user typed and makes a connection of it. The prefix is split as a shell would split it, but nothing
/// in it is expanded.
Result<Connection> make_connection(std::string_view name, std::string_view prefix, std::string_view runner);

struct GpuChoice {
    Connection connection{};
    int index = 0;

    /// Returns "NAME" for a machine's first GPU, and "NAME:INDEX" for any other.
    std::string name() const;
    bool operator==(const GpuChoice&) const = default;
};

/// Reads a name as `GpuChoice::name` writes it. An empty name means the first local GPU, and a bare number a local one.
Result<GpuChoice> choose_gpu(std::span<const Connection> connections, std::string_view name);

}  // namespace warpbench
