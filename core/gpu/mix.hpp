#pragma once

#include <cstdint>

namespace warpbench {

/// SplitMix64's output function. The standard library's distributions differ between implementations, and a seed must
/// give the same data on every machine.
constexpr std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31U);
}

/// Hashes a word together with its index. A buffer's digest is the sum of these terms, so they can be added in any
/// order.
constexpr std::uint64_t digest_term(std::uint64_t word, std::uint64_t index) {
    return mix(word + (index * 0x9E3779B97F4A7C15U));
}

}  // namespace warpbench
