#include "compile/compiled_file.hpp"

#include "capture/capture_file.hpp"
#include "compile/target_modules.hpp"
#include "names/labels.hpp"
#include "names/names.hpp"
#include "support/descriptor.hpp"

#include <fcntl.h>

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

/// The file is opened anew for each read, since a thin archive can have more members than a process may keep open.
Result<ByteRange> bytes_of_file(const fs::path& path) {
    WB_CHECK(read_start_of_file(path, 0));
    const auto read = [path](std::uint64_t offset, std::span<char> into) {
        const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
        return ::pread(file.get(), into.data(), into.size(), static_cast<off_t>(offset)) == std::ssize(into);
    };
    std::error_code ignored;
    return ByteRange(read, fs::file_size(path, ignored));
}

/// A capture stands for its cubin.
Result<ByteRange> cubin_of_capture(const fs::path& path) {
    WB_TRY(reader, CaptureReader::open(path));
    WB_TRY(stored, reader.read(reader.capture().cubin));
    const auto cubin = std::make_shared<const std::string>(std::move(stored));
    const auto read = [cubin](std::uint64_t offset, std::span<char> into) {
        return cubin->copy(into.data(), into.size(), offset) == into.size();
    };
    return ByteRange(read, cubin->size());
}

/// Of the kernels in a capture's cubin, only the captured one is wanted.
Result<Build> captured_part(const Build& build) {
    WB_TRY(reader, CaptureReader::open(build.snapshot.path));
    const auto kernel = std::ranges::find(build.kernels, reader.capture().kernel, &Function::name);
    if (kernel == build.kernels.end())
        return fail(ErrorKind::bad_input, "the cubin in {} lacks the captured kernel", build.snapshot.path.string());
    Build part = part_of(build, {&*kernel, 1});
    label_functions(part.kernels);
    return part;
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

/// Chooses the tools for a build, by the release that made its cubins.
Toolkit choose_tools_for(Build& build, const ToolkitSet& toolkits) {
    const std::string& release = build.toolkit_version;
    const Toolkit* same = release.empty() ? nullptr : find_toolkit(toolkits, release);
    Toolkit toolkit = same != nullptr ? *same : Toolkit{};
    // This is the release that is offered for installing when there is no disassembler.
    toolkit.version = release_numbers(release).first >= 12 ? release : "12.4";
    toolkit.nvdisasm = disassembler_for(release, toolkits);
    if (!toolkit.nvdisasm) return toolkit;

    build.tools.push_back(*toolkit.nvdisasm);
    if (release_numbers(toolkit.nvdisasm->version) < release_numbers(release)) {
        build.diagnostics.push_back(
            {Severity::note,
             fmt::format("nvdisasm {0} is older than CUDA {1}, which made this code, and may misread it. "
                         "Install a newer one with `warpbench-cli toolkits install {1}`",
                         toolkit.nvdisasm->version, release)});
    }
    return toolkit;
}

/// Warpbench never runs cuobjdump. It is listed because scripts may expect it among the tools of a compiled file.
void list_newest_cuobjdump(Build& build, const ToolkitSet& toolkits) {
    const Tool* newest = nullptr;
    for (const Tool& tool : toolkits.disassemblers) {
        if (tool.name != "cuobjdump") continue;
        if (newest == nullptr || release_numbers(tool.version) > release_numbers(newest->version)) newest = &tool;
    }
    if (newest != nullptr) build.tools.push_back(*newest);
}

bool has_too_much_code(const Build& build) {
    // nvdisasm takes half a second to start, and a second for 40,000 instructions.
    constexpr std::size_t most_modules = 12;
    constexpr std::int64_t most_instructions = 150'000;
    std::set<std::string_view> modules;
    std::int64_t instructions = 0;
    for (const Function& kernel : build.kernels) {
        modules.insert(kernel.module);
        instructions += kernel.resources.instructions.value_or(0);
    }
    // A device link can have nearly all its code in functions, as NCCL's has.
    for (const Function& function : build.functions) {
        if (function.inside.empty()) instructions += function.resources.instructions.value_or(0);
    }
    return build.kernels.size() > 2 && (modules.size() > most_modules || instructions > most_instructions);
}

/// Returns a kernel or function that has the name of an earlier one and other code, or null. Listings go by name, so
/// the two cannot be in one.
const Function* find_ambiguous_function(const Build& build) {
    std::set<std::string_view> seen;
    for (const auto* functions : {&build.kernels, &build.functions}) {
        for (const Function& function : *functions) {
            if (!function.inside.empty() || !build.modules->ambiguous_names.contains(function.name)) continue;
            if (!seen.insert(function.name).second) return &function;
        }
    }
    return nullptr;
}

}  // namespace

