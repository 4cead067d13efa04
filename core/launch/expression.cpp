#include "launch/expression.hpp"

#include "parse/source/plain_types.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>

namespace warpbench {
namespace {

constexpr int max_expression_depth = 64;

template <class... Args>
auto bad_expression(fmt::format_string<Args...> format, Args&&... args) {
    return fail(ErrorKind::bad_input, format, std::forward<Args>(args)...);
}

Result<Number> apply_to_integers(std::string_view op, std::int64_t a, std::int64_t b) {
    std::int64_t result = 0;
    bool overflow = false;
    if (op == "+") {
        overflow = __builtin_add_overflow(a, b, &result);
    } else if (op == "-") {
        overflow = __builtin_sub_overflow(a, b, &result);
    } else if (op == "*") {
        overflow = __builtin_mul_overflow(a, b, &result);
    } else if (op == "min" || op == "max") {
        result = op == "min" ? std::min(a, b) : std::max(a, b);
    } else if (op == "<<" || op == ">>") {
        if (b < 0 || b > 62) return bad_expression("cannot shift by {}", b);
        if (op == ">>") return a >> b;
        overflow = __builtin_mul_overflow(a, std::int64_t{1} << b, &result);
    } else if (b == 0) {
        return bad_expression("division by zero");
    } else if (a == std::numeric_limits<std::int64_t>::min() && b == -1) {
        overflow = true;
    } else {
        result = op == "%" ? a % b : a / b;
        // Division rounds towards zero, which for a negative quotient is upwards already.
        if (op == "cdiv" && a % b != 0 && (a < 0) == (b < 0)) ++result;
    }
    if (overflow) return bad_expression("{} {} {} overflows 64 bits", a, op, b);
    return result;
}

double apply_to_reals(std::string_view op, double a, double b) {
    if (op == "+") return a + b;
    if (op == "-") return a - b;
    if (op == "*") return a * b;
    return a / b;
}

Result<Number> apply_operator(std::string_view op, Number left, Number right) {
    const bool real = std::holds_alternative<double>(left) || std::holds_alternative<double>(right);
    if (!real || op == "%" || op == "<<" || op == ">>" || op == "cdiv") {
        WB_TRY(a, to_integer(left));
        WB_TRY(b, to_integer(right));
        return apply_to_integers(op, a, b);
    }
    const double a = to_double(left);
    const double b = to_double(right);
    if (op == "min") return std::min(a, b);
    if (op == "max") return std::max(a, b);
    const double result = apply_to_reals(op, a, b);
    if (!std::isfinite(result)) return bad_expression("{} {} {} is not a finite number", a, op, b);
    return result;
}

template <class T>
bool values_compare_as(std::string_view op, T a, T b) {
    if (op == "==") return a == b;
    if (op == "!=") return a != b;
    if (a == b) return op == "<=" || op == ">=";
    const bool wants_less = op.starts_with('<');
    return (a < b) == wants_less;
}

bool comparison_holds(std::string_view op, Number left, Number right) {
    const auto* a = std::get_if<std::int64_t>(&left);
    const auto* b = std::get_if<std::int64_t>(&right);
    if (a != nullptr && b != nullptr) return values_compare_as(op, *a, *b);
    return values_compare_as(op, to_double(left), to_double(right));
}

Number as_number(bool truth) {
    return std::int64_t{truth ? 1 : 0};
}

/// Parses an expression by recursive descent, and works it out on the way.
class Evaluator {
public:
    Evaluator(std::string_view text, const Parameters& names) : rest_(text), names_(names) {}

    Result<Number> whole() {
        WB_TRY(value, logical_or(0));
        if (!trim(rest_).empty()) return bad_expression("unexpected '{}'", trim(rest_));
        return value;
    }

private:
    bool take(std::string_view token) {
        consume_while(rest_, is_space);
        return !token.empty() && consume(rest_, token);
    }

    Result<> expect(std::string_view token) {
        if (!take(token)) return bad_expression("'{}' is missing", token);
        return {};
    }

    bool take_word(std::string_view word) {
        std::string_view rest = trim(rest_);
        return consume_while(rest, is_word_char) == word && take(word);
    }

    /// Returns the first of `tokens` that comes next, or an empty text.
    std::string_view take_one_of(std::initializer_list<std::string_view> tokens) {
        const auto* found = std::ranges::find_if(tokens, [this](auto token) { return take(token); });
        return found != tokens.end() ? *found : "";
    }

