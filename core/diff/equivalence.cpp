#include "diff/equivalence.hpp"

#include <algorithm>
#include <set>

// Both sides are run side by side on symbolic values. At the start of each block, a state says which registers of
// either side are sure to hold the same value; where paths meet, only what holds on all of them is kept. Two operations
// match when their shapes and the values that they read are the same, which is to say that the same definitions reach
// their operands.

namespace warpbench {
namespace {

using ValueNumber = std::uint32_t;
/// The value of each of A's registers, then of each of B's.
using State = std::vector<ValueNumber>;

struct Guard {
    ValueNumber predicate = 0;
    bool is_negated = false;
};

/// The values that one block makes. Equal terms get the same number.
class Terms {
public:
    explicit Terms(ValueNumber first_free) : first_free_(first_free) {}

    ValueNumber of(const std::vector<ValueNumber>& term) { return first_free_ + numbering_.of(term); }

    /// Returns what a register holds after a write under a guard.
    ValueNumber choice(Guard guard, ValueNumber written, ValueNumber old) {
        const ValueNumber kept = under({guard.predicate, !guard.is_negated}, old);
        const Choice made =
            guard.is_negated ? Choice{guard.predicate, kept, written} : Choice{guard.predicate, written, kept};
        const ValueNumber value = of({choice_mark, made.predicate, made.if_true, made.if_false});
        choices_[value] = made;
        return value;
    }

    /// Returns a value as an instruction under that guard sees it.
    ValueNumber under(Guard guard, ValueNumber value) const {
        const auto found = choices_.find(value);
        if (found == choices_.end() || found->second.predicate != guard.predicate) return value;
        return guard.is_negated ? found->second.if_false : found->second.if_true;
    }

    // These start the terms that stand for a guarded write and for a result. No operation has such a shape.
    static constexpr ValueNumber choice_mark = ~0U;
    static constexpr ValueNumber result_mark = ~1U;

private:
    struct Choice {
        ValueNumber predicate = 0;
        ValueNumber if_true = 0;
        ValueNumber if_false = 0;
    };

    ValueNumber first_free_;
    Numbering<std::vector<ValueNumber>> numbering_;
    std::map<ValueNumber, Choice> choices_;
};

/// Runs a block on one side's registers, and returns a value for each of its operations.
std::vector<ValueNumber> run_block(const FlowModel::Block& block, std::span<ValueNumber> registers, Terms& terms) {
    std::vector<ValueNumber> done;
    std::map<ValueNumber, ValueNumber> repeats;
    ValueNumber place_in_order = 0;
    for (const Operation& operation : block.operations) {
        const Guard guard{operation.guard ? registers[*operation.guard] : 0, operation.guard_is_negated};
        if (operation.keeps_order) ++place_in_order;
        std::vector<ValueNumber> term{operation.shape, operation.keeps_order ? place_in_order : 0, guard.predicate};
        for (const auto read : operation.reads)
            term.push_back(operation.guard ? terms.under(guard, registers[read]) : registers[read]);
        if (operation.touches_all) term.insert(term.end(), registers.begin(), registers.end());
        // Two operations that compute the same are still two definitions.
        const ValueNumber computed = terms.of(term);
        const ValueNumber self = terms.of({Terms::result_mark, computed, repeats[computed]});
        ++repeats[computed];
        done.push_back(self);

        const auto result = [&](std::size_t slot) {
            return terms.of({Terms::result_mark, self, static_cast<ValueNumber>(slot), 0});
        };
        if (operation.touches_all) {
            for (std::size_t i = 0; i < registers.size(); ++i) registers[i] = result(i);
            continue;
        }
        for (std::size_t i = 0; i < operation.writes.size(); ++i) {
            ValueNumber& target = registers[operation.writes[i]];
            target = operation.guard ? terms.choice(guard, result(i), target) : result(i);
        }
    }
    return done;
}

/// Keeps in `known` the equalities that hold in both states, numbered from 0. Returns whether `known` changed.
bool meet(State& known, const State& arriving) {
    const bool first = known.empty();
    std::unordered_map<std::uint64_t, ValueNumber> classes;
    State met(arriving.size());
    for (std::size_t i = 0; i < met.size(); ++i) {
        const std::uint64_t key = (std::uint64_t{first ? 0 : known[i]} << 32U) | arriving[i];
        met[i] = classes.try_emplace(key, static_cast<ValueNumber>(classes.size())).first->second;
    }
    if (met == known) return false;
    known = std::move(met);
    return true;
}

std::vector<std::uint32_t> sorted_shapes(const FlowModel::Block& block) {
    std::vector<std::uint32_t> shapes;
    std::ranges::transform(block.operations, std::back_inserter(shapes), &Operation::shape);
    std::ranges::sort(shapes);
    return shapes;
}

class Prover {
public:
    Prover(const FlowModel& a, const FlowModel& b, std::uint32_t count)
        : a_(a), b_(b), count_(count), states_(a.blocks.size()), by_name_(std::size_t{2} * count) {
        for (std::size_t i = 0; i < by_name_.size(); ++i) by_name_[i] = static_cast<ValueNumber>(i % count);
    }

