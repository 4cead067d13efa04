// The part of CodeReader that reads the declarations of namespaces, types and variables.
#include "parse/source/code_reader.hpp"
#include "parse/source/host_expressions.hpp"
#include "parse/source/plain_types.hpp"

#include <fmt/core.h>

#include <utility>

namespace warpbench::cxx {
namespace {

/// Returns the brace of the class or enum that is defined here, or the range's end if none is.
std::size_t brace_of_record(const Tokens& tokens, Range rest) {
    std::size_t at = tokens[rest.begin] == "typedef" ? rest.begin + 1 : rest.begin;
    if (!is_one_of(tokens[at], {"struct", "class", "union", "enum"})) return rest.end;
    for (; at < rest.end && tokens[at] != "{"; at = std::max(at + 1, tokens.after_angles(at))) {
        if (is_one_of(tokens[at], {";", "(", "="})) return rest.end;
    }
    return std::min(at, rest.end);
}

/// Describes an array of scalars. Any other array gets 0 bytes.
Declaration array_of(Declaration element, const Term& length) {
    constexpr double most_bytes = 1 << 16;
    const double count = length.constant ? to_double(*length.constant) : 0;
    if (element.kind != Declaration::Kind::scalars || count < 1) return {};
    if (count * static_cast<double>(std::max<std::uint64_t>(element.bytes, 1)) > most_bytes) return {};
    element.count *= static_cast<std::uint64_t>(count);
    element.bytes *= static_cast<std::uint64_t>(count);
    return element;
}

}  // namespace

/// Reads a declaration that starts with a keyword such as `namespace`. Returns `rest.begin` if there is none.
std::size_t CodeReader::read_declaration(Range rest, Scope& scope) {
    const std::size_t at = rest.begin;
    const std::string_view word = tokens_[at];
    if (word == "namespace" || (word == "inline" && tokens_[at + 1] == "namespace")) return read_namespace(rest, scope);
    if (word == "using") return read_using(rest, scope);
    if (word == "template") return read_template(rest, scope);
    if (word == "extern" && tokens_[at + 1].starts_with('"')) {
        if (tokens_[at + 2] != "{") return at + 2;
        read_all(tokens_.inside(at + 2), scope);
        return tokens_.next(at + 2);
    }
    if (const std::size_t brace = brace_of_record(tokens_, rest); brace < rest.end)
        return read_record(rest, brace, scope);
    if (word != "typedef") return at;
    const std::size_t end = tokens_.find(rest, ";");
    std::size_t names = at + 1;
    if (const auto type = read_type(tokens_, names, scope)) read_aliases({names, end}, *type, scope);
    return end + 1;
}

std::size_t CodeReader::read_namespace(Range rest, Scope& scope) {
    constexpr std::size_t most_tokens = 32;
    const bool is_inline = tokens_[rest.begin] == "inline";
    std::size_t at = rest.begin + (is_inline ? 2 : 1);
    if (tokens_[at + 1] == "=") {
        const Entity* target = read_name(tokens_, at + 2, scope).entity;
        scope.declare(tokens_[at],
                      {.kind = Entity::Kind::name_space, .inner = target != nullptr ? target->inner : nullptr});
        return tokens_.find(rest, ";") + 1;
    }
    // A kernel's short name leaves out anonymous namespaces, so their members count as those of the scope around them.
    Scope* inner = &scope;
    for (; at < std::min(rest.end, rest.begin + most_tokens) && tokens_[at] != "{"; ++at) {
        if (!tokens_.is_name(at)) continue;
        Entity& entity = inner->names[tokens_[at]];
        if (entity.kind != Entity::Kind::name_space || entity.inner == nullptr) {
            entity = {.kind = Entity::Kind::name_space, .home = inner};
            entity.inner = &new_scope(*inner, Scope::Kind::name_space);
            entity.inner->prefix = fmt::format("{}{}::", inner->prefix, tokens_[at]);
            if (is_inline) inner->used.push_back(entity.inner);
        }
        inner = entity.inner;
    }
    read_all(tokens_.inside(at), *inner);
    return tokens_.next(at);
}

std::size_t CodeReader::read_using(Range rest, Scope& scope) {
    const std::size_t at = rest.begin + 1;
    const std::size_t end = tokens_.find(rest, ";");
    if (tokens_[at] == "namespace" || tokens_[at] == "enum") {
        const Entity* used = read_name(tokens_, at + 1, scope).entity;
        if (used != nullptr && used->inner != nullptr && std::ranges::count(scope.used, used->inner) == 0)
            scope.used.push_back(used->inner);
    } else if (tokens_[at + 1] == "=") {
        const Type type = whole_type(tokens_, {at + 2, end}, scope).value_or(Type{});
        const Name target = read_name(tokens_, at + 2, scope);
        Scope* members = target.entity != nullptr && target.end == end ? target.entity->inner : nullptr;
        scope.owner().declare(tokens_[at], {.kind = Entity::Kind::type, .type = type, .inner = members});
    } else {
        for (const Range item : tokens_.items({at, end})) {
            const Name name = read_name(tokens_, item.begin, scope);
            if (!name.is_from_a_library)
                scope.declare(name.last_word, name.entity != nullptr ? *name.entity : Entity{});
        }
    }
    return end + 1;
}

std::size_t CodeReader::read_template(Range rest, Scope& scope) {
    const std::size_t end = tokens_.after_angles(rest.begin + 1);
    if (tokens_[rest.begin + 1] != "<") return tokens_.find(rest, ";") + 1;
    if (end == rest.begin + 1) has_skipped_code_ = true;
    Scope& head = new_scope(scope, Scope::Kind::template_head);
    for (const Range item : tokens_.items({rest.begin + 2, end - 1})) {
        const std::size_t name = tokens_.find(item, "=") - 1;
        const auto type = whole_type(tokens_, {item.begin, name}, head);
        if (name == item.begin || !tokens_.is_name(name)) continue;
        Entity parameter;
        if (name == item.begin + 1 && is_one_of(tokens_[item.begin], {"class", "typename"})) {
            parameter.kind = Entity::Kind::type;
            parameter.type = {.size_placeholder = fmt::format("$s{}", name), .is_certain = true};
        } else if (type && type->is_number() && tokens_[name - 1] != "...") {
            parameter.kind = Entity::Kind::variable;
            parameter.value.sides[0] = {.type = type->layout.scalar, .formula = fmt::format("$t{}", name)};
        }
        head.declare(tokens_[name], std::move(parameter));
    }
    return read_statement({end, rest.end}, head);
}

std::size_t CodeReader::read_record(Range rest, std::size_t brace, Scope& scope) {
    const bool is_typedef = tokens_[rest.begin] == "typedef";
    const Range head{is_typedef ? rest.begin + 1 : rest.begin, brace};
    std::size_t at = head.begin + 1;
    while (is_one_of(tokens_[at], {"class", "struct", "__layout__"})) ++at;
    // A specialisation does not replace its template.
    const std::string_view name = tokens_.is_name(at) && !is_one_of(tokens_[at + 1], {"<", "::"}) ? tokens_[at] : "";
    const Type type = tokens_[head.begin] == "enum" ? read_enum(head, name, scope) : read_class(head, name, scope);

    const std::size_t start = tokens_.next(brace);
    const Range names{start, tokens_.find({start, rest.end}, ";")};
    if (is_typedef) {
        read_aliases(names, type, scope);
    } else {
        read_declarators(names, type, scope);
    }
    return names.end + 1;
}

Type CodeReader::read_class(Range head, std::string_view name, Scope& scope) {
    Scope& members = new_scope(scope, Scope::Kind::record);
    const std::size_t colon = tokens_.find(head, ":");
    for (Range base : tokens_.items({colon + 1, head.end})) {
        while (is_one_of(tokens_[base.begin], {"public", "protected", "private", "virtual"})) ++base.begin;
        const Name named = read_name(tokens_, base.begin, scope);
        if (named.entity == nullptr || named.entity->inner == nullptr) continue;
        if (named.end == base.end) {
            members.used.push_back(named.entity->inner);
        } else if (spend(named.entity->inner->names.size())) {
            // The base is an instance of a template, so its members' names are known but not what they stand for.
            for (const auto& inherited : named.entity->inner->names) members.declare(inherited.first, {});
        }
    }
    scope.owner().declare(name, {.kind = Entity::Kind::type, .inner = &members});
    ++open_classes_;
    read_all(tokens_.inside(head.end), members);
    --open_classes_;

    const bool is_simple = colon == head.end && tokens_[head.begin] != "union" && &scope == &scope.owner() &&
                           tokens_.find(head, "__layout__") == head.end &&
                           tokens_[tokens_.next(head.end)] != "__layout__";
    Type type{.layout = is_simple ? structure_of(members.members) : Declaration{}, .is_certain = true};
    type.layout.spelling = name;
    scope.owner().declare(name, {.kind = Entity::Kind::type, .type = type, .inner = &members});
    if (open_classes_ == 0) {
        const std::size_t words_read = host_words_read_;
        // A body may define a class of its own, which adds to `member_bodies_` while this loop runs.
        std::vector<Body> bodies;
        bodies.swap(member_bodies_);
        for (const Body& body : bodies) {
            host_words_read_ = body.range.begin;
            read_all(body.range, *body.scope);
        }
        host_words_read_ = words_read;
    }
    return type;
}

Type CodeReader::read_enum(Range head, std::string_view name, Scope& scope) {
    const std::size_t colon = tokens_.find(head, ":");
    Type type{.layout = plain_type("int").value(), .is_certain = true};
    if (colon < head.end) type = whole_type(tokens_, {colon + 1, head.end}, scope).value_or(Type{});
    type.layout.spelling = name;
    Scope& members = new_scope(scope, Scope::Kind::name_space);
    scope.owner().declare(name, {.kind = Entity::Kind::type, .type = type, .inner = &members});

    Term next = whole_number(0);
    for (const Range item : tokens_.items(tokens_.inside(head.end))) {
        if (item.empty()) continue;
        if (tokens_[item.begin + 1] == "=") next = value_of(tokens_, {item.begin + 2, item.end}, members).number();
        if (tokens_.differs_on_host(item)) next = {};
        Entity enumerator{.kind = Entity::Kind::variable, .value = {.sides = {next}}};
        if (colon < head.end) enumerator.value = as_type(enumerator.value, type);
        members.declare(tokens_[item.begin], enumerator);
        if (!is_one_of(tokens_[head.begin + 1], {"class", "struct"})) scope.declare(tokens_[item.begin], enumerator);
        next = combined("+", next, whole_number(1));
    }
    return type;
}

void CodeReader::read_aliases(Range range, const Type& base, Scope& scope) {
    for (const Range item : tokens_.items(range)) {
        std::size_t at = item.begin;
        const Type type = with_pointers(base, tokens_, at);
        if (!tokens_.is_name(at)) continue;
        const bool is_plain = at + 1 == item.end && !tokens_.differs_on_host(item);
        // This may be `typedef struct A {...} A`, whose members must stay reachable.
        Entity& alias = scope.names[tokens_[at]];
        alias = {.kind = Entity::Kind::type, .type = is_plain ? type : Type{}, .home = &scope, .inner = alias.inner};
    }
}

bool CodeReader::read_variables(Range range, Scope& scope) {
    std::size_t start = range.begin;
    const auto base = read_type(tokens_, start, scope);
    if (!base) return false;
    // This only moves `at` to the first declared name.
    std::size_t at = start;
    with_pointers(*base, tokens_, at);
    if (base->is_auto && tokens_[at] == "[") {
        read_uses({tokens_.next(at), range.end}, scope);
        for (const Range name : tokens_.items(tokens_.inside(at))) scope.declare(tokens_[name.begin], {});
        return true;
    }
    const bool name_ends = at + 1 == range.end || is_one_of(tokens_[at + 1], {"=", "(", "{", "[", ",", ":"});
    if (at >= range.end || !tokens_.is_name(at) || !name_ends) return false;
    read_declarators({start, range.end}, *base, scope);
    return true;
}

void CodeReader::read_declarators(Range range, const Type& base, Scope& scope) {
    for (const Range item : tokens_.items(range)) {
        std::size_t name = item.begin;
        Type type = with_pointers(base, tokens_, name);
        if (name >= item.end || !tokens_.is_name(name)) continue;
        std::size_t at = name + 1;
        for (; at < item.end && tokens_[at] == "["; at = tokens_.next(at)) {
            const Term length = value_of(tokens_, tokens_.inside(at), scope).number();
            type = {.layout = array_of(type.layout, length), .is_static = type.is_static};
        }
        if (scope.kind == Scope::Kind::record && !type.is_static) {
            const bool is_laid_out_plainly = tokens_[at] != ":" && !type.is_reference;
            scope.members.push_back(is_laid_out_plainly ? type.layout : Declaration{});
            scope.members.back().name = tokens_[name];
        }
        // The name is in scope in its own initialiser.
        variables_.declare(scope, name, type, {});
        read_uses({at, item.end}, scope);
        // Any variable in the initialiser of a reference may later be changed through that reference.
        if (type.is_reference && !type.is_const) {
            for (std::size_t i = at; i < item.end; ++i) {
                if (!tokens_.is_name(i)) continue;
                if (Entity* bound = look_up(scope, tokens_[i])) variables_.let_escape(*bound);
            }
        }

        Operand value;
        if (tokens_[at] == "=" && tokens_[at + 1] == "{") ++at;
        if (at == item.end) {
            if (type.is_dim3 && !type.is_static) value = constructed(tokens_, type, {}, scope);
        } else if (tokens_[at] == "=") {
            value = as_type(value_of(tokens_, {at + 1, item.end}, scope), type);
        } else if (tokens_[at] != ":" && tokens_.next(at) == item.end) {
            value = constructed(tokens_, type, tokens_.inside(at), scope);
        }
        variables_.declare(scope, name, type, value);
    }
}

}  // namespace warpbench::cxx
