#include "model/diagnostic.hpp"

#include <algorithm>
#include <filesystem>

namespace warpbench {

std::string_view to_string(Severity severity) {
    switch (severity) {
        case Severity::warning:
            return "warning";
        case Severity::note:
            return "note";
        case Severity::error:
            break;
    }
    return "error";
}

std::size_t count(std::span<const Diagnostic> diagnostics, Severity severity) {
    return static_cast<std::size_t>(std::ranges::count(diagnostics, severity, &Diagnostic::severity));
}

Error as_error(const Diagnostic& diagnostic) {
    if (diagnostic.line <= 0) return {ErrorKind::compile_error, diagnostic.message};
    const std::string file = std::filesystem::path(diagnostic.file).filename().string();
    return {ErrorKind::compile_error, fmt::format("{}:{}: {}", file, diagnostic.line, diagnostic.message)};
}

}  // namespace warpbench
