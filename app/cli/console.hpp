#pragma once

#include "report/json_report.hpp"

#include <optional>
#include <stop_token>
#include <string_view>

namespace warpbench::cli {

/// Prints a command's text as it comes. With --json the text is left out, and the report that the command returns is
/// printed as one object at the end.
class Console {
public:
    enum class Format : std::uint8_t { text, json };

    Console(std::string command, Format format, std::stop_token stop)
        : command_(std::move(command)), format_(format), stop_(std::move(stop)) {}

    bool is_json() const { return format_ == Format::json; }
    /// A stop is requested when the user interrupts the program.
    const std::stop_token& stop() const { return stop_; }

    /// Writes to standard output, unless JSON was asked for.
    void print(std::string_view text) const;
    /// Writes to standard error, unless JSON was asked for.
    void warn(std::string_view text) const;
    /// Writes a line to standard error, when that is a terminal.
    static void progress(std::string_view line);
    /// On a terminal, this overwrites the last line of progress. Elsewhere, as in a CI job's log, it writes at most one
    /// line every half minute.
    void progress_in_place(std::string_view line) const;
    /// Clears that line.
    static void end_progress();

    /// Prints the report's error and its JSON, and returns the exit status.
    int finish(const CommandReport& report) const;

private:
    std::string command_;
    Format format_;
    std::stop_token stop_;
    mutable std::chrono::steady_clock::time_point last_logged_progress_ = std::chrono::steady_clock::now();
};

/// Writes bytes to standard output as they are.
void write_raw(std::string_view bytes);

bool output_is_terminal();

/// Colour is for a terminal, unless NO_COLOR is set or TERM is dumb.
bool output_has_color();

/// The result is unset when the output is not a terminal.
std::optional<std::size_t> terminal_width();

/// A command that fails half-way still reports what it had found out, because scripts read that beside the error.
inline CommandReport with_error(CommandReport report, Error error) {
    report.error = std::move(error);
    return report;
}

}  // namespace warpbench::cli

/// These are WB_CHECK and WB_TRY for a command that has begun its report: a failure returns the report with the error.
#define WB_CHECK_OR_REPORT(report, ...)                                                \
    do {                                                                               \
        if (const auto& wb_result = (__VA_ARGS__); !wb_result) {                       \
            return ::warpbench::cli::with_error(std::move(report), wb_result.error()); \
        }                                                                              \
    } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared
#define WB_TRY_OR_REPORT(report, name, ...)    \
    auto name##_result = (__VA_ARGS__);        \
    WB_CHECK_OR_REPORT(report, name##_result); \
    auto& name = *name##_result
// NOLINTEND(bugprone-macro-parentheses)
