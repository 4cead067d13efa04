#include "parse/binary/elf_image.hpp"

#include <gelf.h>

#include <algorithm>
#include <memory>

namespace warpbench {
namespace {

std::string string_at(Elf* elf, std::size_t table, std::size_t offset) {
    const char* text = elf_strptr(elf, table, offset);
    return text != nullptr ? text : "";
}

std::vector<ElfSymbol> read_symbols(Elf* elf, Elf_Scn* table, std::size_t names) {
    constexpr unsigned entry_point = 0x10;
    std::vector<ElfSymbol> symbols;
    Elf_Data* data = elf_getdata(table, nullptr);
    GElf_Sym symbol{};
    for (int i = 0; data != nullptr && gelf_getsym(data, i, &symbol) != nullptr; ++i) {
        symbols.push_back({string_at(elf, names, symbol.st_name), symbol.st_shndx, symbol.st_value, symbol.st_size,
                           GELF_ST_TYPE(symbol.st_info) == STT_SECTION, (symbol.st_other & entry_point) != 0});
    }
    return symbols;
}

void add_relocations(Elf_Scn* table, const GElf_Shdr& info, ElfImage& image) {
    Elf_Data* data = elf_getdata(table, nullptr);
    if (data == nullptr || info.sh_info >= image.sections.size()) return;
    auto& relocations = image.sections[info.sh_info].relocations;
    const auto add = [&](const auto& entry, std::int64_t addend) {
        const std::size_t symbol = GELF_R_SYM(entry.r_info);
        if (symbol < image.symbols.size())
            relocations.push_back(
                {entry.r_offset, symbol, static_cast<std::uint32_t>(GELF_R_TYPE(entry.r_info)), addend});
    };
    if (info.sh_type == SHT_REL) {
        GElf_Rel entry{};
        for (int i = 0; gelf_getrel(data, i, &entry) != nullptr; ++i) add(entry, 0);
    } else {
        GElf_Rela entry{};
        for (int i = 0; gelf_getrela(data, i, &entry) != nullptr; ++i) add(entry, entry.r_addend);
    }
    std::ranges::stable_sort(relocations, {}, &ElfRelocation::offset);
}

}  // namespace

Result<ElfImage> read_elf(std::string_view bytes) {
    static const bool ready = elf_version(EV_CURRENT) != EV_NONE;
    const auto damaged = [] { return fail(ErrorKind::bad_input, "not a cubin, or a damaged one"); };

    std::string copy(bytes);  // libelf wants memory that it may write to
    const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(copy.data(), copy.size()), &elf_end);
    GElf_Ehdr header{};
    if (!ready || !elf) return damaged();
    if (gelf_getehdr(elf.get(), &header) == nullptr || header.e_machine != EM_CUDA) return damaged();
    std::size_t names = 0;
    if (elf_getshdrstrndx(elf.get(), &names) != 0) return damaged();
    std::size_t count = 0;
    if (elf_getshdrnum(elf.get(), &count) != 0 || count == 0) return damaged();

    ElfImage image;
    std::vector<std::pair<Elf_Scn*, GElf_Shdr>> relocation_tables;
    for (std::size_t i = 0; i < count; ++i) {
        Elf_Scn* section = elf_getscn(elf.get(), i);
        GElf_Shdr info{};
        if (gelf_getshdr(section, &info) == nullptr) return damaged();
        auto name = string_at(elf.get(), names, info.sh_name);
        // NVIDIA has section types of its own that, like NOBITS, state a size and hold nothing.
        const bool inside = info.sh_offset <= bytes.size() && info.sh_size <= bytes.size() - info.sh_offset;
        if (!inside && info.sh_type == SHT_PROGBITS) return damaged();
        const auto content = inside && info.sh_type != SHT_NOBITS ? bytes.substr(info.sh_offset, info.sh_size) : "";
        image.sections.push_back({std::move(name), info.sh_flags, info.sh_size, content});
        if (info.sh_type == SHT_SYMTAB) image.symbols = read_symbols(elf.get(), section, info.sh_link);
        if (info.sh_type == SHT_REL || info.sh_type == SHT_RELA) relocation_tables.emplace_back(section, info);
    }
    for (const auto& [table, info] : relocation_tables) add_relocations(table, info, image);
    return image;
}

}  // namespace warpbench
