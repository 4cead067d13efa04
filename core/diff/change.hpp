#pragma once

#include "analysis/pressure.hpp"
#include "diff/listing_diff.hpp"

namespace warpbench {

enum class Trend : std::uint8_t { appeared, vanished, changed };
std::string_view to_string(Trend trend);

/// A finding about B against A. Its `evidence` is B's.
struct Change : Finding {
    Trend trend = Trend::changed;
    std::vector<Evidence> evidence_a{};
    bool is_placed_in_a = false;  ///< Whether `place` is in A's source, because B has nothing to point at.
    /// The finding that only one side has, as a build of that side reports it. It is unset for any other change.
    std::optional<Finding> one_sided{};

    /// A loop's evidence is only its closing branch, which serves to find it.
    bool evidence_is_worth_quoting() const { return id != FindingId::unrolling && id != FindingId::loop_mix; }
};

/// The kernels of sides A and B, and which of their source lines correspond.
struct ComparedKernels {
    const ComparedKernel& a;
    const ComparedKernel& b;
    const std::map<int, int>& a_to_b;

    /// Returns B's line for a line of A's, or 0 if B no longer has it.
    int in_b(int line_of_a) const;
    bool has_sass() const { return a.sass != nullptr && b.sass != nullptr; }
    const SassCode& code_a() const { return a.code(); }
    const SassCode& code_b() const { return b.code(); }
    const ComparedKernel& other_than(const ComparedKernel& side) const { return &side == &a ? b : a; }
    char letter_of(const ComparedKernel& side) const { return &side == &a ? 'A' : 'B'; }
    /// Returns the other side's line for each line of this side's that has one.
    std::map<int, int> partners_of(const ComparedKernel& side) const;
};

/// Returns the changes whose causes are searched for, which are all but those that only add detail.
std::vector<Change> main_changes(const ComparedKernels& sides);
/// Returns the changes that only add detail: loop mixes, source lines and substitutions.
std::vector<Change> detail_changes(const ComparedKernels& sides, const ListingDiff& sass);
std::optional<Change> pressure_change(const ComparedKernels& sides, const Pressure& a, const Pressure& b);

// These are parts of `main_changes` and `detail_changes` that have files of their own.
std::vector<Change> access_width_changes(const ComparedKernels& sides);
std::vector<Change> unrolling_changes(const ComparedKernels& sides);
std::vector<Change> instruction_changes(const ComparedKernels& sides);
std::optional<Change> wide_index_change(const ComparedKernels& sides);
std::optional<Change> operation_change(const ComparedKernels& sides);
std::optional<Change> dead_code_change(const ComparedKernels& sides);
std::vector<Change> loop_mix_changes(const ComparedKernels& sides);

/// Makes a change of a finding that only B has (`appeared`) or only A (`vanished`).
Change one_sided_change(const Finding& finding, Trend trend);

/// Starts a change for something that makes one side worse. If that side is B, the change is a warning that has
/// appeared. If it is A, the change is a note that has vanished.
Change change_against(FindingId id, const ComparedKernels& sides, const ComparedKernel& worse,
                      std::span<const std::size_t> in_worse, std::span<const std::size_t> in_better);

/// Starts a note whose evidence is those instructions of each kernel's own section. It is placed at the one of B's that
/// is deepest in loops, or of A's if B has none.
Change change_with_evidence(FindingId id, const ComparedKernels& sides, std::span<const std::size_t> in_a,
                            std::span<const std::size_t> in_b);

}  // namespace warpbench
