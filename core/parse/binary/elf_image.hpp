#pragma once

#include "support/error.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

struct ElfRelocation {
    std::uint64_t offset = 0;
    std::size_t symbol = 0;  ///< always an index into the image's symbols
    std::uint32_t type = 0;
    std::int64_t addend = 0;
};

struct ElfSection {
    std::string name;
    std::uint64_t flags = 0;
    std::uint64_t size = 0;
    std::string_view bytes;                    ///< into the image; empty for a section that takes no room in the file
    std::vector<ElfRelocation> relocations{};  ///< those that apply to it, by offset
};

struct ElfSymbol {
    std::string name;
    std::size_t section = 0;
    std::uint64_t value = 0;
    std::uint64_t size = 0;
    bool is_section = false;
    bool is_kernel = false;
};

/// A cubin's sections and symbols, each at its ELF index.
struct ElfImage {
    std::vector<ElfSection> sections;
    std::vector<ElfSymbol> symbols;
};

/// Reads a cubin's ELF structure. The result points into `bytes`.
Result<ElfImage> read_elf(std::string_view bytes);

}  // namespace warpbench
