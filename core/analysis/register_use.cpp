#include "analysis/register_use.hpp"

#include "analysis/operand_widths.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <functional>

namespace warpbench {
namespace {

constexpr std::array<std::string_view, 5> file_prefixes{"R", "UR", "P", "UP", "CC"};
constexpr int predicate_count = 7;

bool is_predicate(std::string_view operand) {
    consume(operand, "!");
    consume(operand, "U");
    return operand.size() == 2 && operand[0] == 'P' && (operand[1] == 'T' || is_digit(operand[1]));
}

enum class OperandRole : std::uint8_t { source, result };

class UseReader {
public:
    UseReader(const Statement& statement, OperandShape shape, Target target)
        : statement_(statement), target_(target), widths_(operand_widths(statement, shape, target)) {}

    RegisterUses read(std::size_t results, const ListingRow& row) {
        read_operand(statement_.guard, 1, OperandRole::source);
        std::size_t sources = 0;
        for (std::size_t i = 0; i < statement_.operands.size(); ++i) {
            const auto operand = statement_.operands[i];
            const OperandRole role = i < results ? OperandRole::result : OperandRole::source;
            if (contains(operand, "[")) {
                read_address(operand, i, row);
                ++sources;
            } else if (is_predicate(operand)) {
                read_operand(operand, 1, role);
            } else if (operand == "PR") {
                read_predicate_mask(role);
            } else if (role == OperandRole::result) {
                read_operand(operand, widths_.result, role);
            } else {
                read_operand(operand, widths_.source(sources), role);
                ++sources;
            }
        }
        if (target_.has_bundled_instructions()) read_carry();
        return {std::move(uses_), widths_.known && complete_};
    }

private:
    /// Calls `found(register, its word, the text after it)` for each register in an operand.
    template <class Found>
    static void scan(std::string_view text, Found found) {
        text = before(text, "`");
        while (!text.empty()) {
            const auto word = consume_while(text, is_word_char);
            if (const auto named = Register::parse(word)) found(*named, word, text);
            consume_while(text, std::not_fn(is_word_char));
        }
    }

    void read_operand(std::string_view operand, int width, OperandRole role) {
        scan(operand, [&](Register named, std::string_view word, std::string_view /*rest*/) {
            uses_.push_back({named, width, role == OperandRole::result, word});
        });
    }

    void read_address(std::string_view operand, std::size_t index, const ListingRow& row) {
        const bool is_shared_address = statement_.opcode == "LDGSTS" && index == 0;
        const bool wide = statement_.has("E") && !is_shared_address;
        scan(operand, [&](Register named, std::string_view word, std::string_view rest) {
            uses_.push_back({.first = named, .count = wide && !rest.starts_with(".U32") ? 2 : 1, .word = word});
        });
        // sm_8x also reads a descriptor from a pair of uniform registers, which only the encoding names.
        if (target_.number / 10 == 8 && contains(operand, ".64") && !contains(operand, "UR")) {
            const bool loads = statement_.opcode == "LDG" || statement_.opcode == "LD";
            const auto number = static_cast<int>((loads ? row.encoding[0] >> 32U : row.encoding[1]) & 0x3FU);
            uses_.push_back({{RegisterFile::uniform, number}, 2});
        }
    }

    /// PR stands for the predicates in the mask that ends the instruction.
    void read_predicate_mask(OperandRole role) {
        const auto mask = parse_number<unsigned>(after(statement_.operands.back(), "0x"), 16);
        if (!mask) {
            complete_ = false;
            return;
        }
        for (int i = 0; i < predicate_count; ++i) {
            if ((*mask >> i & 1U) != 0) uses_.push_back({{RegisterFile::predicate, i}, 1, role == OperandRole::result});
        }
    }

    /// Before sm_70, the carry is a flag that a modifier such as .X reads, and that a result such as R0.CC sets.
    void read_carry() {
        const auto extends = [](std::string_view modifier) { return modifier.starts_with('X') && modifier != "XOR"; };
        const auto tests_carry = [](std::string_view operand) { return operand.starts_with("CC"); };
        const auto sets_carry = [](std::string_view operand) { return operand.ends_with(".CC"); };
        const Register carry{RegisterFile::carry};
        if (std::ranges::any_of(statement_.modifier_list(), extends) ||
            std::ranges::any_of(statement_.operands, tests_carry))
            uses_.push_back({.first = carry});
        if (std::ranges::any_of(statement_.operands, sets_carry)) uses_.push_back({.first = carry, .written = true});
    }

    const Statement& statement_;
    Target target_;
    OperandWidths widths_;
    std::vector<RegisterUse> uses_;
    bool complete_ = true;
};

}  // namespace

std::optional<Register> Register::parse(std::string_view word) {
    const auto prefix = consume_while(word, is_letter);
    const auto* file = std::ranges::find(file_prefixes, prefix);
    if (file == file_prefixes.end()) return std::nullopt;
    const auto number = parse_number<std::uint8_t>(word);
    if (!number) return std::nullopt;
    return Register{static_cast<RegisterFile>(file - file_prefixes.begin()), *number};
}

std::string Register::name() const {
    const std::string prefix(file_prefixes.at(static_cast<std::size_t>(file)));
    return file == RegisterFile::carry ? prefix : prefix + std::to_string(number);
}

std::size_t result_count(const Statement& statement, OperandShape shape) {
    const auto& operands = statement.operands;
    const auto op = statement.opcode;
    const bool jumps = sass_opcode_facts(op).kind == InstructionClass::control && op != "BMOV";
    if (operands.empty() || jumps || shape == OperandShape::store || shape == OperandShape::no_result) return 0;
    if (op == "FCHK" || op == "PSET") return 1;
    if (shape == OperandShape::compare) return 2;
    if (op == "B2R" && statement.has("RESULT")) return operands.size();
    if (op.starts_with("VOTE")) return operands.size() - 1;
    std::size_t count = 0;
    while (count < operands.size() && is_predicate(operands[count])) ++count;
    if (count == operands.size() || contains(operands[count], "[")) return count;
    ++count;
    while (count + 1 < operands.size() && is_predicate(operands[count])) ++count;
    return count;
}

RegisterUses register_uses(const Statement& statement, OperandShape shape, const ListingRow& row, Target target) {
    return UseReader(statement, shape, target).read(result_count(statement, shape), row);
}

}  // namespace warpbench
