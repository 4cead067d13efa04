#include "request/targets.hpp"

#include <algorithm>

namespace warpbench {

Target nearest_target(std::vector<Target> choices, Target wanted) {
    if (choices.empty() || std::ranges::count(choices, wanted) > 0) return wanted;

    // The last one that fits wins, so a plain target sorts after its suffixed forms.
    std::ranges::sort(choices, {}, [](Target target) { return std::pair(target.number, target.suffix == 0); });
    Target nearest = choices.front();
    for (const Target& target : choices) {
        if (target.number <= wanted.number) nearest = target;
    }
    return nearest;
}

Target best_target(std::vector<Target> choices, const std::optional<Gpu>& gpu) {
    return nearest_target(std::move(choices), gpu ? gpu->target : Target{});
}

std::vector<Target> target_choices(const ConfigSpec& spec, const fs::path& source_folder, const Toolkit& toolkit) {
    auto requested = requested_targets(spec, source_folder);
    if (requested.empty()) return toolkit.targets;

    std::vector<Target> supported;
    for (const Target target : requested) {
        if (toolkit.supports(target)) supported.push_back(target);
    }
    return supported.empty() ? requested : supported;
}

}  // namespace warpbench
