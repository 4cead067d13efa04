#include "cubin_symbols.hpp"

#include "names/names.hpp"

#include <elf.h>

#include <cstring>

namespace warpbench {
namespace {

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
    return offset <= bytes.size() ? bytes.substr(offset, size) : "";
}

/// Whatever lies outside the bytes is read as zeros.
template <class Record>
Record record_at(std::string_view bytes, std::uint64_t offset) {
    Record record{};
    const std::string_view stored = slice(bytes, offset, sizeof record);
    if (!stored.empty()) std::memcpy(&record, stored.data(), stored.size());
    return record;
}

std::string_view name_at(std::string_view names, std::uint64_t offset) {
    const std::string_view rest = slice(names, offset, names.size());
    return rest.substr(0, rest.find('\0'));
}

}  // namespace

bool CubinSymbol::starts_as(std::string_view value) const {
    return contents.empty() ? value.find_first_not_of('\0') == std::string_view::npos : value == contents;
}

std::vector<CubinSymbol> read_cubin_symbols(std::string_view cubin) {
    std::vector<CubinSymbol> symbols;
    if (!cubin.starts_with(ELFMAG)) return symbols;
    const auto header = record_at<Elf64_Ehdr>(cubin, 0);
    const auto section = [&](std::uint64_t index) {
        return record_at<Elf64_Shdr>(cubin, header.e_shoff + (index * sizeof(Elf64_Shdr)));
    };
    const auto contents = [cubin](const Elf64_Shdr& of) { return slice(cubin, of.sh_offset, of.sh_size); };
    Elf64_Shdr table{};
    for (std::uint64_t i = 0; i < header.e_shnum && table.sh_type != SHT_SYMTAB; ++i) table = section(i);
    if (table.sh_type != SHT_SYMTAB) return symbols;

    const std::string_view entries = contents(table);
    const std::string_view names = contents(section(table.sh_link));
    const std::string_view section_names = contents(section(header.e_shstrndx));
    for (std::uint64_t offset = 0; offset < entries.size(); offset += sizeof(Elf64_Sym)) {
        const auto entry = record_at<Elf64_Sym>(entries, offset);
        if (entry.st_size == 0 || entry.st_shndx >= header.e_shnum || ELF64_ST_TYPE(entry.st_info) == STT_SECTION)
            continue;
        const Elf64_Shdr home = section(entry.st_shndx);
        const std::string_view place = name_at(section_names, home.sh_name);
        CubinSymbol symbol{.name = std::string(name_at(names, entry.st_name)), .bytes = entry.st_size};
        if (place != ".nv.global") symbol.contents = slice(contents(home), entry.st_value, entry.st_size);
        if (place == ".nv.constant3") symbol.kind = CubinSymbol::Kind::constant_variable;
        if (place.starts_with(".nv.global")) symbol.kind = CubinSymbol::Kind::device_variable;
        const bool is_wanted = symbol.kind == CubinSymbol::Kind::function ? place.starts_with(".text")
                                                                          : !is_compilers_variable(symbol.name);
        if (is_wanted) symbols.push_back(std::move(symbol));
    }
    return symbols;
}

}  // namespace warpbench
