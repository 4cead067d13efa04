#include "project/shared_settings.hpp"

#include "project/project_folders.hpp"

#include <algorithm>

namespace warpbench {

bool SharedSettings::fits(const fs::path& source, std::span<const std::string> patterns) const {
    const std::string name = source.lexically_relative(path.parent_path());
    return std::ranges::any_of(patterns, [&name](const std::string& pattern) { return path_fits(name, pattern); });
}

Result<SharedSettings> load_shared_settings(const fs::path& folder) {
    for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
        if (const fs::path file = above / shared_settings_name; is_file(file)) {
            WB_TRY(content, read_text_file(file, mebibyte));
            return parse_shared_settings(content.text, file);
        }
        if (is_folder(above / ".git")) break;
    }
    return SharedSettings{};
}

Result<Project> with_shared_settings(Project project, const fs::path& source) {
    WB_TRY(shared, load_shared_settings(source.parent_path()));
    if (project.configs.empty() && !shared.configs.empty()) {
        project.configs = std::move(shared.configs);
        project.shared_configs_file = shared.path;
    }
    if (!project.compile_commands) project.compile_commands = shared.compile_commands;
    project.ignored_rules.insert(project.ignored_rules.end(), shared.ignored_rules.begin(), shared.ignored_rules.end());

    // If two budgets are equally specific, the last one counts. So the source's own budgets come last.
    std::vector<Budget> budgets;
    for (const SharedBudget& each : shared.budgets) {
        if (each.files.empty() || shared.fits(source, each.files)) budgets.push_back(each.budget);
    }
    project.budgets.insert(project.budgets.begin(), budgets.begin(), budgets.end());
    return project;
}

}  // namespace warpbench
