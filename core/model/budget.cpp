#include "model/budget.hpp"

namespace warpbench {

std::string_view to_string(GuardedFigure figure) {
    constexpr auto names = std::to_array<std::string_view>(
        {"registers", "spills", "stack", "shared", "occupancy", "sector_waste", "bank_waste", "hazards"});
    return names.at(static_cast<std::size_t>(figure));
}

}  // namespace warpbench
