#include "trace/block_run.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace warpbench::tracing {
namespace {

/// A constant that the launch does not give gets a fingerprint of its place. `Slots::unknown` has no place, and gets
/// none.
std::vector<WarpValue> constants_of(const Slots& slots, const LaunchMemory& memory) {
    std::vector<WarpValue> values(slots.constants().size());
    for (const auto& [constant, slot] : slots.constants()) {
        const auto value =
            constant.bank ? memory.constant(*constant.bank, constant.value, sizeof(Word)) : constant.value;
        if (value) {
            values[slot.index] = WarpValue::of(*value);
        } else if (constant.bank != std::numeric_limits<Word>::max()) {
            values[slot.index].lanes.fill(fingerprint_of(constant.value + (*constant.bank << 24U)));
        }
    }
    return values;
}

template <class OfLane>
WarpValue by_lane(OfLane of_lane) {
    WarpValue value{.known = all_lanes};
    for (Word lane = 0; lane < lane_count; ++lane) value.lanes[lane] = of_lane(lane);
    value.is_uniform = std::ranges::count(value.lanes, value.lanes[0]) == std::ssize(value.lanes);
    return value;
}

/// Returns the value that a named register has when a warp starts. Clocks, the SM's number and the warp's slot stay
/// unknown.
WarpValue special_register(std::string_view name, const Dimensions& size, const Dimensions& cluster,
                           const Dimensions& block, Word warp) {
    if (name.starts_with("SR_TID.") || name.starts_with("SR_CTAID.")) {
        const std::size_t axis = std::string_view("XYZ").find(name.back());
        if (axis == std::string_view::npos) return {};
        if (name.starts_with("SR_CTAID.")) return WarpValue::of(block[axis]);
        return by_lane([&](Word lane) { return thread_at(size, warp, lane)[axis]; });
    }
    if (name == "SR_CgaCtaId")
        return WarpValue::of(block[0] % cluster[0] +
                             cluster[0] * (block[1] % cluster[1] + cluster[1] * (block[2] % cluster[2])));
    if (name == "SR_SWINHI") return WarpValue::of(LaunchMemory::shared_window);
    // A debug build compares its stack pointer with this limit.
    if (name == "SR_LMEMHIOFF") return WarpValue::of(0);
    if (name == "SR_LANEID") return by_lane([](Word lane) { return lane; });
    if (name == "SR_EQMASK") return by_lane([](Word lane) { return lane_bits[lane]; });
    if (name == "SR_LTMASK") return by_lane([](Word lane) { return lane_bits[lane] - 1; });
    if (name == "SR_LEMASK") return by_lane([](Word lane) { return 2 * lane_bits[lane] - 1; });
    if (name == "SR_GTMASK") return by_lane([](Word lane) { return ~(2 * lane_bits[lane] - 1); });
    if (name == "SR_GEMASK") return by_lane([](Word lane) { return ~(lane_bits[lane] - 1); });
    // The convergence barriers and the result of BAR start as 0.
    return name.starts_with('B') ? WarpValue::of(0) : WarpValue{};
}

}  // namespace

BlockRunner::BlockRunner(KernelSteps& steps, const LaunchMemory& memory, const Launch& launch, Tally& tally)
    : steps_(steps),
      memory_(memory),
      launch_(launch),
      tally_(tally),
      constants_(constants_of(steps.slots(), memory)),
      races_(steps, launch.block, memory.shared_start(), tally),
      accesses_(steps, memory, launch.block, tally, races_) {
    for (Word number = 0; number * lane_count < volume(launch.block); ++number)
        warps_.push_back({{number, WarpValues(steps.slots().register_count(), constants_)}});
}

void BlockRunner::start_warp(Warp& warp, const Dimensions& block) {
    const std::uint64_t threads = std::min<std::uint64_t>(volume(launch_.block) - warp.number * lane_count, lane_count);
    warp.values.alive = all_lanes >> (lane_count - threads);
    warp.groups.assign(1, {.lanes = warp.values.alive});
    warp.stack.clear();
    warp.is_in_doubt = false;
    warp.is_at_barrier = false;
    for (const auto& [name, slot] : steps_.slots().names())
        warp.values.write(slot, special_register(name, launch_.block, memory_.cluster(), block, warp.number),
                          {all_lanes});
    tally_.effort += 4 * steps_.slots().names().size();
}

