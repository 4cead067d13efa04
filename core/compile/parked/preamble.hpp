#pragma once

#include <string>
#include <string_view>

namespace warpbench::parked {

/// The directives and comments that a source starts with, as far as its includes go.
struct Preamble {
    std::size_t length = 0;
    /// A conditional cannot span files, so those still open at its end are closed there and opened again in the rest.
    std::string closing{};
    std::string reopening{};
};

/// Finds a source's preamble. A misreading does no harm: the preprocessor then complains, and the plain steps are run.
Preamble preamble_of(std::string_view source);

}  // namespace warpbench::parked
