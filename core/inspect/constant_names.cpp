#include "inspect/constant_names.hpp"

#include "analysis/driver_layout.hpp"
#include "analysis/operand_widths.hpp"
#include "analysis/ptx_code.hpp"
#include "diff/kernel_image.hpp"
#include "inspect/source_launch.hpp"
#include "model/sm_limits.hpp"
#include "parse/binary/cubin_attributes.hpp"
#include "parse/binary/elf_image.hpp"
#include "parse/listing/statement.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpbench {
namespace {

constexpr std::uint64_t constant_word_bytes = 4;

/// The bytes that an instruction reads.
struct BankRead {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
};

BankRead bytes_read_by(const Statement& statement, std::string_view operand, std::uint64_t offset) {
    const std::uint64_t end = offset + static_cast<std::uint64_t>(access_bytes(statement));
    if (is_one_of(statement.opcode, {"LDC", "ULDC", "LDCU"})) return {offset, end};
    // Any other instruction is taken to read within one word. If it reads a 64-bit value, the first word is enough to
    // find that value's name.
    const std::uint64_t end_of_word = offset - (offset % constant_word_bytes) + constant_word_bytes;
    const bool selects_a_part = contains(operand, "].");
    return {offset, selects_a_part ? end_of_word : std::min(end, end_of_word)};
}

/// Works the width out from modifiers such as ".v2.f32".
std::uint64_t bytes_of_ptx_load(const Statement& load) {
    std::uint64_t bits = 1;
    for (const std::string_view modifier : load.modifier_list()) {
        if (!modifier.empty()) bits *= parse_number<std::uint16_t>(modifier.substr(1)).value_or(1);
    }
    return bits / 8;
}

/// Returns the members of a structure or the lanes of a vector. An array has none, since its shape is not known.
std::vector<Declaration> named_parts_of(const Declaration& whole) {
    if (whole.kind != Declaration::Kind::vector) return whole.members;
    std::vector<Declaration> lanes;
    const std::uint64_t bytes = size_of(whole.scalar);
    for (const char lane : std::string_view("xyzw").substr(0, whole.count))
        lanes.push_back({.name = std::string(1, lane), .bytes = bytes, .offset = lanes.size() * bytes});
    return lanes;
}

/// Adds the names of those parts of `whole` that `read` touches. `name` and `start` are the name and place of `whole`.
void add_names_read(const Declaration& whole, const std::string& name, std::uint64_t start, BankRead read,
                    std::vector<std::string>& names) {
    const std::uint64_t end = start + whole.bytes;
    if (read.end <= start || read.begin >= end) return;
    const std::vector<Declaration> parts = named_parts_of(whole);
    const bool is_read_whole = read.begin <= start && read.end >= end;
    if (parts.empty() || (is_read_whole && whole.kind == Declaration::Kind::vector)) {
        names.push_back(read.begin <= start ? name : fmt::format("{}+{}", name, read.begin - start));
        return;
    }
    for (const Declaration& part : parts)
        add_names_read(part, fmt::format("{}.{}", name, part.name), start + part.offset, read, names);
}

std::vector<Declaration> constants_of_the_driver(Target target) {
    // A target that is newer than our tables may keep these constants elsewhere.
    if (!sm_limits(target)) return {};
    const DriverLayout layout = driver_layout(target);
    const auto sides = [](std::string name, std::uint64_t offset) {
        return Declaration{.name = std::move(name),
                           .kind = Declaration::Kind::vector,
                           .scalar = ScalarType::u32,
                           .count = 3,
                           .bytes = 3 * constant_word_bytes,
                           .offset = offset};
    };
    return {sides("blockDim", layout.block), sides("gridDim", layout.grid)};
}

ParameterBank parameter_bank_of(const Build& build, const Function& kernel) {
    const auto image = read_elf(build.cubin_of(kernel));
    if (!image) return {};
    const auto info = std::ranges::find(image->sections, ".nv.info." + kernel.name, &ElfSection::name);
    return info == image->sections.end() ? ParameterBank{} : read_parameter_bank(info->bytes);
}

}  // namespace

ConstantNames::ConstantNames(const Build& build, std::string_view section, std::string_view module,
                             ListingLanguage language)
    : language_(language), constants_(constants_of_the_driver(build.config.target)) {
    const auto kernel = std::ranges::find_if(
        build.kernels, [&](const Function& each) { return each.name == section && each.module == module; });
    if (kernel == build.kernels.end()) return;

    parameters_ = parameters_in_source(build, *kernel);
    for (Declaration& parameter : parameters_) {
        // The reader of the source mistakes the last word of a type such as `unsigned __int128` for the name.
        if (parameter.name.starts_with("__")) parameter.name.clear();
    }
    ptx_prefix_ = kernel->name + "_param_";
    if (language == ListingLanguage::ptx) return;

    const ParameterBank bank = parameter_bank_of(build, *kernel);
    for (const CubinParameter& place : bank.parameters) {
        if (place.ordinal >= parameters_.size()) continue;
        Declaration parameter = parameters_[place.ordinal];
        if (parameter.name.empty()) parameter.name = fmt::format("param {}", place.ordinal);
        parameter.offset = std::uint64_t{bank.start} + place.offset;
        constants_.push_back(std::move(parameter));
    }
    std::ranges::sort(constants_, {}, &Declaration::offset);
}

std::string ConstantNames::read_by(std::string_view row) const {
    return language_ == ListingLanguage::sass ? read_by_sass(row) : read_by_ptx(row);
}

std::string ConstantNames::read_by_sass(std::string_view row) const {
    if (!contains(row, "c[0x0]")) return {};
    const Statement statement = parse_statement(row);
    std::vector<std::string> names;
    for (const std::string_view operand : statement.operands) {
        const auto constant = constant_operand(operand);
        if (!constant || constant->bank != 0 || !constant->offset) continue;
        const BankRead read = bytes_read_by(statement, operand, static_cast<std::uint64_t>(*constant->offset));
        for (const Declaration& each : constants_) add_names_read(each, each.name, each.offset, read, names);
    }
    return join(names, ", ");
}

std::string ConstantNames::read_by_ptx(std::string_view row) const {
    const std::size_t start = ptx_prefix_.empty() ? std::string_view::npos : row.find(ptx_prefix_);
    // The name of a callee may end in that of the kernel.
    if (start == std::string_view::npos || (start > 0 && is_word_char(row[start - 1]))) return {};
    std::string_view rest = row.substr(start + ptx_prefix_.size());
    const auto number = parse_number<std::size_t>(consume_while(rest, is_word_char));
    if (!number || *number >= parameters_.size() || parameters_[*number].name.empty()) return {};
    const Declaration& parameter = parameters_[*number];

    const Statement statement = parse_statement(trim(before(row, ";")));
    if (statement.opcode != "ld") return parameter.name;
    const auto begin = static_cast<std::uint64_t>(ptx_address(statement.operand(1)).second);
    std::vector<std::string> names;
    add_names_read(parameter, parameter.name, 0, {begin, begin + bytes_of_ptx_load(statement)}, names);
    return join(names, ", ");
}

}  // namespace warpbench
