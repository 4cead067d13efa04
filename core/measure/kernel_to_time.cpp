#include "measure/kernel_to_time.hpp"

#include "compile/steps/link.hpp"
#include "launch/expression.hpp"
#include "launch/resolve_launch.hpp"
#include "names/kernel_lookup.hpp"
#include "parse/binary/cubin.hpp"
#include "project/source.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// The driver refuses any other block than the required one, and does not say why.
Result<> check_required_block(std::string_view ptx, const Launch& launch) {
    const Dimensions required = required_block(ptx, launch.kernel).value_or(launch.block);
    if (required == launch.block) return {};
    return fail(ErrorKind::bad_input, "block: the kernel requires a block of {}x{}x{} threads", required[0],
                required[1], required[2]);
}

Result<std::string> compile_for_link(const KernelToTime& to_time, const std::string& source,
                                     const CompileOptions& options, const std::stop_token& stop) {
    WB_TRY(snapshot, load_snapshot(absolute_path(to_time.spec.folder / source)));
    WB_TRY(build, compile(to_time.toolkit, snapshot, to_time.build->config, options, stop));
    if (build.ok()) return std::move(build.cubin);
    return fail(build.first_error());
}

/// Returns the PTX that the driver may compile in place of a kernel's cubin, or an empty text.
std::string ptx_to_run(const Build& build, const Function& kernel) {
    if (!build.modules) return build.ptx;
    // The PTX that a compiled file's build shows may be that of an earlier target.
    const auto found = build.modules->ptx.find(kernel.module);
    if (found == build.modules->ptx.end()) return "";
    auto rest = after(found->second, "\n.target ");
    return consume_while(rest, is_word_char) == build.config.target.name() ? found->second : "";
}

}  // namespace

std::optional<Dimensions> required_block(std::string_view ptx, std::string_view kernel) {
    const auto head = before(after(ptx, fmt::format(".entry {}(", kernel)), "{");
    const auto stated = trim(before(after(head, ".reqntid"), "\n"));
    Dimensions required{1, 1, 1};
    const auto sizes = split(stated, ',');
    for (std::size_t i = 0; i < std::min(sizes.size(), required.size()); ++i)
        required[i] = parse_number<std::uint32_t>(trim(sizes[i])).value_or(0);
    if (stated.empty() || volume(required) == 0) return std::nullopt;
    return required;
}

bool KernelToTime::runs_as(const KernelToTime& other) const {
    if (spec != other.spec || parameters != other.parameters) return false;
    return build->has_the_code_of(*other.build);
}

bool needs_sm_count(const KernelToTime& to_time) {
    return to_time.spec.mentions(sm_count_name) && !to_time.parameters.contains(sm_count_name);
}

Result<Launch> make_launch(const KernelToTime& to_time, const std::optional<Gpu>& gpu,
                           std::span<const std::string> more_cubins) {
    const Build& build = *to_time.build;
    const auto subject = fmt::format("launch '{}'", to_time.spec.name);
    WB_TRY(kernel, about(subject, find_kernel(build.kernels, to_time.spec.kernel)));
    WB_TRY(variables, read_variables(build.cubin_of(*kernel)));
    for (const auto& cubin : more_cubins) {
        WB_TRY(more, read_variables(cubin));
        std::ranges::copy(more, std::back_inserter(variables));
    }
    Parameters names = to_time.parameters;
    if (gpu) names.emplace(sm_count_name, std::int64_t{gpu->sm_count});
    WB_TRY(launch, resolve_launch(to_time.spec, names, *kernel, variables));
    WB_CHECK(about(subject, check_required_block(build.ptx, launch)));
    return std::move(launch);
}

Result<RunnableKernel> make_runnable(const KernelToTime& to_time, const std::optional<Gpu>& gpu,
                                     const CompileOptions& options, const std::stop_token& stop) {
    const Build& build = *to_time.build;
    WB_TRY(kernel,
           about(fmt::format("launch '{}'", to_time.spec.name), find_kernel(build.kernels, to_time.spec.kernel)));
    const std::string& own = build.cubin_of(*kernel);
    // The same launch serves configs with and without -rdc. Without it, the sources that the launch names are not
    // linked.
    if (!is_relocatable(own)) {
        WB_TRY(launch, make_launch(to_time, gpu));
        return RunnableKernel{own, ptx_to_run(build, *kernel), build.config.target, std::move(launch)};
    }
    std::vector<std::string> cubins;
    for (const auto& source : to_time.spec.link) {
        WB_TRY(cubin, about(fmt::format("launch '{}': link: {}", to_time.spec.name, source),
                            compile_for_link(to_time, source, options, stop)));
        cubins.push_back(std::move(cubin));
    }
    WB_TRY(launch, make_launch(to_time, gpu, cubins));
    cubins.insert(cubins.begin(), own);
    WB_TRY(linked, link_cubins(to_time.toolkit, build.config.target, cubins, stop));
    return RunnableKernel{std::move(linked), "", build.config.target, std::move(launch)};
}

std::string how_to_build_for(Target gpu, const KernelToTime& to_time) {
    const Toolkit& toolkit = to_time.toolkit;
    if (to_time.build->modules) return fmt::format("compile the file's source again, with code for {}", gpu.name());
    if (toolkit.supports(gpu)) return "build for " + gpu.name();
    const std::string remedy = toolkit.where_to_find(gpu);
    return fmt::format("CUDA {} has no {}. {}", toolkit.version, gpu.name(),
                       remedy.empty() ? "Install a toolkit with that target" : remedy);
}

Error with_possible_advice(Error error, std::span<const KernelToTime> sides) {
    constexpr std::string_view advice = "; build for ";
    const auto gpu = Target::parse(after(error.message, advice));
    if (error.kind != ErrorKind::missing_gpu || !gpu) return error;
    const auto refused = std::ranges::find_if(sides, [&error](const KernelToTime& side) {
        return contains(error.message, side.build->config.target.name() + " code");
    });
    const KernelToTime& side = refused != sides.end() ? *refused : sides.front();
    error.message = fmt::format("{}; {}", before(error.message, advice), how_to_build_for(*gpu, side));
    return error;
}

}  // namespace warpbench
