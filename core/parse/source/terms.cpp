#include "parse/source/terms.hpp"

#include "support/text.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace warpbench::cxx {
namespace {

constexpr std::size_t max_formula_bytes = 400;

bool has_no_sign(ScalarType type) {
    return visit_scalar_type(type, []<class T>(T) { return std::is_unsigned_v<T>; });
}

/// Puts a formula in parentheses if it has one of `operators` that is not already inside parentheses.
std::string guarded(const std::string& formula, std::string_view operators = "+-*/%<>") {
    int depth = 0;
    for (const char c : formula) {
        if (c == '(') ++depth;
        if (c == ')') --depth;
        if (depth == 0 && operators.find(c) != std::string_view::npos) return '(' + formula + ')';
    }
    return formula;
}

template <class T>
std::optional<bool> compared(std::string_view op, T a, T b) {
    if (op == "<") return a < b;
    if (op == ">") return a > b;
    if (op == "<=") return a <= b;
    if (op == ">=") return a >= b;
    if (op == "==") return a == b;
    if (op == "!=") return a != b;
    if (op == "&&") return a != 0 && b != 0;
    if (op == "||") return a != 0 || b != 0;
    return std::nullopt;
}

std::optional<std::int64_t> exact_result(std::string_view op, std::int64_t a, std::int64_t b) {
    std::int64_t result = 0;
    if (op == "+") return __builtin_add_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    if (op == "-") return __builtin_sub_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    if (op == "*") return __builtin_mul_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    if (op == "&") return a & b;
    if (op == "|") return a | b;
    if (op == "^") return a ^ b;
    if (op == "min") return std::min(a, b);
    if (op == "max") return std::max(a, b);
    if (b <= 0) return std::nullopt;
    if (op == "/") return a / b;
    if (op == "%") return a % b;
    if (op == "cdiv" && a >= 0) return a / b + (a % b != 0 ? 1 : 0);
    return std::nullopt;
}

/// Converts an exact result to `type`. An unsigned type wraps, and an overflow of a signed one makes the term unknown.
Term integer_result(std::optional<std::int64_t> exact, ScalarType type) {
    if (!exact) return {};
    const Term result = converted(whole_number(*exact, ScalarType::i64), type);
    return has_no_sign(type) || result.constant == Number(*exact) ? result : Term{};
}

Term shifted(std::string_view op, const Term& left, const Term& right) {
    const ScalarType type = common_type(left.type, ScalarType::i32);
    if (is_floating(left.type) || is_floating(right.type)) return {};
    const auto value = std::get<std::int64_t>(*left.constant);
    const auto bits = std::get<std::int64_t>(*right.constant);
    if (bits < 0 || bits > 62 || std::cmp_greater_equal(bits, 8 * size_of(type))) return {};
    return integer_result(op == ">>" ? value >> bits : exact_result("*", value, std::int64_t{1} << bits), type);
}

Term real_result(std::string_view op, double a, double b, ScalarType type) {
    std::optional<double> result;
    if (op == "+") result = a + b;
    if (op == "-") result = a - b;
    if (op == "*") result = a * b;
    if (op == "/" && b != 0) result = a / b;
    if (op == "min") result = std::min(a, b);
    if (op == "max") result = std::max(a, b);
    return result ? converted({.type = ScalarType::f64, .constant = *result}, type) : Term{};
}

/// Returns empty text for a term that may have a fraction.
std::string whole_text(const Term& term) {
    if (!term.constant || !is_floating(term.type)) return term.text();
    const Term whole = converted(term, ScalarType::i64);
    return whole.constant && to_double(*whole.constant) == to_double(*term.constant) ? whole.text() : "";
}

Term combined_formulas(std::string_view op, const Term& left, const Term& right, ScalarType type) {
    const std::string a = whole_text(left);
    const std::string b = whole_text(right);
    if (a.empty() || b.empty() || a.size() + b.size() > max_formula_bytes) return {};
    if (op == "/" && is_floating(type)) return {.type = type, .formula = a, .divisor = b};
    if (op == "min" || op == "max" || op == "cdiv")
        return {.type = type, .formula = fmt::format("{}({}, {})", op, a, b)};
    if (op == "+" || op == "-")
        return {.type = type, .formula = fmt::format("{} {} {}", guarded(a, "<>"), op, guarded(b, "+-<>"))};
    if (op == "*" || op == "/" || op == "%" || op == "<<" || op == ">>")
        return {.type = type, .formula = fmt::format("{} {} {}", guarded(a, "+-<>"), op, guarded(b))};
    return {};
}

Term integer_literal(std::string_view digits) {
    const std::string_view suffix = digits.substr(std::min(digits.find_first_of("ul"), digits.size()));
    digits.remove_suffix(suffix.size());
    int base = digits.starts_with('0') ? 8 : 10;
    if (consume(digits, "0x")) {
        base = 16;
    } else if (consume(digits, "0b")) {
        base = 2;
    }
    const auto value = parse_number<std::int64_t>(digits, base);
    if (!value || suffix.find_first_not_of("ul") != std::string_view::npos) return {};
    const bool is_unsigned = contains(suffix, "u");
    if (!contains(suffix, "l")) {
        if (!is_unsigned && std::in_range<std::int32_t>(*value)) return whole_number(*value);
        if ((is_unsigned || base != 10) && std::in_range<std::uint32_t>(*value))
            return whole_number(*value, ScalarType::u32);
    }
    return whole_number(*value, is_unsigned ? ScalarType::u64 : ScalarType::i64);
}

}  // namespace

