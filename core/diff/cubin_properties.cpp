#include "diff/cubin_properties.hpp"

#include "names/names.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

#include <elf.h>

#include <algorithm>
#include <array>

// The lists here name what is known not to matter. Whatever is in none of them is compared byte for byte, so a new
// toolkit's additions can make a verdict `unknown`, and never make it wrong.

namespace warpbench {
namespace {

constexpr auto harmless_attributes = std::to_array<std::uint8_t>({
    // Launch bounds are upper limits for the compiler. What it made of them is in the code and the register count.
    CubinAttribute::largest_block,
    0x1B,  // MAXREG_COUNT
    0x3F,  // MAX_CLUSTER_RANK

    // These follow from the toolkit and the target, which a comparison names as factors.
    0x0A,  // PARAM_CBANK
    0x2A,  // SW1850030_WAR
    0x30,  // SW2393858_WAR
    0x35,  // SW2861232_WAR
    0x36,  // SW_WAR
    0x37,  // CUDA_API_VERSION
    0x5F,  // MERCURY_ISA_VERSION

    // These say what the code holds and where, and the code itself is compared.
    0x04,  // CTAIDZ_USED
    0x0F,  // EXTERNS
    0x1C,  // EXIT_INSTR_OFFSETS
    0x1D,  // S2RCTAID_INSTR_OFFSETS
    0x25,  // LD_CACHEMOD_INSTR_OFFSETS
    0x27,  // ATOM_SYS_INSTR_OFFSETS
    0x28,  // COOP_GROUP_INSTR_OFFSETS
    0x29,  // COOP_GROUP_MASK_REGIDS
    0x2B,  // WMMA_USED
    0x2D,  // ATOMF16_EMUL_INSTR_OFFSETS
    0x2E,  // ATOM16_EMUL_INSTR_REG_MAP
    0x31,  // INT_WARP_WIDE_INSTR_OFFSETS
    0x34,  // INDIRECT_BRANCH_TARGETS
    0x39,  // MBARRIER_INSTR_OFFSETS
    0x40,  // INSTR_REG_MAP
    0x44,  // UNUSED_LOAD_BYTE_OFFSET
    0x46,  // SYSCALL_OFFSETS
    0x47,  // SW_WAR_MEMBAR_SYS_INSTR_OFFSETS
    0x50,  // SPARSE_MMA_MASK
    0x53,  // GEN_ERRBAR_AT_EXIT
    0x55,  // ANNOTATIONS
    0x57,  // STACK_CANARY_TRAP_OFFSETS
    0x59,  // LOCAL_CTA_ASYNC_STORE_OFFSETS
});

/// These records of .nv.compat say which GPUs can load the module, given the instructions of all its kernels.
constexpr auto harmless_compatibility = std::to_array<std::uint8_t>({0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0x8, 0x9, 0xB});

constexpr auto sections_accounted_for = std::to_array<std::string_view>({
    // The file's structure, and its records, which are read one by one.
    "",
    ".shstrtab",
    ".strtab",
    ".symtab",
    ".symtab_shndx",
    ".nv.info",
    ".nv.compat",
    // Data, of which a kernel's image takes what the kernel refers to.
    ".nv.constant2",
    ".nv.constant3",
    ".nv.constant4",
    ".nv.global",
    ".nv.global.init",
    ".nv.shared.reserved.0",
    ".nv_debug.shared",
    // The calls, which the code and its relocations state too, and how the loader applies a type of relocation.
    ".nv.callgraph",
    ".nv.prototype",
    ".nv.rel.action",
    // The toolkit and its command line.
    ".note.nv.tkinfo",
    ".note.nv.cuinfo",
    ".note.nv.cuver",
});

constexpr auto harmless_section_prefixes = std::to_array<std::string_view>({
    ".debug_",
    ".nv_debug_",
    // From sm_100, a second form of the code and data, from which the driver can make code for another GPU.
    ".nv.merc.",
    ".nv.capmerc.",
});

/// NVIDIA's flags and type of a symbol.
constexpr unsigned managed_symbol = 0x04;
constexpr unsigned kernel_symbol = 0x10;
constexpr unsigned memory_space_of_symbol = 0xE0;
constexpr unsigned shared_symbol = 0x40;
constexpr unsigned unplaced_object = 13;

using PropertyKind = CubinProperty::Kind;

void add_not_understood(CubinProperties& properties, std::string subject, std::string_view value) {
    properties[{PropertyKind::not_understood, std::move(subject)}].append(value).append(" ");
}

std::string value_of_attribute(const CubinAttribute& attribute) {
    return fmt::format("{}:{}", attribute.value, attribute.payload);
}

void add_other_attribute(CubinProperties& properties, const CubinAttribute& attribute) {
    if (std::ranges::count(harmless_attributes, attribute.id) > 0) return;
    add_not_understood(properties, fmt::format("the attribute {:#04x}", attribute.id), value_of_attribute(attribute));
}

/// Skips a figure of 0, because one toolkit states it where another leaves it out.
void add_figure(CubinProperties& properties, PropertyKind kind, std::string_view label, std::uint64_t figure) {
    if (figure != 0) properties[{kind}] += fmt::format("{} {} ", label, figure);
}

/// Some toolkits mark the stack of a recursion as unbounded, and others state nothing for the same code.
std::uint32_t stated_stack(std::uint32_t bytes) {
    return bytes == unbounded_stack ? 0 : bytes;
}

/// Relocation tables are harmless here, because each is compared with the section that it applies to.
bool is_harmless_section(const ElfSection& section) {
    const auto has_prefix = [&section](std::string_view prefix) { return section.name.starts_with(prefix); };
    return section.type == SHT_REL || section.type == SHT_RELA ||
           std::ranges::any_of(harmless_section_prefixes, has_prefix);
}

void add_section(CubinProperties& properties, const CubinIndex& cubin, const ElfSection& section,
                 std::string_view name) {
    std::string value = fmt::format("{} {} {} {} {}", section.type, section.flags, section.alignment, section.size,
                                    hash_of(section.bytes));
    for (const ElfRelocation& relocation : section.relocations) {
        value += fmt::format(" {} {} {} {}", relocation.offset, relocation.type, relocation.addend,
                             source_name(cubin.image.symbols.at(relocation.symbol).name));
    }
    add_not_understood(properties, fmt::format("the section {}", name), value);
}

class FunctionPropertyReader {
public:
    FunctionPropertyReader(const CubinIndex& cubin, std::string_view function) : cubin_(cubin), function_(function) {}

