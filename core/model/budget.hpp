#pragma once

#include "model/target.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace warpbench {

/// The figures that a check guards. Occupancy is a share, from 0 to 1, and the only one of which more is better.
enum class GuardedFigure : std::uint8_t { registers, spills, stack, shared, occupancy };
inline constexpr std::array all_guarded{GuardedFigure::registers, GuardedFigure::spills, GuardedFigure::stack,
                                        GuardedFigure::shared, GuardedFigure::occupancy};

/// Returns the figure's name in `--budget`, the project file and JSON.
std::string_view to_string(GuardedFigure figure);

/// Limits for every kernel on every target, or for some.
struct Budget {
    std::string name{};  ///< Its name in the project file. A budget from the command line has none.
    std::string kernel{};
    std::optional<Target> target{};
    std::map<GuardedFigure, double> limits{};

    bool operator==(const Budget&) const = default;
};

}  // namespace warpbench
