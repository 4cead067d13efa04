#include "parse/source/variables.hpp"

#include "parse/source/plain_types.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace warpbench::cxx {
namespace {

/// Whether a library's function or type is known to leave its arguments as they are.
bool is_known_to_copy(std::string_view name) {
    if (name.starts_with("cuda") || name.starts_with("cublas") || name.ends_with("printf")) return true;
    return plain_type(name) ||
           is_one_of(name, {"dim3",      "static_cast", "sizeof",        "min",         "max",    "ceil",
                            "ceilf",     "ceil_div",    "sqrt",          "malloc",      "calloc", "memset",
                            "memcpy",    "vector",      "device_vector", "host_vector", "resize", "reserve",
                            "push_back", "fill_n",      "to_string",     "if",          "while",  "switch"});
}

/// Returns the index of the word that ends at `last`, or whose template arguments do.
std::size_t word_before_angles(const Tokens& tokens, std::size_t last) {
    constexpr std::size_t most_tokens = 32;
    if (tokens[last] != ">") return last;
    for (std::size_t back = 1; back < std::min(last, most_tokens); ++back) {
        if (tokens.after_angles(last - back) == last + 1) return last - back - 1;
    }
    return last;
}

bool is_assignment(std::string_view op) {
    return op.ends_with('=') && !is_one_of(op, {"==", "!=", "<=", ">="});
}

}  // namespace

Operand Variables::with_placeholders(Operand value, const Type& type) {
    value.is_dim3 = value.is_dim3 || type.is_dim3;
    for (Term& side : std::span(value.sides).first(value.is_dim3 ? 3 : 1)) {
        if (side.is_known() && (!contains(side.formula, "$v") || !side.divisor.empty())) continue;
        // Only whole numbers get placeholders. An `auto` of unknown type may be a dim3.
        if (!side.is_known() && !value.is_dim3) {
            if (!type.is_number() || is_floating(type.layout.scalar)) continue;
            side.type = type.layout.scalar;
        }
        std::string placeholder = fmt::format("$v{}", formulas_.size());
        formulas_[placeholder] = side.formula;
        side.formula = std::move(placeholder);
    }
    return value;
}

void Variables::declare(Scope& scope, std::size_t position, const Type& type, const Operand& value) {
    Scope& owner = scope.owner();
    if (&owner != &scope) {
        owner.declare(tokens_[position], {});
        return;
    }
    Entity variable{.kind = Entity::Kind::variable, .type = type, .position = position};
    if (type.is_auto && value.is_dim3) variable.type.is_dim3 = true;
    if (type.is_auto && value.number().is_known()) {
        const ScalarType scalar = value.number().type;
        variable.type.layout = {.scalar = scalar, .bytes = size_of(scalar)};
    }
    variable.type.is_auto = false;
    // A constructor may give a const member another value, and other code may change a global.
    const bool is_fixed = type.is_const && (scope.kind != Scope::Kind::record || type.is_static);
    const bool is_local = scope.kind == Scope::Kind::block && !type.is_static;
    const bool is_alias = type.is_volatile || type.is_reference;
    variable.is_changeable = is_local && !is_fixed && (variable.type.is_number() || variable.type.is_dim3);
    variable.has_escaped = is_alias || unsteady_.contains(position) || tokens_.at(position).differs_on_host;
    const bool holds = (is_fixed || is_local) && !variable.has_escaped;
    variable.value = with_placeholders(holds ? value : Operand{}, variable.type);
    scope.declare(tokens_[position], std::move(variable));
}

void Variables::declare_parameters(Scope& scope, std::span<const Parameter> parameters) {
    for (const auto& [name, type] : parameters) {
        scope.declare(name, {.kind = Entity::Kind::variable,
                             .type = type,
                             .value = with_placeholders({}, type),
                             .is_changeable = true,
                             .has_escaped = true});
    }
}

void Variables::assign(Entity& variable, const Operand& value) {
    if (variable.is_captured) unsteady_.insert(variable.position);
    variable.value = with_placeholders(variable.has_escaped ? Operand{} : value, variable.type);
}

void Variables::start_statement(Scope& block, std::size_t position) {
    block.statement_start = position;
    const auto changed = changes_.find(position);
    if (changed == changes_.end()) return;
    for (const std::string_view name : changed->second) {
        const auto found = block.names.find(name);
        if (found != block.names.end() && found->second.is_changeable) assign(found->second, {});
    }
}