    CubinProperties read(const ElfSection& code) {
        const ElfSymbol* symbol = cubin_.symbol(function_);
        if (symbol != nullptr) {
            is_kernel_ = symbol->is_kernel;
            properties_[{PropertyKind::linkage}] = traits_of_symbol(cubin_, *symbol);
        }
        add_not_understood(properties_, "the header of the code section",
                           fmt::format("{} {} {}", code.type, code.flags & ~barrier_flags, code.alignment));
        barriers_ = (code.flags & barrier_flags) >> barrier_flags_shift;
        read_module_attributes();
        for (const ElfSection* section : cubin_.sections_of(&code)) read_section(*section);
        if (const ElfSection* info = cubin_.section(fmt::format(".nv.info.{}", function_))) {
            // A linked cubin has the same records in another order.
            auto attributes = read_attributes(info->bytes);
            std::ranges::sort(attributes, {},
                              [](const CubinAttribute& each) { return std::pair(each.id, each.payload); });
            for (const CubinAttribute& attribute : attributes) read_attribute(attribute);
        }
        add_figure(properties_, PropertyKind::barriers, "count", barriers_);
        return std::move(properties_);
    }

private:
    void read_module_attributes() {
        std::uint32_t frame = 0;
        std::uint32_t with_callees = 0;
        for (CubinAttribute attribute : cubin_.attributes_of(function_)) {
            attribute.payload.remove_prefix(std::min(attribute.payload.size(), sizeof(std::uint32_t)));
            const auto figure = load_value<std::uint32_t>(attribute.payload, 0);
            if (attribute.id == CubinAttribute::register_count) {
                properties_[{PropertyKind::registers}] = std::to_string(figure);
            } else if (attribute.id == CubinAttribute::frame_size) {
                frame = figure;
            } else if (attribute.id == CubinAttribute::min_stack_size ||
                       attribute.id == CubinAttribute::max_stack_size) {
                with_callees = std::max(with_callees, stated_stack(figure));
            } else {
                add_other_attribute(properties_, attribute);
            }
        }
        add_figure(properties_, PropertyKind::stack, "frame", frame);
        // Only some toolkits state the sum for a device function, and only a kernel's is used.
        if (is_kernel_) add_figure(properties_, PropertyKind::stack, "all", std::max(frame, with_callees));
    }

    void read_attribute(const CubinAttribute& attribute) {
        switch (attribute.id) {
            case CubinAttribute::required_block:
            case CubinAttribute::cluster_size:
            case CubinAttribute::explicit_cluster:
            case CubinAttribute::blocks_are_clusters:
                properties_[{PropertyKind::launch_size}] +=
                    fmt::format("{} {} ", attribute.id, value_of_attribute(attribute));
                break;
            case CubinAttribute::parameter:
            case CubinAttribute::large_parameter: {
                // The rest of the record describes what a pointer points to, which only the compiler acts on.
                const auto [ordinal, offset, bytes] = read_parameter(attribute);
                properties_[{PropertyKind::parameters}] += fmt::format("{} {} {} ", ordinal, offset, bytes);
                break;
            }
            case CubinAttribute::parameters_size:
                add_figure(properties_, PropertyKind::parameters, "all", attribute.value);
                break;
            case CubinAttribute::call_stack_size:
                add_figure(properties_, PropertyKind::stack, "calls",
                           stated_stack(load_value<std::uint32_t>(attribute.payload, 0)));
                break;
            case CubinAttribute::barrier_count:
                barriers_ = attribute.value & 0xFFU;
                break;
            default:
                add_other_attribute(properties_, attribute);
        }
    }

