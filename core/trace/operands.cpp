#include "trace/operands.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace warpbench::tracing {
namespace {

constexpr Word sign_bit = 0x80000000U;

std::optional<std::int64_t> hexadecimal(std::string_view text) {
    const bool is_negative = consume(text, "-");
    if (!consume(text, "0x")) return std::nullopt;
    const auto size = parse_number<Wide>(text, 16);
    if (!size) return std::nullopt;
    return static_cast<std::int64_t>(is_negative ? 0 - *size : *size);
}

std::string_view without_reuse(std::string_view operand) {
    return before(operand, ".reuse");
}

}  // namespace

Operands::Operands(const Instruction& read, Slots& slots, Step& into)
    : instruction(read), step(into), opcode(read.opcode), slots_(slots) {
    if (read.kind == InstructionClass::uniform || opcode == "ULDC") consume(opcode, "U");
    const std::size_t results = result_count(read, sass_opcode_facts(read.opcode).shape);
    for (std::size_t i = 0; i < read.operands.size(); ++i) {
        const std::string_view operand = without_reuse(read.operands[i]);
        const OperandKind kind = kind_of_operand(operand);
        if (kind == OperandKind::predicate && i < results) {
            result_predicates_.push_back(operand);
        } else if (kind == OperandKind::predicate) {
            predicates_.push_back(operand);
        } else if (i < results) {
            result_ = operand;
        } else if (kind != OperandKind::label) {
            values_.push_back(operand);
        }
    }
}

bool Operands::has_only(std::string_view modifiers) const {
    const auto allowed = split(modifiers, ' ');
    return std::ranges::all_of(instruction.modifier_list(),
                               [&](std::string_view modifier) { return std::ranges::count(allowed, modifier) > 0; });
}

bool Operands::writes_predicate(std::size_t index) const {
    return index < result_predicates_.size() && !result_predicates_[index].ends_with("PT");
}

Word Operands::number(std::size_t index) {
    const auto number = value(index) == "RZ" ? 0 : hexadecimal(value(index));
    if (!number) is_understood_ = false;
    return static_cast<Word>(number.value_or(0));
}

Slot Operands::word_of(std::string_view bare, std::size_t word) {
    if (bare == "RZ" || bare == "URZ" || bare == "SRZ") return slots_.immediate(0);
    if (const auto number = hexadecimal(bare))
        return slots_.immediate(low_word(static_cast<Wide>(*number) >> (32 * word)));
    if (const auto reg = Register::parse(bare)) {
        const Slot slot = slots_.of({reg->file, reg->number + static_cast<int>(word)});
        return slot.kind == Slot::Kind::none ? slots_.unknown() : slot;
    }
    const bool is_convergence_barrier = bare.size() > 1 && bare[0] == 'B' && is_digit(bare[1]);
    if (word == 0 && (bare.starts_with("SR_") || is_convergence_barrier)) return slots_.named(bare);
    if (consume(bare, "c[") && bare.ends_with(']')) {
        const auto bank = hexadecimal(before(bare, "]"));
        const auto inside = before(after(bare, "["), "]");
        const auto offset = inside.ends_with("RZ") ? 0 : hexadecimal(inside);
        if (bank && offset) return slots_.constant({static_cast<Word>(*bank), static_cast<Word>(*offset + 4 * word)});
    }
    // This is a form with a selector of bytes or halves, or an address that only the link fills in.
    is_understood_ = false;
    return slots_.unknown();
}

Word Operands::add_term(std::size_t index, std::size_t words) {
    std::string_view text = value(index);
    // A negative number keeps its sign, which `word_of` reads.
    const bool is_negated = text.starts_with('-') && !text.starts_with("-0x");
    if (is_negated) text.remove_prefix(1);
    const bool is_inverted = consume(text, "~");
    for (std::size_t word = 0; word < words; ++word)
        step.sources.push_back({.slot = word_of(text, word), .flip = is_negated || is_inverted ? ~Word{0} : 0});
    return is_negated ? 1 : 0;
}

void Operands::add_integer(std::size_t index, std::size_t words) {
    const Word one = add_term(index, words);
    step.sources.back().plus = one;
    if (one != 0 && words > 1) is_understood_ = false;
}

