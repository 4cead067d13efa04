#include "parse/source/host_expressions.hpp"

#include "support/text.hpp"

namespace warpbench::cxx {
namespace {

/// Returns how tightly a binary operator binds, or 0 for any other token.
int precedence_of(std::string_view op) {
    static const std::map<std::string_view, int> levels{
        {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
        {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    const auto found = levels.find(op);
    return found == levels.end() ? 0 : found->second;
}

Operand operand_of(Term term) {
    return {.sides = {std::move(term)}};
}

Term size_term(const Type& type) {
    if (!type.size_placeholder.empty()) return {.type = ScalarType::u64, .formula = type.size_placeholder};
    // The size of a struct is unknown, because a pragma may pack it and pragmas are not read.
    if (type.layout.bytes == 0 || type.layout.kind == Declaration::Kind::structure) return {};
    return whole_number(static_cast<std::int64_t>(type.layout.bytes), ScalarType::u64);
}

/// Bounds the work on one expression, with the functions that it calls.
struct Effort {
    int operands_left = 2000;
    int depth_left = 64;
};

/// Reads one expression by recursive descent. What it does not understand makes the whole expression unknown.
class ExpressionReader {
public:
    ExpressionReader(const Tokens& tokens, Range range, Scope& scope, Effort& effort)
        : tokens_(tokens), range_(range), at_(range.begin), scope_(scope), effort_(effort) {}

    Operand whole() {
        const Operand value = conditional();
        return at_ == range_.end && !is_lost_ && !tokens_.differs_on_host(range_) ? value : Operand{};
    }

    Operand construct(const Type& type, Range arguments) {
        const std::vector<Range> items = tokens_.items(arguments);
        if (items.size() == 1) return as_type(part(items.front()), type);
        if (!type.is_dim3 || items.size() > 3) return {};
        Operand value = as_type(operand_of(whole_number(1)), type);
        for (std::size_t i = 0; i < items.size(); ++i)
            value.sides.at(i) = converted(part(items[i]).number(), ScalarType::u32);
        return value;
    }

private:
    std::string_view peek() const { return at_ < range_.end && !is_lost_ ? tokens_[at_] : ""; }
    Operand part(Range range) { return ExpressionReader(tokens_, range, scope_, effort_).whole(); }

    Operand lost() {
        is_lost_ = true;
        return {};
    }

    Range take_brackets() {
        const Range inside = tokens_.inside(at_);
        at_ = tokens_.next(at_);
        return inside;
    }

    /// Calls `read` unless the effort is used up. All recursion in this class passes through here.
    template <class Read>
    Operand deeper(Read read) {
        if (effort_.depth_left == 0 || effort_.operands_left == 0) return lost();
        --effort_.operands_left;
        --effort_.depth_left;
        Operand value = read();
        ++effort_.depth_left;
        return value;
    }

    Operand conditional() {
        Operand condition = binary(1);
        if (peek() != "?") return condition;
        ++at_;
        const Operand yes = deeper([this] { return conditional(); });
        if (peek() != ":") return lost();
        ++at_;
        const Operand no = deeper([this] { return conditional(); });
        const auto truth = condition.number().constant;
        if (!truth || !yes.sides[0].is_known() || !no.sides[0].is_known()) return {};
        const Operand& chosen = to_double(*truth) != 0 ? yes : no;
        if (chosen.is_dim3) return chosen;
        return operand_of(converted(chosen.number(), common_type(yes.sides[0].type, no.sides[0].type)));
    }

    Operand binary(int lowest) {
        Operand left = unary();
        while (true) {
            const bool is_shift = peek() == ">" && at_ + 1 < range_.end && tokens_.is_shift_right(at_);
            const std::string_view op = is_shift ? ">>" : peek();
            const int precedence = precedence_of(op);
            if (precedence < lowest) return left;
            at_ += is_shift ? 2 : 1;
            left = operand_of(combined(op, left.number(), binary(precedence + 1).number()));
        }
    }

    Operand unary() {
        return deeper([this] {
            const std::string_view op = peek();
            if (!is_one_of(op, {"-", "+", "!", "~"})) return with_member(primary());
            ++at_;
            const Term term = unary().number();
            if (op == "~") return operand_of(combined("^", term, whole_number(-1)));
            return operand_of(combined(op == "!" ? "==" : op, whole_number(0), term));
        });
    }

    Operand with_member(Operand value) {
        if (peek() != ".") return value;
        const std::string_view member = tokens_[at_ + 1];
        if (!value.is_dim3 || !is_one_of(member, {"x", "y", "z"})) return lost();
        at_ += 2;
        return operand_of(value.sides.at(static_cast<std::size_t>(member.front() - 'x')));
    }

    Operand primary() {
        const std::string_view token = peek();
        if (token.empty()) return lost();
        if (token == "(") {
            const Range inside = take_brackets();
            if (const auto type = whole_type(tokens_, inside, scope_)) return as_type(unary(), *type);
            return part(inside);
        }
        if (token == "{") return construct({.is_dim3 = true}, take_brackets());
        if (tokens_.is_name(at_) || token == "::") return starting_with_a_word(token);
        if (!is_digit(token.front()) && token.front() != '.') return lost();
        ++at_;
        return operand_of(literal_term(token));
    }

    Operand starting_with_a_word(std::string_view word) {
        if (word == "true" || word == "false") {
            ++at_;
            return operand_of(whole_number(word == "true" ? 1 : 0, ScalarType::boolean));
        }
        if (word == "sizeof" || word == "static_cast") {
            ++at_;
            const std::size_t start = at_;
            at_ = tokens_.after_angles(start);
            const Range angles{start + 1, at_ - 1};
            if (peek() != "(") return lost();
            const Range inside = take_brackets();
            const auto type = whole_type(tokens_, word == "sizeof" ? inside : angles, scope_);
            if (!type) return {};
            return word == "sizeof" ? operand_of(size_term(*type)) : as_type(part(inside), *type);
        }
        const Name name = read_name(tokens_, at_, scope_);
        const Range spelled{at_, name.end};
        at_ = name.end;
        if (name.entity != nullptr && name.entity->kind == Entity::Kind::variable) return name.entity->value;
        if (peek() != "(" && peek() != "{") return lost();
        const Range arguments = take_brackets();
        if (const auto type = whole_type(tokens_, spelled, scope_)) return construct(*type, arguments);
        if (name.entity != nullptr) return call(*name.entity, tokens_.items(arguments));
        return name.is_from_a_library ? operand_of(library_call(name.last_word, tokens_.items(arguments))) : Operand{};
    }

    Term library_call(std::string_view name, const std::vector<Range>& arguments) {
        if (arguments.size() == 1 && (name == "ceil" || name == "ceilf"))
            return rounded_up(part(arguments[0]).number());
        if (arguments.size() != 2 || !is_one_of(name, {"min", "max", "ceil_div"})) return {};
        return combined(name == "ceil_div" ? "cdiv" : name, part(arguments[0]).number(), part(arguments[1]).number());
    }

    Operand call(const Entity& function, const std::vector<Range>& arguments) {
        if (function.result.empty() || function.parameters.size() != arguments.size()) return {};
        Scope body{.parent = function.inner};
        // A parameter whose type is deduced takes its argument as it is.
        const auto passed = [](const Operand& value, const Type& type) {
            return type.size_placeholder.empty() ? as_type(value, type) : value;
        };
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const auto& [name, type] = function.parameters[i];
            body.declare(name, {.kind = Entity::Kind::variable, .value = passed(part(arguments[i]), type)});
        }
        return passed(ExpressionReader(tokens_, function.result, body, effort_).whole(), function.type);
    }

    const Tokens& tokens_;
    Range range_;
    std::size_t at_;
    Scope& scope_;
    Effort& effort_;
    bool is_lost_ = false;
};

}  // namespace

Operand as_type(const Operand& value, const Type& type) {
    if (type.is_auto) return value;
    if (type.is_number()) return operand_of(converted(value.number(), type.layout.scalar));
    if (!type.is_dim3) return {};
    if (value.is_dim3) return value;
    // What is not known may itself be a dim3, so it says nothing of y and z.
    if (!value.number().is_known()) return {.is_dim3 = true};
    const Term one = whole_number(1, ScalarType::u32);
    return {.sides = {converted(value.number(), ScalarType::u32), one, one}, .is_dim3 = true};
}

Operand value_of(const Tokens& tokens, Range expression, Scope& scope) {
    Effort effort;
    return ExpressionReader(tokens, expression, scope, effort).whole();
}

Operand constructed(const Tokens& tokens, const Type& type, Range arguments, Scope& scope) {
    Effort effort;
    return ExpressionReader(tokens, arguments, scope, effort).construct(type, arguments);
}

}  // namespace warpbench::cxx
