#pragma once

#include "model/listing.hpp"

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace warpbench {

/// Short forms for the mangled names in one section of PTX, such as `gemv_param_0` for `_Z4gemvPKfS0_Pfi_param_0`. No
/// two symbols of the section get the same.
class ShortSymbols {
public:
    explicit ShortSymbols(const ListingSection& section);

    /// Any word that is not shortened is returned as it is.
    std::string_view of(std::string_view word) const;

private:
    std::map<std::string, std::string, std::less<>> short_forms_;
};

/// Returns the C++ name of a PTX symbol. For a function's parameter it is that of the function.
std::string demangled_ptx_symbol(std::string_view symbol);

}  // namespace warpbench
