#include "parse/binary/host_object.hpp"

#include "support/text.hpp"

#include <elf.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <iterator>
#include <map>

namespace warpbench {
namespace {

/// The section table of an ELF file. It does not use libelf, which would have to read all of an archive's member.
class HostSections {
public:
    static Result<HostSections> read(const ByteRange& object);

    const std::vector<Elf64_Shdr>& headers() const { return headers_; }
    std::string_view name_of(const Elf64_Shdr& section) const;
    Result<ByteRange> bytes_of(std::size_t index) const;
    Result<std::string> content_of(std::size_t index) const;

private:
    explicit HostSections(ByteRange object) : object_(std::move(object)) {}

    ByteRange object_;
    std::vector<Elf64_Shdr> headers_;
    std::string names_;
};

std::string_view name_in_table(std::string_view table, std::size_t offset) {
    const auto name = table.substr(std::min(offset, table.size()), PATH_MAX);
    return name.substr(0, name.find('\0'));
}

template <class Record>
std::vector<Record> records_in_table(std::string_view table) {
    std::vector<Record> records(table.size() / sizeof(Record));
    table.copy(reinterpret_cast<char*>(records.data()), records.size() * sizeof(Record));
    return records;
}

Result<HostSections> HostSections::read(const ByteRange& object) {
    WB_TRY(header, object.load<Elf64_Ehdr>(0));
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB)
        return fail(ErrorKind::bad_input, "it is not for a 64-bit little-endian machine");
    if (header.e_shoff == 0) return fail(ErrorKind::bad_input, "it has no table of sections");
    // Numbers that do not fit in the file's header are kept in that of the first section.
    WB_TRY(first, object.load<Elf64_Shdr>(header.e_shoff));
    const std::uint64_t count = header.e_shnum != 0 ? header.e_shnum : first.sh_size;
    const std::size_t names_index = header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : first.sh_link;
    if (count > object.size() / sizeof first) return fail(cut_short_or_damaged());

    HostSections sections(object);
    WB_TRY(table, object.read(header.e_shoff, count * sizeof first));
    sections.headers_ = records_in_table<Elf64_Shdr>(table);
    WB_TRY(names, sections.content_of(names_index));
    if (sections.headers_[names_index].sh_type != SHT_STRTAB) return fail(cut_short_or_damaged());
    sections.names_ = std::move(names);
    // A section that has lost its name may have been one with device code.
    for (const Elf64_Shdr& section : sections.headers_) {
        if (section.sh_type == SHT_PROGBITS && sections.name_of(section).empty()) return fail(cut_short_or_damaged());
    }
    return sections;
}

std::string_view HostSections::name_of(const Elf64_Shdr& section) const {
    return name_in_table(names_, section.sh_name);
}

Result<ByteRange> HostSections::bytes_of(std::size_t index) const {
    if (index >= headers_.size()) return fail(cut_short_or_damaged());
    const Elf64_Shdr& section = headers_[index];
    if (section.sh_type == SHT_NOBITS) return fail(ErrorKind::bad_input, "it holds only debug information");
    return object_.part(section.sh_offset, section.sh_size);
}

Result<std::string> HostSections::content_of(std::size_t index) const {
    WB_TRY(bytes, bytes_of(index));
    return bytes.read();
}

/// nvcc hands the host compiler a file such as tmpxft_00002de1_00000000-6_kernel.cudafe1.cpp. That name has only the
/// stem of the source's name, so the extension is taken to be .cu.
std::string source_of_host_file(std::string_view file) {
    if (file == "link.stub") return std::string(device_link_name);
    if (!contains(file, ".cudafe1.")) return "";
    if (file.starts_with("tmpxft_")) file = after(after(file, "-"), "_");
    return fmt::format("{}.cu", before(before(file, ".cudafe1."), ".compute_"));
}

/// The source of each fatbin, by the index of its section and its address.
using FatbinSources = std::map<std::pair<std::size_t, std::uint64_t>, std::string>;

/// Each fatbin has a local symbol, which follows the symbol for its file. A stripped file has neither.
FatbinSources sources_by_symbols(const HostSections& sections) {
    const auto table = std::ranges::find(sections.headers(), SHT_SYMTAB, &Elf64_Shdr::sh_type);
    if (table == sections.headers().end()) return {};
    const auto symbols = sections.content_of(static_cast<std::size_t>(table - sections.headers().begin()));
    const auto names = sections.content_of(table->sh_link);
    if (!symbols || !names) return {};
    FatbinSources sources;
    std::string_view file;
    for (const Elf64_Sym& symbol : records_in_table<Elf64_Sym>(*symbols)) {
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FILE) {
            file = name_in_table(*names, symbol.st_name);
        } else if (ELF64_ST_TYPE(symbol.st_info) == STT_NOTYPE &&
                   name_in_table(*names, symbol.st_name) == "fatbinData") {
            sources[{symbol.st_shndx, symbol.st_value}] = source_of_host_file(file);
        }
    }
    return sources;
}

