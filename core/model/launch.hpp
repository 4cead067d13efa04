#pragma once

#include "model/scalar.hpp"

#include <compare>
#include <optional>
#include <vector>

namespace warpbench {

/// How a buffer is filled. With `none`, an allocation gets zeros and a variable keeps what the program put there.
enum class Fill : std::uint8_t { none, zeros, random, ramp, constant, file };

/// The names used in project files, in the order of the enumerators.
inline constexpr std::array<std::string_view, 6> fill_names{"", "zeros", "random", "ramp", "constant", "file"};

/// A .npy file as it was when the launch was worked out.
struct DataFile {
    std::string path;
    std::string stamp;
    bool is_fortran_order = false;

    bool operator==(const DataFile&) const = default;
};

/// Ties a launch's buffer to a capture: its index among the capture's buffers, and its address in the program.
struct CapturedPlace {
    std::string capture_id;
    std::size_t index = 0;
    std::uint64_t address = 0;

    bool operator==(const CapturedPlace&) const = default;
};

/// A capture's file as it was when the launch was worked out.
struct CaptureFile {
    std::string id;
    std::string path{};
    std::string stamp{};
    /// Says why the capture cannot be relied on. It is empty if its replay gave the program's result.
    std::string doubt{};

    bool operator==(const CaptureFile&) const = default;
};

/// Device memory that a kernel works on: an allocation, or a `__device__` or `__constant__` variable.
struct Buffer {
    std::string name;  ///< the user's, or else its place, such as "argument 3"
    ScalarType type = ScalarType::f32;
    std::uint64_t count = 0;
    Fill fill = Fill::none;
    Number low{};   ///< the bits of a constant fill, or the start of a random fill's range
    Number high{};  ///< the end of a random fill's range, which is not part of the range
    std::uint64_t seed = 0;
    std::uint64_t position = 0;  ///< gives each buffer of a launch random values of its own
    std::optional<DataFile> file{};
    bool output = false;
    std::optional<DataFile> expected{};
    std::string symbol{};  ///< A variable's symbol. It is empty for an allocation.
    /// A captured buffer is filled from its capture, and is expected to end as it did in the program.
    std::optional<CapturedPlace> captured{};

    /// Names the buffer at the start of a message, where a bare name such as "in" would read as an ordinary word.
    std::string label() const { return name.starts_with("argument ") ? name : "buffer '" + name + '\''; }
    std::uint64_t bytes() const { return count * size_of(type); }
    /// Whether this allocation started where `previous` ended in the captured program. A kernel may rely on that, so a
    /// replay must keep the two adjacent.
    bool continues(const Buffer& previous) const {
        return captured && previous.captured && symbol.empty() && previous.symbol.empty() &&
               captured->address == previous.captured->address + previous.bytes();
    }
    bool operator==(const Buffer&) const = default;
};

/// The bytes of a parameter or a variable, with the places where buffers' addresses go.
struct Value {
    struct Pointer {
        std::uint64_t offset = 0;
        std::size_t buffer = 0;    ///< an index into the launch's buffers
        std::uint64_t addend = 0;  ///< how many bytes into the buffer it points

        bool operator==(const Pointer&) const = default;
    };

    std::string bytes;
    std::vector<Pointer> pointers{};

    bool operator==(const Value&) const = default;
};

struct Assignment {
    std::string symbol;
    Value value;

    bool operator==(const Assignment&) const = default;
};

/// An element passes when it is within `absolute + relative * |wanted|`, or within `ulps` steps of its type.
/// Integers go by `ulps` alone.
struct Tolerance {
    double absolute = 0;
    double relative = 0;
    std::uint64_t ulps = 0;

    bool operator==(const Tolerance&) const = default;
};

using Dimensions = std::array<std::uint32_t, 3>;

inline std::uint64_t volume(const Dimensions& size) {
    return std::uint64_t{size[0]} * size[1] * size[2];
}

struct LaunchShape {
    Dimensions grid{1, 1, 1};
    Dimensions block{1, 1, 1};
    std::uint32_t dynamic_shared_bytes = 0;

    auto operator<=>(const LaunchShape&) const = default;
};

/// One call of a kernel, with every expression worked out.
struct Launch {
    std::string kernel;  ///< mangled
    Dimensions grid{1, 1, 1};
    Dimensions block{1, 1, 1};
    std::uint32_t dynamic_shared_bytes = 0;
    std::optional<Dimensions> cluster{};
    bool cooperative = false;
    std::vector<Buffer> buffers{};
    std::vector<Value> arguments{};
    std::vector<Assignment> assignments{};
    std::uint64_t seed = 0;
    std::optional<double> bytes{};  ///< what one launch moves, as the user states it
    std::optional<double> flops{};
    std::optional<Tolerance> tolerance{};  ///< If unset, each type's default applies.
    std::optional<CaptureFile> capture{};

    LaunchShape shape() const { return {grid, block, dynamic_shared_bytes}; }
    bool operator==(const Launch&) const = default;
};

}  // namespace warpbench
