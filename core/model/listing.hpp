#pragma once

#include "model/function.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

enum class ListingLanguage : std::uint8_t { ptx, sass };

struct SourceLine {
    std::uint32_t file = 0;  ///< an index into `Listing::files`
    int line = 0;

    auto operator<=>(const SourceLine&) const = default;
};

/// Where code came from: its own line first, then each call that it was inlined into.
using Origin = std::vector<SourceLine>;

/// Where the control bits start in the second word of an encoding.
constexpr unsigned control_bits_shift = 41;

struct ListingRow {
    enum class Kind : std::uint8_t { instruction, label, directive, padding };

    Kind kind = Kind::directive;
    std::string text;
    std::uint32_t origin = 0;   ///< an index into `Listing::origins`
    std::uint32_t address = 0;  ///< SASS: the offset in its section. PTX: the line in the PTX text
    /// Only SASS has an encoding. Before sm_70 an instruction is one word, and the second word here holds its share of
    /// its bundle's control word.
    std::array<std::uint64_t, 2> encoding{};
};

/// The rows of one function. In SASS, a kernel's section also holds the copies of its callees.
struct ListingSection {
    std::string name;
    std::vector<ListingRow> rows{};
};

/// A build's PTX or SASS, tied to its source.
struct Listing {
    ListingLanguage language = ListingLanguage::sass;
    std::vector<std::string> files{};
    std::vector<Origin> origins{Origin{}};  ///< the first is empty, for rows that have none
    std::vector<ListingSection> sections{};

    /// Returns the section that holds a function's code, or null if there is none.
    const ListingSection* section_of(const Function& function) const;
    std::optional<std::uint32_t> file_index(std::string_view path) const;

    /// Returns the innermost line of `file` that a row came from, or 0 if it came from none.
    int line_in(const ListingRow& row, std::uint32_t file) const;
    /// Returns the indices of the rows that came from a line, directly or through calls inlined there.
    std::vector<std::size_t> rows_from(const ListingSection& section, SourceLine line) const;
};

}  // namespace warpbench