bool BlockRunner::run(const Dimensions& block, std::uint64_t most_effort, const std::stop_token& stop) {
    most_effort_ = most_effort;
    stop_ = stop;
    barriers_.clear();
    races_.start_block(block);
    accesses_.start_block(block);
    for (Warp& warp : warps_) start_warp(warp, block);
    do {
        for (Warp& warp : warps_) run_warp(warp);
    } while (!has_given_up_ && release_warps());
    races_.end_interval();

    const auto stuck = std::ranges::find_if(warps_, [](const Warp& warp) { return !warp.groups.empty(); });
    if (stuck != warps_.end()) give_up(TraceGap::Kind::stuck, stuck->groups.front().at);
    return !has_given_up_;
}

void BlockRunner::give_up(TraceGap::Kind why, Index at) {
    if (!has_given_up_) tally_.add_gap(why, at);
    has_given_up_ = true;
}

void BlockRunner::note_unseen_wait(const Warp& warp, Index at) {
    races_.excuse(warp.number);
    accesses_.shared_values().distrust();
    tally_.add_gap(TraceGap::Kind::synchronisation, at);
}

void BlockRunner::run_warp(Warp& warp) {
    while (!has_given_up_ && !warp.is_at_barrier && !warp.groups.empty()) {
        const auto ready = std::ranges::find(warp.groups, Wait::none, &Group::wait);
        if (ready != warp.groups.end()) {
            Group group = std::move(*ready);
            warp.groups.erase(ready);
            run_group(warp, group);
            if (group.lanes != 0) warp.groups.push_back(std::move(group));
        } else if (std::ranges::all_of(warp.groups, [](const Group& group) { return group.wait == Wait::for_block; })) {
            arrive_at_barrier(warp);
        } else if (!release_lanes(warp)) {
            return;
        }
    }
}

void BlockRunner::run_group(Warp& warp, Group& group) {
    while (group.lanes != 0 && group.wait == Wait::none && !has_given_up_) {
        const Index first = group.at;
        Index at = steps_.next_to_run(first);
        for (; steps_[at].action < Action::branch; at = steps_.next_to_run(at + 1))
            run_step(warp, at, steps_[at], group.lanes);
        tally_.count_run(first, at, group.lanes);
        group.at = at;
        if (++tally_.effort >= most_effort_ || stop_.stop_requested()) {
            give_up(TraceGap::Kind::effort, at);
        } else {
            steer(warp, group, steps_[at]);
        }
    }
}

void BlockRunner::run_step(Warp& warp, Index at, const Step& step, LaneMask lanes) {
    ++tally_.effort;
    const GuardedLanes guarded = warp.values.guard(step, lanes);
    if (step.access && step.access->bypasses_cache) {
        // The GPU's counts for such a copy follow no known rule if some lanes skip it. Nsight Compute also miscounts it
        // whenever P0 guards it, so there the trace's counts could not be verified.
        if (guarded.on != lanes || steps_.graph()[at].instruction->guard.ends_with("P0")) tally_.lose_traffic(at);
    }
    if (guarded.on == 0 && guarded.unsure == 0) return;
    switch (step.action) {
        case Action::compute:
        case Action::select:
        case Action::compute_or_not:
            warp.values.compute(step, guarded, outputs_);
            break;
        case Action::save_barrier:
            // A convergence barrier belongs to the whole warp. Once a callee has cleared it, the other lanes that wait
            // at it may leave at any time, and so no later count is certain.
            if ((warp.values[step.sources[0].slot].lanes[first_lane(lanes)] & warp.values.alive & ~lanes) != 0) {
                tally_.lose_all_counts();
                tally_.add_gap(TraceGap::Kind::timing, at);
            }
            warp.values.compute(step, guarded, outputs_);
            break;
        case Action::obscure:
            if (std::ranges::all_of(step.sources,
                                    [&](const Source& each) { return warp.values[each.slot].knows(lanes); }))
                tally_.add_gap(TraceGap::Kind::opcode, at);
            warp.values.compute(step, guarded, outputs_);
            break;
        case Action::shuffle:
        case Action::vote:
        case Action::match:
        case Action::reduce:
            races_.order_warp(warp.number);
            [[fallthrough]];
        case Action::first_lane:
            tally_.effort += 4;
            warp.values.exchange(step, guarded, outputs_);
            break;
        case Action::load_constant:
            warp.values.load_constant(step, guarded, memory_);
            break;
        case Action::access:
            accesses_.run(at, step, warp, guarded);
            break;
        case Action::commit_copies:
            races_.commit_copies(warp.number);
            break;
        case Action::await_copies:
            races_.await_copies(warp.number, static_cast<Word>(step.offset));
            break;
        case Action::unknown_wait:
            note_unseen_wait(warp, at);
            tally_.lose_traffic(at);
            break;
        case Action::untraced_access:
            if (steps_.graph()[at].instruction->kind != InstructionClass::texture) accesses_.shared_values().distrust();
            tally_.add_gap(TraceGap::Kind::opcode, at);
            tally_.lose_traffic(at);
            break;
        case Action::order_warp:
            races_.order_warp(warp.number);
            break;
        default:
            if (steps_.graph()[at].instruction->kind != InstructionClass::tensor)
                tally_.add_gap(TraceGap::Kind::opcode, at);
    }
    for (const Slot slot : step.unknown_results) warp.values.forget(slot, guarded.on | guarded.unsure);
}

