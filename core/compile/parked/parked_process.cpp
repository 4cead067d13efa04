#include "compile/parked/parked_process.hpp"

#include "compile/cache/lookups.hpp"
#include "compile/parked/gate.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <array>
#include <cstring>

namespace warpbench::parked {
namespace {

constexpr std::chrono::milliseconds poll_period{10};

Descriptor request_copy(const fs::path& tool_folder, const fs::path& copy_folder) {
    // A socket's address is too short for some folders' paths, so the folder is named by a descriptor.
    const Descriptor folder(::open(tool_folder.c_str(), O_PATH | O_CLOEXEC));
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    fmt::format("/proc/self/fd/{}/{}", folder.get(), socket_name).copy(address.sun_path, sizeof address.sun_path - 1);
    Descriptor connection(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (::connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        return Descriptor();
    if (::send(connection.get(), copy_folder.c_str(), copy_folder.native().size() + 1, MSG_NOSIGNAL) <= 0)
        return Descriptor();
    return connection;
}

std::optional<std::string> read_to_end(const Descriptor& connection, const RunOptions& options) {
    std::string text;
    std::array<char, 65536> buffer;
    while (!options.stop.stop_requested() && Clock::now() < options.deadline && text.size() <= options.max_output) {
        pollfd readable{connection.get(), POLLIN, 0};
        if (::poll(&readable, 1, static_cast<int>(poll_period.count())) <= 0) continue;
        const ssize_t got = ::read(connection.get(), buffer.data(), buffer.size());
        if (got <= 0) return text;
        text.append(buffer.data(), static_cast<std::size_t>(got));
    }
    return std::nullopt;
}

/// Removes `end_mark` and the status from the end of a copy's answer. Returns nothing if the answer was cut short.
std::optional<int> take_wait_status(std::string& answer) {
    int status = 0;
    const std::size_t trailer = end_mark.size() + sizeof status;
    if (answer.size() < trailer) return std::nullopt;
    const std::size_t length = answer.size() - trailer;
    if (answer.compare(length, end_mark.size(), end_mark) != 0) return std::nullopt;
    std::memcpy(&status, answer.data() + length + end_mark.size(), sizeof status);
    answer.resize(length);
    return status;
}

}  // namespace

Command with_folder_alias(Command command, const fs::path& folder) {
    for (std::string& argument : command.arguments) argument = replace_all(argument, folder.native(), folder_alias);
    if (!command.environment) command.environment = current_environment();
    for (auto& [name, value] : *command.environment) value = replace_all(value, folder.native(), folder_alias);
    command.input_file = command.input_file.filename();
    return command;
}

std::string key_of(const Command& command) {
    KeyBuilder key;
    key.add("program", command.program.native()).add("stamp", file_stamp(command.program));
    for (const std::string& argument : command.arguments) key.add("argument", argument);
    for (const auto& [name, value] : command.environment.value_or(Environment{})) key.add(name, value);
    // The inode is part of the key, because a parked tool stays in its working folder even if that is replaced.
    struct stat folder{};
    ::stat(command.working_folder.c_str(), &folder);
    key.add("folder",
            fmt::format("{} {} {}", real_path(command.working_folder).native(), folder.st_dev, folder.st_ino));
    return key.add("memory", std::to_string(command.memory_limit.value_or(0))).key();
}

ParkedProcess::ParkedProcess(Setup setup) {
    if (const auto started = start(std::move(setup)); !started) {
        state_ = started.error().kind == ErrorKind::bad_input ? State::refused : State::lost;
        said_ = started.error().message;
    }
}

Result<> ParkedProcess::start(Setup setup) {
    WB_TRY(scratch, ScratchFolder::create());
    folder_.emplace(std::move(scratch));
    const fs::path& folder = folder_->path();
    for (const auto& [name, bytes] : setup.files) {
        WB_CHECK(make_folder((folder / name).parent_path()));
        WB_CHECK(write_file(folder / name, bytes, Durability::disposable));
    }

    Command& command = setup.command;
    if (!command.input_file.empty()) command.input_file = folder / command.input_file;
    program_ = command.program;
    WB_CHECK(log_lookups(command, folder, folder_alias));
    Environment environment = command.environment.value_or(Environment{});
    environment[folder_variable] = folder.string();
    environment[skips_variable] = std::to_string(setup.skipped_opens);
    environment[seconds_variable] = std::to_string(std::chrono::ceil<std::chrono::seconds>(setup.time_limit).count());
    command.environment = std::move(environment);
    WB_TRY(child, ChildProcess::start(command));
    child_.emplace(std::move(child));
    child_->close_input();
    return {};
}

void ParkedProcess::follow(std::chrono::milliseconds longest_wait) {
    constexpr std::size_t most_said = mebibyte;
    if (!child_ || !folder_) return;
    if (state_ == State::parked && !child_->has_exited()) return;
    const auto event = child_->wait(Clock::now() + longest_wait, {});
    const std::string& errors = child_->standard_error();
    if (state_ == State::starting && errors.ends_with(parked_mark)) {
        said_ = std::string(before(errors, parked_mark)) + child_->standard_output();
        // A file may have changed while the tool was starting.
        if (const auto lookups = read_lookups(program_, folder_->path())) footprint_ = footprint_of(*lookups);
        state_ = footprint_ && footprint_->is_current() ? State::parked : State::lost;
    } else if (event == ChildProcess::Event::exited || errors.size() > most_said) {
        const bool never_parks = child_->finish().ok() || contains(errors, gate_name) || errors.size() > most_said;
        const bool is_refused = state_ == State::starting && never_parks;
        state_ = is_refused ? State::refused : State::lost;
        said_ = errors.empty() ? "it did not stop to wait for the next edit" : printable(trim(before(errors, "\n")));
        child_.reset();
    }
}

bool ParkedProcess::wait(Clock::time_point deadline, const std::stop_token& stop) {
    for (;;) {
        const std::scoped_lock lock(mutex_);
        follow(poll_period);
        if (state_ != State::starting || stop.stop_requested() || Clock::now() >= deadline)
            return state_ == State::parked;
    }
}

bool ParkedProcess::is_lost() {
    const std::scoped_lock lock(mutex_);
    follow(std::chrono::milliseconds(1));
    if (state_ == State::lost) return true;
    return footprint_ && !footprint_->is_current();
}

std::string ParkedProcess::refusal() {
    const std::scoped_lock lock(mutex_);
    return state_ == State::refused ? said_ : "";
}

bool ParkedProcess::share_files(const fs::path& folder) const {
    std::error_code error;
    for (const fs::path& file : list_folder(folder_ ? folder_->path() : "")) {
        if (!error && fs::is_regular_file(fs::symlink_status(file, error)))
            fs::copy_file(file, folder / file.filename(), fs::copy_options::skip_existing, error);
    }
    return !error;
}

std::optional<ParkedProcess::Run> ParkedProcess::run_copy(const fs::path& folder, std::string_view gate_text,
                                                          const RunOptions& options) {
    if (!wait(options.deadline, options.stop) || !folder_) return std::nullopt;
    if (!write_file(folder / gate_name, gate_text, Durability::disposable) || !share_files(folder)) return std::nullopt;
    const Descriptor connection = request_copy(folder_->path(), folder);
    // Without a connection the answer is empty. It then has no status, so the tool counts as lost below.
    auto said = connection ? read_to_end(connection, options) : std::optional<std::string>("");
    if (!said) return std::nullopt;

    const std::optional<int> status = take_wait_status(*said);
    const std::scoped_lock lock(mutex_);
    if (state_ != State::parked || !status) {
        state_ = State::lost;
        child_.reset();
        return std::nullopt;
    }
    if (!WIFEXITED(*status)) return std::nullopt;
    return Run{WEXITSTATUS(*status), said_, std::move(*said)};
}

std::shared_ptr<ParkedProcess> ParkingPlace::find_or_start(ParkedProcess::Setup setup) {
    std::string key = key_of(setup.command);
    for (const auto& [name, bytes] : setup.files) key += name + hash_of(bytes);
    const std::scoped_lock lock(mutex_);
    if (key != key_ || process_->is_lost()) {
        key_ = key;
        process_ = std::make_shared<ParkedProcess>(std::move(setup));
    }
    return process_;
}

std::string ParkingPlace::refusal() {
    const std::scoped_lock lock(mutex_);
    return process_ ? process_->refusal() : "";
}

}  // namespace warpbench::parked
