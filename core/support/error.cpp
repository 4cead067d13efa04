#include "support/error.hpp"

#include <cerrno>
#include <system_error>

namespace warpbench {

std::string_view to_string(ErrorKind kind) {
    switch (kind) {
        case ErrorKind::bad_input:
            return "bad_input";
        case ErrorKind::untrusted:
            return "untrusted";
        case ErrorKind::compile_error:
            return "compile_error";
        case ErrorKind::compile_limit:
            return "compile_limit";
        case ErrorKind::kernel_fault:
            return "kernel_fault";
        case ErrorKind::kernel_timeout:
            return "kernel_timeout";
        case ErrorKind::wrong_output:
            return "wrong_output";
        case ErrorKind::connection_failed:
            return "connection_failed";
        case ErrorKind::missing_toolkit:
            return "missing_toolkit";
        case ErrorKind::missing_disassembler:
            return "missing_disassembler";
        case ErrorKind::missing_installer:
            return "missing_installer";
        case ErrorKind::missing_gpu:
            return "missing_gpu";
        case ErrorKind::missing_profiler:
            return "missing_profiler";
        case ErrorKind::counters_denied:
            return "counters_denied";
        case ErrorKind::counters_unsupported:
            return "counters_unsupported";
        case ErrorKind::check_failed:
            return "check_failed";
        case ErrorKind::code_differs:
            return "code_differs";
        case ErrorKind::missing_cupti:
            return "missing_cupti";
        case ErrorKind::program_failed:
            return "program_failed";
        case ErrorKind::launch_refused:
            return "launch_refused";
        case ErrorKind::capture_too_large:
            return "capture_too_large";
        case ErrorKind::cancelled:
            return "cancelled";
        case ErrorKind::tool_failure:
            return "tool_failure";
    }
    return {};
}

std::optional<ErrorKind> parse_error_kind(std::string_view name) {
    // The kinds are numbered from 0 without a gap, so the first number with no name is the end.
    for (std::uint8_t number = 0;; ++number) {
        const auto kind = static_cast<ErrorKind>(number);
        if (to_string(kind).empty()) return std::nullopt;
        if (to_string(kind) == name) return kind;
    }
}

std::string errno_text() {
    return std::generic_category().message(errno);
}

}  // namespace warpbench
