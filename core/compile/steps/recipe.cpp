#include "compile/recipe.hpp"

#include "compile/instances.hpp"
#include "compile/parked/standby.hpp"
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

    std::string unmask(const std::string& argument) const {
        const auto at = argument.find(stand_in_prefix);
        const auto value = at == std::string::npos ? values.end() : values.find(argument.substr(at));
        return value == values.end() ? argument : argument.substr(0, at) + value->second;
    }
};

Result<MaskedFlags> mask(std::span<const Flag> flags) {
    MaskedFlags masked;
    for (Flag flag : flags) {
        // gcc reads more options from an argument that starts with @.
        if (flag.role == FlagRole::macro && !is_identifier(before(before(*flag.value, "="), "("))) {
            return fail(ErrorKind::bad_input, "{}{} does not name a macro", flag.name, *flag.value);
        }
        if (flag.role == FlagRole::path && flag.value->starts_with('@')) flag.value = "./" + *flag.value;
        if (flag.role == FlagRole::macro || flag.role == FlagRole::path) {
            auto stand_in = fmt::format("{}{}", stand_in_prefix, masked.values.size());
            masked.values[stand_in] = std::exchange(*flag.value, stand_in);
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

/// The argument that follows `option`; null if there is none.
std::string* value_after(std::optional<Command>& command, std::string_view option) {
    const auto at = std::ranges::find(command->arguments, option);
    return command->arguments.end() - at < 2 ? nullptr : &*std::next(at);
}

/// A file's name that cannot be taken for an option or a response file.
std::string as_argument(const fs::path& name) {
    return (name.native().starts_with('-') || name.native().starts_with('@') ? "./" : "") + name.string();
}

Result<> write_source(const Snapshot& snapshot, const fs::path& file) {
    auto text = compiled_text(snapshot);
    if (!snapshot.is_ptx()) text.insert(0, fmt::format("#line 1 {}\n", name_literal(snapshot)));
    if (const auto written = write_file(file, text, Durability::disposable); !written) {
        return fail(ErrorKind::tool_failure, "{}", written.error().message);
    }
    return {};
}

}  // namespace

Result<Recipe> make_recipe(const BuildInputs& inputs, const fs::path& scratch, Standby* standby,
                           const std::stop_token& stop) {
    const auto& [toolkit, snapshot, flags] = inputs;
    for (const auto& instance : snapshot.instances) WB_CHECK(check_instance(instance));
    if (!snapshot.is_ptx() && snapshot.path.string().find_first_of("\"\n\r") != std::string::npos) {
        return fail(ErrorKind::bad_input,
                    "ptxas cannot record a path that holds a double quote or a line break; rename {}",
                    snapshot.path.string());
    }
    const fs::path source = scratch / (snapshot.is_ptx() ? "snapshot.ptx" : "snapshot.cu");
    WB_CHECK(write_source(snapshot, source));

    Recipe recipe;
    recipe.ptx_file = scratch / "snapshot.ptx";
    recipe.cubin_file = scratch / "snapshot.cubin";
    WB_TRY(mirror, Mirror::create_if_needed(inputs, scratch));
    recipe.mirror = std::move(mirror);
    WB_TRY(masked, recipe.mirror ? mask(recipe.mirror->reflect(flags)) : mask(flags));
    auto arguments = masked.words;
    arguments.insert(arguments.end(), {"-cubin", "-Xptxas=-v", "--keep", "--keep-dir", scratch.string(), "-o",
                                       recipe.cubin_file.string(), source.string()});
    WB_TRY(plan, standby != nullptr ? standby->plan(inputs, std::move(arguments), scratch, stop)
                                    : dry_run(toolkit.nvcc.path, std::move(arguments), scratch, stop));
    recipe.nvcc_messages = plan.messages;

    Environment environment = compiler_environment(scratch);
    for (const auto& [name, value] : plan.variables) environment[name] = value;
    // The steps run in the user's folder, where an empty or relative entry would pick up that folder's files.
    for (const char* name : {"PATH", "LD_LIBRARY_PATH"}) {
        const auto folders = split_search_path(environment[name]);
        environment[name] = join(std::vector<std::string>(folders.begin(), folders.end()), ":");
    }
    const fs::path folder = is_folder(snapshot.path.parent_path()) ? snapshot.path.parent_path() : scratch;

    std::vector<Command> steps;
    for (const auto& words : plan.steps) {
        const auto program = find_program(words.front(), environment["PATH"]);
        if (!program) return fail(ErrorKind::missing_toolkit, "nvcc needs {}, which was not found", words.front());
        Command& step = steps.emplace_back(Command{*program, {}, folder, environment});
        for (const auto& word : std::span(words).subspan(1)) step.arguments.push_back(masked.unmask(word));
    }
    const auto unknown_plan = [] {
        return fail(ErrorKind::bad_input,
                    "with these flags nvcc would not make a cubin by its usual steps "
                    "(preprocess, cicc, ptxas); remove any that choose another output");
    };
    if (steps.size() != (snapshot.is_ptx() ? 1 : 3) || steps.back().program.filename() != "ptxas")
        return unknown_plan();
    recipe.assemble = steps.back();
    if (snapshot.is_ptx()) return recipe;

    recipe.preprocess = steps[0];
    recipe.front_end = steps[1];
    const auto input = std::ranges::find(recipe.preprocess->arguments, source.string());
    const std::string* preprocessed = value_after(recipe.preprocess, "-o");
    std::string* file_name = value_after(recipe.front_end, "--orig_src_file_name");
    std::string* path_name = value_after(recipe.front_end, "--orig_src_path_name");
    if (input == recipe.preprocess->arguments.end() || preprocessed == nullptr || file_name == nullptr ||
        path_name == nullptr) {
        return unknown_plan();
    }
    if (recipe.mirror && folder != scratch) recipe.preprocess->working_folder = recipe.mirror->at(folder);
    if (recipe.mirror && recipe.mirror->replaces(snapshot.path)) {
        *input = as_argument(snapshot.path.filename());
    } else {
        *input = "-";
        recipe.preprocess->input_file = source;
    }
    recipe.preprocessed_file = *preprocessed;
    // cicc hashes these into the names of kernels in anonymous namespaces.
    *file_name = snapshot.path.filename().string();
    *path_name = real_path(snapshot.path).string();
    return recipe;
}

std::string nvcc_command(const Toolkit& toolkit, const Snapshot& snapshot, std::span<const Flag> flags) {
    std::vector<std::string> words{toolkit.nvcc.path.string(), "-cubin"};
    std::ranges::copy(to_words(flags), std::back_inserter(words));
    words.emplace_back("-Xptxas=-v");
    const auto extension = snapshot.path.extension();
    const std::string name = as_argument(snapshot.path.filename());
    std::string preparation;
    if (const std::string lines = instance_lines(snapshot); !lines.empty()) {
        std::vector<std::string> file{fmt::format("#include \"{}\"", name)};
        for (const auto line : split_lines(lines)) {
            if (!line.starts_with('#')) file.emplace_back(line);
        }
        words.push_back(as_argument(snapshot.path.stem().concat(".instances.cu")));
        preparation = fmt::format("printf '%s\\n' {} > {} && ", join_shell_words(file),
                                  join_shell_words(std::span(words).last(1)));
    } else {
        if (extension != ".cu" && !snapshot.is_ptx()) words.insert(words.end(), {"-x", "cu"});
        words.push_back(name);
    }
    return fmt::format("cd {} && {}{}", join_shell_words(std::vector{snapshot.path.parent_path().string()}),
                       preparation, join_shell_words(words));
}

}  // namespace warpbench
