#include "compile/steps/recipe.hpp"

#include "compile/flags/host_options.hpp"
#include "compile/instances.hpp"
#include "compile/parked/parked_tools.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>

namespace warpbench {
namespace {

constexpr std::string_view stand_in_prefix = "WARPBENCH_VALUE_";

/// Flags in a form that is safe for nvcc's shell, and the values that were taken out of them.
struct MaskedFlags {
    std::vector<std::string> words;
    std::map<std::string, std::string, std::less<>> values;

    /// Puts the real value back into an argument that ends in a stand-in.
    std::string unmask(const std::string& argument) const {
        const auto at = argument.find(stand_in_prefix);
        if (at == std::string::npos) return argument;
        const auto value = values.find(argument.substr(at));
        if (value == values.end()) return argument;
        return argument.substr(0, at) + value->second;
    }
};

Result<MaskedFlags> mask_flags(std::span<const Flag> flags) {
    MaskedFlags masked;
    for (Flag flag : flags) {
        // A flag that held a stand-in of its own could have another flag's value put in its place.
        if (contains(flag.name + flag.value.value_or(""), stand_in_prefix))
            return fail(ErrorKind::bad_input, "a flag must not contain {}, which Warpbench reserves", stand_in_prefix);
        // gcc reads more options from an argument that starts with @.
        if (flag.role == FlagRole::macro && !is_identifier(before(before(*flag.value, "="), "("))) {
            return fail(ErrorKind::bad_input, "{}{} does not name a macro", flag.name, *flag.value);
        }
        if (flag.role == FlagRole::path && flag.value->starts_with('@')) flag.value = "./" + *flag.value;
        if (flag.role == FlagRole::macro || flag.role == FlagRole::path) {
            const auto stand_in = fmt::format("{}{}", stand_in_prefix, masked.values.size());
            masked.values[stand_in] = *flag.value;
            flag.value = stand_in;
        }
        if (flag.role == FlagRole::host_options && !host_path_option(*flag.value).empty()) {
            const std::string option(host_path_option(*flag.value));
            const auto stand_in = fmt::format("{}{}", stand_in_prefix, masked.values.size());
            masked.values[stand_in] = flag.value->substr(option.size());
            flag.value = option + stand_in;
        }
        if (!is_shell_safe(flag.name + flag.value.value_or(""))) {
            return fail(ErrorKind::bad_input,
                        "the flag {} is refused: nvcc would hand its special characters to a shell",
                        join_shell_words(flag.words()));
        }
        std::ranges::copy(flag.words(), std::back_inserter(masked.words));
    }
    return masked;
}

/// Returns the argument that follows `option`, or null if there is none.
std::string* value_after(Command& command, std::string_view option) {
    const auto at = std::ranges::find(command.arguments, option);
    if (command.arguments.end() - at < 2) return nullptr;
    return &*std::next(at);
}

/// Writes a file's name so that it cannot be taken for an option or a response file.
std::string as_argument(const fs::path& name) {
    if (name.native().starts_with('-') || name.native().starts_with('@')) return "./" + name.string();
    return name.string();
}

Result<> write_source(const fs::path& file, std::string_view text) {
    const auto written = write_file(file, text, Durability::disposable);
    if (!written) return fail(ErrorKind::tool_failure, "{}", written.error().message);
    return {};
}

tl::unexpected<Error> unknown_plan() {
    return fail(ErrorKind::bad_input,
                "with these flags nvcc would not make a cubin by its usual steps (preprocess, cicc, ptxas); remove any "
                "flag that chooses another kind of output");
}

Environment environment_for(const NvccPlan& plan, const fs::path& scratch) {
    Environment environment = compiler_environment(scratch);
    for (const auto& [name, value] : plan.variables) environment[name] = value;
    // cicc would spell the source's path with PWD if that happened to lead to the same folder.
    environment.erase("PWD");
    // The steps run in the user's folder, where an empty or relative entry would pick up that folder's files.
    for (const char* name : {"PATH", "LD_LIBRARY_PATH"}) {
        const auto folders = split_search_path(environment[name]);
        environment[name] = join(std::vector<std::string>(folders.begin(), folders.end()), ":");
    }
    return environment;
}

/// Makes one recipe, for either kind of source.
class RecipeMaker {
public:
    RecipeMaker(const BuildInputs& inputs, const fs::path& scratch, ParkedTools* parked_tools, std::stop_token stop)
        : inputs_(inputs), scratch_(scratch), parked_tools_(parked_tools), stop_(std::move(stop)) {
        recipe_.scratch = scratch;
        recipe_.ptx_file = scratch / "snapshot.ptx";
        recipe_.cubin_file = scratch / "snapshot.cubin";
    }

