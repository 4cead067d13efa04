#include "injection/meeting_folder.hpp"

#include "support/descriptor.hpp"

#include <fcntl.h>

#include <chrono>

namespace warpbench {
namespace {

template <class Wanted>
Result<Wanted> read_message_file(const fs::path& path) {
    WB_TRY(frame, read_file(path));
    WB_TRY(message, take_message(frame));
    auto* wanted = message ? std::get_if<Wanted>(&*message) : nullptr;
    if (wanted == nullptr) return fail(ErrorKind::tool_failure, "{} is damaged", path.string());
    return std::move(*wanted);
}

}  // namespace

Result<> MeetingFolder::write_request(const ProgramRequest& request) const {
    return write_file(path_ / "request", encode(request), Durability::disposable);
}

Result<ProgramRequest> MeetingFolder::read_request() const {
    return read_message_file<ProgramRequest>(path_ / "request");
}

Result<> MeetingFolder::post(const LibraryReport& report) const {
    // The names sort by time, so that the first error is the one that is shown.
    const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
    const std::string frame = encode(report);
    if (!is_within_file_size_limit(frame.size()))
        return fail(ErrorKind::tool_failure, "the file size limit (ulimit -f) is too low");
    return write_file(path_ / fmt::format("{:020}-{}.report", now, ::getpid()), frame, Durability::disposable);
}

std::vector<LibraryReport> MeetingFolder::take_reports() const {
    std::vector<LibraryReport> reports;
    for (const fs::path& file : list_folder(path_)) {
        if (file.extension() != ".report") continue;
        auto report = read_message_file<LibraryReport>(file);
        reports.push_back(report ? std::move(*report) : LibraryReport{.error = report.error()});
        std::error_code ignored;
        fs::remove(file, ignored);
    }
    return reports;
}

Result<std::uint64_t> MeetingFolder::take_ticket() const {
    // Appending is atomic, so the place after one's own byte is a number that nobody else gets.
    const Descriptor file(::open((path_ / "tickets").c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    const auto size = static_cast<std::uint64_t>(::lseek(file.get(), 0, SEEK_END));
    if (!file || !is_within_file_size_limit(size + 1) || !file.write_all("."))
        return fail(ErrorKind::tool_failure, "cannot count launches: {}", errno_text());
    return static_cast<std::uint64_t>(::lseek(file.get(), 0, SEEK_CUR)) - 1;
}

bool MeetingFolder::agrees_on(std::uint64_t value) const {
    // The value is stored as a symlink's target. Creating a symlink is atomic and fails if it exists, so the first call
    // wins.
    std::error_code ignored;
    fs::create_symlink(std::to_string(value), path_ / "agreed", ignored);
    return fs::read_symlink(path_ / "agreed", ignored) == std::to_string(value);
}

}  // namespace warpbench
