#pragma once

#include <string_view>

/// What Warpbench and the library that it preloads into a tool agree on.
namespace warpbench::parked {

constexpr std::string_view library_name = "warpbench-gate.so";

/// The tool parks when it opens a file of this name. Each of its copies then gets the one in its own folder.
constexpr std::string_view gate_name = "warpbench-gate";

/// A file whose name is this, a device, a hyphen and an inode holds the unsaved text of the header with those numbers.
/// A tool that has one in its folder parks when it opens that header, if that comes before the gate. A copy reads it in
/// place of the header.
constexpr std::string_view unsaved_prefix = "unsaved-";

/// The tool knows its folder only by this name, so that a copy can be given another.
constexpr int folder_descriptor = 100;
constexpr std::string_view folder_alias = "/proc/self/fd/100";

/// The socket lies in the tool's folder. A connection to it asks for a copy: it sends the copy's folder and a NUL, and
/// gets all that the copy prints, then `end_mark` and the status from `waitpid`.
constexpr std::string_view socket_name = "gate.socket";
constexpr std::string_view end_mark = "\1warpbench: ended\1";
/// Written to standard error once the socket listens.
constexpr std::string_view parked_mark = "\1warpbench: parked\1";

constexpr const char* folder_variable = "WARPBENCH_GATE_FOLDER";
/// How often the tool opens the gate before the time that it should park.
constexpr const char* skips_variable = "WARPBENCH_GATE_SKIPS";
/// How much CPU time it may take to get there, since nobody may be waiting for it.
constexpr const char* seconds_variable = "WARPBENCH_GATE_SECONDS";

}  // namespace warpbench::parked
