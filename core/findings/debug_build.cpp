#include "findings/rules.hpp"

namespace warpbench {

std::vector<Finding> find_debug_build(const ExaminedFunction& subject) {
    const std::string& flag = subject.build.options.unoptimised_by;
    if (flag.empty()) return {};
    return {
        {.id = FindingId::debug_build,
         .place = subject.place(),
         .message = fmt::format("{} turns optimisation off: nothing here reflects an optimised build", flag),
         .advice = fmt::format("Drop {} before reading or timing this code. Source lines are kept without it.", flag)}};
}

}  // namespace warpbench
