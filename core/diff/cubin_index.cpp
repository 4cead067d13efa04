#include "diff/cubin_index.hpp"

#include "names/names.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

/// The records of a module's .nv.info whose payload starts with the symbol of a function.
constexpr auto attributes_with_a_symbol = std::to_array<std::uint8_t>({
    CubinAttribute::frame_size, CubinAttribute::min_stack_size, CubinAttribute::max_stack_size,
    CubinAttribute::register_count,
    0x26,  // LOAD_CACHE_REQUEST
    0x3B,  // SAM_REGION_STACK_SIZE
});

template <class Key, class Value>
std::span<const Value> listed_under(const std::map<Key, std::vector<Value>>& lists, const Key& key) {
    const auto found = lists.find(key);
    return found == lists.end() ? std::span<const Value>() : std::span<const Value>(found->second);
}

}  // namespace

CubinIndex::CubinIndex(ElfImage read) : image(std::move(read)) {
    for (std::size_t i = 0; i < image.sections.size(); ++i) sections_.try_emplace(image.sections[i].name, i);
    for (std::size_t i = 0; i < image.symbols.size(); ++i) symbols_.try_emplace(image.symbols[i].name, i);
    index_sections();
    index_variables();
    index_attributes();
}

void CubinIndex::index_sections() {
    for (const ElfSection& each : image.sections) {
        if (std::string_view name = each.name; consume(name, ".text.")) {
            const ElfSymbol* function = symbol(name);
            if (function == nullptr || !function->is_kernel) device_functions.push_back(name);
            continue;
        }
        const ElfSection* owner = each.info < image.sections.size() ? &image.sections[each.info] : nullptr;
        const bool is_owned =
            owner != nullptr && owner->name.starts_with(".text.") && each.name.ends_with(after(owner->name, ".text"));
        sections_by_owner_[is_owned ? owner : nullptr].push_back(&each);
    }
}

void CubinIndex::index_variables() {
    std::set<std::string> names;
    for (const ElfSymbol& each : image.symbols) {
        if (each.size == 0 || !section_of(each).name.starts_with(".nv.")) continue;
        names.insert(source_name(each.name));
        if (!each.is_section) variables_[&section_of(each)].push_back(&each);
    }
    for (auto& [holder, variables] : variables_) std::ranges::stable_sort(variables, {}, &ElfSymbol::value);
    variable_names = std::make_shared<const std::set<std::string>>(std::move(names));
}

void CubinIndex::index_attributes() {
    const ElfSection* info = section(".nv.info");
    if (info == nullptr) return;
    for (const CubinAttribute& attribute : read_attributes(info->bytes)) {
        const auto function = load_value<std::uint32_t>(attribute.payload, 0);
        std::string_view name;
        if (std::ranges::count(attributes_with_a_symbol, attribute.id) > 0 && function < image.symbols.size())
            name = image.symbols[function].name;
        attributes_[name].push_back(attribute);
    }
}

const ElfSection* CubinIndex::section(std::string_view name) const {
    const auto found = sections_.find(name);
    return found == sections_.end() ? nullptr : &image.sections[found->second];
}

const ElfSymbol* CubinIndex::symbol(std::string_view name) const {
    const auto found = symbols_.find(name);
    return found == symbols_.end() ? nullptr : &image.symbols[found->second];
}

const ElfSection& CubinIndex::section_of(const ElfSymbol& symbol) const {
    return image.sections[symbol.section < image.sections.size() ? symbol.section : 0];
}

std::span<const ElfSymbol* const> CubinIndex::variables_in(const ElfSection& section) const {
    return listed_under(variables_, &section);
}

std::span<const ElfSection* const> CubinIndex::sections_of(const ElfSection* code) const {
    return listed_under(sections_by_owner_, code);
}

std::span<const CubinAttribute> CubinIndex::attributes_of(std::string_view function) const {
    return listed_under(attributes_, function);
}

VariableAlignment CubinIndex::alignment_of(const ElfSymbol& variable) const {
    const ElfSection& holder = section_of(variable);
    if (contains(holder.name, "shared")) {
        // Until the link gives shared memory its offset, the symbol's value is its alignment.
        if (is_relocatable()) return {variable.value, variable.value, variable.value};
        return {};
    }
    // The offsets of constants are in the code once it is linked, and their alignment has no other effect.
    if (!is_relocatable() && !holder.name.starts_with(".nv.global")) return {};

    const std::uint64_t of_section = std::max<std::uint64_t>(holder.alignment, 1);
    const auto actual_of = [of_section](const ElfSymbol* each) {
        const std::uint64_t lowest_bit = each->value & (~each->value + 1);
        return each->value == 0 ? of_section : std::min(of_section, lowest_bit);
    };
    const std::uint64_t actual = actual_of(&variable);
    const auto neighbours = variables_in(holder);
    // The section has the alignment of its most aligned variable. Under -rdc, that variable comes first. Otherwise it
    // is known only if no other variable lies at such an offset.
    const auto is_other_candidate = [&](const ElfSymbol* each) {
        return each != &variable && actual_of(each) == of_section;
    };
    const bool is_first = is_relocatable() && variable.value == 0;
    if (actual == of_section && (is_first || std::ranges::none_of(neighbours, is_other_candidate)))
        return {actual, actual, actual};
    // Padding in front of a variable is less than its alignment.
    const auto place = std::ranges::lower_bound(neighbours, variable.value, {}, &ElfSymbol::value);
    if (place == neighbours.begin()) return {actual, 1, actual};
    const ElfSymbol& previous = **std::prev(place);
    const std::uint64_t padding = variable.value - std::min(variable.value, previous.value + previous.size);
    return {actual, std::min(padding + 1, actual), actual};
}

}  // namespace warpbench
