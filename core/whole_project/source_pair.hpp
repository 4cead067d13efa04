#pragma once

#include "whole_project/project_comparison.hpp"

#include <set>

namespace warpbench {

/// The source of one name on both sides of a comparison, with what is needed to build it again on either side.
class SourcePair {
public:
    /// A side's source is unset if its project does not have one of this name.
    SourcePair(std::optional<ProjectSource> in_a, std::optional<ProjectSource> in_b)
        : in_a_(std::move(in_a)), in_b_(std::move(in_b)) {}

    const ProjectSource& source() const { return in_b_ ? *in_b_ : *in_a_; }

    /// Finds the source on both sides, and compares them unless nothing that it reads differs.
    Result<> compare_sides(const ProjectSide& a, const ProjectSide& b, const ProjectJob& job, FileDigest& file,
                           const std::stop_token& stop);

    /// Compares this source's side B with side A of `from`, which may be this one. Both sides must exist. With
    /// `stable_names`, it compares only those kernels.
    Result<Comparison> compare_with(const SourcePair& from, const std::set<std::string>* stable_names,
                                    const ProjectJob& job, const std::stop_token& stop) const;

    /// Two revisions may both lack a source that is in the working tree.
    bool is_on_neither_side() const { return is_on_neither_side_; }
    /// Whether the source was deleted, and does not compile on side A. That is no error: it may need other flags than
    /// those borrowed from its neighbour, or may never have been built by itself.
    bool is_deleted_and_unbuilt() const { return is_deleted_and_unbuilt_; }
    const std::set<fs::path>& generated_files() const { return generated_files_; }

private:
    /// One of the ways in which the build system compiles the source. The empty one is the default.
    struct Variant {
        std::size_t database_entry = 0;
        std::optional<Target> target{};
    };
    struct FoundSide {
        Request request;
        bool is_complete = true;
    };
    struct FoundSides {
        std::optional<FoundSide> a;
        std::optional<FoundSide> b;

        bool are_the_same() const;
    };
    Result<std::optional<FoundSide>> find_side(const ProjectSide& side, const std::optional<ProjectSource>& source,
                                               const Variant& variant, const ProjectJob& job,
                                               const std::stop_token& stop);
    /// Returns the sides of the first variant in which they differ, starting with the default. If they differ in none,
    /// it returns the default's.
    Result<FoundSides> find_affected_sides(const ProjectSide& a, const ProjectSide& b, const ProjectJob& job,
                                           const std::stop_token& stop);
    static std::vector<Variant> other_variants_of(const Request& request);
    Result<Comparison> compare_builds(const SourceBuild& a, const SourceBuild& b, const ProjectJob& job,
                                      const std::stop_token& stop) const;

    std::optional<ProjectSource> in_a_;
    std::optional<ProjectSource> in_b_;
    std::optional<Request> request_a_;
    std::optional<Request> request_b_;
    PairingChoice labels_;
    std::set<fs::path> generated_files_;
    bool is_on_neither_side_ = false;
    bool is_deleted_and_unbuilt_ = false;
};

}  // namespace warpbench
