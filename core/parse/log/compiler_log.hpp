#pragma once

#include "model/diagnostic.hpp"
#include "model/function.hpp"
#include "model/target.hpp"
#include "support/error.hpp"

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace warpbench {

/// The tool that printed a report. `linker` is nvlink or the driver's JIT linker. `cuobjdump` also stands for nvdisasm.
enum class Reporter : std::uint8_t { ptxas, linker, cuobjdump, text_cubin };

std::string_view to_string(Reporter reporter);

/// One report of one function. A function that a log reports twice is two of these.
struct LoggedFunction {
    Function function;  ///< the names are empty when the log gives none
    std::optional<Target> target{};
    Reporter reporter = Reporter::ptxas;
    Figure local_bytes{};                ///< lmem or LOCAL
    int line = 0;                        ///< the line of the log where the report begins
    std::vector<std::string> notices{};  ///< the texts of the log's notices that name it

    bool operator==(const LoggedFunction&) const = default;
};

/// One of ptxas's notices of a potential loss of performance.
struct LoggedNotice {
    std::string text;
    Function function{};      ///< Only its names are set, and they are empty when the notice names none.
    int line = 0;             ///< of the log
    bool has_report = false;  ///< One of the log's kernels or functions has this notice.

    bool operator==(const LoggedNotice&) const = default;
};

/// What a log reports. Each list is in the log's order.
struct CompilerLog {
    /// A function that could be either kind counts as a kernel, unless the same tool reported one that clearly is.
    std::vector<LoggedFunction> kernels;
    std::vector<LoggedFunction> functions;  ///< device functions
    std::vector<Diagnostic> diagnostics;    ///< errors and warnings, with file and line as printed
    std::vector<LoggedNotice> notices{};
};

/// The most reports, and the most messages, in a log. Each takes far more memory than the text that it is read from.
constexpr std::size_t max_log_entries = 250'000;
constexpr std::size_t max_log_lines = 2'000'000;
constexpr std::size_t max_log_jobs = 10'000;
/// A short symbol can demangle to a very long name.
constexpr std::size_t max_log_name_mebibytes = 128;

/// Reads whatever reports a pasted text holds, from CUDA 2 on. Any bytes will do, and the time is linear. It fails only
/// past a limit.
Result<CompilerLog> parse_compiler_log(std::string_view utf8);

}  // namespace warpbench