    /// PTX takes one step: ptxas.
    Result<Recipe> for_ptx() {
        WB_CHECK(write_source(recipe_.ptx_file, compiled_text(inputs_.snapshot)));
        WB_TRY(steps, plan_steps(recipe_.ptx_file, inputs_.flags));
        if (steps.size() != 1 || steps[0].program.filename() != "ptxas") return unknown_plan();
        recipe_.assemble = steps[0];
        return std::move(recipe_);
    }

    /// CUDA takes three steps: the preprocessor, cicc and ptxas.
    Result<Recipe> for_cuda() {
        const Snapshot& snapshot = inputs_.snapshot;
        if (snapshot.path.string().find_first_of("\"\n\r") != std::string::npos) {
            return fail(ErrorKind::bad_input,
                        "ptxas cannot record a path that contains a double quote or a line break; rename {}",
                        snapshot.path.string());
        }
        const fs::path source = scratch_ / "snapshot.cu";
        WB_CHECK(write_source(source, fmt::format("#line 1 {}\n", name_literal(snapshot)) + compiled_text(snapshot)));
        copy_write_time(snapshot.path, source);

        WB_TRY(mirror, Mirror::create_if_needed(inputs_, scratch_));
        recipe_.mirror = std::move(mirror);
        std::vector<Flag> flags(inputs_.flags.begin(), inputs_.flags.end());
        if (recipe_.mirror) flags = recipe_.mirror->reflect(inputs_.flags);

        WB_TRY(steps, plan_steps(source, flags));
        if (steps.size() != 3 || steps[2].program.filename() != "ptxas") return unknown_plan();
        WB_CHECK(set_preprocessor(steps[0], source));
        WB_CHECK(set_front_end(steps[1]));
        recipe_.assemble = steps[2];
        return std::move(recipe_);
    }

private:
    /// Asks nvcc how it would compile `source`, and returns those steps with the real values of the flags.
    Result<std::vector<Command>> plan_steps(const fs::path& source, std::span<const Flag> flags) {
        WB_TRY(masked, mask_flags(flags));
        auto arguments = masked.words;
        arguments.insert(arguments.end(), {"-cubin", "-Xptxas=-v", "--keep", "--keep-dir", scratch_.string(), "-o",
                                           recipe_.cubin_file.string(), source.string()});
        WB_TRY(plan, ask_nvcc(std::move(arguments)));
        recipe_.nvcc_messages = plan.messages;

        Environment environment = environment_for(plan, scratch_);
        const fs::path source_folder = inputs_.snapshot.path.parent_path();
        const fs::path folder = is_folder(source_folder) ? source_folder : scratch_;
        std::vector<Command> steps;
        for (const auto& words : plan.steps) {
            const auto program = find_program(words.front(), environment["PATH"]);
            if (!program) return fail(ErrorKind::missing_toolkit, "nvcc needs {}, which was not found", words.front());
            Command step{*program, {}, folder, environment};
            for (const auto& word : std::span(words).subspan(1)) step.arguments.push_back(masked.unmask(word));
            steps.push_back(std::move(step));
        }
        return steps;
    }

