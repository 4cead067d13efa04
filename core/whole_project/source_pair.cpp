#include "whole_project/source_pair.hpp"

#include "check/baseline_entries.hpp"
#include "revision/source_at.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Adds the kernels of a source that only one side has.
Result<> add_lone_kernels(const SourceBuild& built, std::vector<KernelDigest>& kernels, const std::string& source,
                          const ProjectJob& job, const std::stop_token& stop) {
    if (built.taken->kernels.empty()) return {};
    WB_TRY(inspected, inspect_source(built, built.taken, job, stop));
    for (const Function& kernel : built.taken->kernels)
        kernels.push_back(digest_of(kernel, inspected, source, job.json));
    return {};
}

std::shared_ptr<const Build> part_with(const Build& whole, const std::set<std::string>& stable_names) {
    Build part = whole;
    std::erase_if(part.kernels, [&](const Function& kernel) { return !stable_names.contains(kernel.stable_name); });
    return std::make_shared<const Build>(std::move(part));
}

}  // namespace

Result<std::optional<SourcePair::FoundSide>> SourcePair::find_side(const ProjectSide& side,
                                                                   const std::optional<ProjectSource>& source,
                                                                   const Variant& variant, const ProjectJob& job,
                                                                   const std::stop_token& stop) {
    if (!source || (!side.revision && !is_file(source->path))) return std::nullopt;
    Choices choices = side.choices;
    choices.database_entry = variant.database_entry;
    WB_TRY(today, request_of_source(*side.project, *source, choices, job, stop));
    if (variant.target) today = today.with_target(*variant.target);
    if (!side.revision) return FoundSide{std::move(today)};
    WB_TRY(found, source_at(*side.revision, today, job.compile, stop));
    if (!found) return std::nullopt;
    generated_files_.merge(found->generated_files);
    return FoundSide{today.with_source(std::move(found->snapshot)), found->is_complete};
}

bool SourcePair::FoundSides::are_the_same() const {
    if (!a || !b || !a->is_complete || !b->is_complete) return false;
    return a->request.snapshot() == b->request.snapshot() && a->request.config() == b->request.config();
}

std::vector<SourcePair::Variant> SourcePair::other_variants_of(const Request& request) {
    std::vector<Variant> variants;
    std::vector<Request> of_targets{request};
    for (const Target target : request.offered_targets()) {
        if (target == request.config().target) continue;
        variants.push_back({0, target});
        of_targets.push_back(request.with_target(target));
    }
    for (const UnbuiltEntry& entry : unbuilt_entries(of_targets)) variants.push_back({entry.number, entry.target});
    return variants;
}

Result<SourcePair::FoundSides> SourcePair::find_affected_sides(const ProjectSide& a, const ProjectSide& b,
                                                               const ProjectJob& job, const std::stop_token& stop) {
    const auto sides_of = [&](const Variant& variant) -> Result<FoundSides> {
        WB_TRY(side_a, about("side A", find_side(a, in_a_, variant, job, stop)));
        WB_TRY(side_b, about("side B", find_side(b, in_b_, variant, job, stop)));
        return FoundSides{std::move(side_a), std::move(side_b)};
    };
    WB_TRY(usual, sides_of({}));
    if (!usual.are_the_same()) return std::move(usual);
    for (const Variant& variant : other_variants_of(usual.b->request)) {
        WB_TRY(other, sides_of(variant));
        if (!other.are_the_same()) return std::move(other);
    }
    return std::move(usual);
}

Result<Comparison> SourcePair::compare_builds(const SourceBuild& a, const SourceBuild& b, const ProjectJob& job,
                                              const std::stop_token& stop) const {
    WB_TRY(side_a, inspect_source(a, a.taken, job, stop));
    WB_TRY(side_b, inspect_source(b, b.taken, job, stop));
    return compare(std::move(side_a), std::move(side_b), labels_, stop);
}

Result<> SourcePair::compare_sides(const ProjectSide& a, const ProjectSide& b, const ProjectJob& job, FileDigest& file,
                                   const std::stop_token& stop) {
    if (a.revision || b.revision) {
        labels_.text_a = revision_label(a.revision.get());
        labels_.text_b = revision_label(b.revision.get());
    }
    WB_TRY(sides, find_affected_sides(a, b, job, stop));
    const std::optional<FoundSide>& side_a = sides.a;
    const std::optional<FoundSide>& side_b = sides.b;
    if (!side_a && !side_b) {
        WB_CHECK(require_on_disk(source()));
        is_on_neither_side_ = true;
        return {};
    }
    if (sides.are_the_same()) {
        describe_request(side_b->request, file);
        file.status = FileStatus::unaffected;
        return {};
    }
    if (!side_a) file.change = FileChange::added;
    if (!side_b) file.change = FileChange::deleted;

    // B is built first, since its errors are those that the user can mend.
    std::optional<SourceBuild> built_a;
    std::optional<SourceBuild> built_b;
    if (side_b) {
        request_b_ = side_b->request;
        WB_TRY(built, about("side B", build_source(*request_b_, job, file, stop)));
        built_b = std::move(built);
    }
    if (side_a) {
        request_a_ = side_a->request;
        // The file's digest describes side B if there is one, and takes A's messages only if A fails.
        FileDigest of_a;
        auto built = about("side A", build_source(*request_a_, job, side_b ? of_a : file, stop));
        if (!built && side_b) file.diagnostics = of_a.diagnostics;
        is_deleted_and_unbuilt_ =
            !built && !side_b && !is_file(source().path) && built.error().kind == ErrorKind::compile_error;
        if (is_deleted_and_unbuilt_) {
            file.caveats.push_back(
                "a deleted source does not compile with the current flags, so its kernels are not listed: " +
                built.error().message);
            return {};
        }
        WB_CHECK(built);
        built_a = std::move(*built);
    }

    const auto has_kernels = [](const std::optional<SourceBuild>& built) {
        return built && !built->whole->kernels.empty();
    };
    if (!has_kernels(built_a) && !has_kernels(built_b)) file.status = FileStatus::no_kernels;
    if (!built_a) return add_lone_kernels(*built_b, file.kernels, file.source, job, stop);
    if (!built_b) return add_lone_kernels(*built_a, file.only_a, file.source, job, stop);
    if (built_a->taken->kernels.empty() && built_b->taken->kernels.empty()) return {};
    WB_TRY(comparison, compare_builds(*built_a, *built_b, job, stop));
    file.add_comparison(comparison, file.source, job.json);
    return {};
}

Result<Comparison> SourcePair::compare_with(const SourcePair& from, const std::set<std::string>* stable_names,
                                            const ProjectJob& job, const std::stop_token& stop) const {
    FileDigest unused;
    WB_TRY(a, build_source(from.request_a_.value(), job, unused, stop));
    WB_TRY(b, build_source(request_b_.value(), job, unused, stop));
    if (stable_names != nullptr) {
        a.taken = part_with(*a.taken, *stable_names);
        b.taken = part_with(*b.taken, *stable_names);
    }
    return compare_builds(a, b, job, stop);
}

}  // namespace warpbench
