#include "gpu/clock_watch.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

constexpr int sm_clock = 1;

/// NVML's reasons for holding down a GPU that would run faster. Being idle, or set to a clock, is not among them.
constexpr std::array<std::pair<unsigned long long, const char*>, 4> slowdowns{{
    {0x04, "its power limit"},
    {0x20 | 0x40, "heat"},
    {0x80, "its power supply"},
    {0x08, "a hardware slowdown"},
}};

template <class Function>
bool find_symbol(void* library, Function*& entry, const char* name) {
    entry = reinterpret_cast<Function*>(::dlsym(library, name));
    return entry != nullptr;
}

}  // namespace

ClockWatch::ClockWatch(const Device& device) {
    void* library = ::dlopen("libnvidia-ml.so.1", RTLD_NOW);
    int (*init)() = nullptr;
    int (*find)(const char* bus_id, void** gpu) = nullptr;
    if (library == nullptr) return;
    if (!find_symbol(library, init, "nvmlInit_v2")) return;
    if (!find_symbol(library, find, "nvmlDeviceGetHandleByPciBusId_v2")) return;
    if (!find_symbol(library, get_clock_, "nvmlDeviceGetClockInfo")) return;
    // Older drivers have only the second name.
    if (!find_symbol(library, get_reasons_, "nvmlDeviceGetCurrentClocksEventReasons") &&
        !find_symbol(library, get_reasons_, "nvmlDeviceGetCurrentClocksThrottleReasons"))
        return;
    if (init() != 0) return;
    if (find(device.bus_id().c_str(), &gpu_) != 0) gpu_ = nullptr;
}

void ClockWatch::note(Clocks& clocks) const {
    if (gpu_ == nullptr) return;
    if (unsigned reading = 0; get_clock_(gpu_, sm_clock, &reading) == 0) {
        const auto mhz = static_cast<int>(reading);
        clocks.lowest_mhz = std::min(clocks.lowest_mhz.value_or(mhz), mhz);
        clocks.highest_mhz = std::max(clocks.highest_mhz.value_or(mhz), mhz);
    }
    unsigned long long reasons = 0;
    if (get_reasons_(gpu_, &reasons) != 0) return;
    for (const auto& [bits, words] : slowdowns) {
        if ((reasons & bits) != 0 && std::ranges::count(clocks.throttled_by, words) == 0)
            clocks.throttled_by.emplace_back(words);
    }
}

}  // namespace warpbench
