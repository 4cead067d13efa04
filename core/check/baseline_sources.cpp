#include "check/baseline_sources.hpp"

#include "project/project.hpp"
#include "results/results_file.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

/// The `source` of each point. The empty one stands for the source that the file as a whole names.
using SourceNames = std::set<std::string>;

/// The file itself may be a symlink to a place that differs between checkouts, so only its folder is resolved.
fs::path with_real_folder(const fs::path& source) {
    return real_path(absolute_path(source).parent_path()) / source.filename();
}

bool lies_within(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

/// Returns the folder that a baseline's names start from.
fs::path root_of_names(const fs::path& source, const fs::path& baseline_file) {
    // The outermost checkout counts, so that the files of two submodules have different names.
    std::optional<fs::path> checkout;
    std::error_code ignored;
    for (fs::path folder = source.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        if (fs::exists(folder / ".git", ignored)) checkout = folder;
    }
    const fs::path baseline = path_to_write(baseline_file);
    if (checkout && !lies_within(baseline, *checkout)) return *checkout;
    return baseline.parent_path();
}

/// Returns each name without the folders that all of them start with, and then with a slash in the place of any "../".
std::map<std::string, std::string> telling_ends_of(const SourceNames& names) {
    fs::path shared = fs::path(*names.begin()).parent_path();
    for (const auto& name : names) {
        while (shared.has_relative_path() && !lies_within(name, shared)) shared = shared.parent_path();
    }
    std::map<std::string, std::string> ends;
    for (const auto& name : names)
        ends[name] = ("/" / fs::path(name).lexically_relative(shared)).lexically_normal().string();
    return ends;
}

/// Finds a source among names that were saved while the baseline or the checkout was in another place.
std::optional<std::string> name_from_elsewhere(const fs::path& source, const fs::path& root, SourceNames names) {
    names.erase("");
    const auto ends = telling_ends_of(names);
    std::optional<std::string> found;
    for (const auto& [name, end] : ends) {
        if (source.native().ends_with(end) && (!found || end.size() > ends.at(*found).size())) found = name;
    }
    if (!found || !is_file(root / *found)) return found;

    // The saved file is still there. So this is its namesake, unless it lies in a copy of the same tree.
    const std::string tree = source.native().substr(0, source.native().size() - ends.at(*found).size());
    for (const auto& [name, end] : ends) {
        if (name != *found && is_file(tree + end)) return found;
    }
    return std::nullopt;
}

}  // namespace

std::string source_name_in_baseline(const fs::path& source, const fs::path& baseline_file) {
    const fs::path path = with_real_folder(source);
    const std::string name = path.lexically_relative(root_of_names(path, baseline_file)).string();
    // JSON holds only UTF-8, and dropping the other bytes would give two files one name.
    return decode_text(name).value_or(DecodedText{name}).text;
}

Result<BaselineOfSource> load_baseline_of(const fs::path& file, const fs::path& baseline_file) {
    WB_TRY(baseline, load_baseline(baseline_file));
    WB_TRY(project, is_project_file(file) ? load_project(absolute_path(file)) : Project{.source = file});
    const fs::path source = with_real_folder(project.source);
    const std::string own_name = source_name_in_baseline(source, baseline_file);
    SourceNames names;
    for (const SweepPoint& point : baseline.points) names.insert(point.source);
    if (names.empty()) return BaselineOfSource{std::move(baseline)};

    std::optional<std::string> chosen;
    if (names.contains(own_name)) {
        chosen = own_name;
    } else if (names.size() == 1 || (names.contains("") && source.filename() == baseline.source)) {
        chosen = *names.begin();
    } else {
        chosen = name_from_elsewhere(source, root_of_names(source, baseline_file), names);
    }
    if (!chosen) {
        std::vector<std::string> listed;
        listed.reserve(names.size());
        for (const auto& name : names) listed.push_back(name.empty() ? baseline.source : name);
        return fail(ErrorKind::bad_input, "{} has no kernels of {}, only of {}. Add them with --save-baseline",
                    baseline_file.string(), own_name, join_with_and(listed));
    }
    std::erase_if(baseline.points, [&chosen](const SweepPoint& point) { return point.source != *chosen; });
    BaselineOfSource found{std::move(baseline)};
    if (!chosen->empty() && *chosen != own_name)
        found.note = fmt::format("the baseline was saved for {}, and this is {}", *chosen, own_name);
    return found;
}

}  // namespace warpbench
