#pragma once

#include "model/capture.hpp"
#include "model/program_run.hpp"
#include "support/error.hpp"

/// The messages with which the runner runs a user's program, and keeps captures on its machine.
namespace warpbench {

/// Which launch to capture.
struct CaptureWish {
    std::string id{};
    std::string kernel{};  ///< a name or a pattern
    std::optional<int> registers{};
    std::optional<Dimensions> grid{};
    std::optional<Dimensions> block{};
    std::uint64_t skip = 0;  ///< counts the launches that fit all of the above
    std::uint64_t most_bytes = 0;
    double timeout_s = 60;  ///< for the GPU to finish its work, before the launch and after it
    bool ends_program = false;
    std::string path{};  ///< If empty, the runner keeps the capture on its machine.
};

/// Gives swapped launches another grid and block. Only launches with a captured launch's shape and arguments are then
/// swapped, because nothing says which shape any other would need.
struct Reshaping {
    LaunchShape from{};
    LaunchShape to{};
    std::vector<Value> arguments{};  ///< A launch must have these, apart from its pointers.
};

/// Which kernel to run in place of the program's.
struct SwapWish {
    std::string kernel{};       ///< The program's kernel is one with the name and the parameters of this symbol.
    std::string replacement{};  ///< a symbol of `cubin`
    std::string cubin{};
    std::vector<std::string> variables{};  ///< the symbols that the replacement may use
    /// The machine code that the program's kernel must have, since several kernels may share a name. If it is empty,
    /// the first such kernel that is launched is the one to swap.
    std::string original_code{};
    std::optional<Dimensions> required_block{};
    std::optional<Reshaping> reshaping{};
};

/// Asks for a run of a program with Warpbench's library in it. `ProgramOutput`s come before its answer, a
/// `ProgramReply`. A `Cancel` ends the program, and the answer then says what it had done. The library reads the same
/// message from a file.
struct ProgramRequest {
    UserProgram program{};
    int gpu = 0;
    double most_seconds = 0;  ///< 0 for no limit
    std::optional<CaptureWish> capture{};
    std::optional<SwapWish> swap{};
    std::string toolkit_folder{};  ///< one more place to look for CUPTI
    std::string cupti{};           ///< The runner sets this for the library.
};

struct ProgramOutput {
    std::string text{};
    bool is_error = false;
};

/// Counts the launches of the wanted kernel that were not captured or swapped. The key is a clause that says why.
using PassedOver = std::map<std::string, std::uint64_t>;
constexpr const char* while_recording_a_graph = "a CUDA graph was being recorded";

struct ProgramReply {
    ProgramRun run{};
    std::optional<Error> error{};  ///< the first thing that kept the library from its work
    PassedOver passed_over{};
    std::uint64_t fitting_launches = 0;  ///< those that a capture's `skip` counted, or that were swapped
    std::optional<Capture> capture{};
    std::string cubin{};  ///< of the capture
};

/// Launches that are alike but for their times.
struct LaunchKind {
    std::string kernel{};
    int registers = 0;
    bool is_swapped = false;
    LaunchShape shape{};
    bool is_in_graph = false;

    auto operator<=>(const LaunchKind&) const = default;
};

struct TimedLaunches {
    LaunchKind kind{};
    std::vector<std::uint64_t> nanoseconds{};
};

/// What the library in one process has to tell the runner since its last report.
struct LibraryReport {
    bool has_started = false;
    bool has_ended = false;
    bool has_captured = false;
    std::vector<TimedLaunches> times{};
    std::uint64_t untimed_launches = 0;
    std::uint64_t fitting_launches = 0;
    PassedOver passed_over{};
    std::optional<Error> error{};
};

/// Asks whether the runner can reach a capture's memory. This and the next two are answered with a `CaptureSize`.
struct FindCapture {
    CaptureFile file;
};

/// Adds a piece to the runner's copy of a capture.
struct WriteCapture {
    std::string id{};
    std::uint64_t offset = 0;
    std::string bytes{};
    bool is_last = false;
};

struct RemoveCapture {
    std::string id{};
};

struct CaptureSize {
    std::uint64_t bytes = 0;  ///< 0 when the runner has no such file
};

/// Answered with a `CapturePiece`, which is empty at the end of the file.
struct ReadCapture {
    std::string id{};
    std::uint64_t offset = 0;
};

struct CapturePiece {
    std::string bytes{};
};

}  // namespace warpbench
