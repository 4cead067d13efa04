#pragma once

#include "protocol/messages.hpp"
#include "support/files.hpp"

namespace warpbench {

/// The private folder in which the runner and the library in each process of a program leave files for each other. A
/// file never makes its writer wait, and is still there when its writer has been killed.
class MeetingFolder {
public:
    /// The variable that tells the library where the folder is.
    static constexpr const char* variable = "WARPBENCH_MEETING_FOLDER";

    explicit MeetingFolder(fs::path path) : path_(std::move(path)) {}

    Result<> write_request(const ProgramRequest& request) const;
    Result<ProgramRequest> read_request() const;

    Result<> post(const LibraryReport& report) const;
    /// Removes the reports that have come, and returns them.
    std::vector<LibraryReport> take_reports() const;

    /// Returns 0, 1, 2 and so on, over all the processes that ask.
    Result<std::uint64_t> take_ticket() const;
    /// Whether `value` equals the one that was passed in the first call, by any of the program's processes.
    bool agrees_on(std::uint64_t value) const;

private:
    fs::path path_;
};

}  // namespace warpbench