    void read_section(const ElfSection& section) {
        const auto name = std::string_view(section.name).substr(0, section.name.size() - function_.size() - 1);
        // The literals in .nv.constant2 are compared as part of the kernel's image.
        if (is_harmless_section(section) || name == ".nv.info" || name == ".nv.constant2") return;
        if (name == ".nv.shared") {
            add_figure(properties_, PropertyKind::shared_memory, "bytes", section.size);
            return;
        }
        // The launch fills this bank with the parameters.
        const bool is_blank = section.bytes.find_first_not_of('\0') == std::string_view::npos;
        if (name == ".nv.constant0" && is_blank && section.relocations.empty()) return;
        add_section(properties_, cubin_, section, name);
    }

    const CubinIndex& cubin_;
    std::string_view function_;
    CubinProperties properties_;
    bool is_kernel_ = false;
    std::uint64_t barriers_ = 0;
};

/// Returns the bits of the ELF flags that are not as usual, leaving out those that name the target.
std::uint32_t unusual_flags(const ElfImage& image) {
    if (image.abi_version < 8) {
        constexpr std::uint32_t targets = 0xFF08FF;
        constexpr std::uint32_t usual = 0x500;  // 64-bit addresses and unified textures
        return (image.flags & ~targets) ^ usual;
    }
    constexpr std::uint32_t target_and_index_of_note = 0xFF00FF08;
    const std::uint32_t usual = ((image.flags >> 8U) & 0xFFU) >= 100 ? 0x2 : 0x4;
    return (image.flags & ~target_and_index_of_note) ^ usual;
}

}  // namespace

CubinProperties function_properties(const CubinIndex& cubin, std::string_view function) {
    const ElfSection* code = cubin.section(fmt::format(".text.{}", function));
    return code == nullptr ? CubinProperties{} : FunctionPropertyReader(cubin, function).read(*code);
}

CubinProperties module_properties(const CubinIndex& cubin) {
    CubinProperties properties;
    const ElfImage& image = cubin.image;
    if (const auto flags = unusual_flags(image); flags != 0)
        add_not_understood(properties, "an ELF flag", std::to_string(flags));
    if (image.abi_version != 7 && image.abi_version != 8)
        add_not_understood(properties, "the ELF ABI version", std::to_string(image.abi_version));
    if (image.type != ET_REL && image.type != ET_EXEC)
        add_not_understood(properties, "the ELF type", std::to_string(image.type));
    for (const CubinAttribute& attribute : cubin.attributes_of("")) add_other_attribute(properties, attribute);
    if (const ElfSection* compatibility = cubin.section(".nv.compat")) {
        for (const CubinAttribute& attribute : read_attributes(compatibility->bytes)) {
            if (std::ranges::count(harmless_compatibility, attribute.id) > 0) continue;
            add_not_understood(properties, fmt::format("the attribute {:#04x} of .nv.compat", attribute.id),
                               value_of_attribute(attribute));
        }
    }
    for (const ElfSection* section : cubin.sections_of(nullptr)) {
        if (!is_harmless_section(*section) && std::ranges::count(sections_accounted_for, section->name) == 0)
            add_section(properties, cubin, *section, section->name);
    }
    return properties;
}

std::string traits_of_symbol(const CubinIndex& cubin, const ElfSymbol& symbol) {
    std::vector<std::string> traits;
    if ((symbol.other & managed_symbol) != 0) traits.emplace_back("managed");
    // A weak symbol matters because the link may replace it with another module's definition, which cannot happen to
    // the kernel that is compared. Local and global symbols behave alike, so neither binding is a trait.
    if (symbol.binding == STB_WEAK && cubin.is_relocatable() && !symbol.is_kernel) traits.emplace_back("weak");
    if (symbol.binding > STB_WEAK) traits.push_back(fmt::format("of the binding {}", symbol.binding));
    if (symbol.type > STT_SECTION && symbol.type != unplaced_object)
        traits.push_back(fmt::format("of the symbol type {}", symbol.type));
    // If a symbol has a section, that already says which memory space it is in.
    const unsigned known_flags = kernel_symbol | managed_symbol | (symbol.section != 0 ? memory_space_of_symbol : 0);
    if ((symbol.other & ~known_flags) != 0)
        traits.push_back(fmt::format("flagged {:#04x}", symbol.other & ~known_flags));
    return join_with_and(traits);
}

bool is_dynamic_shared(const ElfSymbol& symbol) {
    return symbol.section == 0 && symbol.size == 0 && (symbol.other & memory_space_of_symbol) == shared_symbol;
}

}  // namespace warpbench
