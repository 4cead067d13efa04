#include "compile/parked/parked_preprocessor.hpp"

#include "compile/instances.hpp"
#include "compile/parked/gate.hpp"
#include "compile/parked/preamble.hpp"
#include "support/hash.hpp"

#include <algorithm>

namespace warpbench::parked {
namespace {

using Stamps = std::map<fs::path, std::string>;

/// Returns an empty stamp for anything but a file, since the preprocessor passes over a folder with a header's name.
std::string stamp_of(const fs::path& file) {
    return file_state(file).value_or(FileState{}).stamp;
}

Stamps stamps_of(const BuildInputs& inputs, std::span<const std::string> headers) {
    const UserFiles files = scan_user_files(inputs, headers);
    Stamps stamps;
    for (const fs::path& path : files.absent) stamps[path] = "";
    for (const auto& [path, content] : files.read) stamps[path] = stamp_of(path);
    for (const std::string& path : headers) stamps[path] = stamp_of(path);
    return stamps;
}

bool are_current(const Stamps& stamps) {
    return std::ranges::all_of(stamps, [](const auto& entry) { return stamp_of(entry.first) == entry.second; });
}

/// Whether the text may mean something else, or warn otherwise, in an included file than in the main one.
bool needs_the_main_file(std::string_view text) {
    return std::ranges::any_of(split_lines(text), [](std::string_view line) {
        return contains(line, "include_next") ||
               (contains(line, "ragma") && (contains(line, "once") || contains(line, "system_header")));
    });
}

/// Whether the source, its headers or the command could notice that the preprocessor was parked.
bool could_notice_parking(const BuildInputs& inputs, const Command& command) {
    const auto tells = [](std::string_view text) {
        return contains(text, "__INCLUDE_LEVEL__") || contains(text, "unused-macros") || contains(text, gate_name);
    };
    const UserFiles files = scan_user_files(inputs, {});
    return files.uses_clock || tells(inputs.snapshot.text) || std::ranges::any_of(command.arguments, tells) ||
           std::ranges::any_of(files.read, [&tells](const auto& file) { return tells(file.second->text); });
}

/// Takes the markers of entering and leaving the gate out of the output, and returns where the first was. The second
/// proves that the rest of the source was given its right name and line.
std::optional<std::size_t> remove_gate(std::string& output, const fs::path& name, std::int64_t gate_line) {
    const std::string entering = fmt::format("# 1 \"{}\" 1\n", gate_name);
    const auto start = output.rfind(entering);
    const auto end = output.rfind("\n# ");
    if (start == std::string::npos || end == std::string::npos || end < start) return std::nullopt;
    // Only gcc is known to behave, and only gcc spells this marker with a hyphen.
    if (!contains(output, "\"<command-line>\"")) return std::nullopt;
    const std::string_view last = trim(std::string_view(output).substr(end));
    const auto leaving = line_marker(last);
    if (!leaving || !last.ends_with("\" 2") || leaving->file != name.native() || leaving->line != gate_line + 1)
        return std::nullopt;
    output.resize(end + 1);
    output.erase(start, entering.size());
    return start;
}

}  // namespace

ParkedPreprocessor::Parked ParkedPreprocessor::find_or_start(ParkedProcess::Setup setup, const BuildInputs& preamble) {
    std::string key = key_of(setup.command) + hash_of(setup.files.begin()->second);
    // gcc forgets a folder that is missing, or is the same as another, when it starts.
    for (const fs::path& folder : search_folders(preamble.flags))
        key += '\n' + (is_folder(folder) ? real_path(folder).string() : "");
    const std::scoped_lock lock(mutex_);
    if (key != parked_.key || parked_.process->is_lost() || !are_current(*parked_.stamps)) {
        const FileTime start = file_time_now();
        auto stamps = std::make_shared<const Stamps>(stamps_of(preamble, {}));
        parked_ = {key, start, std::make_shared<ParkedProcess>(std::move(setup)), std::move(stamps)};
    }
    return parked_;
}

bool ParkedPreprocessor::confirm(const Parked& used, const BuildInputs& preamble, std::string_view output) {
    if (used.is_confirmed) return true;
    std::vector<std::string> headers;
    for (const auto& file : entered_files(output)) headers.push_back(preamble.snapshot.path.parent_path() / file);
    Stamps stamps = stamps_of(preamble, headers);
    // If a file is still old after it was stamped, the stamp is of what was read.
    const auto is_old = [&used](const fs::path& path) { return last_change(path).value_or(used.start) < used.start; };
    const auto is_absent_or_old = [&is_old](const auto& entry) { return entry.second.empty() || is_old(entry.first); };
    if (!are_current(*used.stamps) || !std::ranges::all_of(headers, is_old) ||
        !std::ranges::all_of(stamps, is_absent_or_old)) {
        drop(used);
        return false;
    }
    const std::scoped_lock lock(mutex_);
    if (parked_.process == used.process)
        parked_ = {used.key, used.start, used.process, std::make_shared<const Stamps>(std::move(stamps)), true};
    return true;
}

void ParkedPreprocessor::drop(const Parked& used) {
    const std::scoped_lock lock(mutex_);
    if (parked_.process == used.process) parked_ = {};
}

std::optional<Preprocessed> ParkedPreprocessor::run(const Recipe& recipe, const BuildInputs& inputs,
                                                    const CompileLimits& limits, const RunOptions& options) {
    if (!recipe.preprocess || recipe.mirror || could_notice_parking(inputs, *recipe.preprocess)) return std::nullopt;
    const fs::path folder = recipe.preprocessed_file.parent_path();
    const std::string name = name_literal(inputs.snapshot);
    const std::string text = compiled_text(inputs.snapshot);
    const std::string_view source = text;
    const Preamble preamble = preamble_of(source);
    const std::string_view start = source.substr(0, preamble.length);
    const std::string_view rest = source.substr(preamble.length);
    if (needs_the_main_file(rest)) return std::nullopt;

    Command command = with_folder_alias(*recipe.preprocess, folder);
    command.memory_limit = limits.memory;
    const std::string main = fmt::format("#line 1 {}\n{}#include \"{}\"\n{}", name, start, gate_name, preamble.closing);
    const Snapshot only_start{inputs.snapshot.path, std::string(start)};
    const BuildInputs start_inputs{inputs.toolkit, only_start, inputs.flags};
    const Parked used = find_or_start({command, {{command.input_file, main}}, 0, limits.time}, start_inputs);

    const auto line = std::ranges::count(start, '\n') + 1;
    const auto copy =
        used.process->run_copy(folder, fmt::format("{}#line {} {}\n{}", preamble.reopening, line, name, rest), options);
    // A copy that says anything is not used, as messages about the rest would speak of the include that leads to it.
    if (copy && copy->exit_code == 0 && copy->said_after.empty()) {
        std::string output = read_file(recipe.preprocessed_file).value_or("");
        const auto gate = remove_gate(output, inputs.snapshot.path.filename(), line);
        if (gate && confirm(used, start_inputs, std::string_view(output).substr(0, *gate)))
            return Preprocessed{std::move(output), copy->said_before};
    }
    // The error may be in a header that is not known to have been read, whose repair would go unnoticed.
    if (copy && copy->exit_code != 0 && !copy->said_before.empty() && !used.is_confirmed) drop(used);
    // The output file is removed, because a copy that was given up may still be writing to it.
    std::error_code ignored;
    fs::remove(recipe.preprocessed_file, ignored);
    return std::nullopt;
}

std::string ParkedPreprocessor::refusal() {
    const std::scoped_lock lock(mutex_);
    return parked_.process ? parked_.process->refusal() : "";
}

}  // namespace warpbench::parked
