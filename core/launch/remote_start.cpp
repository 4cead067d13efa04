#include "launch/remote_start.hpp"

#include "launch/remote_remedies.hpp"
#include "protocol/messages.hpp"
#include "support/hash.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <sys/utsname.h>

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

/// The script starts each of its lines with this marker, which tells them from a login banner.
constexpr std::string_view script_marker = "@warpbench ";
constexpr std::size_t most_output_kept = 65536;
constexpr std::chrono::milliseconds time_to_dismiss{500};
/// A shell reports a program that a signal ended as this number plus the signal.
constexpr int signal_base = 128;

/// Copies the runner if need be, and starts it again after each fault. The script goes to the shell's standard input,
/// because prefixes differ in how often they would take quotes off an argument. It is one line, so that the shell has
/// read all of it before anything else is sent.
///
/// The script reports with `say`. On standard output, "send" asks for the runner's bytes, "start" hands over to the
/// runner, and "terminal", "machine" and "unwritable" are reasons to give up. On standard error, "runs" marks the end
/// of any banner, and "libc" and "ended" follow the runner's last exit.
constexpr std::string_view start_script =
    R"(say() {{ printf '\n%swarpbench %s\n' @ "$*"; }}; )"
    R"(if [ -t 0 ] || [ -t 1 ]; then say terminal; exit; fi; )"
    R"(d="${{XDG_CACHE_HOME:-$HOME/.cache}}/warpbench"; r={given}; )"
    R"(if [ -z "$r" ]; then r="$d/runner-{hash}"; )"
    R"(if [ ! -x "$r" ] || [ $(wc -c <"$r") -ne {size} ]; then )"
    R"(m=$(uname -sm); if [ "$m" != '{machine}' ]; then say machine "$m"; exit; fi; )"
    R"(if mkdir -p "$d" && touch "$r.$$" && say send && head -c {size} >"$r.$$" && )"
    R"([ $(wc -c <"$r.$$") -eq {size} ] && chmod 700 "$r.$$" && mv -f "$r.$$" "$r"; )"
    R"(then find "$d" -maxdepth 1 -name 'runner-*' -mtime +30 -exec rm -f {{}} +; )"
    R"(else rm -f "$r.$$"; say unwritable "$d"; exit; fi; fi; fi; )"
    R"(say runs >&2; say start; while "$r"; s=$?; [ $s = {restart} ]; do :; done; )"
    R"(say libc $(getconf GNU_LIBC_VERSION 2>/dev/null) >&2; say ended $s >&2; exit)"
    "\n";

std::string machine_kind() {
    utsname names{};
    ::uname(&names);
    return fmt::format("{} {}", names.sysname, names.machine);
}

/// Returns the last `count` lines that are neither blank nor the script's own.
std::string last_printed_lines(std::string_view text, std::size_t count) {
    std::vector<std::string> lines;
    for (const auto line : split_lines(text)) {
        if (!trim(line).empty() && !line.starts_with(script_marker))
            lines.push_back(printable(trim(line).substr(0, 300)));
    }
    return join(std::span(lines).last(std::min(count, lines.size())), "\n");
}

/// Returns the rest of the script's line that starts with `word`, or empty text if it printed none.
std::string_view script_said(std::string_view errors, std::string_view word) {
    return before(after(errors, fmt::format("{}{} ", script_marker, word)), "\n");
}

/// Removes whole lines up to the script's next line, and returns that one without its marker.
std::optional<std::string> take_script_line(std::string& output) {
    for (auto end = output.find('\n'); end != std::string::npos; end = output.find('\n')) {
        const std::string line = output.substr(0, end);
        output.erase(0, end + 1);
        if (line.starts_with(script_marker)) return std::string(trim(after(line, script_marker)));
    }
    if (output.size() > most_output_kept) output.clear();
    return std::nullopt;
}

/// Explains the line with which the script gave up.
std::string reason_for_refusal(std::string_view line, std::string_view errors) {
    if (line == "terminal") {
        return "the prefix gives the command a terminal, which would garble the data. Take -t, --pty or --unbuffered "
               "out of it";
    }
    if (line.starts_with("machine ")) {
        return fmt::format(
            "that is a {} machine, and this one is {}. Build warpbench-runner there, and give its path in "
            "the connection",
            printable(after(line, " ")), machine_kind());
    }
    return fmt::format("warpbench-runner could not be copied to {} there. {}", printable(after(line, " ")),
                       last_printed_lines(errors, 1));
}

Result<ChildProcess> start_shell(const Connection& connection) {
    const std::string& name = connection.prefix.front();
    const auto program = contains(name, "/") ? std::optional(fs::path(name)) : find_program(name);
    if (!program || !is_executable(*program))
        return fail(ErrorKind::connection_failed, "connection '{}': there is no program '{}' on this machine",
                    connection.name, name);
    Command command{*program, {connection.prefix.begin() + 1, connection.prefix.end()}};
    command.arguments.emplace_back("sh");
    return ChildProcess::start(command);
}

/// Answers the start script and reports progress, until the script has started the runner.
class ConnectionOpener {
public:
    ConnectionOpener(const Connection& connection, ChildProcess& shell, const RunnerTimeouts& timeouts,
                     const Progress& progress)
        : connection_(connection), shell_(shell), timeouts_(timeouts), progress_(progress) {}