struct ModuleIdentifiers {
    std::vector<std::string> relocatable;  ///< in the order of the modules
    std::vector<std::string> linked;
};

/// Each relocatable module puts its identifier in the section, and a device link puts "def" and the identifier of each
/// of its inputs.
ModuleIdentifiers read_module_identifiers(std::string_view section) {
    ModuleIdentifiers identifiers;
    for (std::string_view identifier : split(section, '\0')) {
        if (consume(identifier, "def ")) {
            identifiers.linked.emplace_back(identifier);
        } else if (!identifier.empty() && identifier != "__NV_MODULE_ID") {
            identifiers.relocatable.emplace_back(identifier);
        }
    }
    return identifiers;
}

Result<std::vector<CompiledModule>> modules_in_sections(const HostSections& sections,
                                                        std::span<const std::size_t> indices,
                                                        const FatbinSources& sources) {
    std::vector<CompiledModule> modules;
    for (const std::size_t index : indices) {
        WB_TRY(bytes, sections.bytes_of(index));
        WB_TRY(placed, read_fatbins(bytes));
        if (placed.empty() && bytes.size() > 0) return fail(cut_short_or_damaged());
        for (auto& [offset, module] : placed) {
            const auto source = sources.find({index, sections.headers()[index].sh_addr + offset});
            if (module.source.empty() && source != sources.end()) module.source = source->second;
            modules.push_back(std::move(module));
        }
        if (modules.size() > max_compiled_modules) return fail(too_many_modules());
    }
    return modules;
}

}  // namespace

Result<std::vector<CompiledModule>> read_host_object(const ByteRange& object) {
    WB_TRY(sections, HostSections::read(object));
    std::vector<std::size_t> executable;
    std::vector<std::size_t> relocatable;
    ModuleIdentifiers identifiers;
    bool hides_assembly = false;
    for (std::size_t i = 0; i < sections.headers().size(); ++i) {
        const auto name = sections.name_of(sections.headers()[i]);
        if (name == ".nv_fatbin") executable.push_back(i);
        if (name == "__nv_relfatbin") relocatable.push_back(i);
        if (name == "__nv_module_id") identifiers = read_module_identifiers(sections.content_of(i).value_or(""));
        if (name.starts_with(".gnu.lto_.asm")) hides_assembly = true;
    }
    if (executable.empty() && relocatable.empty()) {
        if (!hides_assembly) return std::vector<CompiledModule>{};
        return fail(ErrorKind::bad_input, "the host compiler's -flto hides any device code in it until it is linked");
    }

    const FatbinSources sources = sources_by_symbols(sections);
    WB_TRY(modules, modules_in_sections(sections, executable, sources));
    WB_TRY(inputs, modules_in_sections(sections, relocatable, sources));
    if (!modules.empty()) modules.front().linked_identifiers = std::move(identifiers.linked);
    if (identifiers.relocatable.size() == inputs.size()) {
        for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i].identifier = identifiers.relocatable[i];
    } else if (!executable.empty()) {
        // The relocatable modules cannot be matched to identifiers. Like cuobjdump, we then take them all to be inputs
        // of the linked code.
        inputs.clear();
    }
    std::ranges::move(inputs, std::back_inserter(modules));
    return std::move(modules);
}

}  // namespace warpbench