void Operands::add_real(std::size_t index, std::size_t words) {
    std::string_view text = value(index);
    const bool is_negated = consume(text, "-");
    const bool is_absolute = consume(text, "|");
    text = before(text, "|");
    consume(text, "+");
    std::optional<Wide> bits;
    if (kind_of_operand(text) == OperandKind::immediate && !text.starts_with("0x")) {
        // A NaN is left unknown. The listing does not give its payload, which matters when the bits are really half of
        // a double.
        const auto number = text.ends_with("NAN") ? std::nullopt : parse_number<double>(text);
        if (number) bits = words == 2 ? std::bit_cast<Wide>(*number) : std::bit_cast<Word>(static_cast<float>(*number));
    }
    for (std::size_t word = 0; word < words; ++word)
        step.sources.push_back({bits ? slots_.immediate(low_word(*bits >> (32 * word))) : word_of(text, word)});
    if (is_absolute) step.sources.back().keep = ~sign_bit;
    if (is_negated) step.sources.back().flip = sign_bit;
}

Source Operands::predicate_source(std::string_view text) {
    const Word flip = consume(text, "!") ? 1 : 0;
    if (text.ends_with("PT")) return {slots_.immediate(1 ^ flip)};
    return {.slot = word_of(text, 0), .flip = flip};
}

void Operands::add_predicate(std::size_t index, bool if_missing) {
    const std::string_view missing = if_missing ? "PT" : "!PT";
    step.sources.push_back(predicate_source(index < predicates_.size() ? predicates_[index] : missing));
}

void Operands::add_number(Word value) {
    step.sources.push_back({slots_.immediate(value)});
}

Slot Operands::result_slot(std::string_view text, std::size_t word) {
    if (text.empty() || text.ends_with("RZ") || text.ends_with("PT")) return {};
    const Slot slot = word_of(text, word);
    return slot.kind == Slot::Kind::constant ? Slot{} : slot;
}

void Operands::set_results(std::size_t words, std::size_t predicates) {
    step.results.assign(predicates == 0 ? words : 2 + predicates, {});
    for (std::size_t word = 0; word < words; ++word) step.results[word] = result_slot(result_, word);
    for (std::size_t i = 0; i < result_predicates_.size(); ++i) {
        const Slot slot = result_slot(result_predicates_[i], 0);
        if (i < predicates) {
            step.results[2 + i] = slot;
        } else if (slot.kind != Slot::Kind::none) {
            step.unknown_results.push_back(slot);
        }
    }
}

void Operands::set_loaded(std::size_t words) {
    set_results(0);
    step.results.clear();
    for (std::size_t word = 0; word < words; ++word) step.results.push_back(result_slot(result_, word));
}

AddressForm Operands::address(std::string_view operand, bool is_wide) {
    const Source zero{slots_.immediate(0)};
    AddressForm form{.own = {zero, zero}, .uniform = {zero, zero}, .is_wide = is_wide};
    const std::size_t open = operand.rfind('[');
    if (open == std::string_view::npos) {
        is_understood_ = false;
        return form;
    }
    for (const std::string_view term : split(before(operand.substr(open + 1), "]"), '+')) {
        if (const auto offset = hexadecimal(term)) {
            form.offset += *offset;
            continue;
        }
        const std::string_view name = before(term, ".");
        const std::string_view suffix = after(term, ".");
        auto& words = name.starts_with('U') ? form.uniform : form.own;
        words[0] = {word_of(name, 0)};
        if (is_wide && suffix != "U32") words[1] = {word_of(name, 1)};
        const auto scale = suffix.starts_with('X') ? parse_number<Word>(suffix.substr(1)) : std::nullopt;
        if (scale) form.scale = *scale;
        if (!scale && !suffix.empty() && suffix != "64" && suffix != "U32") words[0] = {slots_.unknown()};
    }
    return form;
}

void Operands::add_constant_address(std::size_t index) {
    std::string_view text = value(index);
    const auto bank = consume(text, "c[") ? hexadecimal(before(text, "]")) : std::nullopt;
    if (!bank) is_understood_ = false;
    const AddressForm form = address(text, false);
    step.bank = static_cast<Word>(bank.value_or(0));
    step.offset = form.offset;
    step.sources = {form.own[0], form.uniform[0]};
}

}  // namespace warpbench::tracing
