#include "analysis/ptx_code.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <functional>
#include <limits>

namespace warpbench {
namespace {

void add_registers(std::string_view text, std::vector<std::string_view>& registers) {
    while (!text.empty()) {
        const auto word = consume_while(text, is_ptx_symbol_char);
        if (word.starts_with('%')) registers.push_back(word);
        consume_while(text, std::not_fn(is_ptx_symbol_char));
    }
}

bool has_result(const Statement& statement) {
    const auto op = statement.opcode;
    if (op == "bar" || op == "barrier") return statement.has("red");
    return !statement.operands.empty() && !statement.operands.front().starts_with('[') && op != "brx" && op != "call" &&
           op != "nanosleep";
}

/// Multiplies the numbers of a list such as "16, 16, 1".
int product_of(std::string_view list) {
    std::int64_t product = 1;
    for (const auto part : split(list, ','))
        product = std::min(product * parse_number<std::uint32_t>(trim(part)).value_or(0), std::int64_t{1} << 20U);
    return static_cast<int>(product);
}

}  // namespace

InstructionClass PtxInstruction::kind() const {
    using enum InstructionClass;
    const auto is = [this](std::string_view opcodes) { return std::ranges::count(split(opcodes, ' '), opcode) > 0; };
    if (is("ld ldu st atom red cp prefetch ldmatrix stmatrix")) {
        if (has("param") || has("const")) return constant_memory;
        if (has("local")) return local_memory;
        return contains(modifiers, ".shared") && !has("global") ? shared_memory : global_memory;
    }
    if (is("bra brx call ret exit trap")) return control;
    if (is("bar barrier mbarrier membar fence")) return barrier;
    if (is("mma wmma wgmma tcgen05")) return tensor;
    if (is("shfl vote match redux elect activemask")) return warp;
    if (is("tex tld4 txq suld sust sured suq")) return texture;
    if (is("mov selp prmt cvta")) return move;
    if (is("cvt")) return conversion;
    if (has("f64")) return fp64;
    if (is("sin cos lg2 ex2 tanh rcp sqrt rsqrt")) return special_function;
    if (has("f32")) return fp32;
    return contains(modifiers, "f16") ? fp16 : integer;
}

std::vector<std::string_view> PtxInstruction::results() const {
    std::vector<std::string_view> registers;
    if (has_result(*this)) add_registers(operands.front(), registers);
    return registers;
}

std::vector<std::string_view> PtxInstruction::sources() const {
    std::vector<std::string_view> registers;
    for (std::size_t i = has_result(*this) ? 1 : 0; i < operands.size(); ++i) add_registers(operands[i], registers);
    return registers;
}

std::string_view PtxInstruction::callee() const {
    if (opcode != "call") return "";
    const bool returns_value = operand(0).starts_with('(');
    return operand(returns_value ? 1 : 0);
}

std::string_view PtxInstruction::memory_operand() const {
    const auto found = std::ranges::find_if(operands, [](std::string_view each) { return each.starts_with('['); });
    return found != operands.end() ? *found : "";
}

bool PtxInstruction::is_ordered_access() const {
    return is_one_of(opcode, {"ld", "st"}) && (has("volatile") || has("relaxed") || has("acquire") || has("release"));
}

bool PtxInstruction::is_generic_access() const {
    return is_one_of(opcode, {"ld", "st"}) && !has("global") && !has("local") && !has("const") &&
           !contains(modifiers, ".param") && !contains(modifiers, ".shared");
}

const Loop* PtxCode::loop_of(const PtxInstruction& instruction) const {
    const auto loop = outline.flow.blocks()[block_of(instruction)].loop;
    return loop ? &outline.flow.loops()[*loop] : nullptr;
}

PtxCode::PtxCode(const ListingSection& listed) : section(&listed) {
    instructions.reserve(listed.rows.size());
    read_rows();
    // A label after the last instruction has nothing that a branch could go to.
    std::erase_if(outline.labels,
                  [this](const auto& label) { return label.second.instruction == instructions.size(); });
    std::vector<FlowStep> steps;
    steps.reserve(instructions.size());
    for (const PtxInstruction& instruction : instructions) steps.push_back(step_of(instruction));
    outline = Outline(std::move(outline.instruction_rows), std::move(outline.labels), steps);
}

void PtxCode::read_rows() {
    std::string pending;
    std::size_t first_row = 0;
    bool in_body = false;
    for (std::size_t row = 0; row < section->rows.size(); ++row) {
        std::string_view text = trim(before(section->rows[row].text, "//"));
        if (!in_body) {
            read_directive(before(text, "{"));
            in_body = contains(text, "{");
            text = after(text, "{");
        }
        // Inline assembly puts several statements, labels and scopes on one row, and a call takes several rows.
        while (!text.empty()) {
            if (pending.empty()) {
                consume_while(text, [](char c) { return is_space(c) || c == '{' || c == '}'; });
                first_row = row;
                if (consume_label(text, row)) continue;
                if (text.empty()) break;
            }
            const std::string_view part = before(text, ";");
            if (part.size() == text.size()) {
                pending.append(part).append(" ");
            } else if (pending.empty()) {
                read_statement(trim(part), first_row);
            } else {
                pending.append(part);
                texts_.push_back(std::move(pending));
                pending.clear();
                read_statement(trim(texts_.back()), first_row);
            }
            text = after(text, ";");
        }
    }
}

/// If `text` starts with a label, records the label and removes it from `text`.
bool PtxCode::consume_label(std::string_view& text, std::size_t row) {
    auto rest = text;
    const auto name = consume_while(rest, is_ptx_symbol_char);
    consume_while(rest, is_space);
    if (name.empty() || !consume(rest, ":")) return false;
    outline.labels[name] = {row, instructions.size()};
    text = rest;
    return true;
}

void PtxCode::read_statement(std::string_view text, std::size_t row) {
    if (text.starts_with('.')) {
        read_directive(text);
    } else if (!text.empty()) {
        instructions.push_back({parse_statement(text), &section->rows[row]});
        outline.instruction_rows.push_back(row);
    }
}

void PtxCode::read_directive(std::string_view text) {
    if (text.starts_with(".local")) {
        auto type = after(after(text, ".align"), ".");
        if (type.empty()) type = after(text.substr(1), ".");
        consume_while(type, is_letter);
        const std::int64_t element = parse_number<std::uint8_t>(consume_while(type, is_digit)).value_or(8) / 8;
        const std::int64_t count = contains(text, "[") ? ptx_integer(before(after(text, "["), "]")).value_or(0) : 1;
        local_bytes += element * std::clamp<std::int64_t>(count, 0, std::numeric_limits<std::uint32_t>::max());
    }
    for (const auto& [name, field] :
         {std::pair{".maxntid", &LaunchBounds::max_threads}, std::pair{".reqntid", &LaunchBounds::required_threads},
          std::pair{".minnctapersm", &LaunchBounds::min_blocks}, std::pair{".maxnreg", &LaunchBounds::max_registers}}) {
        if (contains(text, name)) bounds.*field = product_of(before(after(text, name), "."));
    }
}

FlowStep PtxCode::step_of(const PtxInstruction& instruction) const {
    const auto op = instruction.opcode;
    FlowStep step{.falls_through = !instruction.guard.empty() || (op != "bra" && op != "ret" && op != "exit")};
    if (op != "bra") return step;
    const auto label = outline.labels.find(instruction.operand(0));
    if (label != outline.labels.end()) step.targets.push_back(label->second.instruction);
    return step;
}

std::pair<std::string_view, std::int64_t> ptx_address(std::string_view operand) {
    const auto inside = before(after(operand, "["), "]");
    return {trim(before(inside, "+")), ptx_integer(trim(after(inside, "+"))).value_or(0)};
}

std::optional<std::int64_t> ptx_integer(std::string_view operand) {
    if (operand.ends_with('U')) operand.remove_suffix(1);
    return consume(operand, "0x") ? parse_number<std::int64_t>(operand, 16) : parse_number<std::int64_t>(operand);
}

}  // namespace warpbench
