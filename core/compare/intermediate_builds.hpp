#pragma once

#include "compare/effects.hpp"

#include <functional>
#include <map>
#include <set>

namespace warpbench {

/// A set of a comparison's factors and hunks. The factors are numbered from 0, and the hunks follow them.
using FactorSet = std::set<std::size_t>;
/// One build's outcome for each pair, and within a pair for each of its effects.
using Outcomes = std::vector<std::vector<Outcome>>;

struct CauseOptions {
    CompileOptions compile{};
    int most_builds = 40;
    /// Called before each build, with the number of those made so far and what it is.
    std::function<void(int, const std::string&)> progress{};
};

/// Makes the builds between two sides, each at most once, and keeps only how they came out.
class IntermediateBuilds {
public:
    IntermediateBuilds(const Comparison& comparison, const CauseOptions& options, std::stop_token stop);

    const std::vector<std::vector<Effect>>& effects() const { return effects_; }
    const FactorSet& all() const { return all_; }
    /// The index that stands for one of the comparison's hunks.
    std::size_t index_of_hunk(std::size_t hunk) const { return all_.size() + hunk; }
    std::vector<Factor> factors_in(const FactorSet& set) const;
    std::vector<Hunk> hunks_in(const FactorSet& set) const;
    /// The index of the source among the factors, if it is one.
    std::optional<std::size_t> source() const;
    int builds() const { return builds_; }
    /// The combinations that could not be built, each with the reason.
    const std::vector<std::string>& failures() const { return failures_; }

    /// Returns the outcomes of A with those factors taken from B, or null when the builds are used up or cancelled.
    const Outcomes* with(const FactorSet& taken);
    /// Like `with`, but puts the older toolkit's PTX through the newer one's ptxas. The other way round does not work,
    /// because an older ptxas refuses newer PTX.
    const Outcomes* crossed(const FactorSet& taken);
    bool b_has_the_newer_toolkit() const;

private:
    enum class Crossing : std::uint8_t { none, old_ptx_new_ptxas };

    const Outcomes* run(const FactorSet& taken, Crossing crossing);
    Result<Inspection> build(const FactorSet& taken, Crossing crossing) const;

    const Comparison& comparison_;
    const CauseOptions& options_;
    std::stop_token stop_;
    FactorSet all_;
    std::vector<std::vector<Effect>> effects_;
    std::map<std::pair<FactorSet, Crossing>, Outcomes> known_;
    std::vector<std::string> failures_;
    int builds_ = 0;
};

}  // namespace warpbench
