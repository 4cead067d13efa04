#include "parse/binary/signature.hpp"

#include "names/names.hpp"
#include "support/text.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <memory>
#include <optional>

namespace warpbench {
namespace {

/// Deeper than this, a type is taken as bytes. It also ends the walk through a struct that points to itself.
constexpr int max_type_depth = 12;
constexpr std::uint64_t most_array_members = 16;
/// Nested arrays and structs multiply. After this many parts of one declaration, the rest are taken as bytes.
constexpr std::int64_t most_parts = 50000;
/// The most typedefs and qualifiers that are followed for one type. In a damaged cubin they can form a cycle.
constexpr std::size_t most_aliases = 256;

std::vector<Dwarf_Die> children_of(Dwarf_Die parent) {
    std::vector<Dwarf_Die> children;
    Dwarf_Die child{};
    for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child))
        children.push_back(child);
    return children;
}

std::string attribute_text(Dwarf_Die die, unsigned name) {
    Dwarf_Attribute attribute{};
    const char* text = dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
    return text != nullptr ? text : "";
}

std::uint64_t attribute_number(Dwarf_Die die, unsigned name) {
    Dwarf_Attribute attribute{};
    Dwarf_Word value = 0;
    if (dwarf_attr(&die, name, &attribute) == nullptr) return 0;
    if (dwarf_formudata(&attribute, &value) == 0) return value;
    // DWARF 2 gives a member's offset as an expression.
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    return dwarf_getlocation(&attribute, &operations, &count) == 0 && count == 1 ? operations->number : 0;
}

std::optional<Dwarf_Die> type_of(Dwarf_Die die) {
    Dwarf_Attribute attribute{};
    Dwarf_Die type{};
    if (dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &type) == nullptr) return std::nullopt;
    return type;
}

Declaration as_bytes(std::string spelling, std::uint64_t bytes) {
    return {.spelling = std::move(spelling), .count = bytes, .bytes = bytes};
}

/// Returns the name that a project file would give to a DWARF base type, such as "i32".
std::string scalar_name(std::uint64_t encoding, std::uint64_t bytes) {
    if (encoding == DW_ATE_boolean) return "bool";
    if (encoding == DW_ATE_float) return fmt::format("f{}", 8 * bytes);
    const bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
    return fmt::format("{}{}", is_signed ? 'i' : 'u', 8 * bytes);
}

Declaration as_scalar(std::string spelling, std::uint64_t encoding, std::uint64_t bytes) {
    // A 128-bit integer is described as two 64-bit ones.
    const std::uint64_t width = std::min<std::uint64_t>(bytes, 8);
    const std::string name = scalar_name(encoding, width);
    const auto* found = std::ranges::find(scalar_type_names, name);
    if (found == scalar_type_names.end() || bytes == 0) return as_bytes(std::move(spelling), bytes);
    return {.spelling = std::move(spelling),
            .scalar = static_cast<ScalarType>(found - scalar_type_names.begin()),
            .count = bytes / width,
            .bytes = bytes};
}

/// Returns the one scalar type that all the members of `type` have, or nothing if there is none.
std::optional<ScalarType> sole_scalar(const Declaration& type) {
    if (type.kind == Declaration::Kind::pointer) return std::nullopt;
    if (type.kind != Declaration::Kind::structure) return type.scalar;
    if (type.members.empty()) return std::nullopt;
    const auto first = sole_scalar(type.members.front());
    const bool same =
        std::ranges::all_of(type.members, [&](const auto& member) { return sole_scalar(member) == first; });
    return same ? first : std::nullopt;
}

/// Whether a struct is named like one of CUDA's vectors, such as uint4, __half2 or double4_16a.
bool is_vector_name(std::string_view name) {
    for (const std::string_view prefix : {"__nv_", "__", "u"}) {
        if (consume(name, prefix)) break;
    }
    const auto stem = name.starts_with("bfloat16") ? "bfloat16" : consume_while(name, is_letter);
    consume(name, "bfloat16");
    constexpr std::array stems{"char", "short", "int", "long", "longlong", "float", "double", "half", "bfloat16"};
    const auto lanes = before(name, "_");
    return std::ranges::count(stems, stem) > 0 && (lanes == "2" || lanes == "3" || lanes == "4");
}

