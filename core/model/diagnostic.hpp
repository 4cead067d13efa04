#pragma once

#include "support/error.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace warpbench {

enum class Severity : std::uint8_t { error, warning, note };

/// What Warpbench can do about a message.
struct Fix {
    enum class Kind : std::uint8_t { none, install_package, plain_characters };

    Kind kind = Kind::none;
    std::string package{};

    bool operator==(const Fix&) const = default;
};

/// One message from a compiler, or from Warpbench about a build. Lines and columns count from 1; 0 is unknown.
struct Diagnostic {
    Severity severity = Severity::error;
    std::string message;
    std::string file{};  ///< absolute; empty when the message has no place
    int line = 0;
    int column = 0;       ///< in bytes
    int source_line = 0;  ///< the compiled file's line that leads here: the line itself, an include or an instantiation
    std::string detail{};  ///< the compiler's further lines, such as an instantiation trace
    Fix fix{};

    bool operator==(const Diagnostic&) const = default;
};

std::string_view to_string(Severity severity);
std::size_t count(std::span<const Diagnostic> diagnostics, Severity severity);
/// Returns a compiler's error in one line, with its file's name and line.
Error as_error(const Diagnostic& diagnostic);

}  // namespace warpbench
