#pragma once

#include "model/launch.hpp"

#include <string>

namespace warpbench {

/// The bytes of `count` elements of a buffer that is not filled from a file, from element `first` on. They depend
/// only on the arguments, so a buffer can be filled in pieces.
std::string fill_bytes(const Buffer& buffer, std::uint64_t first, std::size_t count);

/// Returns an element that a kernel is unlikely to write: a NaN, or an unusual integer. Each `kind` has its own, so
/// that one buffer's guard zone still shows when it is copied over another's.
std::string marker_bytes(ScalarType type, std::size_t kind);

}  // namespace warpbench
