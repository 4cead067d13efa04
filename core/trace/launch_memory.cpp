#include "trace/launch_memory.hpp"

#include "analysis/driver_layout.hpp"
#include "names/demangle.hpp"
#include "parse/binary/cubin_attributes.hpp"
#include "support/text.hpp"

#include <elf.h>

#include <algorithm>

namespace warpbench::tracing {
namespace {

/// Arrays lie so far apart that no 32-bit index leads from one into another.
constexpr unsigned array_spacing_bits = 40;
/// An array starts in the middle of its first 4 GiB, so that the addresses near it have one upper word.
constexpr Wide array_start = Wide{1} << 31U;
constexpr std::uint64_t largest_bank = 65536;
constexpr Word variables_bank = 3;

constexpr Wide address_of_array(std::size_t array) {
    return (Wide{array + 1} << array_spacing_bits) + array_start;
}

}  // namespace

LaunchMemory::LaunchMemory(const ElfImage& cubin, const Function& kernel, Target target, const LaunchToTrace& launch,
                           Guesses guesses)
    : cluster_(launch.launch.cluster.value_or(Dimensions{1, 1, 1})), is_before_link_(cubin.type == ET_REL) {
    add_arrays(launch);
    add_driver_data(target, launch, guesses);

    const std::string info = ".nv.info." + kernel.name;
    const std::string literals = ".nv.constant2." + kernel.name;
    for (std::size_t i = 0; i < cubin.sections.size(); ++i) {
        const ElfSection& section = cubin.sections[i];
        if (section.name == info) add_arguments(section.bytes, launch, guesses);
        if (section.name == literals) add_bank(cubin, section, 2);
        if (section.name == ".nv.constant4") add_bank(cubin, section, 4);
        if (section.name == ".nv.constant3") {
            add_bank(cubin, section, variables_bank);
            set_variables(cubin, i, launch, guesses);
        }
    }

    constexpr Word reserved_shared = 1024;
    if (target.number >= 90) shared_start_ = reserved_shared;
    const Figure fixed = kernel.resources.static_shared_bytes;
    // Before the link, the shared variables of callees and templates have no place yet.
    if (fixed && launch.stated.dynamic_shared && !is_before_link_)
        shared_bytes_ = static_cast<std::uint64_t>(*fixed) + launch.launch.dynamic_shared_bytes;
}

void LaunchMemory::add_arrays(const LaunchToTrace& launch) {
    constexpr std::uint64_t page = 4096;
    const std::vector<Buffer>& buffers = launch.launch.buffers;
    Wide address = 0;
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        const Buffer& buffer = buffers[i];
        const bool continues = i > 0 && buffer.continues(buffers[i - 1]);
        if (!continues) address = address_of_array(i) + (buffer.captured ? buffer.captured->address % page : 0);
        const auto skew = static_cast<Word>(address % sector_bytes);
        arrays_.push_back({buffer.name, skew + buffer.bytes(), static_cast<Word>(size_of(buffer.type)),
                           launch.stated.buffers, address - skew, skew, continues});
        address += buffer.bytes();
    }
    for (std::size_t i = arrays_.size(); i-- > 1;) {
        if (arrays_[i].continues) arrays_[i - 1].bytes = arrays_[i].sector - arrays_[i - 1].sector + arrays_[i].bytes;
    }
}

void LaunchMemory::write(Word bank, std::uint64_t offset, std::string_view bytes) {
    if (offset > largest_bank || bytes.size() > largest_bank) return;
    Bank& cells = banks_.at(bank);
    if (cells.size() < offset + bytes.size()) cells.resize(offset + bytes.size(), -1);
    for (std::size_t i = 0; i < bytes.size(); ++i) cells[offset + i] = static_cast<unsigned char>(bytes[i]);
}

void LaunchMemory::write_word(Word bank, std::uint64_t offset, Word value) {
    write(bank, offset, bytes_of(ScalarType::u32, std::int64_t{value}));
}

void LaunchMemory::write_address(Word bank, std::uint64_t offset, std::size_t array, std::int64_t addend) {
    const Wide address = arrays_.at(array).sector + arrays_[array].skew + static_cast<Wide>(addend);
    write_word(bank, offset, low_word(address));
    write_word(bank, offset + sizeof(Word), high_word(address));
}

void LaunchMemory::write_value(Word bank, std::uint64_t offset, const Value& value) {
    write(bank, offset, value.bytes);
    for (const Value::Pointer& pointer : value.pointers)
        write_address(bank, offset + pointer.offset, pointer.buffer, static_cast<std::int64_t>(pointer.addend));
}

void LaunchMemory::forget(Word bank, std::uint64_t offset, std::uint64_t bytes) {
    Bank& cells = banks_.at(bank);
    for (std::uint64_t at = offset; at < cells.size() && at - offset < bytes; ++at) cells[at] = -1;
}

