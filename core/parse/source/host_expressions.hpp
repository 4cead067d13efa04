#pragma once

#include "parse/source/scopes.hpp"

namespace warpbench::cxx {

/// Works out an expression of host code as far as the text settles it. It takes no notice of side effects.
Operand value_of(const Tokens& tokens, Range expression, Scope& scope);

/// Works out what the arguments in a pair of parentheses or braces make of a type.
Operand constructed(const Tokens& tokens, const Type& type, Range arguments, Scope& scope);

/// Converts a value as initialising a variable of that type does.
Operand as_type(const Operand& value, const Type& type);

}  // namespace warpbench::cxx
