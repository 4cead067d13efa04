#include "whole_project/project_job.hpp"

#include "inspect/build_parts.hpp"
#include "inspect/traced_kernel.hpp"
#include "project/project_folders.hpp"
#include "support/without_exceptions.hpp"

#include <algorithm>
#include <mutex>
#include <set>

namespace warpbench {
namespace {

void note_what_is_left_out(const WholeProject& project, Digest& digest) {
    const auto record_as_left_out = [&](std::span<const fs::path> paths) {
        std::vector<std::string> names;
        names.reserve(paths.size());
        for (const fs::path& path : paths) names.push_back(path.lexically_relative(project.root));
        digest.left_out.insert(digest.left_out.end(), names.begin(), names.end());
        return first_few_text(std::move(names));
    };
    if (!project.database_of_other_sources.empty()) {
        digest.notes.push_back(fmt::format("{} has none of these sources. Regenerate it with your build system",
                                           digest.shown_path(project.database_of_other_sources)));
    }
    if (!project.files_without_entry.empty()) {
        digest.notes.push_back(fmt::format(
            "left out, since {} has no entry for {}: {}", digest.shown_path(project.database),
            project.files_without_entry.size() == 1 ? "it" : "them", record_as_left_out(project.files_without_entry)));
    }
    if (!project.nested_repositories.empty()) {
        digest.notes.push_back(
            fmt::format("the sources of other repositories are left out unless --files names them: {}",
                        record_as_left_out(project.nested_repositories)));
    }
}

}  // namespace

Result<Digest> digest_sources(const WholeProject& project, std::span<const ProjectSource> sources,
                              const ProjectJob& job, const FileWork& work, const std::stop_token& stop) {
    Digest digest{.root = project.root, .is_project = true, .files = std::vector<FileDigest>(sources.size())};
    note_what_is_left_out(project, digest);

    std::mutex mutex;
    std::size_t done = 0;
    const auto task = [&](std::size_t index, const std::stop_token& own_stop) -> Result<> {
        FileDigest file{.source = sources[index].name, .path = sources[index].path};
        const auto result = without_exceptions([&] { return work(index, file, own_stop); });
        if (own_stop.stop_requested()) return cancelled();
        if (!result) file.set_failed(result.error());

        const std::scoped_lock lock(mutex);
        digest.files[index] = std::move(file);
        ++done;
        if (job.on_file) job.on_file(digest.files[index], done, sources.size());
        return {};
    };
    if (run_in_parallel(sources.size(), job.limits, task, stop)) return digest;
    return fail(ErrorKind::cancelled, "interrupted after {} of {}{}", done, count_of(sources.size(), "file"),
                job.compile.cache && done > 0 ? ", whose builds the next run takes from the cache" : "");
}

Result<Request> request_of_source(const WholeProject& project, const ProjectSource& source, const Choices& choices,
                                  const ProjectJob& job, const std::stop_token& stop) {
    WB_TRY(input, look_up_source(project, source, job.machine->toolkits, stop));
    return resolve(std::move(input), choices, job.machine, stop);
}

Result<> require_on_disk(const ProjectSource& source) {
    if (is_file(source.path)) return {};
    if (source.commands.empty()) return fail(ErrorKind::bad_input, "it is a symlink that leads to no file");
    return fail(
        ErrorKind::bad_input,
        "the compile database lists it, but the file does not exist. Generate the file, or regenerate the database");
}

void describe_request(const Request& request, FileDigest& file) {
    const ImportedConfig& imported = request.project().imported;
    if (!imported.file.empty()) file.database = imported.database;
    file.database_entries = imported.entries.size();
    file.dropped_flags = request.dropped_flags();
    file.offered_targets = request.offered_targets();
    file.toolkit = request.toolkit().version;
    if (std::ranges::count(file.targets, request.config().target) == 0) file.targets.push_back(request.config().target);
}

Result<SourceBuild> build_source(const Request& request, const ProjectJob& job, FileDigest& file,
                                 const std::stop_token& stop) {
    const bool is_first_build = file.targets.empty();
    describe_request(request, file);
    for (const std::string& used : used_by(request.project(), job.assignments)) add_once(file.used_assignments, used);
    WB_TRY(made, make_build(request, job.compile, "", stop));
    std::ranges::copy(request.notes(), std::back_inserter(made.build.diagnostics));
    file.describe(made.build);
    file.from_cache = made.build.from_cache && (is_first_build || file.from_cache);
    if (!made.build.ok()) return fail(made.build.first_error());
    const auto whole = std::make_shared<const Build>(std::move(made.build));
    return SourceBuild{request, std::move(made.toolkit), whole, filtered_part(whole, job.kernels)};
}

Result<InspectionWithBlocks> inspect_source(const SourceBuild& built, std::shared_ptr<const Build> part,
                                            const ProjectJob& job, const std::stop_token& stop) {
    const Project& project = built.request.project();
    const std::vector<std::string> assignments = used_by(project, job.assignments);
    WB_TRY(inspection, inspect(built.toolkit, std::move(part), nullptr, job.compile, stop));
    InspectionWithBlocks inspected = with_blocks(std::move(inspection), project, assignments, job.blocks);
    WB_CHECK(add_traces(inspected, project, assignments, job.blocks, stop));
    return inspected;
}

Result<> check_file_patterns(const WholeProject& project, std::span<const ProjectSource> taken) {
    const std::string root = project.root.string();
    for (const std::string& pattern : project.filter.files) {
        const auto fits = [&pattern](const ProjectSource& source) { return path_fits(source.name, pattern); };
        if (std::ranges::any_of(project.sources, fits) || std::ranges::any_of(taken, fits)) continue;
        return fail(ErrorKind::bad_input, "no source of {} matches '{}'. Their paths look like {}", root,
                    printable(pattern), project.sources.front().name);
    }
    if (!taken.empty() || project.filter.shard) return {};
    return fail(ErrorKind::bad_input, "the patterns exclude every source of {}", root);
}

Result<> check_names_were_used(const WholeProject& project, const Digest& digest, const ProjectJob& job) {
    if (project.filter.shard || digest.count(FileStatus::failed) + digest.count(FileStatus::unaffected) > 0) return {};
    for (const std::string& assignment : job.assignments) {
        const auto uses_it = [&assignment](const FileDigest& file) {
            return std::ranges::count(file.used_assignments, assignment) > 0;
        };
        if (std::ranges::none_of(digest.files, uses_it))
            return fail(ErrorKind::bad_input, "{} sets nothing: none of these files has a parameter of that name",
                        printable(assignment));
    }
    for (const std::string& pattern : job.kernels.patterns) {
        const auto fits = [&pattern](const KernelDigest& each) { return fits_kernel_pattern(each.kernel, pattern); };
        const auto has_one = [&fits](const FileDigest& file) {
            return std::ranges::any_of(file.kernels, fits) || std::ranges::any_of(file.only_a, fits) ||
                   std::ranges::any_of(file.pairs, fits, &PairDigest::b);
        };
        if (std::ranges::none_of(digest.files, has_one))
            return fail(ErrorKind::bad_input, "no kernel of these files matches '{}'", printable(pattern));
    }
    return {};
}

Result<Digest> build_project(const WholeProject& project, const Choices& choices, const ProjectJob& job,
                             const std::stop_token& stop) {
    const std::vector<ProjectSource> sources = project.taken_sources();
    WB_CHECK(check_file_patterns(project, sources));
    const auto work = [&](std::size_t index, FileDigest& file, const std::stop_token& own_stop) -> Result<> {
        WB_CHECK(require_on_disk(sources[index]));
        WB_TRY(request, request_of_source(project, sources[index], choices, job, own_stop));
        WB_TRY(built, build_source(request, job, file, own_stop));
        if (built.whole->kernels.empty()) file.status = FileStatus::no_kernels;
        if (built.taken->kernels.empty() && built.taken->functions.empty()) return {};
        WB_TRY(inspected, inspect_source(built, built.taken, job, own_stop));
        file.add_kernels(*built.taken, inspected, job.json);
        return {};
    };
    WB_TRY(digest, digest_sources(project, sources, job, work, stop));
    WB_CHECK(check_names_were_used(project, digest, job));
    note_other_builds(digest);
    return std::move(digest);
}

void note_other_builds(Digest& digest) {
    std::vector<std::string> with_entries;
    std::set<Target> other_targets;
    for (const FileDigest& file : digest.files) {
        // A file counts as unaffected only if none of its targets and entries is affected, so it needs no note.
        if (file.status == FileStatus::unaffected) continue;
        if (file.database_entries > 1) with_entries.push_back(file.source);
        for (const Target target : file.offered_targets) {
            if (std::ranges::count(file.targets, target) == 0) other_targets.insert(target);
        }
    }
    if (!with_entries.empty()) {
        digest.notes.push_back(
            fmt::format("the database has several entries for {}, and only one entry of each file is built",
                        first_few_text(std::move(with_entries))));
    }
    if (other_targets.empty()) return;
    std::vector<std::string> names;
    std::ranges::transform(other_targets, std::back_inserter(names), &Target::name);
    digest.notes.push_back(
        fmt::format("only one target of each file is built, though the flags also name {}", join_with_and(names)));
}

}  // namespace warpbench
