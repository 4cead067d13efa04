#pragma once

#include "trace/operands.hpp"

namespace warpbench::tracing {

/// These fill in the step of an instruction that each lane works out by itself. They return false for any other
/// instruction, and for a form whose meaning is not known.
bool decode_integer(Operands& operands);
bool decode_bits(Operands& operands);
bool decode_real(Operands& operands);

/// One lane's results.
struct Outcome {
    Word low = 0;
    Word high = 0;
    Word first_predicate = 0;
    Word second_predicate = 0;
};

constexpr Outcome wide_outcome(Wide value, Word predicate = 0) {
    return {low_word(value), high_word(value), predicate};
}

constexpr std::int32_t as_signed(Word word) {
    return static_cast<std::int32_t>(word);
}

constexpr Wide sign_extended(Word word) {
    return static_cast<Wide>(std::int64_t{as_signed(word)});
}

/// How two values compare, as one bit of four.
enum Relation : std::uint8_t { less = 1, equal = 2, greater = 4, unordered = 8 };

template <class T>
constexpr Word relation_of(T a, T b) {
    if (a < b) return less;
    if (a == b) return equal;
    return a > b ? greater : unordered;
}

/// A comparison, and how its result is joined with a predicate.
struct Comparison {
    Word relations = 0;  ///< The `Relation` bits for which the comparison holds.
    Word table = 0;      ///< The truth table of AND, OR or XOR, indexed by 2 * result + predicate.

    static std::optional<Comparison> of(const Operands& operands);

    Word holds_for(Word relation) const { return (relations & relation) != 0 ? 1 : 0; }
    /// The first predicate of the outcome is made from the result, and the second from its negation.
    Outcome joined(Word holds, Word predicate) const {
        return {0, 0, table >> (2 * holds + predicate) & 1U, table >> (2 * (1 - holds) + predicate) & 1U};
    }
};

/// Sets the step's arithmetic to a function that takes one lane's `Count` source words, and returns a word or an
/// `Outcome`. Returns false if the step has another number of sources.
template <std::size_t Count, class Function>
bool compute(Operands& operands, Function function) {
    operands.step.action = Action::compute;
    operands.step.arithmetic = [function](const Inputs& inputs, Outputs& outputs, std::size_t lanes) {
        [&]<std::size_t... Is>(std::index_sequence<Is...>) {
            const Function own = function;
            const std::array<const Word*, Count> words{inputs[Is]->data()...};
            // Saying that the results overlap no source lets the compiler vectorise the loop.
            WarpValue* __restrict const results = outputs.data();
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                const auto outcome = own(words[Is][lane]...);
                if constexpr (std::is_same_v<decltype(outcome), const Outcome>) {
                    results[0].lanes[lane] = outcome.low;
                    results[1].lanes[lane] = outcome.high;
                    results[2].lanes[lane] = outcome.first_predicate;
                    results[3].lanes[lane] = outcome.second_predicate;
                } else {
                    results[0].lanes[lane] = static_cast<Word>(outcome);
                }
            }
        }(std::make_index_sequence<Count>{});
    };
    return operands.step.sources.size() == Count;
}

}  // namespace warpbench::tracing
