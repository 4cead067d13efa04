#include "trace/accesses.hpp"

#include "trace/arithmetic.hpp"

#include <algorithm>

namespace warpbench::tracing {
namespace {

constexpr Word effort_of_a_new_pattern = 16;
/// From sm_90, the upper byte of a shared address is the rank of a block in its cluster.
constexpr Word shared_offset_bits = 0xFFFFFF;

AccessKind kind_in(MemorySpace space, const AccessForm& form) {
    return form.copies_from && space == MemorySpace::global ? AccessKind::load : form.kind;
}

}  // namespace

Wide Accesses::Addresses::of(std::size_t lane) const {
    return first + (is_far ? join_words(low_steps[lane], high_steps[lane]) : sign_extended(low_steps[lane]));
}

WarpAccess Accesses::Addresses::spelled_out(LaneMask wanted, Word bytes) const {
    WarpAccess access{.lanes = wanted, .bytes = bytes};
    for (std::size_t lane = 0; lane < lane_count; ++lane) access.addresses[lane] = of(lane);
    return access;
}

Accesses::Accesses(const KernelSteps& steps, const LaunchMemory& memory, const Dimensions& block_size, Tally& tally,
                   RaceFinder& races)
    : steps_(steps),
      memory_(memory),
      block_size_(block_size),
      tally_(tally),
      races_(races),
      last_runs_(steps.access_count()) {}

/// Fills `read` with the addresses of `lanes`, and returns the lanes whose addresses are known. The address of any
/// other lane is worked out from fingerprints, and serves only as a fingerprint itself.
LaneMask Accesses::read_addresses(const AddressForm& form, const WarpValues& values, LaneMask lanes, Addresses& read) {
    const WarpValue& low = values[form.own[0].slot];
    const WarpValue& high = values[form.own[1].slot];
    const WarpValue& uniform_low = values[form.uniform[0].slot];
    const WarpValue& uniform_high = values[form.uniform[1].slot];
    read.lanes = lanes;
    const std::size_t first = lanes == 0 ? 0 : first_lane(lanes);
    const Word first_low = low.lanes[first];
    const Word first_high = high.lanes[first];
    read.first = join_words(first_low, first_high) * form.scale +
                 join_words(uniform_low.lanes[0], uniform_high.lanes[0]) + static_cast<Wide>(form.offset);

    // Nearly always the lanes lie within 2 GiB, and then one word says how far apart they are.
    const int shift = std::countr_zero(form.scale);
    Word* __restrict const steps = read.low_steps.data();
    for (std::size_t lane = 0; lane < lane_count; ++lane) steps[lane] = (low.lanes[lane] - first_low) << shift;
    Word far_bits = 0;
    if (form.is_wide) {
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            const Word differs = (high.lanes[lane] ^ first_high) | (low.lanes[lane] ^ first_low) >> 31U;
            far_bits |= has_lane(lanes, lane) ? differs : 0;
        }
    } else {
        read.first = low_word(read.first);
    }
    for_each_lane(~lanes, [steps](std::size_t lane) { steps[lane] = 0; });
    read.is_far = far_bits != 0;
    if (read.is_far) {
        for_each_lane(lanes, [&](std::size_t lane) {
            read.high_steps[lane] =
                high_word(join_words(low.lanes[lane], high.lanes[lane]) - join_words(first_low, first_high));
        });
    }
    return lanes & low.known & high.known & uniform_low.known & uniform_high.known;
}

/// A shared address that wrapped round below 0 is given as negative.
Location Accesses::locate(MemorySpace space, Wide address) const {
    if (space == MemorySpace::global) return memory_.locate(address);
    std::int64_t offset = static_cast<std::int32_t>(low_word(address));
    if (space == MemorySpace::shared) {
        if (volume(memory_.cluster()) > 1) offset &= shared_offset_bits;
        offset -= memory_.shared_start();
    }
    return {.space = space, .offset = offset};
}