    /// As in C, || and && do not work out their right side if the left decides the result, so it cannot divide by zero.
    Result<Number> logical_or(int depth) {
        WB_TRY(value, logical_and(depth));
        const bool was_short_circuited = is_short_circuited_;
        while (take("||") || take_word("or")) {
            is_short_circuited_ = was_short_circuited || is_true(value);
            WB_TRY(right, logical_and(depth));
            value = as_number(is_true(value) || is_true(right));
        }
        is_short_circuited_ = was_short_circuited;
        return value;
    }

    Result<Number> logical_and(int depth) {
        WB_TRY(value, equality(depth));
        const bool was_short_circuited = is_short_circuited_;
        while (take("&&") || take_word("and")) {
            is_short_circuited_ = was_short_circuited || !is_true(value);
            WB_TRY(right, equality(depth));
            value = as_number(is_true(value) && is_true(right));
        }
        is_short_circuited_ = was_short_circuited;
        return value;
    }

    Result<Number> equality(int depth) {
        WB_TRY(value, order(depth));
        for (;;) {
            const std::string_view op = take_one_of({"==", "!="});
            if (op.empty()) return value;
            WB_TRY(right, order(depth));
            value = as_number(comparison_holds(op, value, right));
        }
    }

    /// "32 <= N <= 1024" means what it does in mathematics. In C it would always hold.
    Result<Number> order(int depth) {
        WB_TRY(left, binary(0, depth));
        std::optional<bool> holds;
        for (;;) {
            const std::string_view op = take_one_of({"<=", ">=", "<", ">"});
            if (op.empty()) return holds ? as_number(*holds) : left;
            WB_TRY(right, binary(0, depth));
            holds = holds.value_or(true) && comparison_holds(op, left, right);
            left = right;
        }
    }

    Result<Number> work_out(std::string_view op, Number left, Number right) const {
        if (is_short_circuited_) return as_number(false);
        return apply_operator(op, left, right);
    }

    /// Reads operands joined by the operators of `level` or of a level that binds more tightly.
    Result<Number> binary(std::size_t level, int depth) {
        using Operators = std::array<std::string_view, 3>;
        static constexpr std::array levels{Operators{"<<", ">>"}, Operators{"+", "-"}, Operators{"*", "/", "%"}};
        if (level == levels.size()) return operand(depth);
        auto value = binary(level + 1, depth);
        while (value) {
            const auto* op = std::ranges::find_if(levels[level], [this](auto token) { return take(token); });
            if (op == levels[level].end()) break;
            WB_TRY(right, binary(level + 1, depth));
            value = work_out(*op, *value, right);
        }
        return value;
    }

    /// The least integer cannot be read as a negated literal, because its digits alone do not fit in 64 signed bits.
    bool take_digits_of_least_integer() {
        std::string_view rest = rest_;
        if (!consume(rest, "9223372036854775808")) return false;
        const bool literal_goes_on = !rest.empty() && (is_word_char(rest.front()) || rest.front() == '.');
        if (literal_goes_on) return false;
        rest_ = rest;
        return true;
    }

    Result<Number> operand(int depth) {
        if (depth > max_expression_depth) return bad_expression("it is nested more than {} deep", max_expression_depth);
        if (take("-")) {
            if (take_digits_of_least_integer()) return std::numeric_limits<std::int64_t>::min();
            WB_TRY(value, operand(depth + 1));
            return apply_operator("*", std::int64_t{-1}, value);
        }
        if (take("!")) {
            WB_TRY(value, operand(depth + 1));
            return as_number(!is_true(value));
        }
        if (take("(")) {
            WB_TRY(value, logical_or(depth + 1));
            WB_CHECK(expect(")"));
            return value;
        }
        if (!rest_.empty() && (is_digit(rest_.front()) || rest_.front() == '.')) return literal();
        const auto name = consume_while(rest_, is_word_char);
        if (name.empty() && rest_.empty()) return bad_expression("a value is missing at the end");
        if (name.empty()) return bad_expression("unexpected '{}'", rest_);
        return take("(") ? call(name, depth + 1) : look_up(name);
    }

