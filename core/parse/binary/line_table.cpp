#include "parse/binary/line_table.hpp"

#include <elfutils/libdw.h>

#include <algorithm>
#include <cstring>
#include <iterator>
#include <memory>

namespace warpbench {
namespace {

constexpr unsigned section_shift = 32;

/// Returns a copy of the cubin in which each address of the line table has its section's index in front. Every
/// function's addresses start at 0, and libdw sorts by address, so it would otherwise mix the functions up.
std::string with_distinct_addresses(std::string_view cubin, const ElfImage& image) {
    std::string copy(cubin);
    const auto table = std::ranges::find(image.sections, ".debug_line", &ElfSection::name);
    if (table == image.sections.end()) return copy;
    for (const ElfRelocation& relocation : table->relocations) {
        std::uint64_t address = 0;
        if (relocation.offset > table->bytes.size() || table->bytes.size() - relocation.offset < sizeof address)
            continue;
        char* place = copy.data() + (table->bytes.data() - cubin.data()) + relocation.offset;
        const ElfSymbol& symbol = image.symbols[relocation.symbol];
        std::memcpy(&address, place, sizeof address);
        address += (symbol.section << section_shift) + symbol.value + static_cast<std::uint64_t>(relocation.addend);
        std::memcpy(place, &address, sizeof address);
    }
    return copy;
}

void read_line_rows(Dwarf_Lines* lines, std::size_t count, ListingBuilder& builder, LineTable::Changes& table) {
    std::map<const Dwarf_Line*, std::size_t> indices;
    for (std::size_t i = 0; i < count; ++i) indices[dwarf_onesrcline(lines, i)] = i;
    std::vector<Origin> sequence;
    for (std::size_t i = 0; i < count; ++i) {
        Dwarf_Line* line = dwarf_onesrcline(lines, i);
        const char* file = dwarf_linesrc(line, nullptr, nullptr);
        Dwarf_Addr address = 0;
        int number = 0;
        bool ends = false;
        dwarf_lineaddr(line, &address);
        dwarf_lineno(line, &number);
        dwarf_lineendsequence(line, &ends);
        if (ends || file == nullptr) {
            sequence.clear();
            continue;
        }
        Origin origin{{builder.file(file), number}};
        // An inlined line refers to the row of its call. ptxas numbers that row from the start of the sequence, but
        // libdw looks the number up in the whole table. So libdw's row is turned back into the number.
        if (const auto call = indices.find(dwarf_linecontext(lines, line));
            call != indices.end() && call->second < sequence.size())
            origin.insert(origin.end(), sequence[call->second].begin(), sequence[call->second].end());
        table[{address >> section_shift, static_cast<std::uint32_t>(address)}] = builder.origin(origin);
        sequence.push_back(std::move(origin));
    }
}

LineTable::Changes read_line_changes(std::string_view cubin, const ElfImage& image, ListingBuilder& builder) {
    std::string copy = with_distinct_addresses(cubin, image);
    const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(copy.data(), copy.size()), &elf_end);
    if (!elf) return {};
    const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr),
                                                             &dwarf_end);
    if (!dwarf) return {};
    LineTable::Changes table;
    Dwarf_CU* unit = nullptr;
    Dwarf_Lines* lines = nullptr;
    std::size_t count = 0;
    Dwarf_Off offset = 0;
    while (dwarf_next_lines(dwarf.get(), offset, &offset, &unit, nullptr, nullptr, &lines, &count) == 0)
        read_line_rows(lines, count, builder, table);
    return table;
}

}  // namespace

LineTable::LineTable(std::string_view cubin, const ElfImage& image, ListingBuilder& builder)
    : changes_(read_line_changes(cubin, image, builder)) {
    // A function with no lines of its own must not inherit the line of the one before it.
    for (const ElfSymbol& symbol : image.symbols) {
        if (!symbol.is_section) changes_.try_emplace({symbol.section, symbol.value}, 0);
    }
}

std::uint32_t LineTable::origin_at(std::size_t section, std::uint64_t offset) const {
    const auto next = changes_.upper_bound({section, offset});
    if (next == changes_.begin()) return 0;
    const auto& [place, origin] = *std::prev(next);
    return place.first == section ? origin : 0;
}

}  // namespace warpbench
