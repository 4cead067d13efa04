#include "whole_project/project_comparison.hpp"

#include "compare/causes.hpp"
#include "revision/revision_caveats.hpp"
#include "revision/source_at.hpp"
#include "support/without_exceptions.hpp"
#include "whole_project/moved_kernels.hpp"
#include "whole_project/source_pair.hpp"

#include <algorithm>
#include <map>

namespace warpbench {
namespace {

/// Returns the sources that the filter takes, with those that a revision has and the disk no longer does.
Result<std::map<std::string, ProjectSource>> sources_of_side(const ProjectSide& side, const ProjectSide& other,
                                                             const std::stop_token& stop) {
    const WholeProject& project = *side.project;
    std::map<std::string, ProjectSource> sources;
    for (ProjectSource& source : project.taken_sources()) sources.emplace(source.name, std::move(source));

    // A project may compile its .cpp files as CUDA, or those of some folders.
    std::set<std::pair<fs::path, fs::path>> folders_and_extensions;
    for (const ProjectSource& source : project.sources)
        folders_and_extensions.emplace(fs::path(source.name).parent_path(), source.path.extension());
    const auto was_a_source = [&folders_and_extensions](const fs::path& name) {
        return to_lower(name.extension().string()) == ".cu" ||
               folders_and_extensions.contains({name.parent_path(), name.extension()});
    };

    const fs::path real_root = real_path(project.root);
    Revision* other_revision = other.project == side.project ? other.revision.get() : nullptr;
    for (Revision* revision : {side.revision.get(), other_revision}) {
        if (revision == nullptr) continue;
        WB_TRY(files, revision->files_below(project.root, Revision::Submodules::left_out, stop));
        for (const fs::path& file : files) {
            const std::string name = file.lexically_relative(real_root);
            if (!was_a_source(name) || is_file(file)) continue;
            const fs::path path = project.root / name;
            if (sources.contains(name) || !project.filter.takes(name) ||
                project.settings.fits(path, project.settings.excluded))
                continue;
            sources.emplace(name, project.source_like_its_neighbours(path));
        }
    }
    if (side.revision) {
        // This reads all the sources ahead, with one run of git. An error is ignored here, because it comes again when
        // that source is built.
        std::vector<fs::path> paths;
        paths.reserve(sources.size());
        for (const auto& [name, source] : sources) paths.push_back(source.path);
        std::ignore = side.revision->files(paths, stop);
    }
    return sources;
}

Result<std::vector<SourcePair>> pair_sources(const ProjectSide& a, const ProjectSide& b, const std::stop_token& stop) {
    WB_TRY(in_a, sources_of_side(a, b, stop));
    WB_TRY(in_b, sources_of_side(b, a, stop));
    std::map<std::string, std::pair<std::optional<ProjectSource>, std::optional<ProjectSource>>> by_name;
    for (auto& [name, source] : in_a) by_name[name].first = std::move(source);
    for (auto& [name, source] : in_b) by_name[name].second = std::move(source);
    std::vector<SourcePair> pairs;
    pairs.reserve(by_name.size());
    for (auto& [name, sides] : by_name) pairs.emplace_back(std::move(sides.first), std::move(sides.second));
    return pairs;
}

/// Finds the causes in the files that differ, worst first, until `most_builds` intermediate builds have been made.
Result<> add_causes(Digest& digest, std::span<const SourcePair> sources, const ProjectJob& job, int most_builds,
                    const std::stop_token& stop) {
    constexpr std::size_t most_files = 5;
    const auto urgency = [](const PairDigest& pair) {
        return std::pair(pair.standing == Standing::worse, pair.weight);
    };
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < digest.files.size(); ++i) {
        if (std::ranges::count(digest.files[i].pairs, VerdictKind::different, &PairDigest::verdict) > 0)
            order.push_back(i);
    }
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) {
        return urgency(*std::ranges::max_element(digest.files[i].pairs, {}, urgency));
    });

    std::size_t searched = 0;
    for (; searched < std::min(order.size(), most_files); ++searched) {
        if (searched > 0 && digest.builds_for_causes >= most_builds) break;
        FileDigest& file = digest.files[order[searched]];
        const SourcePair& source = sources[order[searched]];
        const auto show_progress = [&](int /*builds*/, const std::string& what) {
            if (job.on_step) job.on_step(fmt::format("Looking for the cause in {}: {}", file.source, what));
        };
        auto comparison = source.compare_with(source, nullptr, job, stop);
        const CauseOptions options{job.compile, most_builds - digest.builds_for_causes, show_progress};
        const auto found = comparison.and_then([&](Comparison& each) { return find_causes(each, options, stop); });
        if (stop.stop_requested()) return cancelled();
        if (!found) {
            file.caveats.push_back("no causes were found: " + found.error().message);
            continue;
        }
        digest.builds_for_causes += comparison->builds_for_causes;
        file.pairs.clear();
        file.only_a.clear();
        file.kernels.clear();
        file.add_comparison(*comparison, file.source, job.json);
    }
    if (searched < order.size()) {
        digest.notes.push_back(
            fmt::format("causes were looked for in {} of the {} files that differ. Use --files to choose others",
                        searched, order.size()));
    }
    return {};
}