    Relation prove() {
        if (a_.starts_undefined) arrive(0, State(by_name_.size(), 0));
        for (std::size_t block = 0; block < states_.size(); ++block) {
            if (a_.blocks[block].entered_from_outside) arrive(block, by_name_);
        }
        if (!settle()) return Relation::different;
        // A block that no path reaches is held to the strictest rule: its registers must keep their names.
        for (std::size_t block = 0; block < states_.size(); ++block) {
            if (!states_[block].empty()) continue;
            arrive(block, by_name_);
            if (!settle()) return Relation::different;
        }
        return reordered_ ? Relation::reordered : Relation::renamed;
    }

private:
    /// Visits blocks until no state changes any more. Returns false as soon as one does not match.
    bool settle() {
        while (!pending_.empty()) {
            const std::size_t block = *pending_.begin();
            pending_.erase(pending_.begin());
            if (!visit(block)) return false;
        }
        return true;
    }

    void arrive(std::size_t block, const State& state) {
        if (meet(states_[block], state)) pending_.insert(block);
    }

    /// Runs a block on both sides, and returns whether they match. A mismatch is final, because a later visit could
    /// only start with fewer equalities.
    bool visit(std::size_t block) {
        State state = states_[block];
        Terms terms(static_cast<ValueNumber>(state.size()));
        const auto done_a = run_block(a_.blocks[block], std::span(state).first(count_), terms);
        const auto done_b = run_block(b_.blocks[block], std::span(state).last(count_), terms);
        if (std::multiset(done_a.begin(), done_a.end()) != std::multiset(done_b.begin(), done_b.end())) return false;
        reordered_ = reordered_ || done_a != done_b;
        for (const auto next : a_.blocks[block].successors) arrive(next, state);
        return true;
    }

    const FlowModel& a_;
    const FlowModel& b_;
    std::size_t count_;
    std::vector<State> states_;
    State by_name_;  ///< the state in which each register of A equals B's of the same name
    std::set<std::size_t> pending_;
    bool reordered_ = false;
};

}  // namespace

Relation relate(const FlowModel& a, const FlowModel& b, std::uint32_t register_count) {
    if (a.blocks == b.blocks) return Relation::same_text;
    const bool alike = std::ranges::equal(a.blocks, b.blocks, [](const FlowModel::Block& x, const FlowModel::Block& y) {
        return x.successors == y.successors && x.entered_from_outside == y.entered_from_outside &&
               sorted_shapes(x) == sorted_shapes(y);
    });
    if (!alike) return Relation::different;
    const Relation relation = Prover(a, b, std::max(register_count, 1U)).prove();
    if (relation == Relation::different) return relation;
    return a.doubt.empty() && b.doubt.empty() ? relation : Relation::undecided;
}

}  // namespace warpbench
