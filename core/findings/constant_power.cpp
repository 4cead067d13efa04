#include "findings/rules.hpp"

#include <algorithm>
#include <cmath>

namespace warpbench {
namespace {

/// Returns whichever of an instruction's two source operands is a constant, if either is.
std::optional<double> constant_operand(const PtxInstruction& instruction, const PtxValues& values) {
    const auto second = values.real_constant(instruction.operand(2));
    return second ? second : values.real_constant(instruction.operand(1));
}

/// Returns the constant exponent of an inlined powf. That multiplies the logarithm by the exponent, and `rounding` is
/// the instruction that rounds the product to an integer.
std::optional<double> exponent_of_inlined(const PtxInstruction& rounding, const PtxValues& values) {
    if (rounding.mnemonic() != "cvt.rni.f32.f32") return std::nullopt;
    const PtxInstruction* product = values.only_definition(rounding.operand(1));
    if (product == nullptr || product->mnemonic() != "mul.rn.f32") return std::nullopt;
    return constant_operand(*product, values);
}

/// Returns the constant exponent of a pow. That calls a routine with the absolute value of the base and with the
/// exponent. If all calls have the same exponent, the compiler drops that argument, and the exponent then shows only
/// where pow adds it to the base to pass on a NaN.
std::optional<double> exponent_of_called(const UserStatement& statement, const PtxContext& context) {
    const PtxValues& values = context.values;
    PtxInstructions arguments;
    for (const PtxInstruction* i : statement.ptx) {
        if (i->callee() == "__internal_accurate_pow") break;
        if (i->opcode == "st" && i->has("param")) arguments.push_back(i);
    }
    if (arguments.size() == 2) return values.real_constant(arguments.back()->operand(1));
    const PtxInstruction* base =
        arguments.size() == 1 ? values.only_definition(arguments.front()->operand(1)) : nullptr;
    if (base == nullptr || base->opcode != "abs") return std::nullopt;
    // The line information may not say which statement the sum was inlined into.
    for (const PtxInstruction& sum : std::span(context.code.instructions).subspan(context.code.index_of(*base))) {
        if (sum.opcode == "add" && sum.has("f64") && sum.operand(1) == base->operand(1))
            return values.real_constant(sum.operand(2));
    }
    return std::nullopt;
}

bool is_power_word(std::string_view word) {
    return word == "pow" || word == "powf";
}

/// Returns "2" or "10" if the statement raises that number to a power, and otherwise an empty text.
std::string_view constant_base_in(std::span<const std::string_view> words) {
    const auto call = std::ranges::find_if(words, is_power_word);
    if (words.end() - call < 4 || call[3] != ",") return {};
    for (const std::string_view base : {"2", "10"}) {
        std::string_view rest = call[2];
        if (consume(rest, base) && is_one_of(rest, {"", ".", ".f", ".0", ".0f"})) return base;
    }
    return {};
}

}  // namespace

std::string cheap_power(double exponent) {
    constexpr double largest = 16;
    const double size = std::abs(exponent);
    if (std::abs(size - 1.0 / 3) < 1e-6) return exponent > 0 ? "cbrtf(x)" : "rcbrtf(x)";
    if (!(size <= largest) || size * 4 != std::round(size * 4)) return {};
    if (exponent == -0.5) return "rsqrtf(x)";
    if (size > 4 && size == std::round(size)) return "a few multiplications";
    std::vector<std::string> factors(static_cast<std::size_t>(size), "x");
    const auto quarters = static_cast<unsigned>(size * 4);
    if ((quarters & 2U) != 0) factors.emplace_back("sqrtf(x)");
    if ((quarters & 1U) != 0) factors.emplace_back("sqrtf(sqrtf(x))");
    if (exponent > 0) return join(factors, " * ");
    return fmt::format(fmt::runtime(factors.size() > 1 ? "1 / ({})" : "1 / {}"), join(factors, " * "));
}

std::optional<double> constant_exponent(const ExaminedFunction& subject, const UserStatement& statement) {
    for (const PtxInstruction* instruction : statement.ptx) {
        if (instruction->callee() == "__internal_accurate_pow")
            return exponent_of_called(statement, subject.context_of(*instruction));
        if (instruction->opcode != "cvt") continue;
        if (const auto exponent = exponent_of_inlined(*instruction, subject.context_of(*instruction).values))
            return exponent;
    }
    return std::nullopt;
}

std::vector<Finding> find_constant_powers(const ExaminedFunction& subject) {
    const auto marks_power = [](const PtxInstruction& i) {
        return i.mnemonic() == "cvt.rni.f32.f32" || i.callee() == "__internal_accurate_pow";
    };
    std::vector<Finding> findings;
    for (const auto& [statement, marks] : subject.parts(marks_power)) {
        const std::string code = subject.expanded_code_at(statement.place);
        const auto words = source_words(code);
        const auto function = std::ranges::find_if(words, is_power_word);
        if (function == words.end()) continue;
        const auto exponent = constant_exponent(subject, statement);
        const std::string_view base = constant_base_in(words);
        const auto evidence = subject.matching(statement, [](const Instruction& i) {
            return i.is_call() || i.opcode == "FRND" || (i.opcode == "MUFU" && i.has("RCP"));
        });
        if (evidence.empty() || (!exponent && base.empty())) continue;

        std::string cheap = exponent ? cheap_power(*exponent) : fmt::format("exp{}f(y)", base);
        const auto widens_a_float = [](const PtxInstruction* i) { return i->modifiers.ends_with(".f64.f32"); };
        const bool is_of_doubles =
            marks.front()->opcode == "call" && std::ranges::none_of(statement.ptx, widens_a_float);
        if (is_of_doubles) cheap = replace_all(cheap, "f(", "(");
        if (is_of_doubles && cheap.empty()) continue;
        const bool matters = !cheap.empty() && subject.any_of(marks, &PtxContext::is_in_main_work);
        Finding found =
            subject.finding(FindingId::constant_power, evidence, matters ? Concern::warning : Concern::note);
        const std::string constant =
            exponent ? fmt::format("exponent {:.4g}", *exponent) : fmt::format("base {}", base);
        found.message = fmt::format("{} with the constant {}{} runs the whole library routine", *function, constant,
                                    loop_text(found.loop_depth));
        found.advice = cheap.empty()
                           ? "If the base is positive and a few ULP do not matter, __powf takes three instructions."
                           : fmt::format("Write {} instead. The last bits of the result may differ.", cheap);
        findings.push_back(std::move(found));
    }
    return findings;
}

}  // namespace warpbench
