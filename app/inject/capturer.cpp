#include "capturer.hpp"

#include "launch_recording.hpp"
#include "names/kernel_lookup.hpp"
#include "names/names.hpp"

namespace warpbench {
namespace {

/// These libraries' kernels wait for those of other GPUs, so holding one back could stop the whole job.
bool waits_for_other_kernels(const std::string& kernel) {
    const std::string name = named_function(kernel).short_name;
    return name.starts_with("nccl") || name.starts_with("nvshmem");
}

}  // namespace

bool Capturer::wants(const std::string& kernel) const {
    return kernel == wish_.kernel || fits_kernel_pattern(named_function(kernel), wish_.kernel);
}

Result<bool> Capturer::fits(const LaunchCall& call, cuda::Handle function, const ProgramDriver& driver) const {
    const LaunchShape shape = call.shape();
    if (wish_.grid.value_or(shape.grid) != shape.grid || wish_.block.value_or(shape.block) != shape.block) return false;
    if (!wish_.registers) return true;
    int registers = 0;
    WB_CHECK(driver.check(driver.function_get_attribute(&registers, cuda::function_attribute::registers, function),
                          "asking about the kernel"));
    // The wish has the number that a survey shows, which is what a launch allocates and is never less than this.
    constexpr int fewest_allocated = 16;
    return std::max(registers, fewest_allocated) == *wish_.registers;
}

Result<AfterLaunch> Capturer::before_launch(LaunchCall& call, const HandlerTools& tools) {
    if (is_done_) return AfterLaunch{};
    WB_TRY(function, tools.driver.function_of(call.launched()));
    // This is asked even for a launch that will be skipped, so that each module is matched with its cubin early.
    const auto cubin = tools.cubins.cubin_of(call.context(), function.module, call.kernel());
    WB_TRY(is_fitting, fits(call, function.function, tools.driver));
    if (!is_fitting) return AfterLaunch{};
    WB_TRY(ticket, tools.reporter.meeting().take_ticket());
    tools.reporter.note([](LibraryReport& report) { ++report.fitting_launches; });
    is_done_ = ticket >= wish_.skip;
    if (ticket != wish_.skip) return AfterLaunch{};

    if (waits_for_other_kernels(call.kernel()))
        return fail(
            ErrorKind::launch_refused,
            "it is a kernel of NCCL or NVSHMEM, which waits for the kernels of other GPUs and cannot run by itself");
    WB_CHECK(cubin);
    const auto recording = std::make_shared<LaunchRecording>(wish_, tools.driver, call.context());
    WB_CHECK(recording->start(call, function, **cubin));
    const auto finish = [recording, tools](cuda::Status status) -> Result<> {
        WB_CHECK(tools.driver.check(status, "the program's own launch failed", ErrorKind::launch_refused));
        WB_CHECK(recording->finish(tools.has_textures));
        tools.reporter.note([](LibraryReport& report) { report.has_captured = true; });
        tools.reporter.post();
        return {};
    };
    return AfterLaunch{finish, /*is_exclusive=*/true};
}

}  // namespace warpbench