Result<> pair_moved_kernels(Digest& digest, std::span<const SourcePair> sources, const ProjectJob& job,
                            const std::stop_token& stop) {
    const std::vector<KernelMove> moves = find_moves(digest.files);
    if (!moves.empty() && job.on_step) job.on_step("Comparing the kernels that have moved");
    std::vector<FileDigest> compared(moves.size());
    const auto task = [&](std::size_t index, const std::stop_token& own_stop) -> Result<> {
        const KernelMove& move = moves[index];
        FileDigest file{.source = digest.files[move.to].source};
        // If this fails, the kernels stay listed as being on one side only.
        const auto done = without_exceptions([&]() -> Result<> {
            WB_TRY(comparison, sources[move.to].compare_with(sources[move.from], &move.stable_names, job, own_stop));
            file.add_comparison(comparison, digest.files[move.from].source, job.json);
            return {};
        });
        if (done) compared[index] = std::move(file);
        return done;
    };
    WB_CHECK(run_in_parallel(moves.size(), job.limits, task, stop));
    for (std::size_t i = 0; i < moves.size(); ++i) apply_move(moves[i], std::move(compared[i].pairs), digest.files);
    return {};
}

/// Removes the files that neither side has, and the old names of moved files, unless they still list kernels of side A.
void drop_needless_files(Digest& digest, std::span<const SourcePair> sources) {
    std::set<std::string> needless;
    for (const SourcePair& each : sources) {
        if (each.is_on_neither_side()) needless.insert(each.source().name);
    }
    for (const FileDigest& file : digest.files) needless.insert(file.moved_from);
    std::erase_if(digest.files,
                  [&](const FileDigest& file) { return needless.contains(file.source) && file.only_a.empty(); });
}

void label_sides(Digest& digest, const ProjectSide& a, const ProjectSide& b) {
    const auto name_of = [](const ProjectSide& side, const ProjectSide& other) {
        if (side.project->root == other.project->root) return revision_label(side.revision.get());
        const bool is_namesake = side.project->root.filename() == other.project->root.filename();
        const std::string folder = is_namesake ? side.project->root : side.project->root.filename();
        return side.revision ? fmt::format("{} at {}", folder, side.revision->label()) : folder;
    };
    if (name_of(a, b) != name_of(b, a)) digest.factors.push_back({Factor::Kind::source, name_of(a, b), name_of(b, a)});
    for (const FileDigest& file : digest.files) {
        for (const Factor& factor : file.factors) {
            if (factor.kind != Factor::Kind::source && std::ranges::count(digest.factors, factor) == 0)
                digest.factors.push_back(factor);
        }
    }
    // Two folders differ in each of their include paths, which tells the user nothing.
    std::vector<Factor> for_labels = digest.factors;
    if (a.project->root != b.project->root)
        std::erase_if(for_labels, [](const Factor& each) {
            return each.kind == Factor::Kind::flag && contains(each.a + each.b, "/");
        });
    const auto [label_a, label_b] = side_labels(for_labels);
    digest.sides = {{label_a, a.revision ? a.revision->commit() : ""},
                    {label_b, b.revision ? b.revision->commit() : ""}};
}

Result<> note_revision_caveats(Digest& digest, std::span<const SourcePair> sources, const ProjectSide& a,
                               const ProjectSide& b, const std::stop_token& stop) {
    if (a.project->root != b.project->root) return {};
    std::set<fs::path> generated;
    for (const SourcePair& each : sources)
        generated.insert(each.generated_files().begin(), each.generated_files().end());
    WB_TRY(caveats, revision_caveats(a.revision.get(), b.revision.get(), generated, stop));
    digest.notes.insert(digest.notes.begin(), caveats.begin(), caveats.end());

    WB_TRY(unseen, files_that_differ(a.revision.get(), b.revision.get(), b.project->files_without_entry, stop));
    if (unseen.empty()) return {};
    digest.has_uncompared_changes = true;
    std::vector<std::string> names;
    std::ranges::transform(unseen, std::back_inserter(names),
                           [&digest](const fs::path& file) { return digest.shown_path(file); });
    digest.notes.insert(digest.notes.begin(),
                        fmt::format("{} changed but cannot be compared, because there is no matching entry in {}",
                                    first_few_text(std::move(names)), digest.shown_path(b.project->database)));
    return {};
}

}  // namespace

Result<Digest> compare_project(const ProjectSide& a, const ProjectSide& b, const ProjectJob& job,
                               std::optional<int> most_builds, const std::stop_token& stop) {
    WB_TRY(pairs, pair_sources(a, b, stop));
    std::vector<ProjectSource> sources;
    sources.reserve(pairs.size());
    for (const SourcePair& pair : pairs) sources.push_back(pair.source());
    WB_CHECK(check_file_patterns(*b.project, sources));
    const auto work = [&](std::size_t index, FileDigest& file, const std::stop_token& own_stop) {
        return pairs[index].compare_sides(a, b, job, file, own_stop);
    };
    WB_TRY(digest, digest_sources(*b.project, sources, job, work, stop));
    WB_CHECK(check_names_were_used(*b.project, digest, job));

    if (most_builds) WB_CHECK(add_causes(digest, pairs, job, *most_builds, stop));
    WB_CHECK(pair_moved_kernels(digest, pairs, job, stop));
    digest.has_uncompared_changes = std::ranges::any_of(pairs, &SourcePair::is_deleted_and_unbuilt);
    drop_needless_files(digest, pairs);
    label_sides(digest, a, b);
    note_other_builds(digest);
    WB_CHECK(note_revision_caveats(digest, pairs, a, b, stop));
    return std::move(digest);
}

}  // namespace warpbench
