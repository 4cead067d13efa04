#pragma once

#include "analysis/ptx_code.hpp"
#include "analysis/sass_code.hpp"

namespace warpbench {

/// Where a row's text names a register, or the pair or quad that it is part of.
struct Mention {
    std::size_t row = 0;
    std::size_t offset = 0;
    std::size_t length = 0;
    bool written = false;
};

/// Returns the mentions of a register in the order of the rows, or none if `name` is no register.
std::vector<Mention> mentions_of(const SassCode& code, std::string_view name);
std::vector<Mention> mentions_of(const PtxCode& code, std::string_view name);

}  // namespace warpbench