    Result<NvccPlan> ask_nvcc(std::vector<std::string> arguments) const {
        if (parked_tools_ != nullptr) return parked_tools_->plan(inputs_, std::move(arguments), scratch_, stop_);
        return dry_run(inputs_.toolkit.nvcc.path, std::move(arguments), scratch_, stop_);
    }

    /// Makes the step read the snapshot as if it were the user's file: from the mirror, or else from standard input.
    Result<> set_preprocessor(Command step, const fs::path& source) {
        const auto input = std::ranges::find(step.arguments, source.string());
        const std::string* output = value_after(step, "-o");
        if (input == step.arguments.end() || output == nullptr) return unknown_plan();

        const std::optional<Mirror>& mirror = recipe_.mirror;
        const fs::path source_folder = inputs_.snapshot.path.parent_path();
        if (mirror && is_folder(mirror->at(source_folder))) step.working_folder = mirror->at(source_folder);
        if (mirror && mirror->replaces(inputs_.snapshot.path)) {
            *input = as_argument(inputs_.snapshot.path.filename());
        } else {
            *input = "-";
            step.input_file = source;
        }
        recipe_.preprocessed_file = *output;
        if (!step.input_file.empty()) {
            // Standard input has no name to give __BASE_FILE__. If the user defines that macro too, their definition
            // comes later and wins.
            step.arguments.insert(step.arguments.begin(), "-D__BASE_FILE__=" + name_literal(inputs_.snapshot));
            step.arguments.emplace_back("-Wno-builtin-macro-redefined");
        }
        recipe_.preprocess = std::move(step);
        return {};
    }

    /// Tells cicc the file's true name and path, which it hashes into the names of kernels in anonymous namespaces.
    Result<> set_front_end(Command step) {
        std::string* file_name = value_after(step, "--orig_src_file_name");
        std::string* path_name = value_after(step, "--orig_src_path_name");
        if (file_name == nullptr || path_name == nullptr) return unknown_plan();
        *file_name = inputs_.snapshot.path.filename().string();
        *path_name = real_path(inputs_.snapshot.path).string();
        recipe_.front_end = std::move(step);
        return {};
    }

    const BuildInputs& inputs_;
    const fs::path& scratch_;
    ParkedTools* parked_tools_;
    std::stop_token stop_;
    Recipe recipe_;
};

}  // namespace

Result<Recipe> make_recipe(const BuildInputs& inputs, const fs::path& scratch, ParkedTools* parked_tools,
                           const std::stop_token& stop) {
    for (const auto& instance : inputs.snapshot.instances) WB_CHECK(check_instance(instance));
    RecipeMaker maker(inputs, scratch, parked_tools, stop);
    return inputs.snapshot.traits().is_cuda ? maker.for_cuda() : maker.for_ptx();
}

std::string nvcc_command(const Toolkit& toolkit, const Snapshot& snapshot, std::span<const Flag> flags) {
    std::vector<std::string> words{toolkit.nvcc.path.string(), "-cubin"};
    std::ranges::copy(to_words(flags), std::back_inserter(words));
    words.emplace_back("-Xptxas=-v");
    const std::string name = as_argument(snapshot.path.filename());
    std::string preparation;
    if (const std::string lines = instance_lines(snapshot); !lines.empty()) {
        // The command first writes a file that includes the source and names the instances, and then compiles that.
        std::vector<std::string> file{fmt::format("#include \"{}\"", name)};
        for (const auto line : split_lines(lines)) {
            if (!line.starts_with('#')) file.emplace_back(line);
        }
        words.push_back(as_argument(snapshot.path.stem().concat(".instances.cu")));
        preparation = fmt::format("printf '%s\\n' {} > {} && ", join_shell_words(file),
                                  join_shell_words(std::span(words).last(1)));
    } else {
        if (snapshot.traits().is_cuda && snapshot.path.extension() != ".cu") words.insert(words.end(), {"-x", "cu"});
        words.push_back(name);
    }
    return fmt::format("cd {} && {}{}", join_shell_words(std::vector{snapshot.path.parent_path().string()}),
                       preparation, join_shell_words(words));
}

}  // namespace warpbench
