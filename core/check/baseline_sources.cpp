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

/// Maps each name to the end of its path that tells it from the others. The end starts with a slash, and lacks the
/// folders that all names share and any leading "../".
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

/// Whether a saved name still stands for a file other than `source`. The baseline may have been moved since, so the
/// name is also tried from each folder above the source.
bool names_another_file(const std::string& name, const fs::path& source, const fs::path& root) {
    const auto is_another = [&source](const fs::path& path) {
        return is_file(path) && real_path(path) != real_path(source);
    };
    const fs::path downward = ("/" / fs::path(name)).lexically_normal().relative_path();
    for (fs::path folder = source.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        if (is_another(folder / downward)) return true;
    }
    return is_another(root / name);
}

/// Finds the name under which a moved source was saved. It must be the only one with the source's file name, and no
/// other file may still have it.
std::optional<std::string> name_before_a_move(const fs::path& source, const fs::path& root, SourceNames names) {
    std::erase_if(names, [&source](const std::string& name) { return fs::path(name).filename() != source.filename(); });
    if (names.size() != 1 || names_another_file(*names.begin(), source, root)) return std::nullopt;
    return *names.begin();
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

    // The saved file still exists, so `source` is another file of the same name. It takes the saved points only if it
    // lies in a copy of the same tree, which shows in that another saved source is there too.
    const std::string tree = source.native().substr(0, source.native().size() - ends.at(*found).size());
    for (const auto& [name, end] : ends) {
        if (name != *found && is_file(tree + end)) return found;
    }
    return std::nullopt;
}

SourceNames source_names_in(const SweepResults& baseline) {
    SourceNames names;
    for (const SweepPoint& point : baseline.points) names.insert(point.source);
    return names;
}

}  // namespace

std::string source_name_in_baseline(const fs::path& source, const fs::path& baseline_file) {
    const fs::path path = with_real_folder(source);
    const std::string name = path.lexically_relative(root_of_names(path, baseline_file)).string();
    // JSON holds only UTF-8, and dropping the other bytes would give two files one name.
    return decode_text(name).value_or(DecodedText{name}).text;
}

std::optional<SavedSource> find_saved_source(const SweepResults& baseline, const fs::path& file,
                                             const fs::path& baseline_file) {
    const SourceNames names = source_names_in(baseline);
    const fs::path source = with_real_folder(file);
    const fs::path root = root_of_names(source, baseline_file);
    const std::string own_name = source_name_in_baseline(source, baseline_file);
    if (names.empty()) return std::nullopt;
    if (names.contains(own_name)) return SavedSource{own_name};
    // An old baseline stores only its source's file name, and no path. So its points can be recognised only by that
    // file name.
    if (names.contains("") && source.filename() == baseline.source)
        return SavedSource{"", !names_another_file(baseline.source, source, root)};

    auto name = names.size() == 1 ? *names.begin() : name_from_elsewhere(source, root, names);
    if (!name) name = name_before_a_move(source, root, names);
    if (!name) return std::nullopt;
    return SavedSource{*name, !name->empty() && !names_another_file(*name, source, root)};
}

Result<BaselineOfSource> load_baseline_of(const fs::path& file, const fs::path& baseline_file) {
    WB_TRY(baseline, load_baseline(baseline_file));
    WB_TRY(project, is_project_file(file) ? load_project(absolute_path(file)) : Project{.source = file});
    if (baseline.points.empty()) return BaselineOfSource{std::move(baseline)};

    const std::string own_name = source_name_in_baseline(project.source, baseline_file);
    const auto saved = find_saved_source(baseline, project.source, baseline_file);
    if (!saved) {
        const SourceNames names = source_names_in(baseline);
        std::vector<std::string> listed;
        listed.reserve(names.size());
        for (const auto& name : names) listed.push_back(name.empty() ? baseline.source : name);
        return fail(
            ErrorKind::bad_input,
            "{} has no kernels of {}, only of {}. To add them, run check with --save-baseline and without --baseline",
            baseline_file.string(), own_name, join_with_and(listed));
    }
    const std::string& name = saved->name;
    std::erase_if(baseline.points, [&name](const SweepPoint& point) { return point.source != name; });
    BaselineOfSource found{std::move(baseline)};
    if (!name.empty() && name != own_name)
        found.note = fmt::format("the baseline was saved for {}, but the source being checked is {}", name, own_name);
    return found;
}

}  // namespace warpbench
