#pragma once

#include "model/config.hpp"
#include "model/snapshot.hpp"

#include <optional>
#include <variant>

namespace warpbench {

/// What the user has picked for a source in the window, over its project's config.
struct ConfigPicks {
    fs::path toolkit{};
    std::optional<Target> target{};
    std::string flags{};             ///< as typed
    std::string project_config{};    ///< An empty name means the default one.
    std::size_t database_entry = 0;  ///< It counts from 1. With 0, each target uses the entry that is for it.

    bool operator==(const ConfigPicks&) const = default;
};

/// All that is needed to make a pinned build again.
struct RememberedPin {
    Snapshot snapshot;  ///< It has the texts of all the user's headers.
    Config config;
    std::string code_hash;  ///< shows whether building it again gave the same code

    bool operator==(const RememberedPin&) const = default;
};

struct RememberedKernel {
    std::string name;  ///< mangled

    bool operator==(const RememberedKernel&) const = default;
};

struct RememberedFile {
    fs::path path;
    std::string instance{};

    bool operator==(const RememberedFile&) const = default;
};

/// A baseline is nothing, a pinned build, a second config, another kernel or another file.
using RememberedBaseline = std::variant<std::monostate, RememberedPin, ConfigPicks, RememberedKernel, RememberedFile>;

/// How the user left a source in the window.
struct RememberedSource {
    ConfigPicks config{};
    std::string kernel{};  ///< mangled
    bool is_kernel_locked = false;
    std::string launch{};
    std::string parameters{};
    int line = 1;
    int column = 1;
    RememberedBaseline baseline{};

    bool operator==(const RememberedSource&) const = default;
};

/// The file in which a source is remembered.
fs::path memory_path(const fs::path& source);

/// The result is unset for a source that has not been remembered.
Result<std::optional<RememberedSource>> recall_source(const fs::path& source);

/// Stores a source's state. Only the 200 sources that were stored most recently are kept.
Result<> remember_source(const fs::path& source, const RememberedSource& state);

}  // namespace warpbench