Accesses::Part Accesses::part_of(const Addresses& addresses, LaneMask lanes, MemorySpace space) const {
    Part part{.space = space, .lanes = lanes, .hash = lanes};
    const Wide first = addresses.of(first_lane(lanes));
    for_each_lane(lanes, [&](std::size_t lane) {
        const auto step = static_cast<std::int64_t>(addresses.of(lane) - first);
        part.lowest_step = std::min(part.lowest_step, step);
        part.highest_step = std::max(part.highest_step, step);
        part.step_bits |= static_cast<Word>(step);
        part.hash = (std::rotl(part.hash, 7) ^ static_cast<Word>(step)) * 0x01000193U;
    });
    return part;
}

void Accesses::cost_new_pattern(Index at, const AccessForm& form, const WarpState& warp, LastRun& run) {
    tally_.effort += effort_of_a_new_pattern;
    run.addresses = addresses_;
    run.parts.clear();
    if (form.copies_from) {
        run.source = source_;
        const WarpAccess from = source_.spelled_out(source_.lanes, form.bytes);
        const WarpAccess to = addresses_.spelled_out(addresses_.lanes, form.bytes);
        run.parts.push_back(part_of(addresses_, to.lanes, MemorySpace::shared));
        run.parts.back().cost =
            form.bypasses_cache ? bypassing_copy_pass_cost(from, to, form.can_fill) : cached_copy_pass_cost(from, to);
        if (from.lanes != 0) {
            run.parts.push_back(part_of(source_, from.lanes, MemorySpace::global));
            run.parts.back().cost = form.bypasses_cache ? bypassing_copy_sector_cost(from, to) : sector_cost(from);
        }
        // An instruction has only one sample, so the tally keeps whichever side of the copy wastes more.
        if (from.lanes != 0) keep_sample(at, form, warp, source_, run.parts.back());
        keep_sample(at, form, warp, addresses_, run.parts.front());
        return;
    }

    std::array<LaneMask, 3> by_space{};
    for_each_lane(addresses_.lanes, [&](std::size_t lane) {
        const MemorySpace space = form.space ? *form.space : memory_.locate(addresses_.of(lane)).space;
        by_space.at(static_cast<std::size_t>(space)) |= lane_bits[lane];
    });
    for (const MemorySpace space : {MemorySpace::global, MemorySpace::shared, MemorySpace::local}) {
        const LaneMask lanes = by_space.at(static_cast<std::size_t>(space));
        if (lanes == 0) continue;
        const WarpAccess access = addresses_.spelled_out(lanes, form.bytes);
        Part part = part_of(addresses_, lanes, space);
        if (space == MemorySpace::global) part.cost = sector_cost(access);
        if (space == MemorySpace::shared) part.cost = pass_cost(access, form.rule);
        // A generic address may lead to another block of the cluster, whose passes the profiler does not count.
        if (space == MemorySpace::shared && !form.space && volume(memory_.cluster()) > 1) part.cost.is_exact = false;
        if (space == MemorySpace::local) part.cost.used = local_sectors(access);
        if (space != MemorySpace::local) keep_sample(at, form, warp, addresses_, part);
        run.parts.push_back(part);
    }
}

void Accesses::keep_sample(Index at, const AccessForm& form, const WarpState& warp, const Addresses& addresses,
                           const Part& part) {
    if (!tally_.wants_sample(at, part.cost)) return;
    AccessSample sample{.space = part.space,
                        .kind = kind_in(part.space, form),
                        .bytes = form.bytes,
                        .lanes = part.lanes,
                        .block = block_,
                        .warp = warp.number,
                        .used = part.cost.used,
                        .ideal = part.cost.ideal,
                        .group_lanes = part.cost.group_lanes};
    const Wide first = addresses.of(first_lane(part.lanes));
    const Location start = locate(part.space, first);
    if (start.array) sample.array = memory_.arrays()[*start.array].name;
    for_each_lane(part.lanes, [&](std::size_t lane) {
        sample.offsets[lane] = static_cast<std::int64_t>(static_cast<Wide>(start.offset) + addresses.of(lane) - first);
    });
    tally_.add_sample(at, std::move(sample));
}

