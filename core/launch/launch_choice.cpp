#include "launch/launch_choice.hpp"

#include "names/kernel_lookup.hpp"

#include <algorithm>

namespace warpbench {

LaunchWish LaunchWish::named_or_confirmed(std::string name) {
    return {std::move(name), Naming::required, Guesses::only_the_named};
}

bool LaunchWish::allows(const LaunchSpec& launch) const {
    const bool is_named = !name.empty() && launch.name == name;
    if (naming == Naming::required && !name.empty() && !is_named) return false;
    if (!launch.is_guess || guesses == Guesses::any) return true;
    return guesses == Guesses::only_the_named && is_named;
}

LaunchSpec applied_to(LaunchSpec launch, const Function& kernel) {
    launch.kernel = kernel.name;
    return launch;
}

std::vector<LaunchSpec> launches_of(std::span<const LaunchSpec> launches, const Function& kernel) {
    std::vector<LaunchSpec> own;
    for (const LaunchSpec& launch : launches) {
        if (answers_to(kernel, launch.kernel)) own.push_back(applied_to(launch, kernel));
    }
    return own;
}

std::optional<LaunchSpec> choose_launch(std::span<const LaunchSpec> launches, const Function& kernel,
                                        const LaunchWish& wish) {
    auto allowed = launches_of(launches, kernel);
    std::erase_if(allowed, [&wish](const LaunchSpec& launch) { return !wish.allows(launch); });
    if (allowed.empty()) return std::nullopt;

    const auto named = std::ranges::find(allowed, wish.name, &LaunchSpec::name);
    return named != allowed.end() ? *named : allowed.front();
}

}  // namespace warpbench
