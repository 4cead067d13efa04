#include "call_watcher.hpp"

#include "support/text.hpp"

namespace warpbench {
namespace {

constexpr std::string_view begin_recording = "cuStreamBeginCapture";
constexpr std::string_view end_recording = "cuStreamEndCapture";
constexpr std::string_view launch_on_several_gpus = "cuLaunchCooperativeKernelMultiDevice";

bool makes_a_texture(std::string_view function_name) {
    return is_one_of(function_name, {"cuTexObjectCreate", "cuSurfObjectCreate"});
}

}  // namespace

CallWatcher::CallWatcher(std::unique_ptr<LaunchHandler> handler, Reporter& reporter)
    : handler_(std::move(handler)),
      reporter_(reporter),
      cubins_([this](const std::string& kernel) { return handler_->wants(kernel); }) {}

bool CallWatcher::is_watched(std::string_view function_name) {
    const auto starts_name = [function_name](std::string_view start) { return function_name.starts_with(start); };
    return LaunchCall::is_launch(function_name) || makes_a_texture(function_name) ||
           std::ranges::any_of(
               std::array{begin_recording, end_recording, launch_on_several_gpus, std::string_view("cuGraphLaunch")},
               starts_name);
}

void CallWatcher::note_resource(std::uint32_t event_id, const cupti::ResourceEvent& event) {
    // A module can be loaded from inside a handler, so this must not take the lock.
    if (event_id == cupti::resource::module_loaded) {
        cubins_.note_loaded(event.context, *event.module);
        return;
    }
    if (event_id == cupti::resource::module_unloading) cubins_.note_unloaded(event.module->id);
    if (event_id == cupti::resource::context_ending) cubins_.note_context_ended(event.context);
    has_lost_a_module_ = true;
}

bool CallWatcher::is_wanted(const char* kernel) {
    if (kernel == nullptr) return false;
    const auto [entry, is_new] = wanted_.try_emplace(kernel);
    if (is_new) entry->second = handler_->wants(entry->first);
    return entry->second;
}

void CallWatcher::count_graph_recordings(std::string_view name, const cupti::DriverCall& call) {
    const bool is_entering = call.site == cupti::DriverCall::entering;
    const bool is_beginning = name.starts_with(begin_recording);
    const std::scoped_lock lock(mutex_);
    if (is_beginning && is_entering) ++graph_recordings_;
    // A recording is over once the call that ends it has returned, or the call that begins it has failed.
    const bool is_over = !is_entering && (!is_beginning || *call.status != cuda::status::success);
    if (is_over && graph_recordings_ > 0) --graph_recordings_;
}

Result<> CallWatcher::enter_launch(const cupti::DriverCall& call) {
    std::unique_lock lock(mutex_);
    const std::string_view name = call.function_name;
    if (name == launch_on_several_gpus && (call.kernel == nullptr || is_wanted(call.kernel)))
        reporter_.note_passed_over("they span several GPUs");
    if (!LaunchCall::is_launch(name) || !is_wanted(call.kernel)) return {};
    // A wait for the GPU would spoil the graph of any stream, and a launch that is only recorded has no memory yet.
    if (graph_recordings_ > 0) {
        reporter_.note_passed_over(while_recording_a_graph);
        return {};
    }
    if (!driver_) driver_ = load_program_driver();
    WB_CHECK(*driver_);
    if (has_lost_a_module_.exchange(false)) handler_->forget_unloaded_modules();

    auto launch = std::make_unique<OpenLaunch>(OpenLaunch{LaunchCall(call)});
    WB_TRY(after, handler_->before_launch(launch->call, {**driver_, cubins_, reporter_, has_textures_}));
    if (!after.finish) return {};
    if (after.is_exclusive) launch->lock = std::move(lock);
    launch->after = std::move(after);
    open_launch = launch.release();
    return {};
}

Result<> CallWatcher::leave_launch(const cupti::DriverCall& call) {
    if (open_launch == nullptr) return {};
    const std::unique_ptr<OpenLaunch> launch(open_launch);
    open_launch = nullptr;
    return launch->after.finish(*call.status);
}

Result<> CallWatcher::note_call(const cupti::DriverCall& call) {
    const std::string_view name = call.function_name;
    if (makes_a_texture(name)) {
        has_textures_ = true;
        return {};
    }
    if (name.starts_with(begin_recording) || name.starts_with(end_recording)) {
        count_graph_recordings(name, call);
        return {};
    }
    return call.site == cupti::DriverCall::entering ? enter_launch(call) : leave_launch(call);
}

}  // namespace warpbench
