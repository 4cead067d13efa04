#include "analysis/sass_code.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Some instructions of the floating-point and multiply units are there only to move a value.
InstructionClass class_of(const Statement& statement, InstructionClass by_opcode) {
    const bool loads_constant =
        statement.opcode == "HFMA2" && statement.operand(1) == "-RZ" && statement.operand(2) == "RZ";
    if (loads_constant || (statement.opcode == "IMAD" && statement.has("MOV"))) return InstructionClass::move;
    return by_opcode;
}

bool has_condition(const Instruction& instruction) {
    const auto tests = [](std::string_view operand) {
        return kind_of_operand(operand) == OperandKind::predicate || operand.starts_with("CC");
    };
    return (!instruction.guard.empty() && instruction.guard != "PT") ||
           std::ranges::any_of(instruction.operands, tests) || instruction.has("DIV") || instruction.has("CONV");
}

}  // namespace

OperandKind kind_of_operand(std::string_view operand) {
    if (operand.starts_with('`')) return OperandKind::label;
    consume_while(operand, [](char c) { return c == '-' || c == '+' || c == '!' || c == '~' || c == '|'; });
    if (operand.starts_with("c[") || operand.starts_with("cx[")) return OperandKind::constant;
    if (contains(operand, "[")) return OperandKind::memory;
    const auto word = consume_while(operand, is_word_char);
    const auto named = Register::parse(word);
    if (word == "PT" || word == "UPT" || (named && named->file >= RegisterFile::predicate))
        return OperandKind::predicate;
    if (word == "RZ" || word == "URZ" || named) return OperandKind::reg;
    const bool number = !word.empty() && (is_digit(word.front()) || word == "INF" || word.ends_with("NAN"));
    return number ? OperandKind::immediate : OperandKind::special;
}

bool Instruction::is_load() const {
    return is_one_of(opcode, {"LD", "LDG", "LDS", "LDL"});
}

bool Instruction::is_store() const {
    return is_one_of(opcode, {"ST", "STG", "STS", "STL"});
}

bool Instruction::is_call() const {
    // ptxas also uses CALL for a jump that is too long for its branch.
    return (is_one_of(opcode, {"CALL", "CAL", "JCAL"}) && !label().starts_with(".L")) || annotation == "INDIRECT_CALL";
}

std::optional<Address> Instruction::address() const {
    for (std::size_t i = operands.size(); i-- > 0;) {
        if (kind_of_operand(operands[i]) != OperandKind::memory) continue;
        const auto inside = before(operands[i].substr(operands[i].rfind('[') + 1), "]");
        auto base = before(inside, "0x");
        const std::int64_t offset = parse_number<std::uint32_t>(after(inside, "0x"), 16).value_or(0);
        const bool negative = base.ends_with('-');
        while (base.ends_with('-') || base.ends_with('+')) base.remove_suffix(1);
        return Address{base == "RZ" ? "" : base, negative ? -offset : offset};
    }
    return std::nullopt;
}

std::string_view Instruction::label() const {
    const auto found = std::ranges::find(operands, OperandKind::label, kind_of_operand);
    if (found == operands.end() || found->size() < 3) return "";
    // A label is written as `(name).
    return found->substr(2, found->size() - 3);
}

bool Instruction::writes(Register reg) const {
    return std::ranges::any_of(registers.uses,
                               [reg](const RegisterUse& use) { return use.written && use.covers(reg); });
}

SassCode::SassCode(const ListingSection& listed, Target target) : section(&listed) {
    Labels labels;
    std::vector<std::size_t> rows;
    instructions.reserve(listed.rows.size());
    function_starts_[0] = listed.name;
    for (std::size_t i = 0; i < listed.rows.size(); ++i) {
        const ListingRow& row = listed.rows[i];
        if (row.kind == ListingRow::Kind::label) {
            const auto name = std::string_view(row.text).substr(0, row.text.size() - 1);
            labels[name] = {i, instructions.size()};
            if (!name.starts_with(".L")) function_starts_[instructions.size()] = name;
        } else if (row.kind == ListingRow::Kind::instruction) {
            instructions.push_back({parse_statement(row.text), &row});
            Instruction& instruction = instructions.back();
            const OpcodeFacts facts = sass_opcode_facts(instruction.opcode);
            instruction.kind = class_of(instruction, facts.kind);
            instruction.registers = register_uses(instruction, facts.shape, row, target);
            rows.push_back(i);
        }
    }
    // A label after the last instruction has nothing that a branch could go to.
    std::erase_if(labels, [this](const auto& label) { return label.second.instruction == instructions.size(); });
    std::vector<FlowStep> steps;
    steps.reserve(instructions.size());
    for (std::size_t i = 0; i < instructions.size(); ++i) {
        FlowStep step = step_of(instructions[i], labels);
        step.starts_function = function_starts_.contains(i);
        steps.push_back(std::move(step));
    }
    outline = Outline(std::move(rows), std::move(labels), steps);
}

FlowStep SassCode::step_of(const Instruction& instruction, const Labels& labels) {
    FlowStep step;
    const auto op = instruction.opcode;
    const auto named = labels.find(instruction.label());
    if (instruction.is_call()) {
        // In a call through a register, the label is only the base of the address, and not the callee.
        if (named != labels.end() && instruction.operands.size() == 1) step.callee = named->second.instruction;
        return step;
    }
    const bool jumps = is_one_of(op, {"BRA", "BRX", "BRXU", "JMP", "JMX", "JMXU", "SYNC", "BRK", "CONT", "LONGJMP"});
    if (jumps || is_one_of(op, {"EXIT", "RET", "KILL", "KIL", "RTT"})) step.falls_through = has_condition(instruction);

    if (auto listed = instruction.annotation; consume(listed, "BRANCH_TARGETS ")) {
        for (const auto name : split(listed, ',')) {
            if (const auto found = labels.find(trim(name)); found != labels.end())
                step.targets.push_back(found->second.instruction);
        }
    } else if (named != labels.end() && (jumps || op == "CALL" || instruction.kind == InstructionClass::unknown)) {
        // An unknown opcode that names a label is taken for a conditional branch to it.
        step.targets.push_back(named->second.instruction);
    }
    if (jumps && step.targets.empty()) flow_is_complete = false;
    return step;
}

std::string_view SassCode::function_at(std::size_t instruction) const {
    return std::prev(function_starts_.upper_bound(instruction))->second;
}

std::optional<std::size_t> SassCode::instruction_at(std::uint32_t address) const {
    const auto found =
        std::ranges::lower_bound(instructions, address, {}, [](const Instruction& i) { return i.row->address; });
    if (found == instructions.end() || found->row->address != address) return std::nullopt;
    return static_cast<std::size_t>(found - instructions.begin());
}

}  // namespace warpbench
