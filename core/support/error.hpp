#pragma once

#include <fmt/core.h>
#include <tl/expected.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace warpbench {

/// Why something could not be done. The names appear in JSON as `error.kind`. The runner sends the numbers, so a new
/// kind goes last.
enum class ErrorKind : std::uint8_t {
    bad_input,
    untrusted,
    compile_error,
    compile_limit,
    kernel_fault,
    kernel_timeout,
    wrong_output,
    missing_toolkit,
    missing_disassembler,
    missing_installer,
    missing_gpu,
    connection_failed,
    tool_failure,
    cancelled,
    missing_profiler,
    counters_denied,
    counters_unsupported,
    check_failed,
    code_differs,
    missing_cupti,
    program_failed,
    launch_refused,
    capture_too_large,
};

/// A failure in plain text that names the cause and, where there is one, the remedy.
struct Error {
    ErrorKind kind = ErrorKind::tool_failure;
    std::string message;
};

template <class T = void>
using Result = tl::expected<T, Error>;

/// Returns an empty name for a value that is not one of the enumerators, which a damaged message may hold.
std::string_view to_string(ErrorKind kind);

/// Returns the kind that `to_string` gives this name.
std::optional<ErrorKind> parse_error_kind(std::string_view name);

template <class... Args>
tl::unexpected<Error> fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
    return tl::unexpected(Error{kind, fmt::format(format, std::forward<Args>(args)...)});
}

inline tl::unexpected<Error> fail(Error error) {
    return tl::unexpected(std::move(error));
}

inline tl::unexpected<Error> cancelled() {
    return fail(ErrorKind::cancelled, "cancelled");
}

/// Puts `subject` in front of a failure's message. A success or a cancellation is returned as it is.
template <class T>
Result<T> about(std::string_view subject, Result<T> result) {
    if (result || result.error().kind == ErrorKind::cancelled) return result;
    return fail(result.error().kind, "{}: {}", subject, result.error().message);
}

/// The system's words for the current `errno`.
std::string errno_text();

}  // namespace warpbench

/// Returns a failed Result's error from the enclosing function.
#define WB_CHECK(...)                                            \
    do {                                                         \
        if (const auto& wb_result = (__VA_ARGS__); !wb_result) { \
            return ::warpbench::fail(wb_result.error());         \
        }                                                        \
    } while (false)

/// Declares `name` as the value of a Result, or returns its error from the enclosing function.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared
#define WB_TRY(name, ...)               \
    auto name##_result = (__VA_ARGS__); \
    WB_CHECK(name##_result);            \
    auto& name = *name##_result
// NOLINTEND(bugprone-macro-parentheses)
