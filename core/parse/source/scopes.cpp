#include "parse/source/scopes.hpp"

#include "parse/source/plain_types.hpp"

namespace warpbench::cxx {
namespace {

/// Returns the entity for a name that may mean several things. Sharing one is safe, because only variables are changed.
Entity* ambiguous_entity() {
    static Entity unknown;
    return &unknown;
}

/// Looks in one scope, and then in those that it uses.
Entity* member_of(Scope& scope, std::string_view name) {
    if (const auto own = scope.names.find(name); own != scope.names.end()) return &own->second;
    constexpr std::size_t most_scopes = 64;
    if (scope.used.size() > most_scopes) return ambiguous_entity();
    std::vector<Scope*> reached = scope.used;
    Entity* found = nullptr;
    for (std::size_t i = 0; i < reached.size(); ++i) {
        if (reached.size() > most_scopes) return ambiguous_entity();
        Scope& other = *reached[i];
        if (const auto own = other.names.find(name); own != other.names.end()) {
            if (found != nullptr && found != &own->second) return ambiguous_entity();
            found = &own->second;
            continue;
        }
        if (other.used.size() > most_scopes) return ambiguous_entity();
        for (Scope* further : other.used) {
            if (std::ranges::count(reached, further) == 0) reached.push_back(further);
        }
    }
    return found;
}

bool starts_an_expression(std::string_view word) {
    return is_one_of(word, {"return", "delete", "new", "throw", "goto", "sizeof", "co_return", "co_yield", "co_await",
                            "not", "operator", "else", "case", "asm", "__asm__"});
}

/// Applies a word such as `const` or `inline`. Returns false for any other word.
bool apply_specifier(std::string_view word, Type& type) {
    if (word == "const" || word == "constexpr") {
        type.is_const = true;
    } else if (word == "static" || word == "extern" || word == "thread_local") {
        type.is_static = true;
    } else if (word == "volatile" || word == "mutable") {
        type.is_volatile = true;
    } else {
        return is_one_of(word, {"inline", "typename", "struct", "class", "union", "enum", "register", "friend",
                                "consteval", "constinit", "__global__", "__device__", "__host__", "__layout__"});
    }
    return true;
}

Type named_type(const Name& name) {
    if (name.entity != nullptr) return name.entity->kind == Entity::Kind::type ? name.entity->type : Type{};
    if (!name.is_from_a_library) return {};
    if (name.last_word == "dim3") return {.is_certain = true, .is_dim3 = true};
    const auto plain = plain_type(name.last_word);
    return {.layout = plain.value_or(Declaration{}), .is_certain = plain.has_value()};
}

std::uint64_t alignment_of(const Declaration& declared) {
    // The depth is bounded, because `structure_of` limits the members at all levels together.
    std::uint64_t alignment = size_of(declared.scalar);
    if (declared.kind == Declaration::Kind::pointer) return declared.bytes;
    if (declared.kind == Declaration::Kind::vector && declared.count != 3)
        return std::min<std::uint64_t>(declared.bytes, 16);
    for (const Declaration& member : declared.members) alignment = std::max(alignment, alignment_of(member));
    return alignment;
}

std::size_t parts_of(const Declaration& declared) {
    std::size_t parts = 1;
    for (const Declaration& member : declared.members) parts += parts_of(member);
    return parts;
}

}  // namespace

Scope& Scope::owner() {
    Scope* scope = this;
    while (scope->kind == Kind::template_head) scope = scope->parent;
    return *scope;
}

Entity& Scope::declare(std::string_view name, Entity entity) {
    entity.home = this;
    return names.insert_or_assign(name, std::move(entity)).first->second;
}

Entity* look_up(Scope& scope, std::string_view name) {
    Entity* through_a_directive = nullptr;
    bool may_be_hidden = false;
    for (Scope* each = &scope; each != nullptr; each = each->parent) {
        Entity* found = member_of(*each, name);
        may_be_hidden = may_be_hidden || each->may_hide_variables;
        if (found == nullptr) continue;
        if (may_be_hidden && found->kind == Entity::Kind::variable) return ambiguous_entity();
        // A using directive does not hide the names of the scopes around it, as a declaration does.
        if (through_a_directive != nullptr && found != through_a_directive) return ambiguous_entity();
        if (found->home == each || each->kind == Scope::Kind::record) return found;
        through_a_directive = found;
    }
    return through_a_directive;
}

Name read_name(const Tokens& tokens, std::size_t at, Scope& scope) {
    Scope* start = &scope;
    if (tokens[at] == "::") {
        while (start->parent != nullptr) start = start->parent;
        ++at;
    }
    Name name{look_up(*start, tokens[at]), tokens[at], at + 1};
    name.is_from_a_library = name.entity == nullptr;
    while (true) {
        const bool is_variable = name.entity != nullptr && name.entity->kind == Entity::Kind::variable;
        const std::size_t colons = is_variable ? name.end : tokens.after_angles(name.end);
        if (tokens[colons] != "::" || !tokens.is_name(colons + 1)) return name;
        // A template's members depend on its arguments and its specialisations.
        const bool is_instance = colons != name.end;
        const bool has_members = name.entity != nullptr && name.entity->inner != nullptr && !is_instance;
        name.is_from_a_library = name.is_from_a_library && is_one_of(name.last_word, {"std", "cuda"});
        name.last_word = tokens[colons + 1];
        name.entity = has_members ? member_of(*name.entity->inner, name.last_word) : nullptr;
        name.end = colons + 2;
    }
}

std::optional<Type> read_type(const Tokens& tokens, std::size_t& at, Scope& scope) {
    Type specifiers;
    std::optional<Type> type;
    std::string keywords;
    while (tokens.is_name(at) || tokens[at] == "::") {
        const std::string_view word = tokens[at];
        if (apply_specifier(word, specifiers)) {
            ++at;
        } else if (is_type_keyword(word)) {
            keywords.append(keywords.empty() ? "" : " ").append(word);
            ++at;
        } else if (type || !keywords.empty() || starts_an_expression(word)) {
            break;
        } else if (word == "auto") {
            type = Type{.is_certain = true, .is_auto = true};
            ++at;
        } else if (is_one_of(word, {"decltype", "typeof", "__typeof__"})) {
            type = Type{.is_certain = true};
            at = tokens.next(at + 1);
        } else {
            const Name name = read_name(tokens, at, scope);
            if (name.entity != nullptr && name.entity->kind == Entity::Kind::variable) return std::nullopt;
            at = tokens.after_angles(name.end);
            type = at == name.end ? named_type(name) : Type{};
        }
    }
    if (!keywords.empty()) type = Type{.layout = plain_type(keywords).value_or(Declaration{}), .is_certain = true};
    if (!type) return std::nullopt;
    type->is_const = type->is_const || specifiers.is_const;
    type->is_volatile = type->is_volatile || specifiers.is_volatile;
    type->is_static = specifiers.is_static;
    return type;
}

Type with_pointers(Type type, const Tokens& tokens, std::size_t& at) {
    for (;; ++at) {
        if (tokens[at] == "*") {
            type = {.layout = pointer_to(type.layout, type.is_const),
                    .is_certain = type.is_certain,
                    .is_static = type.is_static};
        } else if (tokens[at] == "&" || tokens[at] == "&&") {
            type.is_reference = true;
        } else if (tokens[at] != "..." && !apply_specifier(tokens[at], type)) {
            return type;
        }
    }
}

std::optional<Type> whole_type(const Tokens& tokens, Range range, Scope& scope) {
    std::size_t at = range.begin;
    const auto base = read_type(tokens, at, scope);
    if (!base || !base->is_certain) return std::nullopt;
    Type type = with_pointers(*base, tokens, at);
    if (at != range.end || tokens.differs_on_host(range)) return std::nullopt;
    return type;
}

std::vector<Parameter> read_parameters(const Tokens& tokens, Range range, Scope& scope) {
    std::vector<Parameter> parameters;
    if (range.end == range.begin + 1 && tokens[range.begin] == "void") return parameters;
    const std::vector<Range> items = tokens.items(range);
    parameters.reserve(items.size());
    for (const Range item : items) {
        std::size_t at = item.begin;
        Type type = read_type(tokens, at, scope).value_or(Type{});
        type = with_pointers(std::move(type), tokens, at);
        // This is a pointer to an array or a function, as in `float (*rows)[8]`.
        if (tokens[at] == "(") {
            ++at;
            type = with_pointers({}, tokens, at);
        }
        const bool is_named = at < item.end && tokens.is_name(at);
        if (tokens[is_named ? at + 1 : at] == "[") type = {.layout = pointer_to(type.layout, type.is_const)};
        parameters.push_back({is_named ? tokens[at] : "", std::move(type)});
    }
    return parameters;
}

Declaration structure_of(std::vector<Declaration> members) {
    constexpr std::size_t most_parts = 128;
    const auto aligned = [](std::uint64_t offset, std::uint64_t step) { return (offset + step - 1) / step * step; };
    Declaration whole{.kind = Declaration::Kind::structure, .members = std::move(members)};
    if (parts_of(whole) > most_parts) return {};
    for (Declaration& member : whole.members) {
        if (member.bytes == 0) return {};
        member.offset = aligned(whole.bytes, alignment_of(member));
        whole.bytes = member.offset + member.bytes;
    }
    whole.bytes = aligned(whole.bytes, alignment_of(whole));
    return whole;
}

}  // namespace warpbench::cxx
