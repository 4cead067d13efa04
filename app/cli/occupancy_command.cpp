#include "commands.hpp"
#include "project/budget_text.hpp"
#include "report/build/findings_report.hpp"

namespace warpbench::cli {

Result<CommandReport> OccupancyCommand::run(const Console& console) const {
    WB_TRY(target, Target::parse(arch));
    WB_TRY(limits, sm_limits(target));
    WB_TRY(shape, block.read());
    WB_TRY(static_bytes, parse_bytes("--static-shared", static_shared));
    const Occupancy occupancy(
        limits, {shape.threads.value_or(0), registers, static_bytes, shape.dynamic_shared_bytes.value_or(0), barriers});
    console.print(occupancy_text(target, occupancy));
    return CommandReport{.occupancy = std::pair(target, occupancy)};
}

}  // namespace warpbench::cli
