#pragma once

#include "capture/capture_file.hpp"
#include "launch_call.hpp"
#include "loaded_cubins.hpp"
#include "protocol/program_messages.hpp"
#include "reachable_memory.hpp"

#include <set>

namespace warpbench {

/// Writes one launch to a capture's file: the memory as it is before the launch, and then the blocks that changed. A
/// file that was not finished is removed at once, since it may have filled the disk that the program needs.
class LaunchRecording {
public:
    LaunchRecording(const CaptureWish& wish, const ProgramDriver& driver, cuda::Handle context);
    LaunchRecording(const LaunchRecording&) = delete;
    LaunchRecording& operator=(const LaunchRecording&) = delete;
    ~LaunchRecording();

    Result<> start(const LaunchCall& call, const ProgramFunction& function, const LoadedCubin& cubin);
    Result<> finish(bool program_has_textures);

private:
    /// One block of a buffer, as it was before the launch.
    struct Piece {
        std::size_t buffer = 0;
        cuda::Address address = 0;
        std::uint64_t bytes = 0;
        std::uint64_t hash = 0;
    };

    void describe(const LaunchCall& call, cuda::Handle function);
    Result<> add_variables(cuda::Handle module, const LoadedCubin& cubin);
    void add_buffer(CapturedBuffer buffer);
    void add_allocation(const AddressRange& range);
    /// Saves the pieces from `first` on, and follows the pointers in them.
    Result<> save_pieces(std::size_t first);
    Result<std::string> read(const Piece& piece) const;
    Result<> wait_for_gpu() const;

    const CaptureWish& wish_;
    const ProgramDriver& driver_;
    cuda::Handle context_;
    ReachableMemory memory_;
    std::optional<CaptureWriter> writer_;
    Capture capture_;
    std::set<cuda::Address> cuts_;  ///< where the arguments point
    std::vector<Piece> pieces_;
    bool is_finished_ = false;
};

}  // namespace warpbench
