#pragma once

#include "compare/factors.hpp"
#include "compare/hunks.hpp"
#include "diff/change.hpp"
#include "diff/verdict.hpp"
#include "inspect/inspection.hpp"
#include "measure/timing.hpp"

namespace warpbench {

struct Profile;

enum class Side : std::uint8_t { a, b };

constexpr Side other_than(Side side) {
    return side == Side::a ? Side::b : Side::a;
}

/// The smallest set of factors that was found to bring about some differences.
struct Cause {
    enum class Stage : std::uint8_t { frontend, ptxas, both };

    std::vector<std::string> explains{};  ///< the JSON names of figures, and the ids of changes
    std::vector<Factor> factors{};
    std::optional<Stage> stage{};  ///< The part of the compiler that matters, if the toolkit is a factor.
    bool by_experiment = true;     ///< When false, the search was cut short, and some factors may be harmless.
    /// Where the source is a factor, the hunks of its edit that are needed. It is empty if they were not found.
    std::vector<Hunk> hunks{};
};

/// Two kernels, compared. Every difference reads B minus A.
struct KernelPair {
    std::shared_ptr<const ComparedKernel> a;
    std::shared_ptr<const ComparedKernel> b;
    bool block_is_assumed = false;
    Verdict code{};
    VerdictKind ptx = VerdictKind::unknown;
    std::string ptx_reason{};
    std::shared_ptr<const ListingDiff> source_diff{};
    /// The file of B that `source_diff` shows. It is the kernel's own, unless only another file was edited.
    fs::path source_file{};
    /// For each line of A's source, its partner in B's.
    std::shared_ptr<const std::map<int, int>> a_to_b{};
    std::shared_ptr<const ListingDiff> sass_diff{};  ///< It is null when there is no disassembler.
    std::vector<Change> changes{};                   ///< The most important comes first.

    /// Each is null if its side was not traced, or could not be.
    std::shared_ptr<const TracedKernel> traced_a{};
    std::shared_ptr<const TracedKernel> traced_b{};

    std::vector<Cause> causes{};
    std::vector<Factor> harmless{};      ///< Builds have shown that these take no part in any cause.
    std::vector<Hunk> harmless_hunks{};  ///< the same for the hunks of an edit that does take part
    std::optional<Timing> timing{};
    std::shared_ptr<const Profile> profile_a{};  ///< The two profiles are both set, or both null.
    std::shared_ptr<const Profile> profile_b{};

    const ComparedKernel& of(Side side) const { return side == Side::a ? *a : *b; }
    const TracedKernel* trace_of(Side side) const { return side == Side::a ? traced_a.get() : traced_b.get(); }
    ComparedKernels sides() const { return {*a, *b, *a_to_b}; }
    /// PTX is aligned anew on each call.
    std::shared_ptr<const ListingDiff> diff(DiffView view) const;
    /// The share of its lines of code that differ in more than register numbers, from 0 to 1.
    double changed_share() const;
};

struct Comparison {
    InspectionWithBlocks a;
    InspectionWithBlocks b;
    std::vector<Factor> factors{};
    std::vector<KernelPair> pairs{};  ///< Those that changed most come first.
    std::vector<const Function*> only_a{};
    std::vector<const Function*> only_b{};
    bool causes_are_known = false;
    int builds_for_causes = 0;
    std::vector<std::string> caveats{};
    std::vector<Hunk> hunks{};  ///< The search for causes splits the edit into these, if it can.

    const InspectionWithBlocks& of(Side side) const { return side == Side::a ? a : b; }
    /// Returns the pair that has this function, or its kernel, on that side. It is null if the other side lacks it.
    const KernelPair* pair_with(Side side, const Function& function) const;
    bool can_be_rebuilt() const {
        return a.inspection.build->snapshot.traits().is_source && b.inspection.build->snapshot.traits().is_source;
    }
};

/// Compares the two chosen kernels, or else all that pair by name. The choice points into the inspections' builds.
/// The traces that the inspections have are compared too.
Result<Comparison> compare(InspectionWithBlocks a, InspectionWithBlocks b, const PairingChoice& kernels = {},
                           const std::stop_token& stop = {});

/// Adds where the live registers differ, for the first few pairs that are short enough to count quickly.
Result<> add_pressure_changes(Comparison& comparison, const CompileOptions& options, const std::stop_token& stop = {});

/// Whether a kernel's PTX is also followed to find what its machine code depends on.
enum class PtxUse : std::uint8_t { followed, only_compared };

/// Gathers what a comparison reads of a kernel, with its occupancy at `shape`. Two sides can be compared only if they
/// make the same use of their PTX.
ComparedKernel compared_kernel_of(const Inspection& inspection, const CubinIndex& cubin, const Function& kernel,
                                  const std::optional<BlockShape>& shape, std::optional<PtxImage> ptx, PtxUse use);

}  // namespace warpbench
