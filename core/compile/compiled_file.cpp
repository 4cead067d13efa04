#include "compile/compiled_file.hpp"

#include "compile/module_reader.hpp"
#include "parse/binary/cubin.hpp"
#include "parse/labels.hpp"
#include "parse/names.hpp"
#include "support/run_command.hpp"
#include "support/scratch_folder.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

/// Runs cuobjdump in `folder`, on a link with a plain name, since it names what it extracts after its input.
Result<CommandResult> run_cuobjdump(const Tool& cuobjdump, const fs::path& file, std::vector<std::string> arguments,
                                    const fs::path& folder, const CompileLimits& limits, const std::stop_token& stop) {
    std::error_code ignored;
    fs::create_symlink(file, folder / "input", ignored);
    arguments.emplace_back("input");
    return run_command({cuobjdump.path, std::move(arguments), folder, compiler_environment(folder), {}, limits.memory},
                       {.deadline = Clock::now() + limits.time, .stop = stop});
}

enum class PartKind : std::uint8_t { cubin, ptx };

struct ExtractedPart {
    std::string label;
    std::string bytes;
};

Result<std::vector<ExtractedPart>> extract_parts(const CompiledFile& file, Target target, PartKind kind,
                                                 const CompileLimits& limits, const std::stop_token& stop) {
    const bool ptx = kind == PartKind::ptx;
    std::vector<ExtractedPart> extracted;
    auto parts = file.parts;
    std::erase_if(parts, [&](const CompiledPart& part) { return part.target != target || part.is_ptx != ptx; });
    if (parts.empty()) return extracted;
    WB_TRY(scratch, ScratchFolder::create());
    if (file.cuobjdump) {
        const auto pattern = fmt::format(".{}.{}", target.name(), ptx ? "ptx" : "cubin");
        WB_TRY(result, run_cuobjdump(*file.cuobjdump, file.path, {ptx ? "-xptx" : "-xelf", pattern}, scratch.path(),
                                     limits, stop));
        if (!result.ok()) return fail(ErrorKind::tool_failure, "cuobjdump {}", result.describe());
    }
    std::uint64_t total = 0;
    for (const CompiledPart& part : parts) {
        auto bytes = read_file(file.cuobjdump ? scratch.path() / part.file_name : file.path, max_compiled_bytes);
        // PTX for link-time optimisation is listed, and cannot be extracted.
        if (!bytes && ptx) continue;
        WB_CHECK(bytes);
        total += bytes->size();
        if (total > max_compiled_bytes) {
            return fail(ErrorKind::bad_input, "{} holds more than the limit of {} MiB for {}", file.path.string(),
                        max_compiled_bytes / mebibyte, target.name());
        }
        extracted.push_back({part.label, std::move(*bytes)});
    }
    return extracted;
}

/// Chooses the nvdisasm of the nearest release that is not older than the cubin's. An older one misreads the cubin, and
/// a much newer one may have dropped its target.
std::optional<Tool> disassembler_for(std::string_view release, const ToolkitSet& toolkits) {
    const auto rank = [wanted = release_numbers(release)](const Tool& tool) {
        const auto [major, minor] = release_numbers(tool.version);
        const bool is_older = std::pair(major, minor) < wanted;
        const int number = (major * 100) + minor;
        return std::pair(is_older, is_older ? -number : number);
    };
    std::optional<Tool> best;
    for (const Tool& tool : toolkits.disassemblers) {
        if (tool.name == "nvdisasm" && (!best || rank(tool) < rank(*best))) best = tool;
    }
    return best;
}

/// Chooses the PTX to show beside a target's cubins: its own, or else the latest before it. PTX for a later target is
/// not what the cubins were made from.
std::optional<Target> ptx_target_for(const CompiledFile& file, Target target) {
    std::optional<Target> best;
    const auto rank = [target](Target each) { return std::pair(each == target, each); };
    for (const CompiledPart& part : file.parts) {
        const bool fits = part.target == target || (part.target.suffix == 0 && part.target.number <= target.number);
        if (part.is_ptx && fits && (!best || rank(part.target) > rank(*best))) best = part.target;
    }
    return best;
}

const Toolkit* newest_toolkit_for(Target target, const ToolkitSet& toolkits) {
    const Toolkit* newest = nullptr;
    for (const Toolkit& toolkit : toolkits.toolkits) {
        if (!toolkit.supports(target)) continue;
        if (newest == nullptr || release_numbers(toolkit.version) > release_numbers(newest->version)) newest = &toolkit;
    }
    return newest;
}

