#include "support/capacity.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <sched.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <thread>

namespace warpbench {
namespace {

/// Reads the number that follows `key` at the start of a line in a file of /proc or /sys.
std::optional<std::uint64_t> number_in_file(const fs::path& file, std::string_view key = "") {
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);) {
        std::string_view rest = line;
        if (consume(rest, key)) return parse_number<std::uint64_t>(before(trim(rest), " "));
    }
    return std::nullopt;
}

/// Returns this process's control group and those above it, each of which may have a limit.
std::vector<fs::path> control_groups() {
    const fs::path top = "/sys/fs/cgroup";
    std::vector<fs::path> groups{top};
    std::ifstream stream("/proc/self/cgroup");
    for (std::string line; std::getline(stream, line);) {
        if (!line.starts_with("0::/")) continue;
        for (const fs::path& part : fs::path(after(line, "0::/"))) groups.push_back(groups.back() / part);
    }
    return groups;
}

}  // namespace

std::size_t usable_cores() {
    cpu_set_t allowed{};
    std::size_t cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                            ? static_cast<std::size_t>(CPU_COUNT(&allowed))
                            : std::thread::hardware_concurrency();
    // A container often sees all the cores of its host, and gets the time of a few.
    for (const fs::path& group : control_groups()) {
        std::size_t quota = 0;
        std::size_t period = 0;
        std::ifstream(group / "cpu.max") >> quota >> period;
        if (quota > 0 && period > 0) cores = std::min(cores, (quota + period - 1) / period);
    }
    return std::max<std::size_t>(cores, 1);
}

std::uint64_t available_memory() {
    const auto kibibytes = number_in_file("/proc/meminfo", "MemAvailable:");
    std::uint64_t available = kibibytes ? *kibibytes * 1024 : std::numeric_limits<std::uint64_t>::max();
    for (const fs::path& group : control_groups()) {
        const auto limit = number_in_file(group / "memory.max");
        if (!limit) continue;
        // Only anonymous and shared memory count as used. Shared memory includes scratch files on a tmpfs. The rest is
        // mostly cached files, which Linux drops when memory is needed.
        const std::uint64_t used = number_in_file(group / "memory.stat", "anon ").value_or(0) +
                                   number_in_file(group / "memory.stat", "shmem ").value_or(0);
        available = std::min(available, *limit - std::min(*limit, used));
    }
    return available;
}

}  // namespace warpbench