std::vector<Target> CompiledFile::targets() const {
    std::set<Target> targets;
    for (const CompiledModule& module : modules) {
        for (const CompiledPart& part : module.parts) targets.insert(part.target);
    }
    return {targets.begin(), targets.end()};
}

Result<CompiledFile> list_compiled_file(const fs::path& path) {
    WB_TRY(bytes, is_capture_file(path) ? cubin_of_capture(path) : bytes_of_file(path));
    const auto open_member = [folder = real_path(path).parent_path()](const std::string& member) {
        return bytes_of_file(folder / member);
    };
    WB_TRY(modules, about("cannot read " + path.string(), list_modules(bytes, path.filename().string(), open_member)));
    CompiledFile file{path, std::move(modules)};
    if (!file.targets().empty()) return file;

    const auto unread = unread_for_every_target(file.modules, path);
    if (!unread.empty()) return fail(nothing_was_read(unread));
    return fail(ErrorKind::bad_input, "{} holds no CUDA code", path.string());
}

Result<OpenedBuild> open_compiled_file(const CompiledFile& file, Target target, const ToolkitSet& toolkits,
                                       const CompileOptions& options, const std::stop_token& stop) {
    const auto start = Clock::now();
    // The parts are places in the file, which are wrong if it was rebuilt since it was listed.
    WB_TRY(current, list_compiled_file(file.path));
    const auto targets = current.targets();
    if (std::ranges::count(targets, target) == 0) {
        std::vector<std::string> names;
        std::ranges::transform(targets, std::back_inserter(names), &Target::name);
        const auto unread = unread_for_every_target(current.modules, file.path);
        return fail(ErrorKind::bad_input, "{} has no code for {}; it has {}{}", file.path.filename().string(),
                    target.name(), join(names, ", "), unread.empty() ? "" : ". " + nothing_was_read(unread).message);
    }
    Build build;
    build.snapshot = {.path = file.path, .text = "", .is_binary = true};
    build.config.target = target;
    WB_CHECK(read_target_modules(current.modules, build, toolkits, options, stop));
    tell_kernels_apart(build.kernels);
    label_functions(build.functions);
    Toolkit toolkit = choose_tools_for(build, toolkits);
    const bool is_lone_cubin = current.modules.front().member == file.path.filename().string();
    if (!is_lone_cubin) list_newest_cuobjdump(build, toolkits);
    if (is_capture_file(file.path)) {
        WB_TRY(part, captured_part(build));
        build = std::move(part);
    }
    if (can_be_read_whole(build)) build = part_of(build, build.kernels);
    build.elapsed = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start);
    return OpenedBuild{std::move(toolkit), std::move(build)};
}

bool can_be_read_whole(const Build& build) {
    return !build.modules || (!has_too_much_code(build) && find_ambiguous_function(build) == nullptr);
}

Error refusal_to_read_whole(const Build& build) {
    const Function* namesake = has_too_much_code(build) ? nullptr : find_ambiguous_function(build);
    const auto reason =
        namesake != nullptr ? ", since several modules define " + named_function(namesake->name).short_name : "";
    return {ErrorKind::bad_input,
            fmt::format("the {} of {} for {} can be disassembled only one at a time{}; choose one with --kernel",
                        count_of(build.kernels.size(), "kernel"), build.snapshot.path.filename().string(),
                        build.config.target.name(), reason)};
}

Build part_of(const Build& whole, std::span<const Function> kernels) {
    Build part = whole;
    part.kernels.assign(kernels.begin(), kernels.end());
    // A wanted function is in a chosen kernel's module, and lies either inside that kernel or inside none.
    std::set<std::pair<std::string_view, std::string_view>> holders;
    std::multiset<std::string_view> names;
    std::set<std::string_view> modules;
    for (const Function& kernel : kernels) {
        holders.insert({{kernel.module, kernel.name}, {kernel.module, ""}});
        names.insert(kernel.name);
        modules.insert(kernel.module);
    }
    if (kernels.size() < whole.kernels.size())
        std::erase_if(part.functions,
                      [&](const Function& each) { return !holders.contains({each.module, each.inside}); });
    // PTX is looked up by name. So a module's PTX is left out if it has a different kernel with the name of a chosen
    // one, which would be shown in the chosen kernel's place.
    for (const Function& other : whole.kernels) {
        const std::size_t chosen_in_this_module = holders.count({other.module, other.name});
        const bool is_chosen_in_another_module = names.count(other.name) > chosen_in_this_module;
        if (is_chosen_in_another_module && whole.modules->ambiguous_names.contains(other.name))
            modules.erase(other.module);
    }
    part.ptx.clear();
    for (const auto& [module, ptx] : whole.modules->ptx) {
        if (modules.contains(module) || whole.kernels.empty()) part.ptx.append(ptx).append("\n");
    }
    return part;
}

}  // namespace warpbench
