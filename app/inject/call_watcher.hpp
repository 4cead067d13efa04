#pragma once

#include "launch_handler.hpp"

#include <atomic>
#include <unordered_map>

namespace warpbench {

/// Follows a program's calls of the driver, and gives a handler the launches that it wants.
class CallWatcher {
public:
    CallWatcher(std::unique_ptr<LaunchHandler> handler, Reporter& reporter);

    static bool is_watched(std::string_view function_name);
    Result<> note_call(const cupti::DriverCall& call);
    void note_resource(std::uint32_t event_id, const cupti::ResourceEvent& event);

private:
    /// A launch whose call a thread has entered, and from which the driver has not yet returned.
    struct OpenLaunch {
        LaunchCall call;
        AfterLaunch after{};
        std::unique_lock<std::mutex> lock{};
    };

    bool is_wanted(const char* kernel);
    Result<> enter_launch(const cupti::DriverCall& call);
    static Result<> leave_launch(const cupti::DriverCall& call);
    void count_graph_recordings(std::string_view name, const cupti::DriverCall& call);

    static inline thread_local OpenLaunch* open_launch = nullptr;

    std::unique_ptr<LaunchHandler> handler_;
    Reporter& reporter_;
    LoadedCubins cubins_;
    std::atomic<bool> has_textures_ = false;
    std::atomic<bool> has_lost_a_module_ = false;

    std::mutex mutex_;  ///< Each launch takes it first. It guards the members below, and the handler's state.
    std::optional<Result<ProgramDriver>> driver_;
    std::unordered_map<std::string, bool> wanted_;
    int graph_recordings_ = 0;
};

}  // namespace warpbench
