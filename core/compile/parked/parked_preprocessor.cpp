#include "compile/parked/parked_preprocessor.hpp"

#include "compile/cache/lookups.hpp"
#include "compile/instances.hpp"
#include "compile/parked/gate.hpp"
#include "compile/parked/preamble.hpp"
#include "compile/parked/unsaved_headers.hpp"

#include <algorithm>

namespace warpbench::parked {
namespace {

/// Whether the text may mean something else, or warn otherwise, in an included file than in the main one.
bool needs_the_main_file(std::string_view text) {
    return std::ranges::any_of(split_lines(text), [](std::string_view line) {
        // "ragma" matches both `#pragma` and `_Pragma`.
        return contains(line, "include_next") ||
               (contains(line, "ragma") && (contains(line, "once") || contains(line, "system_header")));
    });
}

/// Whether the source, its headers or the command could notice that the preprocessor was parked.
bool could_notice_parking(const BuildInputs& inputs, const Command& command) {
    const auto reveals_parking = [](std::string_view text) {
        return contains(text, "__INCLUDE_LEVEL__") || contains(text, "unused-macros") || contains(text, gate_name);
    };
    const HeaderTexts headers = named_headers(inputs, {});
    return reveals_parking(inputs.snapshot.text) || std::ranges::any_of(command.arguments, reveals_parking) ||
           std::ranges::any_of(headers,
                               [&reveals_parking](const auto& file) { return reveals_parking(file.second->text); });
}

/// Takes the markers of entering and leaving the gate out of the output, and returns whether both were right. The
/// second proves that the rest of the source was given its right name and line.
bool remove_gate(std::string& output, const fs::path& name, std::int64_t gate_line) {
    const std::string entering = fmt::format("# 1 \"{}\" 1\n", gate_name);
    const auto start = output.rfind(entering);
    const auto end = output.rfind("\n# ");
    if (start == std::string::npos || end == std::string::npos || end < start) return false;
    // Only gcc is known to behave, and only gcc spells this marker with a hyphen.
    if (!contains(output, "\"<command-line>\"")) return false;
    const std::string_view last = trim(std::string_view(output).substr(end));
    const auto leaving = line_marker(last);
    if (!leaving || !last.ends_with("\" 2") || leaving->file != name.native() || leaving->line != gate_line + 1)
        return false;
    output.resize(end + 1);
    output.erase(start, entering.size());
    return true;
}

/// A parked preprocessor is given unsaved headers by the gate library, and so runs in the user's own folders.
Command outside_the_mirror(Command command, const Mirror& mirror) {
    for (std::string& argument : command.arguments) argument = mirror.restore(argument);
    command.working_folder = mirror.restore((command.working_folder / "").native());
    return command;
}

}  // namespace

std::optional<Preprocessed> ParkedPreprocessor::run(const Recipe& recipe, const BuildInputs& inputs,
                                                    const CompileLimits& limits, const RunOptions& options) {
    if (!recipe.preprocess || could_notice_parking(inputs, *recipe.preprocess)) return std::nullopt;
    const auto unsaved = unsaved_names(inputs.snapshot);
    if (!unsaved || (recipe.mirror && !recipe.mirror->has_only_unsaved_headers(inputs.snapshot))) return std::nullopt;
    const fs::path folder = recipe.preprocessed_file.parent_path();
    const std::string name = name_literal(inputs.snapshot);
    const std::string text = compiled_text(inputs.snapshot);
    const std::string_view source = text;
    const Preamble preamble = preamble_of(source);
    const std::string_view start = source.substr(0, preamble.length);
    const std::string_view rest = source.substr(preamble.length);
    if (needs_the_main_file(rest)) return std::nullopt;

    Command command = *recipe.preprocess;
    if (recipe.mirror) command = outside_the_mirror(std::move(command), *recipe.mirror);
    command = with_folder_alias(std::move(command), folder);
    command.memory_limit = limits.memory;
    const std::string main = fmt::format("#line 1 {}\n{}#include \"{}\"\n{}", name, start, gate_name, preamble.closing);
    std::map<std::string, std::string> files{{command.input_file, main}};
    for (const std::string& header : *unsaved) files[header] = "";
    const auto process = place_.find_or_start({command, std::move(files), 0, limits.time});
    if (!write_unsaved(inputs.snapshot, *unsaved, folder)) return std::nullopt;

    const auto line = std::ranges::count(start, '\n') + 1;
    const auto copy =
        process->run_copy(folder, fmt::format("{}#line {} {}\n{}", preamble.reopening, line, name, rest), options);
    // The copy's output is not used in three cases:
    // - It printed a message, which would mention the include of the gate.
    // - It read the clock, so it may have the time of the parking or of the gate's file.
    // - A header was replaced on disk meanwhile, so it may have read that in place of the unsaved text.
    if (copy && copy->exit_code == 0 && copy->said_after.empty() && !may_have_used_clock(command.program, folder) &&
        unsaved_names(inputs.snapshot) == unsaved) {
        std::string output = read_file(recipe.preprocessed_file).value_or("");
        if (remove_gate(output, inputs.snapshot.path.filename(), line))
            return Preprocessed{std::move(output), copy->said_before};
    }
    // The output file is removed, because a copy that was given up may still be writing to it.
    std::error_code ignored;
    fs::remove(recipe.preprocessed_file, ignored);
    return std::nullopt;
}

}  // namespace warpbench::parked
