#pragma once

#include <string_view>

/// What Warpbench and the library that it preloads into a tool agree on.
namespace warpbench::parked {

constexpr std::string_view library_name = "warpbench-gate.so";

/// The tool parks when it opens a file of this name. Each of its copies then gets the one in its own folder.
constexpr std::string_view gate_name = "warpbench-gate";

/// The unsaved text of a header lies in a file named unsaved-DEVICE-INODE, with the numbers of the header on disk. A
/// tool that has such a file in its folder parks when it opens that header, if that comes before the gate. A copy reads
/// the file in place of the header.
constexpr std::string_view unsaved_prefix = "unsaved-";

/// The tool knows its folder only by this name, so that a copy can be given another.
constexpr int folder_descriptor = 100;
constexpr std::string_view folder_alias = "/proc/self/fd/100";

/// The socket lies in the tool's folder. To ask for a copy, Warpbench connects and sends the copy's folder and a NUL.
/// It gets back all that the copy prints, then `end_mark` and the status from `waitpid`.
constexpr std::string_view socket_name = "gate.socket";
constexpr std::string_view end_mark = "\1warpbench: ended\1";
/// Written to standard error once the socket listens.
constexpr std::string_view parked_mark = "\1warpbench: parked\1";

constexpr const char* folder_variable = "WARPBENCH_GATE_FOLDER";
/// The variable that says how many opens of the gate are let through before the tool parks.
constexpr const char* skips_variable = "WARPBENCH_GATE_SKIPS";
/// The variable that limits the tool's CPU time on its way to the gate. A tool is started ahead of time, so there may
/// be no caller to stop it if it gets stuck.
constexpr const char* seconds_variable = "WARPBENCH_GATE_SECONDS";

}  // namespace warpbench::parked
