#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace warpbench {

/// Returns the value at an offset, or 0 if the bytes end before it does.
template <class T>
T load_value(std::string_view bytes, std::size_t offset) {
    T value{};
    if (offset + sizeof value <= bytes.size()) std::memcpy(&value, bytes.data() + offset, sizeof value);
    return value;
}

/// One record of a .nv.info or .nv.compat section.
struct CubinAttribute {
    /// The ids of .nv.info whose values are read. `cuobjdump -elf` prints the name of every id.
    enum Id : std::uint8_t {
        largest_block = 0x05,
        parameter_bank = 0x0A,
        required_block = 0x10,
        frame_size = 0x11,
        min_stack_size = 0x12,
        parameter = 0x17,
        parameters_size = 0x19,
        call_stack_size = 0x1E,
        max_stack_size = 0x23,
        register_count = 0x2F,
        cluster_size = 0x3D,
        explicit_cluster = 0x3E,
        large_parameter = 0x45,
        barrier_count = 0x4C,
        blocks_are_clusters = 0x5B,
    };

    std::uint8_t id = 0;
    std::uint16_t value = 0;  ///< For a record with a payload, it is the payload's length.
    std::string_view payload;
};

std::vector<CubinAttribute> read_attributes(std::string_view section);

/// Where a kernel's parameter lies among the bytes of all of them.
struct CubinParameter {
    std::size_t ordinal = 0;
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0;
};

/// Reads a `parameter` or `large_parameter` record.
CubinParameter read_parameter(const CubinAttribute& attribute);

/// Where a kernel's parameters lie in constant bank 0.
struct ParameterBank {
    std::uint32_t start = 0;  ///< It depends on the target, and on some targets on the size of the parameters.
    std::vector<CubinParameter> parameters{};
};

/// Reads a kernel's .nv.info section. The result has no parameters if the section does not say where they start.
ParameterBank read_parameter_bank(std::string_view info);

/// The size that is stated for the stack of a recursion.
constexpr std::uint32_t unbounded_stack = 0xFFFFFFFF;

/// Older cubins keep a function's barrier count in these flags of its section, and newer ones in an attribute.
constexpr unsigned barrier_flags_shift = 20;
constexpr std::uint64_t barrier_flags = std::uint64_t{0x7F} << barrier_flags_shift;

}  // namespace warpbench