    Result<> run(std::string_view runner, const std::stop_token& stop) {
        tell("Connecting to " + connection_.name);
        for (;;) {
            const auto line = take_script_line(shell_.standard_output());
            if (line == "start") return {};
            if (line == "send") {
                tell("Copying warpbench-runner to " + connection_.name);
                is_copying_ = true;
                shell_.send(runner);
            } else if (line) {
                shell_.dismiss(time_to_dismiss);
                const std::string why = reason_for_refusal(*line, shell_.standard_error());
                return fail(ErrorKind::connection_failed, "connection '{}': {}", connection_.name, trim(why));
            } else {
                WB_CHECK(wait(stop));
            }
        }
    }

private:
    void tell(const std::string& text) {
        if (!progress_ || text == told_) return;
        told_ = text;
        progress_(text);
    }

    Error explain_early_end() {
        const ExitStatus status = shell_.finish();
        Error error = explain_remote_end(connection_, status, shell_.standard_error(), /*was_open=*/false);
        // The script always says why it ends. A silent success means that the shell got no input, and so no script.
        if (status.code == 0 && status.signal == 0 && !is_copying_) {
            error.message += "\nWarpbench's input did not reach a shell on that machine. ";
            error.message += remedy_for_withheld_input(connection_.prefix)
                                 .value_or(
                                     "The prefix must run the command after it, and pass standard input on to "
                                     "it, as `docker exec -i` and `kubectl exec -i` do");
        }
        return error;
    }

    Result<> wait(const std::stop_token& stop) {
        constexpr std::chrono::seconds a_while{1};
        const auto event = shell_.wait(std::min(Clock::now() + a_while, start_ + timeouts_.to_start), stop);
        std::string& errors = shell_.standard_error();
        if (errors.size() > 2 * most_output_kept) errors.erase(0, errors.size() - most_output_kept);
        if (event == ChildProcess::Event::stopped) return cancelled();
        if (event == ChildProcess::Event::exited) return fail(explain_early_end());
        const auto waited = Clock::now() - start_;
        const std::string said = last_printed_lines(errors, 1);
        if (waited >= timeouts_.to_start) {
            std::string message = fmt::format("connection '{}' did not open within {:g} s", connection_.name,
                                              std::chrono::duration<double>(timeouts_.to_start).count());
            if (!said.empty()) message += ". It said: " + said;
            // With a terminal and no input, as under `docker exec -t`, the shell waits for ever.
            const auto remedy = remedy_for_withheld_input(connection_.prefix);
            if (remedy && !is_copying_) message += '\n' + *remedy;
            return fail(Error{ErrorKind::connection_failed, std::move(message)});
        }
        // A banner goes by at once. A line that is still the last after a second probably explains the wait, as a
        // scheduler's message about its queue does.
        if (waited > a_while && !is_copying_)
            tell(fmt::format("Waiting for {}{}{}", connection_.name, said.empty() ? "" : ": ", said));
        return {};
    }

    const Connection& connection_;
    ChildProcess& shell_;
    const RunnerTimeouts& timeouts_;
    const Progress& progress_;
    Clock::time_point start_ = Clock::now();
    bool is_copying_ = false;
    std::string told_;
};

}  // namespace

Result<ChildProcess> start_remote_runner(const Connection& connection, const fs::path& runner,
                                         const RunnerTimeouts& timeouts, const Progress& progress,
                                         const std::stop_token& stop) {
    WB_TRY(program, connection.runner.empty() ? read_file(runner) : std::string());
    std::string_view given = connection.runner;
    const bool is_below_home = consume(given, "~/");
    const std::string home = is_below_home ? "\"$HOME\"/" : "";
    WB_TRY(shell, start_shell(connection));
    shell.send(fmt::format(start_script, fmt::arg("given", home + join_shell_words(std::array{std::string(given)})),
                           fmt::arg("hash", hash_of(program).substr(0, 16)), fmt::arg("size", program.size()),
                           fmt::arg("machine", machine_kind()), fmt::arg("restart", restart_status)));
    const auto opened = ConnectionOpener(connection, shell, timeouts, progress).run(program, stop);
    if (!opened) {
        // A scheduler takes a job out of its queue on SIGTERM, and not on SIGKILL.
        shell.dismiss(time_to_dismiss);
        return fail(opened.error());
    }
    // Only the banner is dropped from standard error, because the runner's first complaint may be there already.
    shell.standard_error() = std::string(after(shell.standard_error(), fmt::format("{}runs\n", script_marker)));
    return std::move(shell);
}

Error explain_remote_end(const Connection& connection, const ExitStatus& status, std::string_view errors,
                         bool was_open) {
    Error error{ErrorKind::connection_failed, {}};
    const auto code = parse_number<int>(script_said(errors, "ended"));
    if (code) {
        const ExitStatus ended = *code > signal_base ? ExitStatus{0, *code - signal_base} : ExitStatus{*code};
        if (was_open) error.kind = ErrorKind::tool_failure;
        error.message = fmt::format("warpbench-runner on {} {}", connection.name, ended.describe());
    } else {
        error.message =
            fmt::format("connection '{}' {}: {} {}", connection.name, was_open ? "was lost" : "did not open",
                        connection.prefix.front(), status.describe());
    }
    if (const auto said = last_printed_lines(errors, 3); !said.empty()) error.message += ". It said:\n" + said;
    auto remedy = remedy_for_prefix(errors);
    if (code && !was_open) remedy = remedy_for_c_library(connection, *code, errors, script_said(errors, "libc"));
    if (remedy) error.message += '\n' + *remedy;
    return error;
}

}  // namespace warpbench