void Accesses::count(Index at, const Part& part) {
    Counters& counters = tally_.counters(at);
    if (part.space == MemorySpace::local) {
        counters.local_sectors += tally_.weight * part.cost.used;
    } else if (part.space == MemorySpace::global) {
        counters.sectors += tally_.weight * part.cost.used;
        counters.ideal_sectors += tally_.weight * part.cost.ideal;
    } else {
        counters.wavefronts += tally_.weight * part.cost.used;
        counters.ideal_wavefronts += tally_.weight * part.cost.ideal;
    }
    if (!part.cost.is_exact) {
        counters.set_unknown(&Counters::wavefronts);
        counters.set_unknown(&Counters::ideal_wavefronts);
    }
}

void Accesses::check_bounds(Index at, const AccessForm& form, const WarpState& warp, const Addresses& addresses,
                            Part& part) {
    const Wide first = addresses.of(first_lane(part.lanes));
    if (first >= part.lowest_sound && first <= part.highest_sound && (first & (form.bytes - 1)) == 0) return;
    const std::int64_t bytes = form.bytes;
    const auto fault_at = [&](Wide address) -> std::optional<FindingId> {
        const Location place = locate(part.space, address);
        bool is_outside = false;
        if (part.space == MemorySpace::global) {
            constexpr Wide null_page = 65536;
            if (!place.array) return address < null_page ? std::optional(FindingId::out_of_bounds) : std::nullopt;
            const GlobalArray& array = memory_.arrays()[*place.array];
            tally_.add_extent(*place.array, place.offset, place.offset + bytes);
            if (!array.is_stated) return std::nullopt;
            is_outside = place.offset < 0 || std::cmp_greater(place.offset + bytes, array.bytes);
        } else if (part.space == MemorySpace::shared) {
            // The system reserves some shared memory before the kernel's own. Libraries use the start of that, so only
            // its last bytes count as out of bounds. A load needs only its first byte in bounds, because ptxas may
            // widen it past the end of an array.
            constexpr std::int64_t unused_reserved_bytes = 256;
            const bool is_reserved =
                place.offset < -unused_reserved_bytes && place.offset + memory_.shared_start() >= 0;
            const std::int64_t end = place.offset + (form.kind == AccessKind::load ? 1 : bytes);
            const auto size = memory_.shared_bytes();
            is_outside = (place.offset < 0 && !is_reserved) || (size && std::cmp_greater(end, *size));
        } else {
            is_outside = place.offset + bytes > LaunchMemory::stack_top;
        }
        if (is_outside) return FindingId::out_of_bounds;
        return (address & (form.bytes - 1)) != 0 ? std::optional(FindingId::misaligned_access) : std::nullopt;
    };
    const bool is_lowest_faulty = fault_at(first + static_cast<Wide>(part.lowest_step)).has_value();
    const bool is_highest_faulty = fault_at(first + static_cast<Wide>(part.highest_step)).has_value();
    if (!is_lowest_faulty && !is_highest_faulty && (part.step_bits & (form.bytes - 1)) == 0) {
        const bool is_same_array = high_word(first) == high_word(part.highest_sound);
        part.lowest_sound = is_same_array ? std::min(part.lowest_sound, first) : first;
        part.highest_sound = is_same_array ? std::max(part.highest_sound, first) : first;
        return;
    }
    if (warp.is_in_doubt) return;
    if (!tally_.wants_hazard(FindingId::out_of_bounds, at, at) ||
        !tally_.wants_hazard(FindingId::misaligned_access, at, at))
        return;

    for_each_lane(part.lanes, [&](std::size_t lane) {
        const auto fault = fault_at(addresses.of(lane));
        if (!fault || !tally_.wants_hazard(*fault, at, at)) return;
        const Location place = locate(part.space, addresses.of(lane));
        Hazard hazard{.id = *fault,
                      .space = part.space,
                      .block = block_,
                      .witness = {steps_.graph()[at].place(), thread_at(block_size_, warp.number, lane),
                                  kind_in(part.space, form), form.bytes},
                      .offset = place.offset};
        if (place.array) {
            const GlobalArray& array = memory_.arrays()[*place.array];
            hazard.array = array.name;
            hazard.array_bytes = array.bytes;
            hazard.element_bytes = array.element_bytes;
        }
        if (part.space == MemorySpace::shared) hazard.array_bytes = memory_.shared_bytes().value_or(0);
        if (part.space == MemorySpace::local) hazard.offset -= LaunchMemory::stack_top;
        tally_.add_hazard(at, at, std::move(hazard));
    });
}

