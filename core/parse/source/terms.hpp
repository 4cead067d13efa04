#pragma once

#include "model/scalar.hpp"

#include <functional>
#include <optional>

namespace warpbench::cxx {

/// A number in host code: a constant, a formula of placeholders such as `$v3`, or neither when nothing is known.
struct Term {
    ScalarType type = ScalarType::i32;
    std::optional<Number> constant{};
    std::string formula{};  ///< It always has a whole value, even when `type` is floating.
    /// If this is set, the value is `formula` divided by it, with its fraction. A launch's expression can hold such a
    /// value only after it has been rounded.
    std::string divisor{};

    bool is_known() const { return constant || !formula.empty(); }
    /// Returns the term as a launch's expression, which is empty if it is not known.
    std::string text() const;
};

inline Term whole_number(std::int64_t value, ScalarType type = ScalarType::i32) {
    return {.type = type, .constant = value};
}

// These follow the rules of C++. Where those leave the result undefined, it is not known.
Term literal_term(std::string_view token);
Term converted(const Term& term, ScalarType type);
/// Besides the operators of C++, `op` may be "min", "max" or "cdiv".
Term combined(std::string_view op, const Term& left, const Term& right);
Term rounded_up(const Term& term);
ScalarType common_type(ScalarType a, ScalarType b);

/// Replaces each placeholder of a formula. The result is empty if any replacement is empty, or if it gets too long.
std::string substituted(std::string_view formula, const std::function<std::string(std::string_view)>& replacement);

}  // namespace warpbench::cxx
