#pragma once

#include "model/diagnostic.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// A place that the compiler named on the way to a message: an include or an instantiation.
struct TracePoint {
    std::string file;
    int line = 0;
};

/// A diagnostic with its file names as printed, and the clues to where in the user's text it belongs.
struct RawDiagnostic {
    Diagnostic diagnostic;
    std::vector<TracePoint> trace{};
    /// cicc puts its caret under the line as preprocessed, so its column is not the source's.
    std::string echoed_line{};
    std::size_t caret = 0;
};

/// Reads the messages of the host preprocessor, cicc, ptxas and nvcc. ptxas's resource report is skipped.
std::vector<RawDiagnostic> parse_diagnostics(std::string_view log);

/// Returns the column of `source_line` that holds the token under the caret, or 0 when a macro made that token.
int column_in_source(const RawDiagnostic& raw, std::string_view source_line);

}  // namespace warpbench
