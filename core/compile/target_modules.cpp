#include "compile/target_modules.hpp"

#include "compile/module_reader.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <iterator>
#include <set>

namespace warpbench {
namespace {

using PartKind = CompiledPart::Kind;

/// Returns "reduce.o in libsum.a", or only the file's name when it is a cubin.
std::string module_in_file(const CompiledModule& module, const fs::path& file) {
    const std::string file_name = printable(file.filename().string());
    return module.name == file_name ? file_name : fmt::format("{} in {}", module.name, file_name);
}

Error unread_module(const CompiledModule& module, const fs::path& file, const Error& cause) {
    return {cause.kind,
            fmt::format("{} could not be read: {}", module_in_file(module, file), printable(cause.message))};
}

/// Whether code for `target` can be made from PTX for `origin`.
bool can_be_made_from(Target target, Target origin) {
    if (origin.suffix == 'a') return origin == target;
    const bool is_of_its_family = target.suffix != 0 && origin.number / 10 == target.number / 10;
    return origin.number <= target.number && (origin.suffix == 0 || is_of_its_family);
}

/// Returns a module's part of that kind for the target, or else the latest that code for the target can be made from.
const CompiledPart* nearest_part(const CompiledModule& module, Target target, PartKind kind) {
    const CompiledPart* best = nullptr;
    const auto rank = [target](const CompiledPart& part) { return std::pair(part.target == target, part.target); };
    for (const CompiledPart& part : module.parts) {
        if (part.kind != kind || !can_be_made_from(target, part.target)) continue;
        if (best == nullptr || rank(part) > rank(*best)) best = &part;
    }
    return best;
}

/// Returns the part that stands in for a module's missing cubin. A module that has cubins is meant only for the targets
/// that it names, so the part must be for this very target. A module with no cubins also serves later targets.
const CompiledPart* part_in_place_of_cubin(const CompiledModule& module, Target target, PartKind kind) {
    const bool has_cubins = std::ranges::count(module.parts, PartKind::cubin, &CompiledPart::kind) > 0;
    return has_cubins ? module.part(target, kind) : nearest_part(module, target, kind);
}

/// Returns the part that a GPU of the target would run, or null. It prefers a cubin to PTX, and PTX to link-time code.
const CompiledPart* part_run_by_gpu(const CompiledModule& module, Target target) {
    const Target gpu{target.number, 'a'};
    const CompiledPart* cubin = nearest_part(module, gpu, PartKind::cubin);
    if (cubin != nullptr && cubin->target.number / 10 == gpu.number / 10) return cubin;
    const CompiledPart* ptx = nearest_part(module, gpu, PartKind::ptx);
    return ptx != nullptr ? ptx : nearest_part(module, gpu, PartKind::link_time_code);
}

bool is_ptx_without_code(std::string_view ptx) {
    return contains(ptx, ".version") && !contains(ptx, ".entry") && !contains(ptx, ".func");
}

/// Whether a part has no functions, as that of a source with only host code. Such a part is small, so a library's large
/// parts are not unpacked to find out.
bool is_part_without_code(const CompiledPart& part) {
    constexpr std::uint64_t most_bytes = 16'384;
    if (part.unpacked_bytes > most_bytes) return false;
    const auto bytes = unpack(part);
    if (!bytes) return false;
    if (part.kind == PartKind::ptx) return is_ptx_without_code(*bytes);
    const auto facts = read_cubin(*bytes, part.target);
    return facts && facts->functions.empty();
}

const Toolkit* newest_toolkit_for(Target target, const ToolkitSet& toolkits) {
    const Toolkit* newest = nullptr;
    for (const Toolkit& toolkit : toolkits.toolkits) {
        if (!toolkit.supports(target)) continue;
        if (newest == nullptr || release_numbers(toolkit.version) > release_numbers(newest->version)) newest = &toolkit;
    }
    return newest;
}

class TargetModules {
public:
    TargetModules(Build& build, const ToolkitSet& toolkits, const CompileOptions& options, const std::stop_token& stop)
        : build_(build),
          target_(build.config.target),
          file_name_(build.snapshot.path.filename().string()),
          assembler_(newest_toolkit_for(target_, toolkits)),
          options_(options),
          stop_(stop),
          reader_(build) {}

