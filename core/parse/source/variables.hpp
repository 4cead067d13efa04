#pragma once

#include "parse/source/scopes.hpp"

#include <set>
#include <span>

namespace warpbench::cxx {

/// Keeps the values of host variables while the code is read from top to bottom.
///
/// A value holds only if no path can have changed it. A change late in a loop also reaches the uses before it, so the
/// code is read twice with one object: the first reading finds the changes, and the second heeds them.
class Variables {
public:
    explicit Variables(const Tokens& tokens) : tokens_(tokens) {}

    /// Declares the variable whose name is the token at `position`. What `value` leaves unknown gets a placeholder.
    void declare(Scope& scope, std::size_t position, const Type& type, const Operand& value);
    void declare_parameters(Scope& scope, std::span<const Parameter> parameters);
    /// Follows an assignment that every path through the variable's block makes.
    void assign(Entity& variable, const Operand& value);
    /// Forgets the values that the statement which starts here is known to change.
    void start_statement(Scope& block, std::size_t position);
    /// Looks at the tokens around a variable's name, and forgets its value if they may change it.
    void note_use(Entity& variable, std::size_t position, Scope& scope);
    /// Makes a variable's value unknown from the current statement on, whatever is assigned to it later.
    void let_escape(Entity& variable);

    /// Writes a term with the kernel's arguments in place of the host's variables. The result is empty if it depends on
    /// any other variable.
    std::string in_terms_of(const Term& term, std::span<const Term> arguments) const;

private:
    Operand with_placeholders(Operand value, const Type& type);
    void forget(Entity& variable, const Scope& scope);
    bool takes_values(std::size_t parenthesis, Scope& scope) const;
    std::string expanded(std::string_view formula, std::span<const Term> arguments, int& steps_left) const;

    const Tokens& tokens_;
    std::map<std::string, std::string, std::less<>> formulas_;  ///< by placeholder; empty for a run-time value
    /// The start of each statement that may change a variable of its block, with that variable's name.
    std::map<std::size_t, std::set<std::string_view>> changes_;
    std::set<std::size_t> unsteady_;  ///< the positions of the variables that a lambda shares, and that change
};

}  // namespace warpbench::cxx