/// Makes the cubins for a target that has only PTX, as the driver would when the program runs.
Result<> assemble_modules(Modules& modules, Build& build, const ToolkitSet& toolkits, const CompileOptions& options,
                          const std::stop_token& stop) {
    const Target target = build.config.target;
    const Toolkit* newest = newest_toolkit_for(target, toolkits);
    const std::string what =
        fmt::format("{} has only PTX for {}", build.snapshot.path.filename().string(), target.name());
    if (newest == nullptr) return fail(ErrorKind::missing_toolkit, "{}, and no toolkit here compiles for that", what);
    for (const std::string& ptx : modules.ptx) {
        const Snapshot snapshot{build.snapshot.path.string() + ".ptx", ptx};
        WB_TRY(made, compile(*newest, snapshot, {newest->root, target}, options, stop));
        if (!made.ok()) {
            // The PTX of a relocatable object refers to what other objects define.
            WB_TRY(relocatable, compile(*newest, snapshot, {newest->root, target, {"-rdc=true"}}, options, stop));
            made = std::move(relocatable);
        }
        if (!made.ok()) return about(what, Result<>(fail(made.first_error())));
        modules.cubins[fmt::format("PTX module {}", modules.cubins.size() + 1)] = std::move(made.cubin);
    }
    build.diagnostics.push_back(
        {Severity::note,
         fmt::format("{}. These are the figures of CUDA {}'s ptxas; a driver's may differ", what, newest->version)});
    return {};
}

}  // namespace

std::vector<Target> CompiledFile::targets() const {
    std::set<Target> targets;
    for (const CompiledPart& part : parts) targets.insert(part.target);
    return {targets.begin(), targets.end()};
}

Result<CompiledFile> list_compiled_file(const fs::path& path, const ToolkitSet& toolkits, const std::stop_token& stop) {
    constexpr std::size_t machine_offset = 18;
    constexpr char cuda_machine = static_cast<char>(190);
    WB_TRY(start, read_start_of_file(path, machine_offset + 1));
    if (start.starts_with("\177ELF") && start.ends_with(cuda_machine)) {
        WB_TRY(cubin, read_file(path, max_compiled_bytes));
        WB_TRY(origin, about(path.string(), read_cubin_origin(cubin)));
        return CompiledFile{path, {{"", path.filename().string(), origin.target}}};
    }
    CompiledFile file{path, {}};
    for (const Tool& tool : toolkits.disassemblers) {
        const bool is_newest =
            !file.cuobjdump || release_numbers(tool.version) > release_numbers(file.cuobjdump->version);
        if (tool.name == "cuobjdump" && is_newest) file.cuobjdump = tool;
    }
    if (!file.cuobjdump) {
        return fail(
            ErrorKind::missing_disassembler,
            "reading {} needs cuobjdump, and there is none here. Install it with `warpbench-cli toolkits install`",
            path.filename().string());
    }
    WB_TRY(scratch, ScratchFolder::create());
    WB_TRY(result, run_cuobjdump(*file.cuobjdump, path, {"-lelf", "-lptx"}, scratch.path(), {}, stop));
    file.parts = parse_part_list(result.output);
    if (result.ok() && !file.parts.empty()) return file;
    if (result.ok() || contains(result.errors, "does not contain device code"))
        return fail(ErrorKind::bad_input,
                    "{} holds no CUDA code, is damaged, or was compiled with -dlto and is not linked yet",
                    path.string());
    return fail(ErrorKind::bad_input, "cannot read {}: cuobjdump {}", path.string(), result.describe());
}

