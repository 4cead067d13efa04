#pragma once

#include "model/launch.hpp"

#include <cstring>

namespace warpbench {

/// A compressed piece of a capture's file.
struct CaptureBlock {
    std::uint64_t offset = 0;
    std::uint64_t stored_bytes = 0;
    std::uint64_t bytes = 0;

    bool operator==(const CaptureBlock&) const = default;
};

/// A `__device__` variable, or a stretch of an allocation. An allocation is cut at each place that an argument points
/// to, because PyTorch keeps many tensors in one allocation.
struct CapturedBuffer {
    std::uint64_t address = 0;  ///< in the program
    std::uint64_t bytes = 0;
    std::string symbol{};       ///< It is empty for an allocation.
    bool is_as_loaded = false;  ///< The variable still had the value that its cubin gives it.
    std::string name{};
    ScalarType type = ScalarType::u8;
    /// Its contents before and after the launch. A block that the launch did not change is the same in both lists.
    std::vector<CaptureBlock> before{};
    std::vector<CaptureBlock> after{};

    bool is_changed() const { return before != after; }
    bool can_hold(ScalarType element) const { return address % size_of(element) == 0 && bytes % size_of(element) == 0; }
};

/// A `__constant__` variable that the program has set.
struct CapturedConstant {
    std::string symbol;
    std::string bytes{};
};

/// How the program's own cubin fared when it was launched again from the capture.
enum class Replay : std::uint8_t { unchecked, exact, within_tolerance, differs };

constexpr std::string_view to_string(Replay replay) {
    constexpr auto names = std::to_array<std::string_view>({"unchecked", "exact", "within_tolerance", "differs"});
    return names.at(static_cast<std::size_t>(replay));
}

/// The description of one launch of a program. The cubin and the memory are blocks of the capture's file.
struct Capture {
    std::string id{};      ///< 32 hex digits, which name its memory on a GPU's machine
    std::string kernel{};  ///< mangled
    CaptureBlock cubin{};
    LaunchShape shape{};
    std::optional<Dimensions> cluster{};
    bool cooperative = false;
    std::vector<std::string> arguments{};  ///< Their bytes, which hold the program's addresses.
    std::vector<CapturedConstant> constants{};
    std::vector<CapturedBuffer> buffers{};  ///< in the order of their addresses
    bool program_has_textures = false;

    std::vector<std::string> command{};
    std::string folder{};
    std::string executable{};  ///< of the process that made the launch
    std::uint64_t skipped = 0;
    std::string gpu{};
    std::string date{};

    Replay replay = Replay::unchecked;
    std::string difference{};  ///< says how the replay differs
    std::optional<Tolerance> tolerance{};
    std::vector<std::string> notes{};
    /// The connection on whose machine the memory lies. It is empty if the memory is in this file.
    std::string kept_at{};

    std::uint64_t bytes() const;
    /// Finds the buffer that an address points into. The address just past a buffer counts too, because it may be the
    /// end of a range. The result's `offset` is 0.
    std::optional<Value::Pointer> pointer_to(std::uint64_t address) const;
    /// Finds the pointers in an argument or a constant. Any aligned 8 bytes that point into a buffer count as one.
    Value value_of(const std::string& bytes) const;
};

/// Returns the 8 bytes from `offset` on, which must all be there.
inline std::uint64_t word_at(std::string_view bytes, std::size_t offset) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    return word;
}

}  // namespace warpbench
