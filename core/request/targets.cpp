#include "request/targets.hpp"

#include <algorithm>

namespace warpbench {
namespace {

bool are_of_one_family(Target a, Target b) {
    return a.number / 10 == b.number / 10;
}

}  // namespace

bool runs_on(Target target, Target gpu) {
    if (target.suffix == 'a') return target.number == gpu.number;
    if (target.suffix == 'f' && !are_of_one_family(target, gpu)) return false;
    return target.number <= gpu.number;
}

Target nearest_target(std::vector<Target> choices, Target wanted) {
    if (choices.empty() || std::ranges::count(choices, wanted) > 0) return wanted;

    const auto runs = [wanted](Target target) { return runs_on(target, wanted); };
    if (std::ranges::any_of(choices, runs)) std::erase_if(choices, std::not_fn(runs));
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

Target target_for_gpu(const CompiledFile& file, Target gpu) {
    // Unlike a build of a source, a compiled file may have a cubin without its PTX.
    std::vector<Target> runnable;
    for (const CompiledModule& module : file.modules) {
        for (const CompiledPart& part : module.parts) {
            const bool is_native = part.kind == CompiledPart::Kind::cubin && are_of_one_family(part.target, gpu);
            if (runs_on(part.target, gpu) && (is_native || part.kind == CompiledPart::Kind::ptx))
                runnable.push_back(part.target);
        }
    }
    return nearest_target(runnable.empty() ? file.targets() : runnable, gpu);
}

}  // namespace warpbench
