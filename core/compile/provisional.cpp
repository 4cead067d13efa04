#include "compile/provisional.hpp"

#include "compile/library_headers.hpp"
#include "compile/parked/parked_tools.hpp"
#include "compile/steps/read_build.hpp"
#include "compile/steps/steps.hpp"
#include "names/names.hpp"
#include "parse/pairing.hpp"

#include <algorithm>

namespace warpbench {
namespace {

LoneKernel as_lone_kernel(const Build& build, const Function& kernel) {
    const std::string_view expression = without_origin(kernel.short_name);
    const std::string_view qualified = before(expression, "<");
    const std::size_t colon = qualified.rfind(':');
    const std::string_view name = colon == std::string_view::npos ? qualified : qualified.substr(colon + 1);
    const bool is_overloaded = std::ranges::count(build.kernels, kernel.short_name, &Function::short_name) > 1;
    return {std::string(name), is_overloaded ? "" : std::string(expression)};
}

/// The parked preprocessor is given the unsaved headers by the gate library, so the recipe needs no mirror for them.
Result<Recipe> recipe_without_mirror(const BuildInputs& inputs, const fs::path& scratch, ParkedTools& tools,
                                     const std::stop_token& stop) {
    const Snapshot bare{inputs.snapshot.path, ""};
    return make_recipe({inputs.toolkit, bare, inputs.flags}, scratch, &tools, stop);
}

}  // namespace

void prepare_for_provisional_builds(const Toolkit& toolkit, const Build& whole, const Function& kernel,
                                    const CompileOptions& options, const std::stop_token& stop) {
    const auto flags = flags_with_own_headers(whole.config, whole.snapshot.path, toolkit);
    if (!options.parked_tools || !whole.snapshot.traits().is_cuda || !flags) return;
    parked::LoneKernelTools& tools = options.parked_tools->for_lone_kernel();
    if (!tools.follow(whole, HeaderOwners(toolkit, *flags))) return;

    const auto scratch = ScratchFolder::create();
    if (!scratch) return;
    const BuildInputs inputs{toolkit, whole.snapshot, *flags};
    const auto recipe = recipe_without_mirror(inputs, scratch->path(), *options.parked_tools, stop);
    if (!recipe) return;
    const RunOptions run = options_for_steps(options.limits, stop);
    tools.prepare(*recipe, whole.snapshot, as_lone_kernel(whole, kernel), options.limits, run);
}

Result<ProvisionalBuild> compile_provisionally(const Toolkit& toolkit, const Snapshot& snapshot, const Config& config,
                                               const Build& earlier, const Function& kernel,
                                               const CompileOptions& options, const std::stop_token& stop) {
    if (!options.parked_tools || !snapshot.traits().is_cuda)
        return fail(ErrorKind::bad_input, "a provisional build needs a CUDA source and parked tools");
    Config as_built = config;
    as_built.toolkit = toolkit.root;
    if (as_built != earlier.config) return fail(ErrorKind::bad_input, "the flags have changed");
    // The functions that a pointer may call depend on the other kernels, for instance on the objects that they
    // construct. So leaving those kernels out could change this one's code.
    if (contains(earlier.ptx, ".callprototype"))
        return fail(ErrorKind::bad_input, "the source calls through a pointer");
    WB_TRY(flags, flags_with_own_headers(config, snapshot.path, toolkit));
    const BuildInputs inputs{toolkit, snapshot, flags};
    WB_TRY(scratch, ScratchFolder::create());
    WB_TRY(recipe, recipe_without_mirror(inputs, scratch.path(), *options.parked_tools, stop));
    WB_TRY(output, run_recipe_for_lone_kernel(recipe, inputs, as_lone_kernel(earlier, kernel), options.limits,
                                              *options.parked_tools, stop));
    WB_TRY(build, read_build(output, inputs, config));
    const Function* same = find_counterpart(build.kernels, kernel);
    if (same == nullptr) return fail(ErrorKind::bad_input, "the source no longer has {}", kernel.short_name);
    std::string name = same->name;
    return ProvisionalBuild{std::move(build), std::move(name)};
}

}  // namespace warpbench
