/// The steps that building, comparing and checking a project have in common.
#pragma once

#include "names/kernel_lookup.hpp"
#include "report/digest/digest.hpp"
#include "request/make_build.hpp"
#include "whole_project/parallel.hpp"
#include "whole_project/sources.hpp"

namespace warpbench {

struct ProjectJob {
    std::shared_ptr<const MachineSetup> machine{};
    CompileOptions compile{};
    KernelFilter kernels{};
    BlockChoice blocks{};
    std::vector<std::string> assignments{};
    ParallelLimits limits{};
    JsonUse json = JsonUse::left_out;

    /// The workers call this as each file is finished, one call at a time. The file's digest may still change, because
    /// a comparison goes on to pair moved kernels and to find causes.
    std::function<void(const FileDigest& file, std::size_t done, std::size_t total)> on_file{};
    /// Says what is being done after the files.
    std::function<void(const std::string&)> on_step{};
};

/// Builds each source for one target, and traces its kernels. If a file fails, its digest says so and the rest go on.
Result<Digest> build_project(const WholeProject& project, const Choices& choices, const ProjectJob& job,
                             const std::stop_token& stop = {});

/// Fills one file's digest. If it returns an error, the file is marked as failed.
using FileWork = std::function<Result<>(std::size_t index, FileDigest& file, const std::stop_token& stop)>;

/// Does the work for each source in parallel, and returns a digest with their files in the same order.
Result<Digest> digest_sources(const WholeProject& project, std::span<const ProjectSource> sources,
                              const ProjectJob& job, const FileWork& work, const std::stop_token& stop);

Result<Request> request_of_source(const WholeProject& project, const ProjectSource& source, const Choices& choices,
                                  const ProjectJob& job, const std::stop_token& stop);
/// Fails for a source that the database has and the disk does not.
Result<> require_on_disk(const ProjectSource& source);

/// A successful build, with the part of it that the job's filter takes.
struct SourceBuild {
    Request request;
    Toolkit toolkit;
    std::shared_ptr<const Build> whole;
    std::shared_ptr<const Build> taken;
};

/// Sets the toolkit, the target and the origin of the flags in `file`.
void describe_request(const Request& request, FileDigest& file);
/// Makes a build and describes it in `file`. A compile error is a failure.
Result<SourceBuild> build_source(const Request& request, const ProjectJob& job, FileDigest& file,
                                 const std::stop_token& stop);
/// Inspects and traces `part`, which is that build or some kernels of it.
Result<InspectionWithBlocks> inspect_source(const SourceBuild& built, std::shared_ptr<const Build> part,
                                            const ProjectJob& job, const std::stop_token& stop);

/// Names the targets and entries that the build system has and that were not built.
void note_other_builds(Digest& digest);
/// Fails if a file pattern fits no source, since a misspelt pattern would let a check pass without checking anything.
/// `taken` are the sources that the filter takes, which may include some that only a revision has.
Result<> check_file_patterns(const WholeProject& project, std::span<const ProjectSource> taken);
/// Fails if a kernel pattern fits no kernel, or an assignment sets no parameter. It never fails for a shard, or if a
/// file failed or was unaffected, since the name may then be in a file that was not built.
Result<> check_names_were_used(const WholeProject& project, const Digest& digest, const ProjectJob& job);

}  // namespace warpbench