Declaration read_type(std::optional<Dwarf_Die> die, int depth, std::int64_t& parts_left);

Declaration read_structure(Dwarf_Die die, int depth, std::int64_t& parts_left) {
    Declaration type{.spelling = attribute_text(die, DW_AT_name), .bytes = attribute_number(die, DW_AT_byte_size)};
    if (type.bytes == 2 && (type.spelling == "__half" || type.spelling == "__nv_bfloat16")) {
        type.scalar = type.spelling == "__half" ? ScalarType::f16 : ScalarType::bf16;
        return type;
    }
    std::uint64_t end = 0;
    for (Dwarf_Die child : children_of(die)) {
        if (dwarf_tag(&child) != DW_TAG_member || dwarf_hasattr(&child, DW_AT_data_member_location) == 0) continue;
        Declaration member = read_type(type_of(child), depth + 1, parts_left);
        member.name = attribute_text(child, DW_AT_name);
        // The front end makes a base class a member.
        if (member.name.starts_with("__b_")) member.name = member.spelling;
        member.offset = attribute_number(child, DW_AT_data_member_location);
        // Bit-fields that share a word are set through the first of them.
        if (member.offset < end || member.bytes == 0) continue;
        if (member.offset > type.bytes || member.bytes > type.bytes - member.offset) continue;
        end = member.offset + member.bytes;
        type.members.push_back(std::move(member));
    }
    if (type.members.empty()) return as_bytes(type.spelling, type.bytes);
    type.kind = Declaration::Kind::structure;
    if (const auto scalar = sole_scalar(type); scalar && is_vector_name(type.spelling)) {
        type = {"", type.spelling, Declaration::Kind::vector, *scalar, type.members.size(), type.bytes};
    }
    return type;
}

Declaration read_array(Dwarf_Die die, int depth, std::int64_t& parts_left) {
    const std::int64_t parts_before = parts_left;
    const Declaration element = read_type(type_of(die), depth + 1, parts_left);
    Declaration type{.spelling = element.spelling};
    std::uint64_t length = 1;
    for (const Dwarf_Die range : children_of(die)) {
        length *= attribute_number(range, DW_AT_count);
        type.spelling += fmt::format("[{}]", attribute_number(range, DW_AT_count));
    }
    if (__builtin_mul_overflow(length, element.bytes, &type.bytes)) return as_bytes(type.spelling, 0);
    const auto scalar = sole_scalar(element);
    const bool has_members = element.kind != Declaration::Kind::scalars && length <= most_array_members;
    // Each member is a copy of the element, and costs as many parts as reading the element did.
    const std::int64_t copies = has_members ? static_cast<std::int64_t>(length) * (parts_before - parts_left) : 0;
    if (has_members && copies <= parts_left) {
        parts_left -= copies;
        type.kind = Declaration::Kind::structure;
        for (std::uint64_t i = 0; i < length; ++i) {
            type.members.push_back(element);
            type.members.back().name = std::to_string(i);
            type.members.back().offset = i * element.bytes;
        }
        return type;
    }
    type.scalar = scalar.value_or(ScalarType::u8);
    type.count = type.bytes / size_of(type.scalar);
    return type;
}

Declaration read_pointer(Dwarf_Die die, int depth, std::int64_t& parts_left) {
    // Only the direct target of a pointer matters, so the walk skips to near its depth limit.
    const Declaration target = read_type(type_of(die), std::max(depth + 1, max_type_depth - 4), parts_left);
    const auto scalar = sole_scalar(target).value_or(ScalarType::u8);
    return {.spelling = target.spelling + '*',
            .kind = Declaration::Kind::pointer,
            .scalar = scalar,
            .count = target.bytes / size_of(scalar),
            .bytes = 8,
            .points_to_const = target.spelling.starts_with("const ") && target.kind != Declaration::Kind::pointer};
}