std::string Term::text() const {
    if (!constant) return divisor.empty() ? formula : "";
    std::string written = std::visit([](auto value) { return fmt::format("{}", value); }, *constant);
    if (is_floating(type) && written.find_first_of(".e") == std::string::npos) written += ".0";
    return written;
}

Term literal_term(std::string_view token) {
    std::string text = replace_all(to_lower(token), "'", "");
    if (text.starts_with("0x") || text.find_first_of(".e") == std::string::npos) return integer_literal(text);
    const bool is_single = text.ends_with('f');
    if (is_single) text.pop_back();
    const auto value = parse_number<double>(text);
    if (!value) return {};
    return converted({.type = ScalarType::f64, .constant = *value}, is_single ? ScalarType::f32 : ScalarType::f64);
}

ScalarType common_type(ScalarType a, ScalarType b) {
    using enum ScalarType;
    for (const ScalarType type : {f64, f32, u64, i64, u32}) {
        if (a == type || b == type) return type;
    }
    return i32;
}

Term converted(const Term& term, ScalarType type) {
    if (!term.is_known() || type == ScalarType::f16 || type == ScalarType::bf16) return {};
    if (!term.constant) {
        if (size_of(type) < 4 && type != term.type) return {};
        if (term.divisor.empty() || is_floating(type))
            return {.type = type, .formula = term.formula, .divisor = term.divisor};
        return {.type = type, .formula = fmt::format("{} / {}", guarded(term.formula), guarded(term.divisor))};
    }
    const double real = to_double(*term.constant);
    if (type == ScalarType::boolean) return whole_number(real != 0 ? 1 : 0, type);
    return visit_scalar_type(type, [&]<class T>(T) -> Term {
        if constexpr (std::is_floating_point_v<T>) {
            if (std::abs(real) > static_cast<double>(std::numeric_limits<T>::max())) return {};
            return {.type = type, .constant = static_cast<double>(static_cast<T>(real))};
        } else if constexpr (std::is_integral_v<T>) {
            const auto* exact = std::get_if<std::int64_t>(&*term.constant);
            if (exact == nullptr && std::abs(real) > 0x1p62) return {};
            const std::int64_t whole = exact != nullptr ? *exact : static_cast<std::int64_t>(real);
            const auto wrapped = static_cast<T>(whole);
            if (!std::in_range<std::int64_t>(wrapped) || (exact == nullptr && !std::in_range<T>(whole))) return {};
            return whole_number(static_cast<std::int64_t>(wrapped), type);
        } else {
            return {};
        }
    });
}

Term combined(std::string_view op, const Term& left, const Term& right) {
    const ScalarType type = common_type(left.type, right.type);
    if (!left.constant || !right.constant) return combined_formulas(op, left, right, type);
    if (op == "<<" || op == ">>") return shifted(op, left, right);
    const auto a = converted(left, type).constant;
    const auto b = converted(right, type).constant;
    if (!a || !b) return {};
    const auto truth = is_floating(type) ? compared(op, to_double(*a), to_double(*b))
                                         : compared(op, std::get<std::int64_t>(*a), std::get<std::int64_t>(*b));
    if (truth) return whole_number(*truth ? 1 : 0, ScalarType::boolean);
    if (is_floating(type)) return real_result(op, to_double(*a), to_double(*b), type);
    return integer_result(exact_result(op, std::get<std::int64_t>(*a), std::get<std::int64_t>(*b)), type);
}

Term rounded_up(const Term& term) {
    const ScalarType type = is_floating(term.type) ? term.type : ScalarType::f64;
    if (term.constant) return {.type = type, .constant = std::ceil(to_double(*term.constant))};
    if (term.divisor.empty()) return converted(term, type);
    return {.type = type, .formula = fmt::format("cdiv({}, {})", term.formula, term.divisor)};
}

std::string substituted(std::string_view formula, const std::function<std::string(std::string_view)>& replacement) {
    std::string result;
    const std::size_t length = formula.size();
    while (true) {
        result += consume_while(formula, [](char c) { return c != '$'; });
        const std::string_view start = formula;
        if (!consume(formula, "$")) return result;
        const std::string_view placeholder = start.substr(0, 1 + consume_while(formula, is_word_char).size());
        const std::string text = replacement(placeholder);
        if (text.empty() || result.size() + text.size() > max_formula_bytes) return "";
        result += placeholder.size() == length ? text : guarded(text);
    }
}

}  // namespace warpbench::cxx
