#pragma once

#include "model/function.hpp"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// Makes a name fit for a table or a list. A long one loses its namespaces, which hide what tells it from the others.
std::string compact_name(std::string_view name);

/// Cuts the middle out of a text that is too long for a column.
std::string shortened(std::string text);

/// Shortens each of some names, and keeps what tells it from the others, even if it then stays longer.
std::vector<std::string> shortened_apart(std::span<const std::string> names);

/// Cuts each of some names to about `longest` characters. The words that tell a name from the others always stay.
std::vector<std::string> fitted_apart(std::span<const std::string> names, std::size_t longest);

/// Gives each function the briefest label that no function of another stable name has.
void label_functions(std::span<Function> functions);

}  // namespace warpbench