Declaration read_bare_type(Dwarf_Die die, int depth, std::int64_t& parts_left) {
    auto name = attribute_text(die, DW_AT_name);
    const auto bytes = attribute_number(die, DW_AT_byte_size);
    if (depth > max_type_depth) return as_bytes(name, bytes);
    --parts_left;
    if (parts_left < 0) return as_bytes(name, bytes);
    switch (dwarf_tag(&die)) {
        case DW_TAG_base_type:
            return as_scalar(name, attribute_number(die, DW_AT_encoding), bytes);
        case DW_TAG_enumeration_type:
            return as_scalar(name, DW_ATE_signed, bytes);
        case DW_TAG_structure_type:
        case DW_TAG_class_type:
            return read_structure(die, depth, parts_left);
        case DW_TAG_array_type:
            return read_array(die, depth, parts_left);
        case DW_TAG_pointer_type:
        case DW_TAG_reference_type:
            return read_pointer(die, depth, parts_left);
        default:
            return as_bytes(name, bytes);
    }
}

bool is_alias(Dwarf_Die die) {
    const int tag = dwarf_tag(&die);
    return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
           tag == DW_TAG_restrict_type;
}

Declaration read_type(std::optional<Dwarf_Die> die, int depth, std::int64_t& parts_left) {
    std::vector<Dwarf_Die> aliases;
    while (die && is_alias(*die) && aliases.size() < most_aliases) {
        aliases.push_back(*die);
        die = type_of(*die);
    }
    parts_left -= std::ssize(aliases);
    Declaration type = die ? read_bare_type(*die, depth, parts_left) : as_bytes("void", 0);
    std::ranges::reverse(aliases);
    for (Dwarf_Die alias : aliases) {
        const auto name = attribute_text(alias, DW_AT_name);
        const bool is_const = type.spelling.starts_with("const ") && type.kind != Declaration::Kind::pointer;
        if (!name.empty()) type.spelling = (is_const ? "const " : "") + demangle(name);
        if (dwarf_tag(&alias) == DW_TAG_const_type && type.kind != Declaration::Kind::pointer && !is_const)
            type.spelling.insert(0, "const ");
    }
    return type;
}

Declaration read_named(Dwarf_Die die, std::string name) {
    std::int64_t parts_left = most_parts;
    Declaration declaration = read_type(type_of(die), 0, parts_left);
    declaration.name = std::move(name);
    return declaration;
}

}  // namespace

std::map<std::string, Signature> read_signatures(std::string_view debug_cubin, const std::set<std::string>& kernels) {
    elf_version(EV_CURRENT);
    std::string copy(debug_cubin);  // libelf wants memory that it may write to
    const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(copy.data(), copy.size()), &elf_end);
    const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(
        elf ? dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr) : nullptr, &dwarf_end);
    std::map<std::string, Signature> signatures;
    std::vector<Declaration> variables;
    Dwarf_Die unit{};
    for (Dwarf_CU* at = nullptr;
         dwarf && dwarf_get_units(dwarf.get(), at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
        for (Dwarf_Die die : children_of(unit)) {
            auto symbol = attribute_text(die, DW_AT_MIPS_linkage_name);
            if (symbol.empty()) symbol = attribute_text(die, DW_AT_linkage_name);
            if (dwarf_tag(&die) == DW_TAG_variable) variables.push_back(read_named(die, source_name(symbol)));
            const std::string name(symbol);
            if (dwarf_tag(&die) != DW_TAG_subprogram || !kernels.contains(name) || signatures.contains(name)) continue;
            Signature& signature = signatures[name];
            for (Dwarf_Die child : children_of(die)) {
                if (dwarf_tag(&child) == DW_TAG_formal_parameter)
                    signature.parameters.push_back(read_named(child, attribute_text(child, DW_AT_name)));
            }
        }
    }
    for (auto& [name, signature] : signatures) signature.variables = variables;
    return signatures;
}

}  // namespace warpbench