void LaunchMemory::add_driver_data(Target target, const LaunchToTrace& launch, Guesses guesses) {
    const DriverLayout layout = driver_layout(target);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        write_word(0, layout.block + axis * sizeof(Word), launch.launch.block[axis]);
        if (launch.stated.grid || guesses == Guesses::used)
            write_word(0, layout.grid + axis * sizeof(Word), launch.launch.grid[axis]);
    }
    write_word(0, layout.local_window, 0);
    write_word(0, layout.local_window + sizeof(Word), local_window);
    write_word(0, layout.stack, stack_top);
    if (target.number < 90) {
        constexpr Word shared_window_place = 0x18;
        write_word(0, shared_window_place, 0);
        write_word(0, shared_window_place + sizeof(Word), shared_window);
    }
    constexpr Word dynamic_shared_place = 0x2C;
    if (target.number < 100 && (launch.stated.dynamic_shared || guesses == Guesses::used))
        write_word(0, dynamic_shared_place, launch.launch.dynamic_shared_bytes);
}

void LaunchMemory::add_arguments(std::string_view attributes, const LaunchToTrace& launch, Guesses guesses) {
    for (const CubinAttribute& attribute : read_attributes(attributes)) {
        if (attribute.id != CubinAttribute::cluster_size) continue;
        for (std::size_t axis = 0; axis < 3; ++axis)
            cluster_[axis] = std::max<Word>(1, load_value<Word>(attribute.payload, axis * sizeof(Word)));
    }
    const std::vector<Value>& arguments = launch.launch.arguments;
    const std::vector<bool>& stated = launch.stated.arguments;
    const ParameterBank bank = read_parameter_bank(attributes);
    for (const CubinParameter& parameter : bank.parameters) {
        const std::size_t number = parameter.ordinal;
        if (number >= arguments.size()) continue;
        if (guesses == Guesses::used || (number < stated.size() && stated[number]))
            write_value(0, std::uint64_t{bank.start} + parameter.offset, arguments[number]);
    }
}

void LaunchMemory::add_bank(const ElfImage& cubin, const ElfSection& section, Word bank) {
    constexpr std::uint32_t whole_address = 2;
    write(bank, 0, section.bytes);
    for (const ElfRelocation& relocation : section.relocations) {
        const ElfSymbol& symbol = cubin.symbols[relocation.symbol];
        const bool is_variable =
            symbol.section < cubin.sections.size() && cubin.sections[symbol.section].name.starts_with(".nv.global");
        if (!is_variable || symbol.is_section || relocation.type != whole_address) {
            forget(bank, relocation.offset, sizeof(Wide));
            continue;
        }
        // The driver gives each variable an aligned place of its own, whatever its offset in the section.
        const auto stored = load_value<std::int64_t>(section.bytes, relocation.offset);
        const std::size_t array = arrays_.size();
        arrays_.push_back({.name = demangle(symbol.name),
                           .bytes = symbol.size,
                           .is_stated = true,
                           .sector = address_of_array(array)});
        write_address(bank, relocation.offset, array, relocation.addend + stored);
    }
}

void LaunchMemory::set_variables(const ElfImage& cubin, std::size_t section, const LaunchToTrace& launch,
                                 Guesses guesses) {
    const std::string_view initial = cubin.sections[section].bytes;
    for (const ElfSymbol& symbol : cubin.symbols) {
        if (symbol.section != section || symbol.is_section || symbol.value > initial.size()) continue;
        // The host may overwrite a `__constant__` variable, and only a launch that states its buffers says whether it
        // does. With any other launch, a table that has initial values is guessed to keep them.
        const bool has_values =
            initial.substr(symbol.value, symbol.size).find_first_not_of('\0') != std::string_view::npos;
        const bool is_kept = launch.stated.buffers || (has_values && guesses == Guesses::used);
        const bool is_filled = std::ranges::count(launch.launch.buffers, symbol.name, &Buffer::symbol) > 0;
        if (!is_kept || is_filled) forget(variables_bank, symbol.value, symbol.size);
        const auto assigned = std::ranges::find(launch.launch.assignments, symbol.name, &Assignment::symbol);
        if (assigned != launch.launch.assignments.end() && launch.stated.buffers)
            write_value(variables_bank, symbol.value, assigned->value);
    }
}

std::optional<Word> LaunchMemory::constant(Word bank, std::uint64_t offset, Word bytes) const {
    if (bank >= banks_.size() || offset > largest_bank || offset + bytes > banks_[bank].size()) return std::nullopt;
    Word value = 0;
    for (Word i = 0; i < bytes; ++i) {
        const std::int16_t cell = banks_[bank][offset + i];
        if (cell < 0) return std::nullopt;
        value |= static_cast<Word>(cell) << (8 * i);
    }
    return value;
}

Location LaunchMemory::locate(Wide generic_address) const {
    if (high_word(generic_address) == shared_window)
        return {.space = MemorySpace::shared, .offset = low_word(generic_address)};
    if (high_word(generic_address) == local_window)
        return {.space = MemorySpace::local, .offset = low_word(generic_address)};
    const Wide half_way = Wide{1} << (array_spacing_bits - 1);
    std::size_t array = ((generic_address + half_way) >> array_spacing_bits) - 1;
    if (array >= arrays_.size()) return {.offset = static_cast<std::int64_t>(generic_address)};
    while (array + 1 < arrays_.size() && arrays_[array + 1].continues &&
           generic_address >= arrays_[array + 1].sector + arrays_[array + 1].skew)
        ++array;
    return {.array = array, .offset = static_cast<std::int64_t>(generic_address - arrays_[array].sector)};
}

}  // namespace warpbench::tracing