    Result<> read(std::span<const CompiledModule> modules) {
        WB_CHECK(check_size(modules));
        has_cubins_ = std::ranges::any_of(
            modules, [this](const CompiledModule& each) { return each.part(target_, PartKind::cubin) != nullptr; });
        std::vector<Error> unread;
        for (const CompiledModule& module : modules) {
            auto outcome = read_module(module);
            if (stop_.stop_requested()) return cancelled();
            // A damaged module counts as unread even if some of it was read, because the lost part may have been for
            // this target.
            if (outcome && !module.problem.empty()) outcome = fail(ErrorKind::bad_input, "{}", module.problem);
            if (outcome) continue;
            unread.push_back(unread_module(module, build_.snapshot.path, outcome.error()));
            if (read_.cubins.contains(module.name)) unread.back().message.insert(0, "part of ");
        }
        if (!unread.empty() && build_.kernels.empty() && build_.functions.empty())
            return fail(nothing_was_read(unread));
        for (const Error& each : unread) {
            build_.diagnostics.push_back({Severity::warning, each.message});
            read_.unread.push_back(each.message);
        }
        add_notes();
        read_.ambiguous_names = reader_.ambiguous_names();
        build_.modules = std::make_shared<const Modules>(std::move(read_));
        return {};
    }

private:
    Result<> check_size(std::span<const CompiledModule> modules) const {
        std::uint64_t total = 0;
        for (const CompiledModule& module : modules) {
            for (const CompiledPart* part :
                 {module.part(target_, PartKind::cubin), nearest_part(module, target_, PartKind::ptx)}) {
                // A part that is too large by itself is left unread.
                if (part != nullptr && part->unpacked_bytes <= max_compiled_bytes) total += part->unpacked_bytes;
            }
        }
        if (total <= max_compiled_bytes) return {};
        return fail(ErrorKind::bad_input, "{} holds more than the limit of {} MiB for {}", file_name_,
                    max_compiled_bytes / mebibyte, target_.name());
    }

    Result<> read_module(const CompiledModule& module) {
        if (const CompiledPart* part = module.part(target_, PartKind::cubin)) {
            WB_TRY(cubin, unpack(*part));
            WB_CHECK(add_cubin(module, std::move(cubin)));
            add_ptx_beside_cubin(module);
            return {};
        }
        // The PTX that comes with such code is not what the link will use.
        if (part_in_place_of_cubin(module, target_, PartKind::link_time_code) != nullptr) {
            return fail(ErrorKind::bad_input,
                        "it was compiled with -dlto, and has no machine code for {} until it is linked",
                        target_.name());
        }
        if (const CompiledPart* part = part_in_place_of_cubin(module, target_, PartKind::ptx))
            return about("it has only PTX for " + target_.name(), add_assembled(module, *part));
        if (part_in_place_of_cubin(module, target_, PartKind::unknown) != nullptr)
            return fail(ErrorKind::bad_input, "its code for {} is neither a cubin nor PTX", target_.name());
        leave_out(module);
        return {};
    }

    /// Records a module that has no code for the target, if the target's GPUs would run it all the same.
    void leave_out(const CompiledModule& module) {
        const CompiledPart* part = part_run_by_gpu(module, target_);
        if (part == nullptr || is_part_without_code(*part)) return;
        read_.left_out.emplace(
            module.name,
            fmt::format("{} has no code for {} and is left out, though such a GPU would run its code for {}",
                        module_in_file(module, build_.snapshot.path), target_.name(), part->target.name()));
        left_out_targets_.insert(part->target);
    }

    Result<> add_cubin(const CompiledModule& module, std::string cubin) {
        if (!reader_.read(module, cubin))
            return fail(ErrorKind::bad_input, "its cubin for {} is damaged", target_.name());
        read_.cubins.emplace(module.name, std::move(cubin));
        return {};
    }

    void add_ptx_beside_cubin(const CompiledModule& module) {
        const CompiledPart* part = nearest_part(module, target_, PartKind::ptx);
        if (part == nullptr) return;
        auto ptx = unpack(*part);
        if (!ptx) {
            build_.diagnostics.push_back(
                {Severity::warning, "the PTX of " + unread_module(module, build_.snapshot.path, ptx.error()).message});
            return;
        }
        read_.ptx.emplace(module.name, std::move(*ptx));
        if (part->target != target_) other_ptx_targets_.insert(part->target.name());
    }

