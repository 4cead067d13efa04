#pragma once

#include "model/measurement.hpp"
#include "protocol/program_messages.hpp"
#include "support/error.hpp"

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace warpbench {

/// Raise it with any change to the messages. `Hello` and the framing must stay as they are, so that the two sides can
/// always tell that they disagree.
constexpr int protocol_version = 5;
/// The oldest protocol that still works can only time kernels. Each other feature needs the version named after it.
constexpr int oldest_protocol = 2;
constexpr int protocol_for_profiles = 3;
constexpr int protocol_for_programs = 4;
constexpr int protocol_for_profile_batches = 5;

/// The runner's first message.
struct Hello {
    int protocol = protocol_version;
};

/// Answered with a `GpuList`.
struct ProbeRequest {};

struct GpuList {
    std::vector<Gpu> gpus{};
};

/// A kernel, and how to launch it.
struct RunnableKernel {
    std::string cubin;
    std::string ptx{};  ///< for the driver to compile when the GPU cannot run the cubin
    Target target{};
    Launch launch{};
};

/// The elements of .npy files, by `file_key`.
using FileContents = std::map<std::string, std::string>;

struct MeasureRequest {
    /// One, or A and B. Buffers that are equal on both sides are one and the same memory.
    std::vector<RunnableKernel> sides{};
    std::vector<CacheState> caches{CacheState::cold};
    int gpu = 0;
    int samples = 0;         ///< for each side; 0 lets the runner choose
    double timeout_s = 60;   ///< for each launch of the checks, and for the samples of each cache state
    bool read_back = false;  ///< return the outputs as one launch leaves them
    /// Every file that the launches name. A file that the last request had is left empty, as the runner still holds it.
    FileContents files{};
};

struct SavedBuffer {
    std::string name;
    ScalarType type = ScalarType::f32;
    std::string bytes{};
};

struct SideReply {
    LoadedAs loaded_as = LoadedAs::cubin;
    int registers = 0;
    std::string printed{};
    std::optional<OutputCheck> outputs{};
    std::vector<SavedBuffer> saved{};
};

/// The samples of one cache state.
struct Series {
    CacheState cache = CacheState::cold;
    /// One list for each side. With two sides, each block adds two samples to both lists.
    std::vector<std::vector<double>> samples_us{};
    Clocks clocks{};
};

struct MeasureReply {
    Gpu gpu;
    double resolution_us = 0;
    std::optional<double> copy_gigabytes_per_second{};
    std::vector<SideReply> sides{};
    std::vector<BufferDifference> b_against_a{};
    std::vector<Series> series{};
    bool is_final = false;  ///< if not, a fuller reply follows
};

/// Asks for the request under way to end early with `cancelled`. It has no answer of its own.
struct Cancel {};

/// The runner sends this as soon as a request starts to arrive, and then every second until it has answered.
struct Heartbeat {};

/// Asks for one launch under Nsight Compute. `Stage`s come before its answer, a `ProfileReply`.
struct ProfileRequest {
    /// It has one side. All of its files are sent, and its time limit covers the whole profile.
    MeasureRequest run{};
    double expected_us = 0;        ///< sets how often the warps are sampled
    std::string toolkit_folder{};  ///< one more place to look for ncu
};

/// Tells the user how far a profile has got.
struct Stage {
    std::string text{};
};

/// The report of ncu and two of its pages. The runner does not parse them.
struct ProfileReply {
    std::string profiler{};  ///< its version
    std::string report{};    ///< the .ncu-rep file
    std::string raw_page{};
    std::string source_page{};
};

/// Asks for several launches under one start of Nsight Compute, which takes far longer than a short launch does. All
/// are sampled at the rate of the first. `Stage`s come before the answer, a `ProfileBatchReply`.
struct ProfileBatch {
    std::vector<ProfileRequest> requests{};
};

/// It has a reply for each request. `report` is filled only for a batch of one, as ncu writes one file for them all.
struct ProfileBatchReply {
    std::vector<ProfileReply> replies{};
};

/// What a runner asks of a second one, which it starts under ncu. Answered with `Launched`.
struct LaunchRequest {
    MeasureRequest run{};
};
struct Launched {};

/// Any request may be answered with an `Error`.
using Message = std::variant<Hello, ProbeRequest, GpuList, MeasureRequest, MeasureReply, Error, Cancel, Heartbeat,
                             ProfileRequest, Stage, ProfileReply, LaunchRequest, Launched, ProgramRequest,
                             ProgramOutput, ProgramReply, LibraryReport, FindCapture, WriteCapture, RemoveCapture,
                             CaptureSize, ReadCapture, CapturePiece, ProfileBatch, ProfileBatchReply>;

/// Names the elements of a data file in `FileContents`. The key changes when the file does.
std::string file_key(const DataFile& file, ScalarType type);

/// Whether the runner exits with `restart_status` after this kind of error. It must be replaced after most errors,
/// because a fault spoils a CUDA context for good, and a process cannot retry a driver that failed to start.
constexpr bool ends_the_runner(ErrorKind kind) {
    return kind != ErrorKind::bad_input && kind != ErrorKind::cancelled && kind != ErrorKind::missing_profiler &&
           kind != ErrorKind::counters_denied && kind != ErrorKind::counters_unsupported &&
           kind != ErrorKind::missing_cupti && kind != ErrorKind::launch_refused;
}
constexpr int restart_status = 75;

/// A frame: "WARP", the length as 8 little-endian bytes, then the message in CBOR. Line feeds may lie between frames.
std::string encode(const Message& message);

/// Removes the first frame from `stream` and decodes it. Returns nothing while the frame is incomplete, and an error
/// when it cannot become a message.
Result<std::optional<Message>> take_message(std::string& stream);

/// A capture's description as CBOR. Stored files hold this, so a field that is added must be optional to the reader.
std::string encode_description(const Capture& capture);
Result<Capture> decode_description(std::string_view cbor);

}  // namespace warpbench
