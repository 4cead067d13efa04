#include "findings/rules.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// The loads and stores that visit one address: in a loop that does not change the address, or else in one basic block.
struct Revisits {
    const Loop* loop = nullptr;
    PtxInstructions loads{};
    PtxInstructions stores{};
};

bool is_plain_access(const PtxInstruction& access) {
    if (!is_one_of(access.opcode, {"ld", "st"}) || access.is_ordered_access() || access.has("nc")) return false;
    return access.has("global") || access.has("shared") || access.is_generic_access();
}

/// Whether the compiler must bring memory up to date at this instruction, whatever it knows of the pointers.
bool publishes_memory(const PtxInstruction& instruction) {
    return is_one_of(instruction.opcode, {"bar", "barrier", "mbarrier", "membar", "fence", "call"}) ||
           instruction.is_ordered_access();
}

std::vector<Revisits> revisits_in(const PtxContext& context) {
    const PtxCode& code = context.code;
    const auto depth_of = [&code](const PtxInstruction& i) { return code.outline.flow.loop_depth(code.index_of(i)); };
    std::map<std::uint32_t, int> deepest_by_origin;
    for (const PtxInstruction& access : code.instructions) {
        int& deepest = deepest_by_origin[access.row->origin];
        if (is_plain_access(access)) deepest = std::max(deepest, depth_of(access));
    }
    std::map<std::tuple<bool, std::size_t, LinearForm>, Revisits> by_address;
    for (const PtxInstruction& access : code.instructions) {
        // An iteration that the compiler peeled off an inner loop has the same address each time round the outer loop.
        // So only the deepest copies of a line's accesses count.
        if (!is_plain_access(access) || depth_of(access) < deepest_by_origin[access.row->origin]) continue;
        const Loop* loop = code.loop_of(access);
        if (loop != nullptr && !context.values.is_invariant(ptx_address(access.memory_operand()).first, *loop))
            loop = nullptr;
        const std::size_t block = loop != nullptr ? loop->header : code.block_of(access);
        Revisits& revisits = by_address[{loop != nullptr, block, context.values.address_of(access)}];
        revisits.loop = loop;
        if (access.opcode == "ld") revisits.loads.push_back(&access);
        if (access.opcode == "st") revisits.stores.push_back(&access);
    }
    // Two visits may be what the user wrote, as when a value is reset before it is set.
    constexpr std::size_t least_in_a_block = 3;
    std::vector<Revisits> found;
    for (auto& [key, revisits] : by_address) {
        if (revisits.loop != nullptr || std::max(revisits.loads.size(), revisits.stores.size()) >= least_in_a_block)
            found.push_back(std::move(revisits));
    }
    return found;
}

/// Returns an access between the visits that, as far as the compiler knows, may touch their address. Returns null if
/// there is none, or if a barrier, a fence or a call would keep the visits apart anyway.
const PtxInstruction* obstacle_to(const Revisits& revisits, const PtxContext& context) {
    const PtxCode& code = context.code;
    const PtxInstructions& visits = revisits.stores.empty() ? revisits.loads : revisits.stores;
    std::vector<std::size_t> between;
    if (revisits.loop != nullptr) {
        between = code.outline.flow.instructions_of(*revisits.loop);
    } else {
        const auto last = code.index_of(*visits[std::min<std::size_t>(1, visits.size() - 1)]);
        for (auto at = code.index_of(*visits.front()); at < last; ++at) between.push_back(at);
    }
    const LinearForm address = context.values.address_of(*visits.front());
    const PtxInstruction* obstacle = nullptr;
    for (const auto at : between) {
        const PtxInstruction& other = code.instructions[at];
        if (publishes_memory(other)) return nullptr;
        if (obstacle != nullptr || !is_plain_access(other) || other.has("shared") != visits.front()->has("shared"))
            continue;
        const bool is_in_the_way = other.opcode == "st" || !revisits.stores.empty();
        if (is_in_the_way && context.values.address_of(other).terms != address.terms) obstacle = &other;
    }
    return obstacle;
}

/// Whether the visits could be one, if the value were kept in a register.
bool is_needless(const Revisits& revisits, const PtxContext& context) {
    const auto always_runs = [&](const PtxInstruction* i) {
        return revisits.loop == nullptr || context.runs_on_every_trip(*i);
    };
    if (revisits.stores.empty())
        return !revisits.loads.front()->has("shared") && std::ranges::any_of(revisits.loads, always_runs);
    // A store that only some iterations make records a result that was found. It is needless only if the loop also
    // reads it back.
    return !revisits.loads.empty() || std::ranges::any_of(revisits.stores, always_runs);
}

Finding aliasing_finding(const ExaminedFunction& subject, const PtxInstructions& visits,
                         const PtxInstruction& obstacle) {
    const bool stores = visits.front()->opcode == "st";
    const auto evidence = subject.matching(visits, stores ? &Instruction::is_store : &Instruction::is_load);
    // A value that is loaded again comes from the cache, and holds up the loop far less than a store does.
    const bool matters = stores && subject.any_of(visits, &PtxContext::is_in_main_work);
    Finding found = subject.finding(FindingId::aliasing, evidence, matters ? Concern::warning : Concern::note);
    const std::string_view own_root = subject.root_of(*visits.front());
    const std::string_view other_root = subject.root_of(obstacle);
    const std::string own = subject.parameter_name(own_root);
    const std::string other = subject.parameter_name(other_root);
    const bool is_one_array = !own_root.empty() && own_root == other_root;
    std::string reason = "another pointer may point to it";
    if (!own.empty() && !other.empty() && own != other) reason = fmt::format("{} may overlap {}", own, other);
    if (is_one_array) reason = "another index into that array may refer to it";
    found.message = fmt::format("the same element{} is {} {}, because {}", own.empty() ? "" : " of " + own,
                                stores ? "stored" : "loaded",
                                found.loop_depth > 0 ? "on every iteration of a loop" : "again and again", reason);
    found.advice = stores ? "Keep the value in a local variable, and store it once at the end."
                          : "Read the value into a local variable once.";
    if (!is_one_array) {
        found.advice +=
            " If the arrays never overlap, __restrict__ lets the compiler do this. It works on the kernel's pointer "
            "parameters, but not on the members of a struct.";
    }
    return found;
}

}  // namespace

std::vector<Finding> find_aliasing(const ExaminedFunction& subject) {
    struct Blocked {
        PtxInstructions visits;
        const PtxInstruction* obstacle = nullptr;
    };
    // All the stores give one finding and all the loads another, because each has a single remedy. The key is true for
    // stores.
    std::map<bool, Blocked, std::greater<>> by_direction;
    for (const PtxCode* code : subject.ptx) {
        const PtxContext& context = subject.context_of(*code);
        for (const Revisits& revisits : revisits_in(context)) {
            const PtxInstruction* obstacle = is_needless(revisits, context) ? obstacle_to(revisits, context) : nullptr;
            if (obstacle == nullptr) continue;
            const PtxInstructions& visits = revisits.stores.empty() ? revisits.loads : revisits.stores;
            Blocked& blocked = by_direction[!revisits.stores.empty()];
            blocked.visits.insert(blocked.visits.end(), visits.begin(), visits.end());
            if (blocked.obstacle == nullptr) blocked.obstacle = obstacle;
        }
    }
    std::vector<Finding> findings;
    for (const auto& [stores, blocked] : by_direction) {
        Finding found = aliasing_finding(subject, blocked.visits, *blocked.obstacle);
        if (!found.evidence.empty()) findings.push_back(std::move(found));
    }
    return findings;
}

}  // namespace warpbench
