#include "experiment/contender.hpp"

#include "compile/link.hpp"
#include "launch/expression.hpp"
#include "launch/resolve_launch.hpp"
#include "parse/cubin.hpp"
#include "project/source.hpp"

namespace warpbench {
namespace {

/// The driver refuses any other block than `.reqntid`'s, and does not say why.
Result<> check_required_block(std::string_view ptx, const Launch& launch) {
    const auto head = before(after(ptx, fmt::format(".entry {}(", launch.kernel)), "{");
    const auto stated = trim(before(after(head, ".reqntid"), "\n"));
    if (stated.empty()) return {};
    Dimensions required{1, 1, 1};
    const auto sizes = split(stated, ',');
    for (std::size_t i = 0; i < std::min(sizes.size(), required.size()); ++i)
        required[i] = parse_number<std::uint32_t>(trim(sizes[i])).value_or(launch.block[i]);
    if (required == launch.block) return {};
    return fail(ErrorKind::bad_input, "block: the kernel requires one of {}x{}x{} threads", required[0], required[1],
                required[2]);
}

Result<std::string> compile_for_link(const Entrant& entrant, const std::string& source, const CompileOptions& options,
                                     const std::stop_token& stop) {
    WB_TRY(snapshot, load_snapshot(absolute_path(entrant.spec.folder / source)));
    WB_TRY(build, compile(entrant.toolkit, snapshot, entrant.build->config, options, stop));
    if (build.ok()) return std::move(build.cubin);
    return fail(build.first_error());
}

}  // namespace

std::vector<LaunchSpec> launches_of(std::span<const LaunchSpec> launches, const Function& kernel) {
    std::vector<LaunchSpec> found;
    for (const auto& launch : launches) {
        if (answers_to(kernel, launch.kernel)) found.emplace_back(launch).kernel = kernel.name;
    }
    return found;
}

LaunchSpec launch_beside(const LaunchSpec& other, std::span<const LaunchSpec> launches, const Function& kernel) {
    auto own = launches_of(launches, kernel);
    // A guess does not run unasked.
    std::erase_if(own, [&](const LaunchSpec& launch) {
        return launch.is_guess && (!other.is_guess || launch.name != other.name);
    });
    const auto named = std::ranges::find(own, other.name, &LaunchSpec::name);
    LaunchSpec launch = named != own.end() ? *named : (own.empty() ? other : own.front());
    launch.kernel = kernel.name;
    return launch;
}

bool needs_sm_count(const Entrant& entrant) {
    return entrant.spec.mentions(sm_count_name) && !entrant.parameters.contains(sm_count_name);
}

Result<Launch> make_launch(const Entrant& entrant, const std::optional<Gpu>& gpu,
                           std::span<const std::string> more_cubins) {
    const Build& build = *entrant.build;
    const auto subject = fmt::format("launch '{}'", entrant.spec.name);
    WB_TRY(kernel, about(subject, find_kernel(build.kernels, entrant.spec.kernel)));
    WB_TRY(variables, read_variables(build.cubin_of(*kernel)));
    for (const auto& cubin : more_cubins) {
        WB_TRY(more, read_variables(cubin));
        std::ranges::copy(more, std::back_inserter(variables));
    }
    Parameters names = entrant.parameters;
    if (gpu) names.emplace(sm_count_name, std::int64_t{gpu->sm_count});
    WB_TRY(launch, resolve_launch(entrant.spec, names, *kernel, variables));
    WB_CHECK(about(subject, check_required_block(build.ptx, launch)));
    return std::move(launch);
}

Result<Contender> make_contender(const Entrant& entrant, const std::optional<Gpu>& gpu, const CompileOptions& options,
                                 const std::stop_token& stop) {
    const Build& build = *entrant.build;
    WB_TRY(kernel,
           about(fmt::format("launch '{}'", entrant.spec.name), find_kernel(build.kernels, entrant.spec.kernel)));
    const std::string& own = build.cubin_of(*kernel);
    // One launch serves configs with and without -rdc, and the latter have nothing to link.
    if (!is_relocatable(own)) {
        WB_TRY(launch, make_launch(entrant, gpu));
        // The PTX of a compiled file may be that of several modules, or of another target.
        return Contender{own, build.modules ? "" : build.ptx, build.config.target, std::move(launch)};
    }
    std::vector<std::string> cubins;
    for (const auto& source : entrant.spec.link) {
        WB_TRY(cubin, about(fmt::format("launch '{}': link: {}", entrant.spec.name, source),
                            compile_for_link(entrant, source, options, stop)));
        cubins.push_back(std::move(cubin));
    }
    WB_TRY(launch, make_launch(entrant, gpu, cubins));
    cubins.insert(cubins.begin(), own);
    WB_TRY(linked, link_cubins(entrant.toolkit, build.config.target, cubins, stop));
    return Contender{std::move(linked), "", build.config.target, std::move(launch)};
}

}  // namespace warpbench
