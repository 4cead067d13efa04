// The part of CodeReader that reads the declarations of functions and kernels.
#include "parse/source/code_reader.hpp"

namespace warpbench::cxx {
namespace {

/// A declaration outside functions, up to its body or its semicolon.
struct DeclarationHead {
    std::size_t end = 0;
    std::optional<std::size_t> parenthesis{};  ///< the first that may hold a function's parameters
};

DeclarationHead declaration_head(const Tokens& tokens, Range rest) {
    DeclarationHead head{rest.begin};
    bool has_initialisers = false;
    for (std::size_t& at = head.end; at < rest.end; at = std::max(tokens.next(at), tokens.after_angles(at))) {
        if (tokens[at] == "operator") at = tokens.find({at + 2, rest.end}, "(");
        const std::string_view token = tokens[at];
        if (token == ";") break;
        if (token == "=") {
            at = tokens.find({at, rest.end}, ";");
            break;
        }
        const bool initialises_a_member = has_initialisers && (tokens.is_name(at - 1) || tokens[at - 1] == ">");
        if (token == "{" && head.parenthesis && !initialises_a_member) break;
        if (token == ":") has_initialisers = true;
        if (token == "(" && !head.parenthesis && !is_one_of(tokens[at - 1], {"decltype", "requires"}))
            head.parenthesis = at;
    }
    head.end = std::min(head.end, rest.end);
    return head;
}

bool has_token(const Tokens& tokens, Range range, std::string_view wanted) {
    for (std::size_t i = range.begin; i < range.end; ++i) {
        if (tokens[i] == wanted) return true;
    }
    return false;
}

std::vector<Declaration> layouts_of(const std::vector<Parameter>& parameters) {
    std::vector<Declaration> layouts;
    layouts.reserve(parameters.size());
    for (const auto& [name, type] : parameters) {
        layouts.push_back(type.is_reference ? Declaration{} : type.layout);
        layouts.back().name = name;
    }
    return layouts;
}

/// Forgets the name of each parameter that a specialisation calls something else. One definition serves all instances
/// of a template, so the name would be wrong for some of them.
void forget_changed_names(SourceKernel& kernel, const std::vector<Parameter>& of_specialisation) {
    for (std::vector<Declaration>& definition : kernel.definitions) {
        if (definition.size() != of_specialisation.size()) continue;
        for (std::size_t i = 0; i < definition.size(); ++i) {
            const std::string_view name = of_specialisation[i].name;
            if (!name.empty() && name != definition[i].name) definition[i].name.clear();
        }
    }
}

}  // namespace

std::size_t CodeReader::read_function_or_variables(Range rest, Scope& scope) {
    const auto [end, parenthesis] = declaration_head(tokens_, rest);
    const Range head{rest.begin, end};
    bool is_function = parenthesis.has_value();
    if (is_function && tokens_[end] != "{" && tokens_.find(head, "__global__") == end) {
        // `const dim3 block(16, 16);` differs from a prototype only in that no type follows the parenthesis.
        std::size_t first = *parenthesis + 1;
        is_function = tokens_[first] == ")" || read_type(tokens_, first, scope).has_value();
    }
    if (is_function) read_function(head, *parenthesis, scope);
    const bool is_understood = is_function || read_variables(head, scope);
    if (!is_understood) read_uses(head, scope);
    const bool hides_layout = has_token(tokens_, head, "virtual") || has_token(tokens_, head, "__layout__");
    // A member with 0 bytes makes the layout of its class unknown.
    if (scope.kind == Scope::Kind::record && (!is_understood || hides_layout)) scope.members.emplace_back();
    return tokens_.next(end);
}

/// Returns the scope in which the body of a function such as `Plan::run` looks its names up.
Scope& CodeReader::surroundings_of(std::size_t name, Scope& scope) {
    if (tokens_[name - 1] != "::") return scope;
    std::size_t start = name;
    while (tokens_[start - 1] == "::" && tokens_.is_name(start - 2)) start -= 2;
    Scope* inner = start < name ? &scope : nullptr;
    for (std::size_t at = start; at < name && inner != nullptr; at += 2) {
        const Entity* entity = look_up(*inner, tokens_[at]);
        inner = entity != nullptr ? entity->inner : nullptr;
    }
    if (inner == nullptr) {
        inner = &new_scope(scope, Scope::Kind::name_space);
        inner->may_hide_variables = true;
    }
    if (scope.kind != Scope::Kind::template_head) return *inner;
    Scope& head = new_scope(*inner, Scope::Kind::template_head);
    head.names = scope.names;
    return head;
}

void CodeReader::read_function(Range head, std::size_t parenthesis, Scope& scope) {
    // The name of a specialisation has arguments.
    const bool is_specialisation = tokens_[parenthesis - 1] == ">";
    const std::size_t name = (is_specialisation ? tokens_.find({head.begin, parenthesis}, "<") : parenthesis) - 1;
    Scope& outer = surroundings_of(name, scope);
    Scope& owner = outer.owner();
    const std::vector<Parameter> parameters = read_parameters(tokens_, tokens_.inside(parenthesis), outer);
    const bool has_body = tokens_[head.end] == "{";
    const Range body = has_body ? tokens_.inside(head.end) : Range{};
    const auto says = [&](std::string_view word) { return tokens_.find(head, word) < head.end; };

    Entity& entity = owner.names[tokens_[name]];
    if (says("__global__")) {
        entity = {.kind = Entity::Kind::kernel, .home = &owner, .kernel_name = owner.prefix};
        entity.kernel_name += tokens_[name];
        SourceKernel& kernel = kernels_[entity.kernel_name];
        const bool specialises = is_specialisation || (scope.kind == Scope::Kind::template_head &&
                                                       scope.names.empty() && !kernel.definitions.empty());
        if (has_body && !specialises) kernel.definitions.push_back(layouts_of(parameters));
        if (has_body && specialises) forget_changed_names(kernel, parameters);
    } else if (entity.kind == Entity::Kind::unknown || entity.kind == Entity::Kind::function) {
        const auto may_be_changed = [](const Parameter& each) { return each.type.is_reference && !each.type.is_const; };
        const bool only_returns = tokens_[body.begin] == "return" && tokens_.find(body, ";") + 1 == body.end;
        const bool is_alone = !entity.is_defined && !says("virtual") && !says("override");
        std::size_t at = head.begin;
        entity.kind = Entity::Kind::function;
        entity.home = &owner;
        entity.may_change_arguments = entity.may_change_arguments || std::ranges::any_of(parameters, may_be_changed);
        if (has_body) {
            entity.type = read_type(tokens_, at, outer).value_or(Type{});
            entity.inner = &outer;
            entity.parameters = parameters;
            entity.result = only_returns && is_alone && at == name ? Range{body.begin + 1, body.end - 1} : Range{};
            entity.is_defined = true;
        }
    }

    const bool is_device_code = says("__global__") || (says("__device__") && !says("__host__"));
    if (!has_body || !tokens_.has_launch) return;
    if (is_device_code && !has_token(tokens_, body, "<<<")) {
        host_words_read_ = std::max(host_words_read_, body.end + 1);
        return;
    }
    Scope& block = new_scope(outer);
    variables_.declare_parameters(block, parameters);
    if (open_classes_ > 0) {
        member_bodies_.push_back({body, &block});
    } else {
        read_all(body, block);
    }
}

}  // namespace warpbench::cxx
