#pragma once

#include "model/function.hpp"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// Makes a name fit for a table or a list. A long one loses its namespaces, which would crowd out the distinctive part.
std::string compact_name(std::string_view name);

/// Cuts the middle out of a text that is too long for a column.
std::string shortened(std::string text);

/// Applies `shortened` to each name. Names that would become equal keep the parts in which they differ, even if they
/// are then too long.
std::vector<std::string> shortened_apart(std::span<const std::string> names);

/// Cuts each name to about `longest` characters. The words in which a name differs from the others always stay.
std::vector<std::string> fitted_apart(std::span<const std::string> names, std::size_t longest);

/// Gives each function the briefest label that no function of another stable name has.
void label_functions(std::span<Function> functions);

}  // namespace warpbench
