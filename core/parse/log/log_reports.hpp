#pragma once

#include "parse/log/compiler_log.hpp"

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace warpbench {

/// A function as a reader finds it. It has only its raw name so far, and an offset in place of its line.
struct LogReport {
    enum class Kind : std::uint8_t { unknown, kernel, device_function };

    LoggedFunction logged;
    std::size_t offset = 0;
    Kind kind = Kind::unknown;

    bool operator==(const LogReport&) const = default;
};

// Both readers take the lines of one job, without prefixes, with one space or line end between words. They
// stop early once they have more than `max_log_entries` reports.

/// Reads what ptxas and the linkers print when they are verbose.
std::vector<LogReport> read_verbose_reports(std::string_view text);

/// Reads what cuobjdump and nvdisasm print, and the text that a cubin was before CUDA 3.
std::vector<LogReport> read_dumped_reports(std::string_view text);

}  // namespace warpbench
