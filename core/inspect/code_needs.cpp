#include "inspect/code_needs.hpp"

#include "findings/subject.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Reads the "16, 8, 1" of a directive.
Dimensions directive_sides(std::string_view text) {
    Dimensions sides{1, 1, 1};
    const auto numbers = split(before(text, "."), ',');
    for (std::size_t i = 0; i < std::min(numbers.size(), sides.size()); ++i) {
        std::string_view number = trim(numbers[i]);
        sides.at(i) = parse_number<std::uint32_t>(consume_while(number, is_digit)).value_or(1);
    }
    return sides;
}

std::set<std::size_t> limiting_parameters_of(const Function& kernel, const PtxCode& code) {
    // For each register, the parameter that it holds, perhaps converted or with a constant added.
    std::map<std::string_view, std::size_t> held;
    std::set<std::size_t> limiting;
    for (const PtxInstruction& instruction : code.instructions) {
        const auto source = held.find(instruction.operand(1));
        if (instruction.opcode == "ld" && instruction.has("param")) {
            const auto name = ptx_address(instruction.operand(1)).first;
            if (const auto index = parse_number<std::size_t>(after(name, kernel.name + "_param_")))
                held[instruction.operand(0)] = *index;
        } else if (instruction.opcode == "setp" && !instruction.has("eq") && !instruction.has("ne")) {
            for (const auto name : instruction.sources()) {
                if (held.contains(name)) limiting.insert(held[name]);
            }
        } else if (source != held.end() && is_one_of(instruction.opcode, {"cvt", "add"}) &&
                   instruction.sources().size() == 1) {
            held[instruction.operand(0)] = source->second;
        }
    }
    return limiting;
}

}  // namespace

std::vector<std::string_view> dynamic_shared_symbols(std::string_view ptx) {
    std::vector<std::string_view> symbols;
    for (auto rest = after(ptx, ".extern .shared"); !rest.empty(); rest = after(rest, ".extern .shared")) {
        const auto declared = before(rest, "[");
        symbols.push_back(declared.substr(declared.rfind(' ') + 1));
    }
    return symbols;
}

CodeNeeds needs_of(const Function& kernel, const PtxProgram& ptx, std::span<const std::string_view> dynamic_symbols) {
    const PtxCode* own = ptx.code_named(kernel.name);
    if (own == nullptr) return {.bounds = {.max_threads = kernel.block_bound}};

    CodeNeeds needs{.bounds = own->bounds, .limiting_parameters = limiting_parameters_of(kernel, *own)};
    bool reads_grid_size = false;
    const auto read_operand = [&](std::string_view operand) {
        if (operand == "%tid.y") needs.reads_thread_y = true;
        if (operand == "%tid.y" || operand == "%ctaid.y") needs.is_two_dimensional = true;
        if (operand.starts_with("%nctaid")) reads_grid_size = true;
        // grid.sync() finds its workspace through these registers.
        if (operand.starts_with("%envreg")) needs.is_cooperative = true;
        if (operand.starts_with("%cluster_")) needs.needs_a_cluster = true;
        const std::string_view symbol = operand.starts_with('[') ? ptx_address(operand).first : before(operand, "+");
        if (std::ranges::count(dynamic_symbols, symbol) > 0) needs.uses_dynamic_shared = true;
    };
    for (const PtxCode* code : with_callees(ptx, kernel)) {
        for (const PtxInstruction& instruction : code->instructions) {
            if (instruction.opcode == "barrier" && instruction.has("cluster")) needs.needs_a_cluster = true;
            std::ranges::for_each(instruction.operands, read_operand);
        }
    }
    for (const ListingRow& row : own->section->rows) {
        if (row.kind != ListingRow::Kind::directive) continue;
        if (contains(row.text, ".reqnctapercluster")) needs.needs_a_cluster = false;
        if (contains(row.text, ".reqntid")) needs.required_block = directive_sides(after(row.text, ".reqntid"));
    }
    needs.walks = !own->outline.flow.loops().empty() && !reads_grid_size;
    return needs;
}

}  // namespace warpbench
