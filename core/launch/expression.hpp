#pragma once

#include "model/measurement.hpp"
#include "support/error.hpp"

#include <array>
#include <string>
#include <string_view>

namespace warpbench {

/// The built-in names of a launch's expressions. A parameter with the same name takes precedence.
constexpr std::string_view sm_count_name = "sm_count";
constexpr std::string_view block_size_name = "block_size";
inline constexpr std::array<std::string_view, 3> block_axis_names{"block_x", "block_y", "block_z"};

/// Works out an expression such as "cdiv(N, 256) * 4". It has + - * / % << >>, parentheses, cdiv, min, max and sizeof.
/// Comparisons, && || and ! give 0 or 1. Integers are exact, signed and 64 bits wide, and overflow is an error. An
/// expression library is not used, because it would compute in doubles and silently round counts above 2^53.
Result<Number> evaluate(std::string_view expression, const Parameters& names = {});

bool is_true(Number number);
/// Whether `name` is a whole word of the expression.
bool has_name(std::string_view expression, std::string_view name);
/// Returns the name under which `evaluate` looks for the size of a template's type parameter.
std::string size_name(std::string_view type);

/// Fails for a value with a fraction.
Result<std::int64_t> to_integer(Number number);
Result<std::int64_t> integer_between(std::int64_t low, std::int64_t high, std::string_view expression,
                                     const Parameters& names);
/// Writes a number so that `evaluate` reads it back as the same number, of the same type.
std::string to_text(Number number);

}  // namespace warpbench
