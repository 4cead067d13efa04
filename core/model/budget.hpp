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
enum class GuardedFigure : std::uint8_t {
    registers,
    spills,
    stack,
    shared,
    occupancy,
    sector_waste,
    bank_waste,
    hazards
};
/// The figures that a build gives, and that a baseline stores.
inline constexpr std::array built_figures{GuardedFigure::registers, GuardedFigure::spills, GuardedFigure::stack,
                                          GuardedFigure::shared, GuardedFigure::occupancy};
/// The figures that only a trace gives. A waste is a kernel's count divided by the ideal count, so it is at least 1.
inline constexpr std::array traced_figures{GuardedFigure::sector_waste, GuardedFigure::bank_waste,
                                           GuardedFigure::hazards};
inline constexpr std::array all_guarded{
    GuardedFigure::registers, GuardedFigure::spills,       GuardedFigure::stack,      GuardedFigure::shared,
    GuardedFigure::occupancy, GuardedFigure::sector_waste, GuardedFigure::bank_waste, GuardedFigure::hazards};

constexpr bool needs_a_trace(GuardedFigure figure) {
    return figure >= GuardedFigure::sector_waste;
}
constexpr bool is_a_waste(GuardedFigure figure) {
    return figure == GuardedFigure::sector_waste || figure == GuardedFigure::bank_waste;
}

/// Returns the figure's name in `--budget`, the project file and JSON.
std::string_view to_string(GuardedFigure figure);

/// Limits on a kernel's figures. They hold for every kernel and target, unless `kernel` or `target` narrows them.
struct Budget {
    std::string name{};  ///< Its name in the project file. A budget from the command line has none.
    std::string kernel{};
    std::optional<Target> target{};
    std::map<GuardedFigure, double> limits{};
    bool is_shared = false;  ///< It is from warpbench.toml, so its kernel may be in any of the project's sources.

    bool operator==(const Budget&) const = default;
};

}  // namespace warpbench
