#include "gpu/kernel_launcher.hpp"

#include "gpu/mix.hpp"

namespace warpbench {

Result<KernelLauncher> KernelLauncher::start(const MeasureRequest& request, BufferPool& pool, Timer& timer,
                                             MeasureListener& listener) {
    const Device& device = *pool.surroundings().device;
    KernelLauncher launcher(device, timer, listener);
    launcher.has_two_sides_ = request.sides.size() > 1;
    launcher.kernels_.reserve(request.sides.size());
    for (const RunnableKernel& runnable : request.sides) {
        const std::size_t side = launcher.kernels_.size();
        WB_TRY(kernel, launcher.naming_side(side, LoadedKernel::load(device, runnable)));
        launcher.kernels_.push_back(std::move(kernel));
    }
    WB_CHECK(pool.provide_for(request.sides));
    for (std::size_t side = 0; side < launcher.side_count(); ++side)
        WB_CHECK(launcher.naming_side(side, launcher.kernels_[side].bind(pool)));
    for (std::size_t side = 0; side < launcher.side_count(); ++side)
        WB_CHECK(launcher.naming_side(side, launcher.launch_first(side)));
    return launcher;
}

Result<> KernelLauncher::restore() {
    if (listener_->is_cancelled()) return cancelled();
    // This discards what earlier launches printed. Only the text of a first launch, or of one that faults, is reported.
    listener_->take_printed();
    produced_.reset();
    for (DeviceBuffer* buffer : changed_) WB_CHECK(buffer->restore());
    return {};
}

Result<> KernelLauncher::launch(std::size_t side, std::string_view if_late) {
    std::string_view subject = "the kernel";
    if (has_two_sides_) subject = side == 0 ? "A's kernel" : "B's kernel";
    listener_->start_stage(fmt::format("{} {}", subject, if_late));
    WB_CHECK(kernels_[side].enqueue());
    return device_->driver().synchronize();
}

Result<> KernelLauncher::launch_first(std::size_t side) {
    // A first launch may make the driver load code or grow its stacks, which waits for the stream, so it cannot be a
    // sample.
    WB_CHECK(restore());
    const auto start = std::chrono::steady_clock::now();
    WB_CHECK(launch(side));
    launch_time_ = std::max<Seconds>(launch_time_, std::chrono::steady_clock::now() - start);
    produced_ = side;

    const LoadedKernel& kernel = kernels_[side];
    first_launches_.push_back(
        SideReply{kernel.loaded_as(), kernel.registers(), listener_->take_printed(), OutputCheck{}});
    OutputCheck& outputs = *first_launches_.back().outputs;
    for (DeviceBuffer* buffer : kernel.buffers()) {
        WB_TRY(overrun, buffer->take_overrun());
        if (overrun) outputs.overruns.push_back(*overrun);
        WB_TRY(changed, buffer->is_changed());
        if (!changed) continue;
        WB_TRY(digest, buffer->digest());
        outputs.digest = mix(outputs.digest + digest);
        outputs.restored.push_back(buffer->description().name);
        if (std::ranges::count(changed_, buffer) == 0) changed_.push_back(buffer);
    }
    return {};
}

Result<> KernelLauncher::produce(std::size_t side) {
    if (produced_ == side) return {};
    WB_CHECK(restore());
    WB_CHECK(naming_side(side, launch(side)));
    produced_ = side;
    return {};
}

Result<> KernelLauncher::launch_poisoned(std::size_t side, const Timer::Work& poison) {
    constexpr std::string_view hint =
        "when its outputs were first filled with a marker value, so it reads an output before writing it: give that "
        "buffer fill = \"zeros\"";
    WB_CHECK(restore());
    WB_CHECK(poison());
    auto launched = naming_side(side, launch(side, fmt::format("normally ends, but did not {}", hint)));
    if (!launched && launched.error().kind == ErrorKind::kernel_fault)
        launched.error().message += fmt::format(". That happened only {}", hint);
    return launched;
}

Result<double> KernelLauncher::sample(std::size_t side, CacheState cache) {
    WB_CHECK(restore());
    produced_ = side;
    return naming_side(side, timer_->sample([&] { return kernels_[side].enqueue(); }, cache));
}

}  // namespace warpbench