Result<OpenedBuild> open_compiled_file(const CompiledFile& file, Target target, const ToolkitSet& toolkits,
                                       const CompileOptions& options, const std::stop_token& stop) {
    const auto start = Clock::now();
    const auto targets = file.targets();
    if (std::ranges::count(targets, target) == 0) {
        std::vector<std::string> names;
        std::ranges::transform(targets, std::back_inserter(names), &Target::name);
        return fail(ErrorKind::bad_input, "{} has no code for {}; it has {}", file.path.filename().string(),
                    target.name(), join(names, ", "));
    }
    Build build;
    build.snapshot = {.path = file.path, .text = "", .is_binary = true};
    build.config.target = target;
    Modules modules;
    std::vector<std::string> labels;  // in the order of the file, which `modules` does not keep
    WB_TRY(cubins, extract_parts(file, target, PartKind::cubin, options.limits, stop));
    for (ExtractedPart& cubin : cubins) {
        labels.push_back(cubin.label);
        modules.cubins.emplace(cubin.label, std::move(cubin.bytes));
    }
    if (const auto ptx_target = ptx_target_for(file, target)) {
        WB_TRY(texts, extract_parts(file, *ptx_target, PartKind::ptx, options.limits, stop));
        for (ExtractedPart& ptx : texts) modules.ptx.push_back(std::move(ptx.bytes));
        if (ptx_target != target)
            build.diagnostics.push_back({Severity::note, fmt::format("the PTX is that for {}", ptx_target->name())});
    }
    if (cubins.empty() && modules.ptx.empty()) {
        return fail(ErrorKind::bad_input, "{} was compiled with -dlto, and has no machine code until it is linked",
                    file.path.filename().string());
    }
    if (cubins.empty()) {
        WB_CHECK(assemble_modules(modules, build, toolkits, options, stop));
        for (const auto& [label, cubin] : modules.cubins) labels.push_back(label);
    }
    ModuleReader reader(build);
    for (const std::string& label : labels) {
        if (stop.stop_requested()) return cancelled();
        WB_CHECK(about(file.path.string(), reader.read(label, modules.cubins.at(label))));
    }
    tell_kernels_apart(build.kernels);
    label_functions(build.functions);
    build.modules = std::make_shared<const Modules>(std::move(modules));

    const Toolkit* same = build.toolkit_version.empty() ? nullptr : find_toolkit(toolkits, build.toolkit_version);
    Toolkit toolkit = same != nullptr ? *same : Toolkit{};
    // This is the release that is offered for installing when there is no disassembler.
    toolkit.version = release_numbers(build.toolkit_version).first >= 12 ? build.toolkit_version : "12.4";
    toolkit.nvdisasm = disassembler_for(build.toolkit_version, toolkits);
    for (const auto& tool : {toolkit.nvdisasm, file.cuobjdump}) {
        if (tool) build.tools.push_back(*tool);
    }
    if (can_be_read_whole(build)) build = part_of(build, build.kernels);
    build.elapsed = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start);
    return OpenedBuild{std::move(toolkit), std::move(build)};
}

bool can_be_read_whole(const Build& build) {
    // nvdisasm takes half a second to start, and a second for 40,000 instructions.
    constexpr std::size_t most_modules = 12;
    constexpr std::int64_t most_instructions = 150'000;
    if (!build.modules) return true;
    std::set<std::string_view> modules;
    std::set<std::string_view> names;
    std::int64_t instructions = 0;
    for (const Function& kernel : build.kernels) {
        modules.insert(kernel.module);
        names.insert(kernel.name);
        instructions += kernel.resources.instructions.value_or(0);
    }
    // Listings go by name, so kernels that share one cannot be listed together.
    if (names.size() != build.kernels.size()) return false;
    return names.size() <= 2 || (modules.size() <= most_modules && instructions <= most_instructions);
}

Build part_of(const Build& whole, std::span<const Function> kernels) {
    Build part = whole;
    part.kernels.assign(kernels.begin(), kernels.end());
    std::set<std::pair<std::string_view, std::string_view>> holders;
    std::set<std::string_view> unseen;
    for (const Function& kernel : kernels) {
        holders.insert({{kernel.module, kernel.name}, {kernel.module, ""}});
        unseen.insert(kernel.name);
    }
    if (kernels.size() < whole.kernels.size())
        std::erase_if(part.functions,
                      [&](const Function& each) { return !holders.contains({each.module, each.inside}); });
    // Static kernels of one name have one PTX each, and nothing says which is whose.
    std::erase_if(unseen, [&whole](auto name) { return std::ranges::count(whole.kernels, name, &Function::name) > 1; });
    part.ptx.clear();
    for (const std::string& ptx : whole.modules->ptx) {
        std::size_t found = 0;
        for (auto rest = after(ptx, ".entry "); !rest.empty(); rest = after(rest, ".entry "))
            found += unseen.erase(before(rest, "("));
        if (found > 0 || whole.kernels.empty()) part.ptx.append(ptx).append("\n");
    }
    return part;
}

}  // namespace warpbench
