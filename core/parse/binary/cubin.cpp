#include "parse/binary/cubin.hpp"

#include "names/names.hpp"
#include "parse/binary/cubin_attributes.hpp"
#include "parse/binary/elf_image.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

#include <elf.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

namespace warpbench {
namespace {

/// Sizes are cut to this, so that their sums cannot overflow. Only a damaged cubin states a larger one.
constexpr std::uint64_t largest_size = std::uint64_t{1} << 32U;

/// Returns the offsets of a code section's instructions. It leaves out the control words of bundles, and the padding at
/// the end, which is a branch to itself and then NOPs.
std::vector<std::uint64_t> instruction_offsets(std::string_view code, Target target) {
    const bool bundled = target.has_bundled_instructions();
    std::vector<std::uint64_t> offsets;
    for (std::uint64_t at = 0; at < code.size(); at += bundled ? 8 : 16) {
        if (!bundled || at % 32 != 0) offsets.push_back(at);
    }
    const auto last_is = [&](std::uint64_t bundled_opcode, std::uint64_t opcode) {
        if (offsets.empty()) return false;
        const auto word = load_value<std::uint64_t>(code, offsets.back());
        return bundled ? word >> 48U == bundled_opcode : (word & 0xFFFU) == opcode;
    };
    constexpr std::uint64_t bundled_nop = 0x50B0;
    constexpr std::uint64_t nop = 0x918;
    constexpr std::uint64_t bundled_branch = 0xE240;
    constexpr std::uint64_t branch = 0x947;
    while (last_is(bundled_nop, nop)) offsets.pop_back();
    if (last_is(bundled_branch, branch)) offsets.pop_back();
    return offsets;
}

CodeSize size_of_range(const std::vector<std::uint64_t>& offsets, std::uint64_t begin, std::uint64_t bytes) {
    begin = std::min(begin, largest_size);
    bytes = std::min(bytes, largest_size);
    return {static_cast<std::int64_t>(bytes),
            std::ranges::lower_bound(offsets, begin + bytes) - std::ranges::lower_bound(offsets, begin)};
}

/// Returns the threads of a block that is stated as its three sides.
int threads_of_block(std::string_view sides) {
    constexpr std::uint32_t longest_side = 1024;
    std::uint32_t threads = 1;
    for (std::size_t side = 0; side < 3; ++side)
        threads *= std::min(load_value<std::uint32_t>(sides, side * sizeof threads), longest_side);
    return static_cast<int>(threads);
}

void read_function_info(std::string_view info, CubinFunction& function) {
    for (const CubinAttribute& attribute : read_attributes(info)) {
        if (attribute.id == CubinAttribute::barrier_count) function.barriers = attribute.value & 0xFFU;
        if (attribute.id == CubinAttribute::largest_block || attribute.id == CubinAttribute::required_block)
            function.block_bound = threads_of_block(attribute.payload);
        if (attribute.id != CubinAttribute::parameter && attribute.id != CubinAttribute::large_parameter) continue;
        const CubinParameter parameter = read_parameter(attribute);
        function.parameter_bytes.resize(std::max(function.parameter_bytes.size(), parameter.ordinal + 1));
        function.parameter_bytes[parameter.ordinal] = parameter.bytes;
    }
}

CubinFunction read_code(const ElfSection& section, std::span<const ElfSymbol* const> symbols, Target target) {
    const auto offsets = instruction_offsets(section.bytes, target);
    CubinFunction function;
    function.section = size_of_range(offsets, 0, section.bytes.size());
    function.code_hash = hash_of(section.bytes);
    function.barriers = static_cast<std::int64_t>((section.flags & barrier_flags) >> barrier_flags_shift);
    const auto copy_prefix = fmt::format("${}$", after(section.name, ".text."));
    for (const ElfSymbol* symbol : symbols) {
        function.is_kernel = function.is_kernel || symbol->is_kernel;
        if (symbol->is_kernel) function.is_static = symbol->binding == STB_LOCAL;
        if (symbol->name.starts_with(copy_prefix))
            function.copies[symbol->name.substr(copy_prefix.size())] =
                size_of_range(offsets, symbol->value, symbol->size);
    }
    return function;
}

std::map<std::string, std::int64_t> unplaced_shared_of(const ElfSection& code, const ElfImage& image) {
    std::map<std::string, std::int64_t> sizes;
    for (const ElfRelocation& relocation : code.relocations) {
        const ElfSymbol& symbol = image.symbols[relocation.symbol];
        if (symbol.section < image.sections.size() && image.sections[symbol.section].name == ".nv_debug.shared")
            sizes[symbol.name] = static_cast<std::int64_t>(std::min(symbol.size, largest_size));
    }
    return sizes;
}

CubinFunction* function_named(CubinFacts& facts, std::string_view name) {
    const auto found = facts.functions.find(name);
    return found == facts.functions.end() ? nullptr : &found->second;
}

void read_module_info(std::string_view info, const ElfImage& image, CubinFacts& facts) {
    for (const auto& attribute : read_attributes(info)) {
        const auto symbol = load_value<std::uint32_t>(attribute.payload, 0);
        const auto value = load_value<std::uint32_t>(attribute.payload, 4);
        if (symbol >= image.symbols.size()) continue;
        CubinFunction* function = function_named(facts, image.symbols[symbol].name);
        if (function == nullptr) continue;
        if (attribute.id == CubinAttribute::register_count) function->registers = value;
        if (attribute.id == CubinAttribute::frame_size) function->stack_bytes = value;
        if (attribute.id == CubinAttribute::min_stack_size && value != unbounded_stack)
            function->cumulative_stack_bytes = value;
    }
}

/// The call graph is a list of pairs of 32-bit numbers, in several parts. A pair of 0 and a negative number starts a
/// part. Any other pair holds a function's symbol, and then a callee's symbol or a number that stands for a prototype.
void read_call_graph(std::string_view graph, const ElfImage& image, CubinFacts& facts) {
    constexpr std::int32_t direct_calls = -1;
    constexpr std::int32_t addresses_taken = -2;
    constexpr std::int32_t indirect_calls = -3;
    std::map<std::int32_t, std::vector<std::string>> taken_by_prototype;
    std::map<CubinFunction*, std::set<std::int32_t>> prototypes_called;
    std::int32_t part = 0;
    for (std::size_t at = 0; at + 8 <= graph.size(); at += 8) {
        const auto symbol = load_value<std::uint32_t>(graph, at);
        const auto value = load_value<std::int32_t>(graph, at + 4);
        if (symbol == 0) part = value;
        if (symbol == 0 || symbol >= image.symbols.size()) continue;
        const std::string& name = image.symbols[symbol].name;
        if (part == addresses_taken) taken_by_prototype[value].push_back(name);
        CubinFunction* caller = function_named(facts, name);
        if (caller == nullptr) continue;
        if (part == indirect_calls) prototypes_called[caller].insert(value);
        if (part == direct_calls && value > 0 && std::cmp_less(value, image.symbols.size()))
            caller->calls.functions.push_back(image.symbols[static_cast<std::size_t>(value)].name);
    }
    for (const auto& [caller, prototypes] : prototypes_called) {
        caller->calls.through_a_pointer = true;
        for (const std::int32_t prototype : prototypes)
            std::ranges::copy(taken_by_prototype[prototype], std::back_inserter(caller->calls.functions));
    }
}

}  // namespace

Result<CubinFacts> read_cubin(std::string_view cubin, Target target) {
    WB_TRY(image, read_elf(cubin));
    std::vector<std::vector<const ElfSymbol*>> symbols(image.sections.size());
    for (const ElfSymbol& symbol : image.symbols) {
        if (symbol.section < symbols.size()) symbols[symbol.section].push_back(&symbol);
    }
    CubinFacts facts;
    for (std::size_t i = 0; i < image.sections.size(); ++i) {
        std::string_view name = image.sections[i].name;
        if (!consume(name, ".text.")) continue;
        CubinFunction function = read_code(image.sections[i], symbols[i], target);
        if (is_relocatable(cubin)) function.unplaced_shared = unplaced_shared_of(image.sections[i], image);
        facts.functions.emplace(name, std::move(function));
    }
    // From sm_90, the link puts the KiB that the system reserves for each block in front of a kernel's own.
    const std::int64_t reserved_shared = target.number >= 90 && !is_relocatable(cubin) ? 1024 : 0;
    for (const auto& section : image.sections) {
        std::string_view name = section.name;
        const auto size = static_cast<std::int64_t>(std::min(section.size, largest_size));
        if (name == ".nv.constant3" || name == ".nv.global.init") facts.data_hash += hash_of(section.bytes);
        if (name == ".nv.constant3") {
            facts.constant_data_bytes = size;
        } else if (name.starts_with(".nv.global")) {
            facts.global_data_bytes += size;
        } else if (name == ".debug_info") {
            // The debug information of -G names the compiler's front end, EDG, as its producer.
            if (contains(section.bytes, "EDG")) facts.has_debug_information = true;
        } else if (name == ".nv.callgraph") {
            read_call_graph(section.bytes, image, facts);
        } else if (name == ".nv.info") {
            read_module_info(section.bytes, image, facts);
        } else if (consume(name, ".nv.info.")) {
            if (auto* function = function_named(facts, name)) read_function_info(section.bytes, *function);
        } else if (consume(name, ".nv.shared.")) {
            if (auto* function = function_named(facts, name))
                function->shared_bytes = size >= reserved_shared ? size - reserved_shared : size;
        } else if (consume(name, ".nv.constant")) {
            CubinFunction* function = function_named(facts, after(name, "."));
            if (function == nullptr) continue;
            function->constant_bytes += size;
            if (name.starts_with("2.")) function->literals_hash = hash_of(section.bytes);
        }
    }
    return facts;
}

Result<CubinOrigin> read_cubin_origin(std::string_view cubin) {
    WB_TRY(image, read_elf(cubin));
    constexpr std::size_t abi_offset = 8;
    constexpr std::size_t version_offset = 20;
    constexpr std::size_t flags_offset = 48;
    constexpr std::uint8_t is_specific = 9;  // the id of the record in .nv.compat that marks a target such as sm_90a
    // Version 8 of the ABI moved the target to other bits of the flags.
    const bool has_new_abi = load_value<std::uint8_t>(cubin, abi_offset) >= 8;
    const auto flags = load_value<std::uint32_t>(cubin, flags_offset);
    const auto version = load_value<std::uint32_t>(cubin, version_offset);
    const std::uint32_t sm_number = (has_new_abi ? flags >> 8U : flags) & 0xFFU;
    const std::uint32_t specific_flag = has_new_abi ? 0x8U : 0x800U;
    CubinOrigin origin;
    origin.target.number = static_cast<int>(sm_number);
    if ((flags & specific_flag) != 0 && sm_number >= 90) origin.target.suffix = 'a';
    if (version >= 20 && version < 1000) origin.release = fmt::format("{}.{}", version / 10, version % 10);
    for (const auto& section : image.sections) {
        if (section.name == ".note.nv.tkinfo") {
            auto stated = after(section.bytes, ", release ");
            if (!stated.empty()) origin.release = consume_while(stated, [](char c) { return is_digit(c) || c == '.'; });
            // Only the tool's options tell a cubin for a family, such as sm_100f, from one for sm_100.
            if (contains(section.bytes, fmt::format("-arch sm_{}f", sm_number))) origin.target.suffix = 'f';
        } else if (section.name == ".nv.compat") {
            for (const CubinAttribute& attribute : read_attributes(section.bytes)) {
                if (attribute.id == is_specific && attribute.value == 1) origin.target.suffix = 'a';
            }
        }
    }
    return origin;
}

std::string launch_requirements(std::string_view info) {
    std::set<std::string> records;
    for (const auto& [id, value, payload] : read_attributes(info)) {
        if (id == CubinAttribute::required_block || id == CubinAttribute::cluster_size ||
            id == CubinAttribute::explicit_cluster)
            records.insert(fmt::format("{}:{}", id, payload));
    }
    return join(std::vector(records.begin(), records.end()), " ");
}

Result<std::vector<Variable>> read_variables(std::string_view cubin) {
    WB_TRY(image, read_elf(cubin));
    std::vector<Variable> variables;
    for (const auto& symbol : image.symbols) {
        if (symbol.is_section || symbol.size == 0 || symbol.section >= image.sections.size()) continue;
        const ElfSection& section = image.sections[symbol.section];
        const bool is_constant = section.name == ".nv.constant3";
        if (!is_constant && !section.name.starts_with(".nv.global")) continue;
        if (is_compilers_variable(symbol.name)) continue;
        const auto content = section.bytes.substr(std::min(symbol.value, section.bytes.size()), symbol.size);
        const bool is_initialised = content.find_first_not_of('\0') != std::string_view::npos;
        variables.push_back({symbol.name, source_name(symbol.name), symbol.size, is_constant, is_initialised});
    }
    return variables;
}

bool is_relocatable(std::string_view cubin) {
    constexpr std::size_t type_offset = 16;
    return load_value<std::uint16_t>(cubin, type_offset) == ET_REL;
}

}  // namespace warpbench
