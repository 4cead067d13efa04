#pragma once

#include "gpu/kernel_launcher.hpp"

#include <memory>

namespace warpbench {

/// Answers the runner's requests, keeping the driver, contexts, timers and buffers from one to the next.
class Session {
public:
    Session();
    ~Session();

    Result<GpuList> probe();
    Result<MeasureReply> measure(MeasureRequest request, MeasureListener& listener);
    /// Gives the buffers' memory back, for when no request has come for a while.
    void rest();
    /// Ends all contexts, so that another process can use the GPUs. Some admit only one process at a time.
    void leave();
    /// Launches a kernel for a profiler. It sets up no timer, whose memory would have to be saved before each pass.
    Result<> launch_once(MeasureRequest request);

private:
    struct Bench;

    Result<> open_devices();
    Result<Device*> device_at(int index);
    Result<Bench*> bench_for(int index);
    /// Replaces the held files with those of a request, in which an empty file stands for one that is already held.
    void keep_files(FileContents sent);

    std::optional<cuda::Driver> driver_;
    std::vector<Device> devices_;
    FileContents files_;
    std::map<int, std::unique_ptr<Bench>> benches_;
    Bench* current_ = nullptr;
    /// The digesters of `launch_once`, by GPU. They are kept because loading their kernel under a profiler is slow.
    std::map<int, Digester> digesters_for_profiles_;
};

}  // namespace warpbench