/// Runs a step that may change where the group's lanes go, or make them wait.
void BlockRunner::steer(Warp& warp, Group& group, const Step& step) {
    const Index at = group.at;
    const GuardedLanes guarded = warp.values.guard(step, group.lanes);
    if (guarded.unsure != 0) {
        const bool agrees = std::ranges::all_of(step.guards, [&](const Source& guard) {
            return guard.slot.kind == Slot::Kind::none || warp.values[guard.slot].agrees_in(group.lanes);
        });
        detour(warp, group, agrees ? Ways::together : Ways::apart);
        return;
    }
    if (guarded.on == 0) {
        ++group.at;
        return;
    }
    if (step.action == Action::leave_lanes || step.action == Action::expect_lanes) {
        if (step.action == Action::leave_lanes) leave_barrier(warp, step.sources.front().slot, guarded.on);
        if (step.action == Action::expect_lanes)
            warp.values.write(step.results.front(), WarpValue::of(guarded.on), guarded);
        ++group.at;
        return;
    }
    if (guarded.on != group.lanes) {
        // When lanes leave a loop in many different rounds, the GPU sometimes runs the BSYNC after it for several of
        // those groups at once. So that instruction's count is unknown.
        const bool ends_a_loop =
            steps_.graph()[at].target.value_or(at + 1) <= at && steps_[at + 1].action == Action::await_lanes;
        if (ends_a_loop && std::ranges::count(warp.groups, at + 1, &Group::at) > 1)
            tally_.counters(at + 1).set_unknown(&Counters::executed);
        warp.groups.push_back({at + 1, group.lanes & ~guarded.on, group.returns});
        group.lanes = guarded.on;
    }

    switch (step.action) {
        case Action::branch:
            group.at = steps_.graph()[at].target.value();
            break;
        case Action::branch_if_apart: {
            const WarpValue wanted =
                step.sources.empty() ? WarpValue::of(all_lanes) : warp.values.read(step.sources[0]);
            LaneMask needed = 0;
            for_each_lane(group.lanes, [&](std::size_t lane) { needed |= wanted.lanes[lane]; });
            races_.order_warp(warp.number);
            if (wanted.knows(group.lanes) && wanted.agrees_in(group.lanes) &&
                (needed & warp.values.alive & ~group.lanes) == 0) {
                ++group.at;
            } else {
                // How often each instruction runs on the path for a diverged warp depends on the GPU's timing.
                detour(warp, group, Ways::apart);
            }
            break;
        }
        case Action::call:
        case Action::call_through_register:
        case Action::jump_through_register:
            if (group.returns.size() == TraceGap::deepest_calls) {
                give_up(TraceGap::Kind::deep_calls, at);
            } else if (step.action == Action::call) {
                group.returns.push_back(at + 1);
                group.at = steps_.graph()[at].target.value();
            } else {
                jump_by_register(warp, group, step);
            }
            break;
        case Action::call_outside:
            detour(warp, group, Ways::together);
            break;
        case Action::return_to_caller:
            if (group.returns.empty()) {
                give_up(TraceGap::Kind::stuck, at);
            } else {
                group.at = group.returns.back();
                group.returns.pop_back();
            }
            break;
        case Action::exit:
            warp.values.alive &= ~group.lanes;
            group.lanes = 0;
            break;
        case Action::await_lanes:
            group.wait = Wait::for_lanes;
            break;
        case Action::sync_warp:
            if (steps_.graph()[at].instruction->has("EXCLUSIVE")) {
                sync_each_mask(warp, group, step);
            } else {
                group.wait = Wait::for_warp;
            }
            break;
        case Action::sync_block:
        case Action::arrive:
            group.wait = Wait::for_block;
            break;
        default:
            give_up(step.action == Action::trap ? TraceGap::Kind::stuck : TraceGap::Kind::opcode, at);
    }
}

