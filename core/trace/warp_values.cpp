#include "trace/warp_values.hpp"

#include <algorithm>

namespace warpbench::tracing {
namespace {

void modify(const Source& source, const Lanes& from, Lanes& to, std::size_t count) {
    const Source own = source;
    for (std::size_t lane = 0; lane < count; ++lane) to[lane] = ((from[lane] & own.keep) ^ own.flip) + own.plus;
}

/// Returns the lane whose value a lane gets, or nothing if that is out of its segment.
std::optional<std::size_t> shuffled_lane(Variant variant, Word lane, Word operand, Word limits) {
    operand %= lane_count;
    const Word segment_bits = (limits >> 8U) % lane_count;
    const Word segment = lane & segment_bits;
    const Word limit = segment | (limits % lane_count & ~segment_bits);
    if (variant == Variant::up) return lane >= operand + limit ? std::optional(lane - operand) : std::nullopt;
    Word from = segment | (operand & ~segment_bits);
    if (variant == Variant::down) from = lane + operand;
    if (variant == Variant::butterfly) from = lane ^ operand;
    return from <= limit ? std::optional(from) : std::nullopt;
}

void shuffle(Variant variant, const std::array<WarpValue, 3>& sources, LaneMask lanes, Outputs& outputs) {
    const WarpValue& values = sources[0];
    for_each_lane(lanes & sources[1].known & sources[2].known, [&](std::size_t lane) {
        const auto from =
            shuffled_lane(variant, static_cast<Word>(lane), sources[1].lanes[lane], sources[2].lanes[lane]);
        const std::size_t giver = from.value_or(lane);
        if (has_lane(lanes, giver)) outputs[0].set_lane(lane, values.lanes[giver], has_lane(values.known, giver));
        outputs[2].set_lane(lane, from ? 1 : 0, true);
    });
}

void vote(Variant variant, const WarpValue& predicate, LaneMask lanes, Outputs& outputs) {
    const LaneMask ballot = predicate.set_lanes() & lanes;
    bool holds = ballot != 0;
    if (variant == Variant::all) holds = ballot == lanes;
    if (variant == Variant::equal) holds = ballot == lanes || ballot == 0;
    outputs[0] = WarpValue::of(ballot);
    outputs[2] = WarpValue::of(holds ? 1 : 0);
}

void match(Variant variant, const std::array<WarpValue, 3>& words, LaneMask lanes, Outputs& outputs) {
    for_each_lane(lanes, [&](std::size_t lane) {
        LaneMask same = 0;
        for_each_lane(lanes, [&](std::size_t other) {
            if (words[0].lanes[lane] == words[0].lanes[other] && words[1].lanes[lane] == words[1].lanes[other])
                same |= lane_bits[other];
        });
        outputs[0].set_lane(lane, variant == Variant::any || same == lanes ? same : 0, true);
        outputs[2].set_lane(lane, same == lanes ? 1 : 0, true);
    });
}

void reduce(const Arithmetic& join, const WarpValue& values, LaneMask lanes, Outputs& outputs) {
    Lanes so_far{values.lanes[first_lane(lanes)]};
    for_each_lane(lanes & (lanes - 1), [&](std::size_t lane) {
        const Lanes next{values.lanes[lane]};
        join({&so_far, &next}, outputs, 1);
        so_far[0] = outputs[0].lanes[0];
    });
    outputs[0] = WarpValue::of(so_far[0]);
}

}  // namespace

Word extended(Word loaded, const AccessForm& form) {
    if (form.bytes >= sizeof(Word)) return loaded;
    const Word sign = Word{1} << (8 * form.bytes - 1);
    loaded &= 2 * sign - 1;
    return form.is_signed ? (loaded ^ sign) - sign : loaded;
}

WarpValue WarpValues::read(const Source& source) const {
    WarpValue value = (*this)[source.slot];
    if (source.is_plain()) return value;
    WarpValue modified = value;
    modify(source, value.lanes, modified.lanes, lane_count);
    if (value.known == all_lanes) return modified;
    for_each_lane(~value.known, [&](std::size_t lane) {
        if (value.lanes[lane] == no_fingerprint) modified.lanes[lane] = no_fingerprint;
    });
    return modified;
}

void WarpValues::write(Slot slot, const WarpValue& value, GuardedLanes lanes) {
    if (slot.kind == Slot::Kind::none) return;
    WarpValue& held = registers_[slot.index];
    if (slot.kind == Slot::Kind::uniform) {
        if (lanes.unsure != 0) {
            held = {};
        } else if (lanes.on != 0) {
            const std::size_t lane = first_lane(lanes.on);
            held = WarpValue::of(value.lanes[lane]);
            if (!has_lane(value.known, lane)) held.known = 0;
        }
        return;
    }
    // Writing the lanes that have exited does no harm, and keeps a value uniform.
    if (lanes.on != 0) held.take(value, lanes.on | ~alive);
    if (lanes.unsure != 0) held.take({}, lanes.unsure);
}

GuardedLanes WarpValues::guard(const Step& step, LaneMask lanes) const {
    LaneMask sure = lanes;
    LaneMask off = 0;
    for (const Source& source : step.guards) {
        if (source.slot.kind == Slot::Kind::none) continue;
        const WarpValue& predicate = (*this)[source.slot];
        sure &= predicate.known;
        off |= predicate.known & (source.flip != 0 ? predicate.set_lanes() : ~predicate.set_lanes());
    }
    return {sure & ~off, lanes & ~sure & ~off};
}

void WarpValues::add_fingerprints(const Step& step, LaneMask known, std::size_t count, Outputs& outputs) const {
    Lanes sums{};
    LaneMask without_fingerprint = 0;
    for (const Source& source : step.sources) {
        const WarpValue& value = (*this)[source.slot];
        without_fingerprint |= ~value.known & ~value.set_lanes();
        // The sources are summed, so that their order does not matter: the lanes of a butterfly reduction add the same
        // terms in different orders.
        const Word modifiers = source.keep + 3 * source.flip + source.plus;
        for (std::size_t lane = 0; lane < count; ++lane) sums[lane] += scramble(value.lanes[lane] + modifiers);
    }
    for (std::size_t i = 0; i < std::min(step.results.size(), most_results); ++i) {
        if (step.results[i].kind == Slot::Kind::none) continue;
        const Word salt = step.salt + static_cast<Word>(i);
        for (std::size_t lane = 0; lane < count; ++lane) {
            const Word fingerprint =
                has_lane(without_fingerprint, lane) ? no_fingerprint : fingerprint_of(sums[lane] + salt);
            if (!has_lane(known, lane)) outputs[i].lanes[lane] = fingerprint;
        }
    }
}

void WarpValues::compute(const Step& step, GuardedLanes lanes, Outputs& outputs) {
    LaneMask known = step.action == Action::obscure ? 0 : all_lanes;
    bool is_uniform = true;
    for (const Source& source : step.sources) {
        known &= (*this)[source.slot].known;
        is_uniform = is_uniform && (*this)[source.slot].is_uniform;
    }
    if (step.action == Action::select && known != all_lanes) {
        const auto known_of = [&](std::size_t i) { return (*this)[step.sources[i].slot].known; };
        const LaneMask first = read(step.sources[0]).set_lanes();
        known = known_of(0) & ((first & known_of(1) & known_of(2)) | (~first & known_of(3) & known_of(4)));
    }

    const std::size_t count = is_uniform ? 1 : lane_count;
    if ((known & lanes.on) != 0) {
        Inputs inputs;
        std::array<Lanes, most_sources> modified;
        for (std::size_t i = 0; i < step.sources.size(); ++i) {
            const Source& source = step.sources[i];
            inputs[i] = &(*this)[source.slot].lanes;
            if (source.is_plain()) continue;
            modify(source, *inputs[i], modified[i], count);
            inputs[i] = &modified[i];
        }
        step.arithmetic(inputs, outputs, count);
    }
    if (step.action == Action::compute_or_not) {
        for_each_lane(known, [&](std::size_t lane) {
            if (outputs[2].lanes[is_uniform ? 0 : lane] > 1) known &= ~lane_bits[lane];
        });
    }
    if ((lanes.on & ~known) != 0) add_fingerprints(step, known, count, outputs);

    for (std::size_t i = 0; i < step.results.size(); ++i) {
        if (step.results[i].kind == Slot::Kind::none) continue;
        if (i >= most_results) {
            forget(step.results[i], lanes.on | lanes.unsure);
            continue;
        }
        WarpValue& result = outputs[i];
        if (is_uniform) result.lanes.fill(Word{result.lanes[0]});
        result.known = known;
        result.is_uniform = is_uniform;
        write(step.results[i], result, lanes);
    }
}

void WarpValues::exchange(const Step& step, GuardedLanes lanes, Outputs& outputs) {
    std::array<WarpValue, 3> sources{};
    bool knows_all = true;
    for (std::size_t i = 0; i < step.sources.size(); ++i) {
        sources.at(i) = read(step.sources[i]);
        knows_all = knows_all && sources[i].knows(lanes.on);
    }
    outputs[0] = {};
    outputs[2] = {};
    if (lanes.unsure != 0 || lanes.on == 0) {
        // It is not known who takes part, so nothing is known of the results.
    } else if (step.action == Action::shuffle) {
        shuffle(step.variant, sources, lanes.on, outputs);
    } else if (step.action == Action::first_lane) {
        outputs[0] = sources[0];
    } else if (knows_all && step.action == Action::vote) {
        vote(step.variant, sources[0], lanes.on, outputs);
    } else if (knows_all && step.action == Action::match) {
        match(step.variant, sources, lanes.on, outputs);
    } else if (knows_all) {
        reduce(step.arithmetic, sources[0], lanes.on, outputs);
    } else if (step.action != Action::match) {
        // A vote or a reduction gives all lanes the same result, even if that result is unknown.
        outputs[0].lanes.fill(fingerprint_of(step.salt));
        outputs[2].lanes.fill(fingerprint_of(step.salt));
    }
    for (std::size_t i = 0; i < step.results.size(); ++i) write(step.results[i], outputs[i], lanes);
}

void WarpValues::load_constant(const Step& step, GuardedLanes lanes, const LaunchMemory& memory) {
    const WarpValue own = (*this)[step.sources[0].slot];
    const WarpValue uniform = (*this)[step.sources[1].slot];
    const AccessForm& form = *step.access;
    const std::size_t count = own.is_uniform ? 1 : lane_count;
    for (std::size_t word = 0; word < step.results.size(); ++word) {
        WarpValue loaded;
        for (std::size_t lane = 0; lane < count; ++lane) {
            const auto place =
                static_cast<Word>(own.lanes[lane] + uniform.lanes[0] + step.offset + word * sizeof(Word));
            const bool has_place = has_lane(own.known & uniform.known, lane);
            const auto value = memory.constant(step.bank, place, std::min<Word>(form.bytes, sizeof(Word)));
            if (has_place && value) {
                loaded.set_lane(lane, extended(*value, form), true);
            } else if (has_place || own.lanes[lane] != no_fingerprint) {
                loaded.set_lane(lane, fingerprint_of(place + (step.bank << 24U)), false);
            }
        }
        if (own.is_uniform) {
            loaded.lanes.fill(Word{loaded.lanes[0]});
            loaded.known = loaded.known != 0 ? all_lanes : 0;
            loaded.is_uniform = true;
        }
        write(step.results[word], loaded, lanes);
    }
}

}  // namespace warpbench::tracing