    Result<Number> literal() {
        const bool hex = consume(rest_, "0x");
        char previous = 0;
        auto text = consume_while(rest_, [&](char c) {
            const bool exponent_sign = !hex && (previous == 'e' || previous == 'E') && (c == '+' || c == '-');
            previous = c;
            return is_word_char(c) || c == '.' || exponent_sign;
        });
        // C's suffixes are allowed, because a define may be used like a parameter.
        const bool is_real = !hex && text.find_first_of(".eE") != std::string_view::npos;
        const std::string_view suffixes = is_real ? "fF" : "uUlL";
        while (text.size() > 1 && contains(suffixes, text.substr(text.size() - 1))) text.remove_suffix(1);
        if (!hex && text.size() > 1 && text.front() == '0' && std::ranges::all_of(text, is_digit))
            return bad_expression("{} starts with 0, which C reads as octal", text);
        if (const auto integer = parse_number<std::int64_t>(text, hex ? 16 : 10)) return *integer;
        if (hex || std::ranges::all_of(text, is_digit))
            return bad_expression("{}{} is not a 64-bit integer", hex ? "0x" : "", text);
        if (const auto real = parse_number<double>(text)) return *real;
        return bad_expression("'{}' is not a number", text);
    }

    Result<Number> call(std::string_view name, int depth) {
        if (name == "sizeof") return size_of_type();
        if (name != "cdiv" && name != "min" && name != "max") {
            return bad_expression("there is no function '{}'; the functions are cdiv, min, max and sizeof", name);
        }
        WB_TRY(a, logical_or(depth));
        WB_CHECK(expect(","));
        WB_TRY(b, logical_or(depth));
        WB_CHECK(expect(")"));
        return work_out(name, a, b);
    }

    Result<Number> size_of_type() {
        const std::string_view type = trim(consume_while(rest_, [](char c) { return c != ')'; }));
        WB_CHECK(expect(")"));
        if (const auto found = names_.find(size_name(type)); found != names_.end()) return found->second;
        const auto plain = plain_type(type);
        if (plain) return static_cast<std::int64_t>(plain->bytes);
        return bad_expression("'{}' is not a scalar or vector type, or a template parameter that stands for one", type);
    }

    Result<Number> look_up(std::string_view name) const {
        if (const auto found = names_.find(name); found != names_.end()) return found->second;
        if (name == "true" || name == "false") return as_number(name == "true");
        if (name == sm_count_name) return bad_expression("{} can be used only in a launch, and needs a GPU", name);
        if (name == block_size_name || std::ranges::count(block_axis_names, name) > 0)
            return bad_expression("{} can be used only in a launch, and not in the launch's `block`", name);
        std::vector<std::string_view> known;
        for (const auto& entry : names_) known.emplace_back(entry.first);
        if (known.empty()) return bad_expression("there is no parameter '{}'", name);
        return bad_expression("there is no parameter '{}'; the nearest is '{}'", name, nearest(name, known));
    }

    std::string_view rest_;
    const Parameters& names_;
    bool is_short_circuited_ = false;  ///< The text that is being parsed cannot change the result.
};

}  // namespace

Result<Number> evaluate(std::string_view expression, const Parameters& names) {
    auto value = Evaluator(expression, names).whole();
    if (!value) {
        return bad_expression(
            "in \"{}\": {}", expression.substr(0, 200),
            contains(expression, "\u00A0") ? "it contains a non-breaking space; retype it" : value.error().message);
    }
    return value;
}

bool is_true(Number number) {
    return to_double(number) != 0;
}

bool has_name(std::string_view expression, std::string_view name) {
    while (!expression.empty()) {
        if (consume_while(expression, is_word_char) == name) return true;
        consume_while(expression, std::not_fn(is_word_char));
    }
    return false;
}

std::string size_name(std::string_view type) {
    return fmt::format("sizeof({})", type);
}

Result<std::int64_t> to_integer(Number number) {
    if (const auto* integer = std::get_if<std::int64_t>(&number)) return *integer;
    const double real = std::get<double>(number);
    if (real != std::floor(real) || std::abs(real) > 0x1p53)
        return bad_expression("{} is not an exact whole number", real);
    return static_cast<std::int64_t>(real);
}

Result<std::int64_t> integer_between(std::int64_t low, std::int64_t high, std::string_view expression,
                                     const Parameters& names) {
    WB_TRY(value, evaluate(expression, names).and_then(to_integer));
    if (value < low || value > high) return bad_expression("{} is not between {} and {}", value, low, high);
    return value;
}

std::string to_text(Number number) {
    auto text = std::visit([](auto value) { return fmt::format("{}", value); }, number);
    // The n is that of inf and nan.
    const bool looks_whole = text.find_first_of(".en") == std::string::npos;
    return std::holds_alternative<double>(number) && looks_whole ? text + ".0" : text;
}

}  // namespace warpbench
