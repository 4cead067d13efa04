#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// A function, or a variable of the user's.
struct CubinSymbol {
    enum class Kind : std::uint8_t { function, constant_variable, device_variable };

    std::string name;
    Kind kind = Kind::function;
    std::uint64_t bytes = 0;
    std::string_view contents{};  ///< It points into the cubin, and is empty for a variable that starts as zeros.

    bool starts_as(std::string_view value) const;
};

/// Reads the symbols of a cubin that the driver has accepted. The parsers in core need libelf, which a server may lack.
std::vector<CubinSymbol> read_cubin_symbols(std::string_view cubin);

}  // namespace warpbench
