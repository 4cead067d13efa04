#include "request/config_menu.hpp"

#include "project/torch_config.hpp"
#include "request/targets.hpp"
#include "user/trust.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

/// A toolkit that has not been examined may have any target.
bool may_support(const Toolkit& toolkit, Target target) {
    return toolkit.targets.empty() || toolkit.supports(target);
}

/// Returns the entry that was chosen, or else the first for each set of targets.
Result<std::vector<std::size_t>> entries_in_question(const ImportedConfig& imported, std::size_t chosen) {
    if (chosen > imported.entries.size()) {
        return fail(ErrorKind::bad_input, "there is no entry {} for this file in a compile database; it has {}", chosen,
                    imported.entries.size());
    }
    if (chosen > 0) return std::vector{chosen - 1};
    if (imported.entries.empty()) return std::vector<std::size_t>{0};

    std::vector<std::size_t> indexes;
    std::set<std::vector<Target>> seen;
    for (std::size_t i = 0; i < imported.entries.size(); ++i) {
        if (seen.insert(imported.entries[i].targets).second) indexes.push_back(i);
    }
    return indexes;
}

/// Returns the entry's flags that are not used. If the toolkit has none of the entry's targets, these include the flags
/// that name the targets.
std::vector<DroppedFlag> flags_left_out(const DatabaseEntry& entry, const Toolkit& toolkit) {
    std::vector<DroppedFlag> dropped = entry.dropped;
    if (std::ranges::any_of(entry.targets, [&toolkit](Target target) { return may_support(toolkit, target); }))
        return dropped;
    for (const Flag& flag : read_flags(entry.config.flags, "/").value_or(std::vector<Flag>{})) {
        if (flag.role == FlagRole::target && !entry.targets.empty())
            dropped.push_back({join(flag.words(), " "), "is not supported by CUDA " + toolkit.version});
    }
    return dropped;
}

Diagnostic note_on_flags(std::string message, std::span<const DroppedFlag> dropped) {
    if (!dropped.empty()) message += ", except for these";
    return {.severity = Severity::note, .message = printable(message), .detail = dropped_text(dropped)};
}

Diagnostic note_on_entries(const ImportedConfig& imported, std::size_t in_use) {
    constexpr std::size_t most_listed = 12;
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < imported.entries.size(); ++i) {
        if (i < most_listed || i == in_use)
            lines.push_back(fmt::format("{}: {}", i + 1, imported.entries[i].distinction));
    }
    const auto message = fmt::format(
        "the database has {} entries for {}, and this is entry {}. Choose another with --database-entry N, or in the "
        "window's toolbar",
        imported.entries.size(), imported.file.filename().string(), in_use + 1);
    return {.severity = Severity::note, .message = printable(message), .detail = join(lines, "\n")};
}

/// A project file with its own flags does not rely on a compile database, so it gets no note about a missing one.
bool has_flags_of_its_own(const Project& project) {
    return std::ranges::any_of(project.configs, [](const ConfigSpec& config) { return !config.flags.empty(); });
}

}  // namespace

Result<ConfigMenu> ConfigMenu::create(const Project& project, const Choices& choices, const fs::path& source_folder,
                                      const ToolkitSet& toolkits, const Toolkit& examined) {
    WB_TRY(menu, with_the_toolkit_asked_for(project, choices, source_folder, toolkits, examined));
    const auto names_a_toolkit = [](const Candidate& each) { return !each.merged.spec.toolkit.empty(); };
    if (!choices.aims_at_gpu || menu.has_a_target_for_the_aim() ||
        std::ranges::any_of(menu.candidates_, names_a_toolkit))
        return std::move(menu);

    Choices changed = choices;
    for (const Toolkit& toolkit : toolkits.toolkits) {
        changed.overrides.toolkit = toolkit.root.string();
        WB_TRY(other, with_the_toolkit_asked_for(project, changed, source_folder, toolkits, examined));
        if (!other.has_a_target_for_the_aim()) continue;
        other.notes_.push_back(
            {Severity::note,
             fmt::format("CUDA {} is used, because the default, CUDA {}, cannot build for this GPU ({})",
                         toolkit.version, toolkits.toolkits.front().version, choices.aim.name())});
        return std::move(other);
    }
    return std::move(menu);
}

Result<ConfigMenu> ConfigMenu::with_the_toolkit_asked_for(const Project& project, const Choices& choices,
                                                          const fs::path& source_folder, const ToolkitSet& toolkits,
                                                          const Toolkit& examined) {
    const DatabaseEntry no_entry;
    WB_TRY(without_database, project.config(choices.config, no_entry));
    WB_TRY(indexes, entries_in_question(project.imported, choices.database_entry));
    ConfigMenu menu(source_folder, choices.aim);
    // If the user's flags name a PyTorch, they replace the one that Warpbench found and the flags assumed for it.
    const ImportedConfig& imported = project.imported;
    menu.user_names_torch_ = imported.torch_note && flags_supply_torch(choices.overrides.flags, source_folder);
    const bool has_entries = !imported.entries.empty() && !(menu.user_names_torch_ && imported.file.empty());
    for (const std::size_t index : indexes) {
        const DatabaseEntry& entry = has_entries ? imported.entries[index] : no_entry;
        WB_TRY(from_files, project.config(choices.config, entry));
        // A toolkit that the user has replaced will not be run, so it needs no trust.
        if (!choices.overrides.toolkit.empty()) from_files.toolkit.clear();

        MergedConfig merged{index, override_config(from_files, choices.overrides, source_folder)};
        const Toolkit* known = find_toolkit(toolkits, merged.spec.toolkit);
        merged.toolkit = known != nullptr ? *known : examined;
        merged.dropped = flags_left_out(entry, merged.toolkit);
        menu.candidates_.push_back({std::move(merged), std::move(from_files), entry.targets});
    }
    menu.decide_targets(
        requested_targets(override_config(without_database, choices.overrides, source_folder), source_folder));
    return menu;
}

