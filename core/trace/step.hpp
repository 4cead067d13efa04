#pragma once

#include "analysis/register_use.hpp"
#include "trace/access_cost.hpp"

#include <functional>
#include <limits>

namespace warpbench::tracing {

/// Numbers every register of a thread, whatever its file.
constexpr std::size_t register_key_count = 256 + 128 + 8 + 8;

constexpr std::optional<std::size_t> register_key(Register reg) {
    constexpr std::array<std::size_t, 6> starts{0, 256, 384, 392, register_key_count, register_key_count};
    const auto file = static_cast<std::size_t>(reg.file);
    const std::size_t key = starts.at(file) + static_cast<std::size_t>(reg.number);
    return key < starts.at(file + 1) ? std::optional(key) : std::nullopt;
}

/// Where a value is kept while a trace runs: in each warp's registers, or among the constants that all warps share.
struct Slot {
    enum class Kind : std::uint8_t { none, own, uniform, constant };

    Kind kind = Kind::none;
    std::uint32_t index = 0;
};

/// One word of an operand, with its modifiers. Its value is `((slot & keep) ^ flip) + plus`.
struct Source {
    Slot slot{};
    Word keep = ~Word{0};
    Word flip = 0;
    Word plus = 0;

    bool is_plain() const { return keep == ~Word{0} && flip == 0 && plus == 0; }
};

constexpr std::size_t most_sources = 8;
constexpr std::size_t most_results = 7;
using Inputs = std::array<const Lanes*, most_sources>;
using Outputs = std::array<WarpValue, most_results>;
/// Works out the lanes of the results for the first `lanes` lanes of the sources.
using Arithmetic = std::function<void(const Inputs& inputs, Outputs& outputs, std::size_t lanes)>;

/// What an instruction does to a trace. The comments list a step's sources where they are not the operands in order.
enum class Action : std::uint8_t {
    nothing,
    compute,
    select,          ///< The sources are the predicate, and two words of each operand.
    compute_or_not,  ///< Its predicate is unknown in the lanes where the arithmetic gives more than 1.
    save_barrier,    ///< Copies a convergence barrier to a register, as a callee does before it uses the barrier.
    obscure,         ///< Its results are unknown, but depend only on the lane's sources, and so get fingerprints.
    forget,          ///< Its results are unknown, and get no fingerprints.
    first_lane,
    shuffle,
    vote,
    match,
    reduce,         ///< `arithmetic` joins two words.
    load_constant,  ///< The sources are the lane's own index and the uniform index.
    access,         ///< The sources are the stored words, or the predicate under which a copy reads.
    untraced_access,
    order_warp,  ///< Orders the accesses of a warp whose lanes are together already.
    commit_copies,
    await_copies,  ///< `offset` groups of copies may stay unfinished.
    unknown_wait,
    // The actions from here on may change where a lane goes. Code tests for them by comparing with `branch`.
    branch,
    branch_if_apart,
    jump_through_register,
    call,
    call_through_register,
    call_outside,
    return_to_caller,
    exit,
    trap,
    expect_lanes,  ///< BSSY. Its result is the convergence barrier.
    await_lanes,   ///< BSYNC
    leave_lanes,   ///< BREAK
    sync_warp,
    sync_block,  ///< The sources are the barrier, the count of threads or 0, and the predicate to reduce.
    arrive,
    unsupported,
};

/// The mode of a shuffle, a vote, a match, or a barrier that reduces a predicate.
enum class Variant : std::uint8_t { none, index, up, down, butterfly, all, any, equal, count };

/// An address of the form `[own * scale + uniform + offset]`. Each register is given as its lower and upper word.
struct AddressForm {
    std::array<Source, 2> own{};
    std::array<Source, 2> uniform{};
    Word scale = 1;
    std::int64_t offset = 0;
    bool is_wide = false;
};

struct AccessForm {
    std::optional<MemorySpace> space{};  ///< It is unset for a generic address.
    AccessKind kind = AccessKind::load;
    Word bytes = 4;
    bool is_signed = false;
    BankRule rule = BankRule::shares_words;
    LaneMask lanes = all_lanes;  ///< The lanes whose addresses are used. A matrix access ignores some.
    AddressForm address{};
    /// An asynchronous copy loads from this global address, and stores to `address`.
    std::optional<AddressForm> copies_from{};
    bool bypasses_cache = false;
    bool can_fill = false;   ///< It has a predicate under which it stores zeros.
    std::size_t number = 0;  ///< Its index among the kernel's accesses.
};

struct Step {
    Action action = Action::nothing;
    Variant variant = Variant::none;
    std::array<Source, 2> guards{};  ///< The second is the predicate that a branch has among its operands.
    std::vector<Source> sources{};
    /// For arithmetic, the first two results are words and the next two are predicates, as in `Outcome`.
    std::vector<Slot> results{};
    std::vector<Slot> unknown_results{};
    Arithmetic arithmetic{};
    Word salt = 0;  ///< tells the fingerprints of different operations apart
    Word bank = 0;
    /// The offset in a constant bank or of an indirect branch, or the number of groups for `await_copies`.
    std::int64_t offset = 0;
    std::optional<AccessForm> access{};
};

}  // namespace warpbench::tracing
