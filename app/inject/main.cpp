// The library that the driver loads into a user's program when that starts CUDA. It times every kernel, and may capture
// or swap launches. Whatever goes wrong in it is reported to the runner, and the program goes on without it.

#include "call_watcher.hpp"
#include "capturer.hpp"
#include "kernel_timer.hpp"
#include "support/environment.hpp"
#include "swapper.hpp"

#include <cstdlib>

namespace warpbench {
namespace {

/// All that the library keeps. It is never destroyed, because CUPTI may call it until the process is gone.
class Library {
public:
    explicit Library(const fs::path& meeting_folder) : reporter_(MeetingFolder(meeting_folder)) {}

    void start() {
        reporter_.attempt([this] { return subscribe(); });
    }

    void finish() {
        // A forked child inherits the exit handler, and neither CUDA nor our thread.
        if (::getpid() == process_ && timer_) timer_->finish();
    }

private:
    Result<> subscribe();
    Result<> watch_calls();
    Result<> answer(int domain, std::uint32_t id, const void* data);

    const pid_t process_ = ::getpid();
    Reporter reporter_;
    cupti::Cupti cupti_{};
    void* subscriber_ = nullptr;
    std::optional<KernelTimer> timer_;
    std::optional<CallWatcher> watcher_;
};

Result<> Library::subscribe() {
    WB_TRY(request, reporter_.meeting().read_request());
    WB_TRY(loaded, cupti::load(request.cupti));
    cupti_ = loaded;
    const auto callback = [](void* self, int domain, std::uint32_t id, const void* data) {
        auto* library = static_cast<Library*>(self);
        library->reporter_.attempt([&] { return library->answer(domain, id, data); });
    };
    WB_CHECK(cupti_.check(cupti_.subscribe(&subscriber_, callback, this)));
    WB_CHECK(timer_.emplace(cupti_, reporter_).start());
    if (request.capture) watcher_.emplace(std::make_unique<Capturer>(*request.capture), reporter_);
    if (request.swap) watcher_.emplace(std::make_unique<Swapper>(*request.swap, *timer_), reporter_);
    WB_CHECK(cupti_.check(cupti_.enable_domain(1, subscriber_, cupti::domain::synchronize)));
    WB_CHECK(
        cupti_.check(cupti_.enable_callback(1, subscriber_, cupti::domain::resource, cupti::resource::context_ending)));
    if (watcher_) WB_CHECK(watch_calls());
    reporter_.note([](LibraryReport& report) { report.has_started = true; });
    reporter_.post();
    return {};
}

Result<> Library::watch_calls() {
    for (const std::uint32_t id : {cupti::resource::module_loaded, cupti::resource::module_unloading})
        WB_CHECK(cupti_.check(cupti_.enable_callback(1, subscriber_, cupti::domain::resource, id)));
    // Going by name also finds the variants of a function that a later CUPTI adds.
    constexpr std::uint32_t most_functions = 4096;
    for (std::uint32_t id = 1; id < most_functions; ++id) {
        const char* name = nullptr;
        if (cupti_.callback_name(cupti::domain::driver, id, &name) != cupti::success || name == nullptr) continue;
        if (CallWatcher::is_watched(name))
            WB_CHECK(cupti_.check(cupti_.enable_callback(1, subscriber_, cupti::domain::driver, id)));
    }
    return {};
}

Result<> Library::answer(int domain, std::uint32_t id, const void* data) {
    if (domain == cupti::domain::driver) return watcher_->note_call(*static_cast<const cupti::DriverCall*>(data));
    if (domain == cupti::domain::synchronize) timer_->report_if_cheap();
    if (domain != cupti::domain::resource) return {};
    if (id == cupti::resource::context_ending) timer_->report_all();
    if (watcher_) watcher_->note_resource(id, *static_cast<const cupti::ResourceEvent*>(data));
    return {};
}

Library* only_library = nullptr;

}  // namespace
}  // namespace warpbench

// NOLINTNEXTLINE(readability-identifier-naming): the driver calls it by this name
extern "C" int InitializeInjection() {
    using namespace warpbench;
    std::ignore = without_exceptions([]() -> Result<> {
        const auto folder = environment_variable(MeetingFolder::variable);
        if (!folder || only_library != nullptr) return {};
        only_library = new Library(*folder);
        only_library->start();
        std::ignore = std::atexit([] { only_library->finish(); });
        return {};
    });
    return 1;
}
