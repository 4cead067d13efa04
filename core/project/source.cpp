#include "project/source.hpp"

#include "capture/capture_file.hpp"
#include "launch/captured_launch.hpp"
#include "parse/binary/compiled_parts.hpp"
#include "parse/log/compiler_log.hpp"
#include "project/shared_settings.hpp"

#include <algorithm>

namespace warpbench {

bool is_compiled_file(const fs::path& path) {
    return is_compiled_code(read_start_of_file(path, 8).value_or("")) || is_capture_file(path);
}

bool is_log_file(const fs::path& path) {
    const std::string extension = to_lower(path.extension().string());
    const auto never_logs = {".cu", ".cuh", ".ptx", ".h", ".hpp", ".cpp", ".cc", ".cxx", ".inl", ".toml"};
    if (std::ranges::count(never_logs, extension) > 0 || is_compiled_file(path)) return false;

    const auto content = read_text_file(path, max_source_bytes);
    if (!content) return false;
    if (extension == ".log" || extension == ".cubin") return true;
    if (contains(content->text, "__global__")) return false;
    const auto log = parse_compiler_log(content->text);
    return log && !log->kernels.empty();
}

Result<Snapshot> load_snapshot(const fs::path& path) {
    if (is_compiled_file(path)) return Snapshot{.path = absolute_path(path), .text = "", .is_binary = true};
    WB_TRY(content, read_text_file(path, max_source_bytes));
    return Snapshot{absolute_path(path), std::move(content.text), content.encoding};
}

Result<Project> with_what_the_source_adds(Project own, const fs::path& source) {
    if (is_capture_file(source)) {
        WB_TRY(launch, launch_of_capture(source));
        if (!own.launch(launch.name)) own.launches.insert(own.launches.begin(), std::move(launch));
    }
    return with_shared_settings(std::move(own), source);
}

Result<Project> load_project_beside(const fs::path& source) {
    const fs::path path = project_path_for(absolute_path(source));
    WB_TRY(own, is_file(path) ? load_project(path) : Project{.path = path, .source = absolute_path(source)});
    return with_what_the_source_adds(std::move(own), absolute_path(source));
}

Result<OpenedSource> open_source(const fs::path& path) {
    const auto with_settings = [](const Project& own) { return with_what_the_source_adds(own, own.source); };
    WB_TRY(project, is_project_file(path) ? load_project(absolute_path(path)).and_then(with_settings)
                                          : load_project_beside(path));
    WB_TRY(snapshot, load_snapshot(is_project_file(path) ? project.source : path));
    snapshot.instances = project.instances;
    return OpenedSource{std::move(snapshot), std::move(project)};
}

}  // namespace warpbench
