#include "trace/races.hpp"

#include <algorithm>

namespace warpbench::tracing {
namespace {

constexpr std::size_t most_unfinished_copies = 256;
/// A race with an older write of a word is nearly always a race with one of the latest too.
constexpr int most_writes_compared = 6;

constexpr Wide hashed_with(Wide hash, Word low, Word high) {
    return (std::rotl(hash, 29) + join_words(low, high)) * 0x9E3779B97F4A7C15;
}

}  // namespace

template <class Visit>
void RaceFinder::for_each_word(const Record& record, Visit visit) const {
    for_each_lane(record.access.lanes, [&](std::size_t lane) {
        const Word address = address_of(record, lane);
        if (address >= largest_shared_bytes) return;
        for (Word word = address / bank_bytes; word * bank_bytes < address + record.access.bytes; ++word)
            visit(lane, word);
    });
}

RaceFinder::RaceFinder(const KernelSteps& steps, const Dimensions& block_size, Word shared_start, Tally& tally)
    : steps_(steps),
      block_size_(block_size),
      shared_start_(shared_start),
      tally_(tally),
      warps_((volume(block_size) + lane_count - 1) / lane_count),
      copies_(warps_.size()) {}

void RaceFinder::start_block(const Dimensions& block) {
    block_ = block;
    has_given_up_ = false;
    std::ranges::fill(copies_, Copies{});
    end_interval();
}

void RaceFinder::add(const SharedAccess& access, const Lanes& steps, KeptSteps& kept, const Lanes* stored) {
    const Participant& warp = warps_[access.warp];
    if (has_given_up_ || warp.is_excused) return;
    if (records_.size() >= TraceGap::most_accesses_compared) {
        if (!split_at_) split_at_ = access.at;
        compare_records();
    }
    if (kept.batch != batch_) {
        kept = {batch_, static_cast<Word>(steps_of_records_.size())};
        steps_of_records_.push_back(steps);
    }
    if (access.is_copy) copies_[access.warp].unfinished.emplace_back(copies_[access.warp].commits, records_.size());
    Record& record = records_.emplace_back();
    record.access = access;
    record.steps_number = kept.number;
    record.clock_number = warp.clock_number;
    record.epoch = warp.epoch;
    record.last_epoch = access.is_copy ? none : warp.epoch;
    record.end = access.is_copy ? none : 0;
    if (stored != nullptr) {
        record.values_number = static_cast<Word>(values_.size());
        values_.push_back(*stored);
    }
    hash_record(record);
}

void RaceFinder::hash_record(const Record& record) {
    const SharedAccess& access = record.access;
    if (access.kind != AccessKind::load) has_writes_ = true;
    const Word when = access.warp + (record.epoch << 5U) + (record.clock_number << 20U);
    interval_hash_ = hashed_with(interval_hash_, access.first, access.pattern);
    interval_hash_ = hashed_with(interval_hash_, access.at, when);
}

Wide RaceFinder::hash_with_values() const {
    Wide hash = hashed_with(interval_hash_, none, none);
    for (const Lanes& values : values_) {
        for (std::size_t lane = 0; lane < lane_count; lane += 2)
            hash = hashed_with(hash, values[lane], values[lane + 1]);
    }
    return hash;
}

bool RaceFinder::was_compared() const {
    return compared_intervals_.contains(interval_hash_) || compared_intervals_.contains(hash_with_values());
}

void RaceFinder::await_copies(Word warp, Word unfinished_groups) {
    Copies& copies = copies_[warp];
    while (!copies.unfinished.empty() && copies.unfinished.front().first + unfinished_groups < copies.commits) {
        Record& record = records_[copies.unfinished.front().second];
        record.last_epoch = warps_[warp].epoch;
        record.end = static_cast<Word>(records_.size());
        interval_hash_ = hashed_with(interval_hash_, record.last_epoch, record.end);
        copies.unfinished.pop_front();
    }
}

void RaceFinder::excuse(Word warp) {
    warps_[warp].is_excused = true;
    // What the warp waited for may have been its copies.
    commit_copies(warp);
    await_copies(warp, 0);
}

void RaceFinder::keep_clock(Word warp) {
    warps_[warp].clock_number = static_cast<Word>(clocks_.size());
    clocks_.push_back(warps_[warp].clock);
}

void RaceFinder::arrive(Word warp, Word barrier) {
    Participant& own = warps_[warp];
    Participant& met = barriers_[barrier];
    ++own.clock[warp];
    for (std::size_t other = 0; other < warps_.size(); ++other)
        met.clock[other] = std::max(met.clock[other], own.clock[other]);
    met.is_excused = met.is_excused || own.is_excused;
    keep_clock(warp);
    order_warp(warp);
}

void RaceFinder::release(Word barrier, LaneMask waiting_warps) {
    const Participant met = barriers_[barrier];
    barriers_.erase(barrier);
    for_each_lane(waiting_warps, [&](std::size_t warp) {
        Participant& own = warps_[warp];
        for (std::size_t other = 0; other < warps_.size(); ++other)
            own.clock[other] = std::max(own.clock[other], met.clock[other]);
        own.is_excused = own.is_excused || met.is_excused;
        keep_clock(static_cast<Word>(warp));
    });
}

void RaceFinder::end_interval() {
    compare_records();
    if (split_at_ && interval_has_writes_) tally_.add_gap(TraceGap::Kind::long_interval, *split_at_);
    split_at_.reset();
    interval_has_writes_ = false;
    std::ranges::fill(warps_, Participant{});
    barriers_.clear();
    clocks_.assign(1, {});
}

void RaceFinder::compare_records() {
    if (has_writes_) interval_has_writes_ = true;
    if (has_writes_ && !was_compared()) {
        has_equal_stores_ = false;
        for (Word number = 0; number < records_.size(); ++number) {
            if (records_[number].access.kind == AccessKind::load) continue;
            for_each_word(records_[number], [&](std::size_t lane, Word word) {
                if (word >= latest_writes_.size()) latest_writes_.resize(2 * std::size_t{word} + 1);
                writes_.push_back({number, static_cast<Word>(lane), latest_writes_[word]});
                latest_writes_[word] = static_cast<Word>(writes_.size());
            });
        }
        for (Word number = 0; number < records_.size(); ++number) {
            for_each_word(records_[number], [&](std::size_t lane, Word word) {
                Word write = word < latest_writes_.size() ? latest_writes_[word] : 0;
                for (int left = most_writes_compared; write != 0 && left > 0; --left) {
                    compare(number, lane, writes_[write - 1]);
                    write = writes_[write - 1].next;
                }
            });
        }
        compared_intervals_.insert(has_equal_stores_ ? hash_with_values() : interval_hash_);
        tally_.effort += 8 * records_.size();
        std::ranges::fill(latest_writes_, 0);
        writes_.clear();
    }
    start_records();
}

/// Clears the records, except those of the copies that are still under way.
void RaceFinder::start_records() {
    std::vector<std::pair<Record, Lanes>> carried;
    for (Copies& copies : copies_) {
        // Without this limit, a kernel that never waits for its copies would keep a record of each for ever.
        while (copies.unfinished.size() > most_unfinished_copies) copies.unfinished.pop_front();
        for (auto& [group, number] : copies.unfinished) {
            carried.emplace_back(records_[number], steps_of_records_[records_[number].steps_number]);
            number = static_cast<Word>(carried.size() - 1);
        }
    }
    records_.clear();
    steps_of_records_.clear();
    values_.clear();
    ++batch_;
    has_writes_ = false;
    interval_hash_ = 0;
    for (const auto& [record, steps] : carried) {
        records_.push_back({.access = record.access,
                            .steps_number = static_cast<Word>(records_.size()),
                            .last_epoch = none,
                            .end = none,
                            .was_carried = true});
        steps_of_records_.push_back(steps);
        hash_record(records_.back());
    }
}

bool RaceFinder::are_ordered(const Record& a, const Record& b) const {
    if (a.access.warp == b.access.warp) return a.last_epoch < b.epoch || b.last_epoch < a.epoch;
    const auto precedes = [this](const Record& first, const Record& second) {
        return clocks_[second.clock_number][first.access.warp] > clocks_[first.clock_number][first.access.warp];
    };
    return precedes(a, b) || precedes(b, a);
}

/// Two stores of one value give the same result in either order, so they are no race. Compute Sanitizer accepts them
/// too.
bool RaceFinder::may_store_the_same(const Record& a, std::size_t a_lane, const Record& b, std::size_t b_lane) const {
    if (a.values_number == none || b.values_number == none) return false;
    const Word a_value = values_[a.values_number][a_lane];
    const Word b_value = values_[b.values_number][b_lane];
    return a_value == b_value || a_value == no_fingerprint || b_value == no_fingerprint;
}

void RaceFinder::compare(Word number, std::size_t lane, const Write& write) {
    const Record& record = records_[number];
    const Record& writer = records_[write.record];
    const SharedAccess& own = record.access;
    const SharedAccess& other = writer.access;
    const bool is_own_thread = own.warp == other.warp && lane == write.lane;
    const bool is_during_copy = write.record < number && number < writer.end;
    if (is_own_thread) {
        // A thread races with itself only by reading the destination of a copy that it has not waited for.
        if (!is_during_copy || own.kind != AccessKind::load) return;
    } else if (are_ordered(record, writer)) {
        return;
    }
    // A copy that was carried over a barrier has lost its value, which may be the same as the other's.
    if (own.kind == AccessKind::store && (record.was_carried || writer.was_carried)) return;
    if (other.kind == AccessKind::atomic) {
        if (own.kind == AccessKind::atomic || (own.kind == AccessKind::load && steps_.swaps_shared_memory())) return;
    }
    const Word own_address = address_of(record, lane);
    const Word other_address = address_of(writer, write.lane);
    if (own_address >= other_address + other.bytes || other_address >= own_address + own.bytes) return;
    if (!tally_.wants_hazard(FindingId::shared_race, own.at, other.at)) return;
    if (may_store_the_same(record, lane, writer, write.lane)) {
        has_equal_stores_ = true;
        return;
    }

    const auto witness = [this](const SharedAccess& access, std::size_t its_lane) {
        return Witness{steps_.graph()[access.at].place(), thread_at(block_size_, access.warp, its_lane), access.kind,
                       access.bytes};
    };
    tally_.add_hazard(own.at, other.at,
                      {.block = block_,
                       .witness = witness(other, write.lane),
                       .rival = witness(own, lane),
                       .is_within_a_warp = own.warp == other.warp,
                       .is_during_copy = is_during_copy,
                       .offset = std::int64_t{std::max(own_address, other_address)} - shared_start_});
}

}  // namespace warpbench::tracing