void Accesses::check_races(Index at, const Step& step, const WarpState& warp, Part& part) {
    const AccessForm& form = *step.access;
    if (warp.is_in_doubt) return;
    SharedAccess access{at,         warp.number,
                        part.lanes, form.kind,
                        form.bytes, low_word(addresses_.first),
                        part.hash,  form.copies_from.has_value()};
    if (volume(memory_.cluster()) > 1) {
        // A generic address may lead to another block of the cluster.
        if (!form.space) return;
        access.first &= shared_offset_bits;
    }
    if (form.kind != AccessKind::store || steps_.stored_values() == StoredValues::ignored) {
        races_.add(access, addresses_.low_steps, part.kept, nullptr);
        return;
    }

    Lanes stored{};
    if (form.copies_from) {
        for_each_lane(source_.lanes,
                      [&](std::size_t lane) { stored[lane] = fingerprint_of(low_word(source_.of(lane))); });
    } else if (!step.sources.empty()) {
        // Only the first stored word is compared, so that a wide store and a narrow store of one value agree.
        const WarpValue value = warp.values.read(step.sources.front());
        stored = value.lanes;
        for_each_lane(value.known,
                      [&](std::size_t lane) { stored[lane] = fingerprint_of(extended(value.lanes[lane], form)); });
    }
    races_.add(access, addresses_.low_steps, part.kept, &stored);
}

void Accesses::start_block(const Dimensions& block) {
    block_ = block;
    shared_values_.start_block();
    // The other blocks of a cluster may write here too.
    if (volume(memory_.cluster()) > 1 || steps_.stored_values() == StoredValues::ignored) shared_values_.distrust();
}

void Accesses::move_values(const Step& step, WarpState& warp, GuardedLanes lanes, const LanesBySpace& known) {
    const AccessForm& form = *step.access;
    const auto may_use = [&form](MemorySpace space) { return form.space.value_or(space) == space; };
    const auto offsets_of = [this](std::size_t word) {
        Lanes offsets = addresses_.low_steps;
        for (Word& offset : offsets) offset += low_word(addresses_.first + word * sizeof(Word));
        return offsets;
    };
    if (form.kind != AccessKind::load) {
        const bool has_values = form.kind == AccessKind::store && !form.copies_from && !step.sources.empty();
        for (std::size_t word = 0; word * sizeof(Word) < form.bytes && (known.local | known.shared) != 0; ++word) {
            const WarpValue value = has_values ? warp.values.read(step.sources[word]) : WarpValue{};
            warp.stack.store(offsets_of(word), known.local, form, value);
            shared_values_.store(offsets_of(word), known.shared, form, value);
        }
        // A store to an unknown address may have overwritten anything in its space.
        const LaneMask storing = lanes.on | lanes.unsure;
        if (known.all == 0 && storing != 0) {
            if (may_use(MemorySpace::local)) warp.stack.forget(storing);
            if (may_use(MemorySpace::shared)) shared_values_.forget();
        }
    }
    if (step.results.empty()) return;

    const WarpValue& low = warp.values[form.address.own[0].slot];
    // An unknown loaded value gets a fingerprint of its address. That would be wrong for local memory, where the same
    // address holds another value in each thread.
    const LaneMask comparable =
        may_use(MemorySpace::local) ? known.all & ~known.local : lanes.on & (low.known | low.set_lanes());
    for (std::size_t word = 0; word < step.results.size(); ++word) {
        const Lanes offsets = offsets_of(word);
        WarpValue loaded = warp.stack.load(offsets, known.local, form);
        for_each_lane(comparable, [&](std::size_t lane) {
            loaded.set_lane(lane, fingerprint_of(offsets[lane] + scramble(high_word(addresses_.first))), false);
        });
        shared_values_.load(offsets, known.shared, form, loaded);
        warp.values.write(step.results[word], loaded, lanes);
    }
}