/// Divides the requested targets into possible and skipped ones. `named` are the targets of the project file or the
/// user, which replace those of the database.
void ConfigMenu::decide_targets(std::span<const Target> named) {
    std::set<Target> requested(named.begin(), named.end());
    if (named.empty()) {
        for (const Candidate& candidate : candidates_)
            requested.insert(candidate.targets.begin(), candidate.targets.end());
    }
    std::vector<Diagnostic> notes;
    for (const Target target : requested) {
        const Toolkit& toolkit = candidate_for(target).merged.toolkit;
        if (may_support(toolkit, target)) {
            possible_.push_back(target);
            continue;
        }
        skipped_.push_back({target.name(), fmt::format("CUDA {} has no {}", toolkit.version, target.name())});
        notes.push_back({.severity = Severity::note,
                         .message = skipped_.back().why + ", so that target is left out",
                         .detail = toolkit.where_to_find(target)});
    }
    if (possible_.empty() && !named.empty()) {
        // No other target may stand in for these. The build's error says that the toolkit lacks them.
        possible_.assign(named.begin(), named.end());
        return;
    }
    notes_ = std::move(notes);
    any_target_will_do_ = possible_.empty();
    if (any_target_will_do_) possible_ = candidate_for(aim_).merged.toolkit.targets;
}

/// Prefers the entry for the target's number, with any suffix. Next comes an entry that names no target, and last the
/// entry for the nearest target.
const ConfigMenu::Candidate& ConfigMenu::candidate_for(Target target) const {
    std::vector<Target> all;
    for (const Candidate& each : candidates_) all.insert(all.end(), each.targets.begin(), each.targets.end());
    const Target nearest = nearest_target(all, target);
    const auto is_for_any = [](const Candidate& each) { return each.targets.empty(); };
    const auto for_any = std::ranges::find_if(candidates_, is_for_any);
    if (for_any != candidates_.end() && (all.empty() || nearest.number != target.number)) return *for_any;
    return *std::ranges::find_if(
        candidates_, [nearest](const Candidate& each) { return std::ranges::count(each.targets, nearest) > 0; });
}

bool ConfigMenu::has_a_target_for_the_aim() const {
    return std::ranges::any_of(possible_, [this](Target target) {
        return runs_on(target, aim_) && may_support(candidate_for(target).merged.toolkit, target);
    });
}

Result<> ConfigMenu::keep_trusted(Project project, const MachineSetup& machine) {
    std::set<std::size_t> needed{candidate_for(default_target()).merged.entry};
    for (const Target target : possible_) needed.insert(candidate_for(target).merged.entry);

    std::vector<Candidate> trusted;
    for (const Candidate& candidate : candidates_) {
        project.imported.in_use = candidate.merged.entry;
        const auto checked = check_trust(project, candidate.from_files, machine.toolkits, machine.settings);
        if (checked) {
            trusted.push_back(candidate);
        } else if (needed.contains(candidate.merged.entry)) {
            return fail(checked.error());
        }
    }
    candidates_ = std::move(trusted);
    return {};
}

std::vector<Target> ConfigMenu::offered_targets() const {
    if (any_target_will_do_) return {};
    return possible_;
}

Target ConfigMenu::default_target() const {
    return nearest_target(possible_, aim_);
}

MergedConfig ConfigMenu::config_for(Target target) const {
    MergedConfig merged = candidate_for(target).merged;
    // If the entry is for other targets, its flags are still used, but this target replaces the ones that they name.
    if (!merged.spec.target && std::ranges::count(requested_targets(merged.spec, source_folder_), target) == 0)
        merged.spec = override_config(std::move(merged.spec), {.target = target}, source_folder_);
    return merged;
}

std::vector<Diagnostic> ConfigMenu::notes_for(Target target, const Project& project) const {
    const MergedConfig& merged = candidate_for(target).merged;
    const ImportedConfig& imported = project.imported;
    std::vector<Diagnostic> notes;
    if (!imported.problem.empty()) notes.push_back({Severity::warning, printable(imported.problem)});
    if (!imported.absence.empty() && !has_flags_of_its_own(project) && merged.spec.dropped.empty())
        notes.push_back({Severity::note, printable(imported.absence)});
    if (!imported.file.empty()) {
        const auto origin = fmt::format("the flags come from the entry for {} in {}", imported.file.filename().string(),
                                        imported.database.string());
        notes.push_back(note_on_flags(origin, merged.dropped));
    }
    if (imported.torch_note && !user_names_torch_) notes.push_back(*imported.torch_note);
    if (imported.entries.size() > 1) notes.push_back(note_on_entries(imported, merged.entry));
    if (!merged.spec.dropped.empty())
        notes.push_back(note_on_flags("the flags come from the nvcc command", merged.spec.dropped));
    notes.insert(notes.end(), notes_.begin(), notes_.end());
    return notes;
}

}  // namespace warpbench
