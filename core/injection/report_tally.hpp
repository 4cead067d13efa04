#pragma once

#include "protocol/program_messages.hpp"

namespace warpbench {

/// Adds up the reports of a program's processes.
class ReportTally {
public:
    void add(const LibraryReport& report);
    bool has_captured() const { return has_captured_; }
    bool has_error() const { return reply_.error.has_value(); }
    /// Fills in all that the reports tell.
    ProgramReply reply() const;

private:
    /// How many launches took each number of nanoseconds. Unlike a list, it stays small in a run of hours.
    using Histogram = std::map<std::uint64_t, std::uint64_t>;

    ProgramReply reply_;
    std::map<LaunchKind, Histogram> times_;
    std::uint64_t ended_processes_ = 0;
    std::uint64_t untimed_launches_ = 0;
    bool has_captured_ = false;
};

}  // namespace warpbench