void Accesses::run(Index at, const Step& step, WarpState& warp, GuardedLanes lanes) {
    const AccessForm& form = *step.access;
    const LaneMask used = lanes.on & form.lanes;
    const LaneMask known = read_addresses(form.address, warp.values, used, addresses_);
    bool is_known = known == used && lanes.unsure == 0;
    if (form.copies_from) {
        const WarpValue reads = warp.values.read(step.sources.front());
        const LaneMask reading = used & reads.set_lanes();
        const LaneMask known_sources = read_addresses(*form.copies_from, warp.values, reading, source_);
        if (known_sources != reading || !reads.knows(used)) is_known = false;
    }
    if (!is_known) {
        tally_.lose_traffic(at);
        tally_.add_gap(TraceGap::Kind::address, at);
        move_values(step, warp, lanes, {});
        return;
    }
    if (used == 0) return;

    LastRun& last = last_runs_[form.number];
    const bool is_spread = last.parts.size() == 1 && last.parts.front().step_bits % sector_bytes == 0;
    const auto repeats = [&](const Addresses& now, const Addresses& before, bool is_global) {
        // Moving all lanes by whole words changes no count of passes, and moving them by whole sectors changes no count
        // of sectors. If the lanes lie whole sectors apart, no move changes the count of sectors.
        Wide bits_that_matter = is_global && !is_spread ? sector_bytes - 1 : bank_bytes - 1;
        if (form.bypasses_cache) bits_that_matter = bank_count * bank_bytes - 1;
        const bool may_change_space = !form.space && high_word(now.first) != high_word(before.first);
        return now.lanes == before.lanes && ((now.first ^ before.first) & bits_that_matter) == 0 && !may_change_space &&
               !now.is_far && !before.is_far && now.low_steps == before.low_steps;
    };
    const bool is_global = form.space.value_or(MemorySpace::global) == MemorySpace::global;
    if (!repeats(addresses_, last.addresses, is_global) || (form.copies_from && !repeats(source_, last.source, true)))
        cost_new_pattern(at, form, warp, last);

    LanesBySpace by_space{.all = known};
    for (Part& part : last.parts) {
        count(at, part);
        const bool is_source_of_copy = form.copies_from && part.space == MemorySpace::global;
        check_bounds(at, form, warp, is_source_of_copy ? source_ : addresses_, part);
        if (part.space == MemorySpace::shared) check_races(at, step, warp, part);
        if (part.space == MemorySpace::local) by_space.local = part.lanes;
        if (part.space == MemorySpace::shared && steps_.stored_values() == StoredValues::followed)
            by_space.shared = part.lanes;
    }
    if (by_space.local != 0 || (by_space.shared != 0 && form.kind != AccessKind::load) || !step.results.empty()) {
        tally_.effort += 4;
        move_values(step, warp, lanes, by_space);
    }
}

}  // namespace warpbench::tracing