void Variables::forget(Entity& variable, const Scope& scope) {
    if (scope.lambda_depth > variable.home->lambda_depth) variable.is_captured = true;
    if (!variable.has_escaped) changes_[variable.home->statement_start].insert(tokens_[variable.position]);
    assign(variable, {});
}

void Variables::let_escape(Entity& variable) {
    if (!variable.is_changeable) return;
    forget(variable, *variable.home);
    variable.has_escaped = true;
}

/// Whether the call whose arguments open at `parenthesis` is known to leave them as they are.
bool Variables::takes_values(std::size_t parenthesis, Scope& scope) const {
    const bool follows_a_launch = tokens_.is_shift_right(parenthesis - 3) && tokens_[parenthesis - 1] == ">";
    if (follows_a_launch) return true;
    const std::size_t word = word_before_angles(tokens_, parenthesis - 1);
    const bool is_member = tokens_[word - 1] == "." || tokens_[word - 1] == "->";
    const Entity* callee = is_member ? nullptr : look_up(scope, tokens_[word]);
    if (callee != nullptr && callee->kind == Entity::Kind::function) return !callee->may_change_arguments;
    if (callee == nullptr && is_known_to_copy(tokens_[word])) return true;
    // In a declaration such as `dim3 grid(n)`, the type stands before the name.
    if (callee != nullptr && callee->position == word && (callee->type.is_dim3 || callee->type.is_number()))
        return true;
    return is_known_to_copy(tokens_[word_before_angles(tokens_, word - 1)]);
}

void Variables::note_use(Entity& variable, std::size_t position, Scope& scope) {
    if (!variable.is_changeable || position == variable.position) return;
    if (scope.lambda_depth > variable.home->lambda_depth) variable.is_captured = true;
    // `left` and `right` become the tokens around the variable, outside its `.x` and any parentheses that only group.
    std::size_t left = position - 1;
    std::size_t right = tokens_[position + 1] == "." ? position + 3 : position + 1;
    const auto is_call = [this](std::size_t opening) {
        const std::string_view before = tokens_[opening - 1];
        return before == ">" || (tokens_.is_name(opening - 1) && !is_one_of(before, {"else", "do", "return"}));
    };
    while (tokens_[left] == "(" && tokens_[right] == ")" && !is_call(left)) {
        --left;
        right += tokens_[right + 1] == "." ? 3U : 1U;
    }
    const std::string_view before = tokens_[left];
    const std::string_view after = tokens_[right];
    if (before == "&" && !tokens_.is_name(left - 1)) {
        let_escape(variable);
        return;
    }
    const bool is_stepped = is_one_of(before, {"++", "--"}) || is_one_of(after, {"++", "--"});
    const bool is_read_from_a_stream = tokens_.is_shift_right(left - 1);
    const bool stands_alone = is_one_of(before, {"(", ",", "?", ":", "{"}) && is_one_of(after, {")", ",", ":", "}"});
    const std::size_t opening = stands_alone ? tokens_.at(right).enclosing : tokens_.size();
    const bool is_in_a_call = tokens_[opening] == "(" || (tokens_[opening] == "{" && is_call(opening));
    if (is_assignment(after) || is_stepped || is_read_from_a_stream) {
        forget(variable, scope);
    } else if (is_in_a_call) {
        // Macros put their arguments in parentheses, as in `(a) < (b) ? (a) : (b)`.
        const bool only_groups = !is_call(opening) && !is_one_of(tokens_[opening - 1], {")", "]", "}"});
        const bool is_safe =
            only_groups ? !is_assignment(tokens_[tokens_.next(opening)]) : takes_values(opening, scope);
        // The callee may also keep the reference.
        if (!is_safe) let_escape(variable);
    }
}

std::string Variables::expanded(std::string_view formula, std::span<const Term> arguments, int& steps_left) const {
    return substituted(formula, [&](std::string_view placeholder) -> std::string {
        const auto known = formulas_.find(placeholder);
        if (known == formulas_.end()) return std::string(placeholder);
        const auto passed = std::ranges::find(arguments, placeholder, &Term::text);
        if (passed != arguments.end()) return fmt::format("$a{}", passed - arguments.begin());
        --steps_left;
        if (steps_left < 0) return "";
        return expanded(known->second, arguments, steps_left);
    });
}

std::string Variables::in_terms_of(const Term& term, std::span<const Term> arguments) const {
    int steps_left = 64;
    return expanded(term.text(), arguments, steps_left);
}

}  // namespace warpbench::cxx
