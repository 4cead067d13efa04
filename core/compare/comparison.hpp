#pragma once

#include "diff/change.hpp"
#include "diff/verdict.hpp"
#include "experiment/factors.hpp"
#include "experiment/inspection.hpp"
#include "experiment/timing.hpp"

namespace warpbench {

struct Profile;

/// The smallest set of factors that was found to bring about some differences.
struct Cause {
    enum class Stage : std::uint8_t { frontend, ptxas, both };

    std::vector<std::string> explains{};  ///< the JSON names of figures, and the ids of changes
    std::vector<Factor> factors{};
    std::optional<Stage> stage{};  ///< where the toolkit is among the factors, and its halves could be crossed
    bool by_experiment = true;     ///< if not, the search was cut short, and some of these may be harmless
};

/// Two kernels, compared. Every difference reads B minus A.
struct KernelPair {
    std::shared_ptr<const Side> a;
    std::shared_ptr<const Side> b;
    bool block_is_assumed = false;
    Verdict code{};
    VerdictKind ptx = VerdictKind::unknown;
    std::shared_ptr<const ListingDiff> source_diff{};
    fs::path source_file{};  ///< of B: the kernel's own, unless that is the same on both sides and another is not
    std::shared_ptr<const std::map<int, int>> a_to_b{};
    std::shared_ptr<const ListingDiff> sass_diff{};  ///< null with no disassembler
    std::vector<Change> changes{};                   ///< ranked

    std::vector<Cause> causes{};
    std::vector<Factor> harmless{};  ///< shown by experiment to take no part in any of the causes
    std::optional<Timing> timing{};
    std::shared_ptr<const Profile> profile_a{};  ///< both or neither
    std::shared_ptr<const Profile> profile_b{};

    SidePair sides() const { return {*a, *b, *a_to_b}; }
    /// PTX is aligned anew on each call.
    std::shared_ptr<const ListingDiff> diff(DiffView view) const;
    /// The share of its lines of code that differ in more than register numbers, from 0 to 1.
    double changed_share() const;
};

struct Comparison {
    Reading a;
    Reading b;
    std::vector<Factor> factors{};
    std::vector<KernelPair> pairs{};  ///< those that changed most first
    std::vector<const Function*> only_a{};
    std::vector<const Function*> only_b{};
    bool causes_are_known = false;
    int builds_for_causes = 0;
    std::vector<std::string> caveats{};

    bool can_be_rebuilt() const { return !a.inspection.build->modules && !b.inspection.build->modules; }
};

/// Compares the two chosen kernels, or else all that pair by name. The choice points into the readings' builds.
Result<Comparison> compare(Reading a, Reading b, const SideChoice& kernels = {}, const std::stop_token& stop = {});

/// Adds where the live registers differ, for the first few pairs that are short enough to count quickly.
Result<> add_pressure_changes(Comparison& comparison, const CompileOptions& options, const std::stop_token& stop = {});

enum class PtxUse : std::uint8_t { used, ignored };

/// With the occupancy at `shape`. Two sides can be compared only if both or neither use their PTX.
Side side_of(const Inspection& inspection, const CubinIndex& cubin, const Function& kernel,
             const std::optional<BlockShape>& shape, PtxUse ptx = PtxUse::used);

}  // namespace warpbench