void BlockRunner::jump_by_register(Warp& warp, Group& group, const Step& step) {
    const Index at = group.at;
    const WarpValue value = warp.values.read(step.sources.front());
    if (!value.knows(group.lanes)) {
        detour(warp, group, value.agrees_in(group.lanes) ? Ways::together : Ways::apart);
        return;
    }
    // The target of a call is relative to the start of its section, and that of a jump is relative to the next
    // instruction.
    constexpr Word instruction_bytes = 16;
    Word base = 0;
    if (step.action == Action::jump_through_register) {
        base = steps_.graph()[at].instruction->row->address + instruction_bytes + static_cast<Word>(step.offset);
    } else {
        group.returns.push_back(at + 1);
    }
    std::map<Word, LaneMask> ways;
    for_each_lane(group.lanes, [&](std::size_t lane) { ways[base + value.lanes[lane]] |= lane_bits[lane]; });
    for (const auto& [address, lanes] : ways) {
        const auto target = steps_.graph().find(at, address);
        if (!target) give_up(TraceGap::Kind::stuck, at);
        warp.groups.push_back({target.value_or(at), lanes, group.returns});
    }
    group.lanes = 0;
}

/// Skips all the paths that the group may take from here, and makes unknown whatever they may have counted or written.
void BlockRunner::detour(Warp& warp, Group& group, Ways ways) {
    const Action cause = steps_[group.at].action;
    tally_.add_gap(cause == Action::call_outside ? TraceGap::Kind::call : TraceGap::Kind::branch, group.at);
    races_.order_warp(warp.number);
    bool may_have_exited = false;
    for (Index from = group.at;;) {
        const Detour& passed = steps_.detour_after(from, ways);
        tally_.effort += passed.written.size() / 2;
        if (counted_detours_.emplace(from, ways).second) {
            for (const Index at : passed.region.own) tally_.lose_counts(at);
            for (const Index at : passed.region.called) tally_.lose_counts(at);
        }
        // Diverged lanes run the instruction that rejoins them in an unknown number of groups.
        if (passed.region.end && ways == Ways::apart) tally_.lose_counts(*passed.region.end);
        for (const Slot slot : passed.written) warp.values.forget(slot, group.lanes);
        for (const Slot barrier : passed.barriers) leave_barrier(warp, barrier, group.lanes);
        if (passed.stores_locally) warp.stack.forget(group.lanes);
        if (passed.stores_shared) accesses_.shared_values().forget();
        if (passed.syncs_block) races_.give_up();
        // After the link, a call leads outside only to printf and its like, which wait for no other thread.
        if (passed.may_wait || passed.syncs_block || (passed.calls_outside && memory_.is_before_link()))
            note_unseen_wait(warp, from);
        may_have_exited = may_have_exited || passed.region.may_exit;

        if (passed.region.end && !may_have_exited) {
            group.at = *passed.region.end;
            return;
        }
        if (passed.region.end) {
            from = *passed.region.end;
            tally_.lose_counts(from);
        } else if (group.returns.empty()) {
            break;
        } else {
            // The paths do not rejoin in this function, so the detour goes on in the caller, from the call.
            from = group.returns.back() - 1;
            group.returns.pop_back();
        }
    }
    warp.values.alive &= ~group.lanes;
    warp.is_in_doubt = true;
    group.lanes = 0;
}

}  // namespace warpbench::tracing
