/// The parts that the pages of a build, a comparison and a check share.
#pragma once

#include "report/digest/digest.hpp"
#include "report/digest/page.hpp"

namespace warpbench {

/// "2,000 kernels".
std::string grouped_count(std::size_t count, std::string_view noun);

/// Collects the clauses of a total, such as "3 spill, 1 has a warning", and leaves out those whose count is 0.
class Tally {
public:
    Tally& add(std::size_t count, std::string_view one, std::string_view several);
    Tally& add(std::size_t count, std::string_view words) { return add(count, words, words); }
    /// Puts the clauses after a subject and a colon, if there are any.
    std::string after(const std::string& subject) const;

private:
    std::vector<std::string> clauses_;
};

/// The name of the project's folder, or of the lone file.
std::string subject_of(const Digest& digest);
/// "CUDA 13.0, sm_80 and sm_90", for all the files together.
std::string configs_text(const Digest& digest);
/// Counts a project's files by what became of them, and says where their flags are from.
std::string files_total(const Digest& digest);

/// Starts a table of kernels with the columns that tell them apart: a project's source, and the target if there are
/// several.
class KernelColumns {
public:
    explicit KernelColumns(const Digest& digest);

    PageSection section(std::string title, PageSection::Rank rank, const TextRow& more_columns) const;
    TextRow row(const std::string& label, const std::string& source, Target target) const;

private:
    bool has_source_ = false;
    bool has_target_ = false;
};

PageSection kernels_section(const Digest& digest, std::string title, PageSection::Rank rank,
                            std::span<const KernelDigest* const> kernels);

/// Adds the warnings by line, and the notes by line as a minor section. `adjective` is empty, or "New ".
void add_findings_sections(Page& page, const Digest& digest, std::string_view adjective);
/// Adds the files that failed, and all that there is to say about the others.
void add_closing_sections(Page& page, const Digest& digest);

}  // namespace warpbench
