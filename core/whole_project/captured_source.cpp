#include "whole_project/captured_source.hpp"

#include "capture/capture_file.hpp"
#include "launch/expression.hpp"
#include "names/names.hpp"
#include "support/environment.hpp"
#include "whole_project/sources.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Each source that is tried costs a compile.
constexpr std::size_t most_sources_tried = 3;

/// Whether a folder is the system's, or the home folder or one above it. Searching it would take minutes, and find
/// other people's kernels.
bool is_too_wide_to_search(const fs::path& folder) {
    const auto is_within = [&folder](const char* system) { return lies_within(folder, system); };
    return !folder.is_absolute() || lies_within(home_folder(), folder) || folder == "/tmp" ||
           std::ranges::any_of(std::array{"/usr", "/bin", "/opt"}, is_within);
}

/// Whether a text defines a kernel of this name, as far as can be told without compiling it.
bool seems_to_define(std::string_view text, std::string_view name) {
    for (std::string_view rest = after(text, "__global__"); !rest.empty(); rest = after(rest, "__global__")) {
        if (has_name(rest.substr(0, rest.find_first_of("{;")), name)) return true;
    }
    return false;
}

/// Returns the sources that mention the kernel. Those that define it come first, since the others only include it.
std::vector<fs::path> sources_with_kernel(const Capture& capture, const fs::path& near, const std::stop_token& stop) {
    const std::string qualified(before(named_function(capture.kernel).short_name, "<"));
    const std::string name = qualified.substr(qualified.rfind(':') + 1);
    std::vector<fs::path> defining;
    std::vector<fs::path> mentioning;
    std::set<fs::path> seen;
    // A program often lies in a folder below its build folder, and only that one has the compile database.
    const fs::path beside = fs::path(capture.executable).parent_path();
    for (const fs::path& folder : {beside, beside.parent_path(), fs::path(capture.folder), near}) {
        const bool needs_database = folder == beside.parent_path() && folder != capture.folder && folder != near;
        if (needs_database && !is_file(folder / "compile_commands.json")) continue;
        if (!is_folder(folder) || is_too_wide_to_search(folder) || !seen.insert(folder).second) continue;
        const auto project = open_whole_project(folder, {}, {}, stop);
        if (!project) continue;
        for (const ProjectSource& source : project->sources) {
            const auto content = read_text_file(source.path, max_source_bytes);
            if (!content || !has_name(content->text, name) || !seen.insert(source.path).second) continue;
            if (seems_to_define(content->text, name)) {
                defining.push_back(source.path);
            } else {
                mentioning.push_back(source.path);
            }
        }
    }
    defining.insert(defining.end(), mentioning.begin(), mentioning.end());
    defining.resize(std::min(defining.size(), most_sources_tried));
    return defining;
}

}  // namespace

std::optional<SourceMatch> find_captured_source(const fs::path& capture, const fs::path& near,
                                                const std::shared_ptr<const MachineSetup>& machine,
                                                const std::stop_token& stop) {
    const auto reader = CaptureReader::open(capture);
    if (!reader) return std::nullopt;
    const fs::path listed = file_in_line_table(capture);
    // The line table of a Triton kernel names a Python file, so there is no CUDA source to find.
    if (listed.extension() == ".py") return std::nullopt;
    if (listed.is_absolute() && is_file(listed)) {
        if (auto match = compare_with_program(capture, listed, machine, stop)) return match;
    }
    // Several sources may have a kernel of one name, and the one that gives the program's code is the right one.
    std::optional<SourceMatch> best;
    for (const fs::path& source : sources_with_kernel(reader->capture(), near, stop)) {
        auto match = compare_with_program(capture, source, machine, stop);
        if (!match || stop.stop_requested()) continue;
        match->clue = SourceMatch::Clue::project;
        if (match->code.kind == VerdictKind::identical) return match;
        if (!best || match->code.kind < best->code.kind) best = std::move(match);
    }
    return best;
}

}  // namespace warpbench