    /// Makes the cubin of a module that has only PTX, as the driver would when the program runs.
    Result<> add_assembled(const CompiledModule& module, const CompiledPart& part) {
        // If a module has a cubin for sm_120f and PTX for sm_120, a GPU runs the cubin and never the PTX. A library has
        // much such PTX, which is not worth assembling.
        const auto is_run_instead = [this](const CompiledPart& each) {
            return each.kind == PartKind::cubin && each.target.number == target_.number;
        };
        if (has_cubins_ && std::ranges::any_of(module.parts, is_run_instead)) {
            leave_out(module);
            return {};
        }

        WB_TRY(ptx, unpack(part));
        if (is_ptx_without_code(ptx)) return {};
        if (assembler_ == nullptr) return fail(ErrorKind::missing_toolkit, "no installed toolkit supports that target");
        const Snapshot snapshot{build_.snapshot.path.string() + ".ptx", ptx};
        WB_TRY(made, compile(*assembler_, snapshot, {assembler_->root, target_}, options_, stop_));
        if (!made.ok()) {
            // The PTX of a relocatable object refers to what other objects define.
            WB_TRY(relocatable,
                   compile(*assembler_, snapshot, {assembler_->root, target_, {"-rdc=true"}}, options_, stop_));
            made = std::move(relocatable);
        }
        if (!made.ok()) return fail(made.first_error());
        WB_CHECK(add_cubin(module, std::move(made.cubin)));
        read_.ptx.emplace(module.name, std::move(ptx));
        if (part.target != target_) other_ptx_targets_.insert(part.target.name());
        assembled_.push_back(module_in_file(module, build_.snapshot.path));
        return {};
    }

    /// Returns one note for all the modules that are left out, since a vendor's library has thousands.
    std::string left_out_note() const {
        constexpr std::size_t most_names = 3;
        if (read_.left_out.size() == 1) return read_.left_out.begin()->second;
        std::vector<std::string> names;
        for (const auto& [name, sentence] : read_.left_out) {
            if (names.size() == most_names) break;
            names.push_back(name);
        }
        if (read_.left_out.size() > most_names)
            names.push_back(fmt::format("{} more", read_.left_out.size() - most_names));
        std::vector<std::string> targets;
        std::ranges::transform(left_out_targets_, std::back_inserter(targets), &Target::name);
        return fmt::format(
            "{} in {} have no code for {} and are left out, though such a GPU would run their code for {}",
            join_with_and(names), printable(file_name_), target_.name(), join_with_and(targets));
    }

    void add_notes() {
        const auto note = [this](std::string text) { build_.diagnostics.push_back({Severity::note, std::move(text)}); };
        if (!other_ptx_targets_.empty())
            note("the PTX shown is for " +
                 join_with_and(std::vector(other_ptx_targets_.begin(), other_ptx_targets_.end())));
        if (!read_.left_out.empty()) note(left_out_note());
        if (assembled_.empty()) return;
        // If no module has a cubin, one note speaks for the whole file.
        const std::vector<std::string> subjects = has_cubins_ ? assembled_ : std::vector{file_name_};
        for (const std::string& subject : subjects) {
            note(
                fmt::format("{} has only PTX for {}. These figures come from CUDA {}'s ptxas, and the driver's "
                            "compiler may give different ones",
                            subject, target_.name(), assembler_->version));
        }
    }

    Build& build_;
    Target target_;
    std::string file_name_;
    const Toolkit* assembler_;
    const CompileOptions& options_;
    const std::stop_token& stop_;
    ModuleReader reader_;
    bool has_cubins_ = false;  ///< whether any module has a cubin for the target
    Modules read_;
    std::set<std::string> other_ptx_targets_;
    std::set<Target> left_out_targets_;
    std::vector<std::string> assembled_;
};

}  // namespace

Result<> read_target_modules(std::span<const CompiledModule> modules, Build& build, const ToolkitSet& toolkits,
                             const CompileOptions& options, const std::stop_token& stop) {
    return TargetModules(build, toolkits, options, stop).read(modules);
}

std::vector<Error> unread_for_every_target(std::span<const CompiledModule> modules, const fs::path& file) {
    std::vector<Error> unread;
    for (const CompiledModule& module : modules) {
        if (!module.problem.empty())
            unread.push_back(unread_module(module, file, {ErrorKind::bad_input, module.problem}));
    }
    return unread;
}

Error nothing_was_read(std::span<const Error> unread) {
    constexpr std::size_t most = 5;
    Error error = unread.front();
    for (const Error& each : unread.first(std::min(most, unread.size())).subspan(1))
        error.message += ". " + each.message;
    if (unread.size() > most) error.message += fmt::format(". {} more could not be read either", unread.size() - most);
    return error;
}

}  // namespace warpbench
