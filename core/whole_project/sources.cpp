#include "whole_project/sources.hpp"

#include "project/import_config.hpp"
#include "project/includer_search.hpp"
#include "project/project_folders.hpp"
#include "project/source.hpp"
#include "support/hash.hpp"
#include "user/trust.hpp"

#include <algorithm>

namespace warpbench {

Result<Shard> Shard::parse(std::string_view text) {
    const auto number = parse_number<std::uint32_t>(trim(before(text, "/")));
    const auto count = parse_number<std::uint32_t>(trim(after(text, "/")));
    if (number && count && *number >= 1 && *number <= *count) return Shard{*number, *count};
    return fail(ErrorKind::bad_input, "'{}' is not a shard; write 1/4 for the first of four parts", printable(text));
}

bool SourceFilter::takes(const std::string& name) const {
    const auto fits = [&name](const std::string& pattern) { return path_fits(name, pattern); };
    if ((!files.empty() && std::ranges::none_of(files, fits)) || std::ranges::any_of(excluded, fits)) return false;
    if (!shard) return true;
    const auto hash = parse_number<std::uint32_t>(hash_of(name).substr(0, 8), 16).value_or(0);
    return hash % shard->count == shard->number - 1;
}

std::vector<ProjectSource> WholeProject::taken_sources() const {
    std::vector<ProjectSource> taken;
    std::ranges::copy_if(sources, std::back_inserter(taken),
                         [this](const ProjectSource& each) { return filter.takes(each.name); });
    return taken;
}

ProjectSource WholeProject::source_like_its_neighbours(const fs::path& path) const {
    ProjectSource source{path.lexically_relative(root), path};
    const auto nearest = std::ranges::max_element(sources, {}, [&path](const ProjectSource& each) {
        return std::pair(each.path.parent_path() == path.parent_path(), nearness_to_header(each.path, path));
    });
    if (nearest != sources.end()) source.commands = nearest->commands;
    return source;
}

Result<Input> look_up_source(const WholeProject& project, const ProjectSource& source, const ToolkitSet& toolkits,
                             const std::stop_token& stop) {
    WB_TRY(own, load_project_beside(source.path));
    WB_TRY(snapshot, is_file(source.path) ? load_snapshot(source.path) : Snapshot{source.path, ""});
    snapshot.instances = own.instances;
    const bool names_its_own_database =
        own.compile_commands != project.settings.compile_commands && !project.named_database;
    if (project.named_database) own.compile_commands = project.named_database;
    if (names_its_own_database || source.commands.empty())
        return look_up(std::move(snapshot), std::move(own), toolkits, stop);

    const auto of_nvcc = std::ranges::find_if(source.commands, &CompileCommand::uses_nvcc);
    const CompileCommand& first = of_nvcc != source.commands.end() ? *of_nvcc : source.commands.front();
    WB_TRY(imported, import_entries(project.database, first, source.commands, toolkits));
    own.imported = std::move(imported);
    return Input{std::move(snapshot), std::move(own)};
}

Result<> trust_whole_project(const WholeProject& project, const Choices& choices, MachineSetup machine,
                             const std::stop_token& stop) {
    auto setup = std::make_shared<const MachineSetup>(machine);
    for (const ProjectSource& source : project.taken_sources()) {
        // Any other failure is met again when the source is built.
        const auto input = look_up_source(project, source, machine.toolkits, stop);
        if (!input) continue;
        const auto request = resolve(*input, choices, setup, stop);
        if (request || request.error().kind != ErrorKind::untrusted) continue;
        WB_CHECK(trust_folder_of(input->project));
        WB_TRY(trusting, load_settings());
        machine.settings = trusting;
        setup = std::make_shared<const MachineSetup>(machine);
    }
    return {};
}

}  // namespace warpbench
