#pragma once

#include "model/diagnostic.hpp"
#include "model/function.hpp"
#include "model/target.hpp"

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
    Figure local_bytes{};  ///< lmem or LOCAL
    int line = 0;          ///< the line of the log where the report begins

    bool operator==(const LoggedFunction&) const = default;
};

/// What a log reports. Each list is in the log's order.
struct CompilerLog {
    /// Functions whose kind the log leaves open count as kernels, unless it has a certain kernel from their reporter.
    std::vector<LoggedFunction> kernels;
    std::vector<LoggedFunction> functions;  ///< device functions
    std::vector<Diagnostic> diagnostics;    ///< errors and warnings, with file and line as printed
};

/// Reads whatever reports a pasted text holds, from CUDA 2 on. Any bytes will do; the time is linear.
CompilerLog parse_compiler_log(std::string_view utf8);

}  // namespace warpbench
