#pragma once

#include "model/signature.hpp"
#include "parse/source/cxx_tokens.hpp"
#include "parse/source/terms.hpp"

namespace warpbench::cxx {

struct Scope;

/// A type with the words around it that say how a variable of it behaves.
struct Type {
    Declaration layout{};            ///< It has 0 bytes unless the type is plain, or a struct of plain members.
    std::string size_placeholder{};  ///< for a template's type parameter
    bool is_certain = false;         ///< If false, it is only a name in a place where a type may stand.
    bool is_auto = false;
    bool is_dim3 = false;
    bool is_const = false;
    bool is_static = false;
    bool is_volatile = false;
    bool is_reference = false;

    bool is_number() const {
        return layout.kind == Declaration::Kind::scalars && layout.count == 1 && layout.bytes > 0;
    }
};

/// A number, which is the first of `sides`, or a `dim3`.
struct Operand {
    std::array<Term, 3> sides{};
    bool is_dim3 = false;

    Term number() const { return is_dim3 ? Term{} : sides[0]; }
};

struct Parameter {
    std::string_view name;
    Type type;
};

/// What a name stands for.
struct Entity {
    enum class Kind : std::uint8_t { unknown, variable, type, name_space, function, kernel };

    Kind kind = Kind::unknown;
    Type type{};  ///< For a function, this is the type of its result.
    Operand value{};
    Scope* home = nullptr;     ///< where it is declared
    Scope* inner = nullptr;    ///< the members of a namespace, class or enum, or the surroundings of a function's body
    std::size_t position = 0;  ///< of its name's token

    bool is_changeable = false;  ///< It is a local number or `dim3` that is not const.
    bool is_captured = false;    ///< A lambda uses it, and may run at any later time.
    bool has_escaped = false;    ///< It may change where its name does not appear.

    std::vector<Parameter> parameters{};
    Range result{};  ///< the expression of a function that only returns one, and has no overloads
    bool is_defined = false;
    bool may_change_arguments = false;

    std::string kernel_name{};
};

struct Scope {
    enum class Kind : std::uint8_t { name_space, record, template_head, block };

    Kind kind = Kind::block;
    Scope* parent = nullptr;
    std::string prefix{};  ///< of a namespace, such as "a::b::"
    int lambda_depth = 0;
    bool may_hide_variables = false;  ///< It stands for a class whose members are not known.
    std::map<std::string_view, Entity> names{};
    std::vector<Scope*> used{};       ///< base classes, and the namespaces of using directives
    std::size_t statement_start = 0;  ///< of the statement of this block that is being read
    /// The data members of a record. One with 0 bytes stands for anything that makes the layout unknown.
    std::vector<Declaration> members{};

    /// Returns the scope that a declaration here adds its name to.
    Scope& owner();
    Entity& declare(std::string_view name, Entity entity);
};

/// A name such as `a::b<int>::c`, without template arguments after its last word.
struct Name {
    Entity* entity = nullptr;  ///< It is null for a name that the user's files do not declare.
    std::string_view last_word{};
    std::size_t end = 0;
    bool is_from_a_library = false;  ///< Its first word is not the user's, as in `std::min` or `size_t`.
};

/// Returns null if the name is not declared, and an unknown entity if it may mean several things.
Entity* look_up(Scope& scope, std::string_view name);
Name read_name(const Tokens& tokens, std::size_t at, Scope& scope);

/// Reads the type that a declaration starts with, and moves `at` past it. Returns nothing if there can be none.
std::optional<Type> read_type(const Tokens& tokens, std::size_t& at, Scope& scope);
/// Applies the `*`, `&` and `const` that stand before a declared name, and moves `at` past them.
Type with_pointers(Type type, const Tokens& tokens, std::size_t& at);
/// Returns the type that is all of `range`, if it certainly is one.
std::optional<Type> whole_type(const Tokens& tokens, Range range, Scope& scope);
std::vector<Parameter> read_parameters(const Tokens& tokens, Range range, Scope& scope);

/// Lays members out as C does. The result has 0 bytes if any of them has.
Declaration structure_of(std::vector<Declaration> members);

}  // namespace warpbench::cxx
