/// A digest is what a brief report keeps of builds and comparisons. It holds none of their code, so the digest of a
/// whole project takes little memory however large its kernels are.
#pragma once

#include "check/check.hpp"
#include "compare/comparison.hpp"
#include "compile/flags/imported_command.hpp"

namespace warpbench {

/// Whether a digest also keeps each kernel and pair as `--json` prints it.
enum class JsonUse : std::uint8_t { left_out, kept };

struct KernelDigest {
    std::string source{};  ///< its file's path from the top of the project
    Function kernel{};
    Target target{};
    Place place{};  ///< where it begins, if that is known
    CalleeUse callees{};
    std::optional<double> occupancy{};  ///< It is unset when nothing gives a block size.
    std::vector<Finding> findings{};    ///< those that are not silenced, without their evidence
    std::size_t silenced = 0;
    std::string json{};

    /// Returns a built figure as a check counts it, with the functions that the kernel calls.
    std::optional<double> figure(GuardedFigure which) const;
    std::size_t warnings() const;
};

KernelDigest digest_of(const Function& kernel, const InspectionWithBlocks& inspected, const std::string& source,
                       JsonUse json);

/// What has become of a kernel. It is a judgement of figures and findings, and says nothing certain about time.
enum class Standing : std::uint8_t { worse, better, changed, same };
std::string_view to_string(Standing standing);

struct PairDigest {
    /// Both sides' occupancies are those of the comparison, which assumes a block size if neither side has one.
    KernelDigest a{};
    KernelDigest b{};
    VerdictKind verdict = VerdictKind::unknown;
    Standing standing = Standing::same;
    /// It orders the pairs of one standing: first by the figure that decided it, and then by how far that moved.
    std::pair<int, double> weight{};
    std::string answer{};
    std::vector<Finding> new_findings{};  ///< those that only B has
    std::string json{};
};

enum class FileStatus : std::uint8_t { ok, no_kernels, unaffected, failed };
/// What has become of the file itself between two sides.
enum class FileChange : std::uint8_t { none, added, deleted, moved };

/// One source of a project, or the one file of any other command.
struct FileDigest {
    std::string source{};  ///< its path from the top of the project
    fs::path path{};
    FileStatus status = FileStatus::ok;
    std::optional<Error> error{};  ///< It is set when the status is `failed`.
    std::vector<Diagnostic> diagnostics{};

    // These describe its build, or that of side B.
    std::string toolkit{};
    std::vector<Target> targets{};
    fs::path database{};  ///< where its flags are from
    std::vector<DroppedFlag> dropped_flags{};
    std::size_t database_entries = 0;
    std::vector<Target> offered_targets{};  ///< those that its flags name
    bool from_cache = false;
    bool is_before_link = false;
    std::vector<std::string> caveats{};
    std::vector<std::string> used_assignments{};  ///< those of the job's that set a parameter of this source

    /// The kernels of a build, or in a comparison those that only B has.
    std::vector<KernelDigest> kernels{};
    std::vector<KernelDigest> functions{};  ///< The device functions of a build, which have no occupancy.

    std::vector<PairDigest> pairs{};
    std::vector<KernelDigest> only_a{};
    std::vector<Factor> factors{};
    FileChange change = FileChange::none;
    std::string moved_from{};

    /// "ok", "no_kernels", "unaffected", or the kind of its error.
    std::string_view status_name() const;
    void set_failed(Error why);

    /// Records a build's toolkit, target and diagnostics. It may be called for each of several targets.
    void describe(const Build& build);
    /// Adds the kernels and functions that `shown` lists, which is the inspected build or a part of it.
    void add_kernels(const Build& shown, const InspectionWithBlocks& inspected, JsonUse json);
    /// `source_a` is the name of side A's file.
    void add_comparison(const Comparison& comparison, const std::string& source_a, JsonUse json);
};

/// One side of a project's comparison.
struct DigestSide {
    std::string label{};
    std::string commit{};  ///< It is empty for the working tree.
};

struct Digest {
    fs::path root{};  ///< Paths are shown from here. It is a project's top, or the folder of a lone file.
    bool is_project = false;
    std::vector<FileDigest> files{};
    std::vector<std::string> left_out{};  ///< the .cu files and nested repositories that are no part of the project
    std::vector<std::string> notes{};

    /// These are set for a comparison.
    std::optional<std::pair<DigestSide, DigestSide>> sides{};
    std::vector<Factor> factors{};
    int builds_for_causes = 0;
    bool has_uncompared_changes = false;  ///< A source has changed or gone, and a note says why it was not compared.

    std::optional<CheckOutcome> check{};

    std::size_t count(FileStatus status) const;
    /// Whether any pair's verdict is other than identical, or any kernel is on one side only.
    bool code_differs() const;
    /// Sums up the files that failed. Returns nothing if none did.
    std::optional<Error> failure() const;
    /// Returns a path from `root`, or the path as it is if it lies elsewhere.
    std::string shown_path(const fs::path& file) const;
};

/// Starts the digest of a command on one file.
Digest digest_of_file(const Build& build);
Digest digest_of(const Comparison& comparison, JsonUse json);

}  // namespace warpbench
