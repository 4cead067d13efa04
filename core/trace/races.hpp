#pragma once

#include "trace/tally.hpp"

#include <deque>
#include <unordered_set>

namespace warpbench::tracing {

/// One run of a shared access by one warp, with its addresses as `first + steps[lane]`.
struct SharedAccess {
    Index at = 0;
    Word warp = 0;
    LaneMask lanes = 0;
    AccessKind kind = AccessKind::load;
    Word bytes = 0;
    Word first = 0;
    Word pattern = 0;      ///< a hash of its lanes and their steps
    bool is_copy = false;  ///< An asynchronous copy may write at any time until its thread has waited for it.
};

/// Where a `RaceFinder` has the steps of an access already, so that a pattern which recurs is copied once.
struct KeptSteps {
    Word batch = 0;
    Word number = 0;
};

/// Finds two threads of a block that use one byte of shared memory with nothing to order them, where one writes. It
/// gathers the accesses between two barriers of the whole block, and compares them when the second is reached.
class RaceFinder {
public:
    RaceFinder(const KernelSteps& steps, const Dimensions& block_size, Word shared_start, Tally& tally);

    void start_block(const Dimensions& block);
    /// `stored` has a fingerprint of each lane's value. It is null for a load, and when values are not followed.
    void add(const SharedAccess& access, const Lanes& steps, KeptSteps& kept, const Lanes* stored);
    /// Everything that a warp's lanes did so far comes before all that they do next.
    void order_warp(Word warp) { ++warps_[warp].epoch; }
    /// The warp may have waited for any other, so nothing that it does until the block's next barrier is a proof.
    void excuse(Word warp);
    void commit_copies(Word warp) { ++copies_[warp].commits; }
    void await_copies(Word warp, Word unfinished_groups);
    /// The block's barriers can no longer be told apart.
    void give_up() { has_given_up_ = true; }
    bool has_given_up() const { return has_given_up_; }

    /// These follow a barrier that only some warps wait at.
    void arrive(Word warp, Word barrier);
    void release(Word barrier, LaneMask waiting_warps);
    /// All warps have met, or ended.
    void end_interval();

private:
    /// For each warp, how many of its arrivals at barriers are known to lie in the past.
    using Clock = Lanes;

    static constexpr Word none = std::numeric_limits<Word>::max();

    struct Participant {
        Clock clock{};
        Word clock_number = 0;  ///< its latest copy in `clocks_`
        Word epoch = 0;
        bool is_excused = false;
    };

    struct Record {
        SharedAccess access;
        Word steps_number = 0;
        Word clock_number = 0;
        Word epoch = 0;
        Word values_number = none;
        /// For a copy, the warp's epoch and the number of records when it was waited for. They are `none` until then.
        Word last_epoch = 0;
        Word end = 0;
        bool was_carried = false;
    };

    struct Copies {
        Word commits = 0;
        std::deque<std::pair<Word, Word>> unfinished{};  ///< the group and the record of each
    };

    /// One lane's write of one word.
    struct Write {
        Word record = 0;
        Word lane = 0;
        Word next = 0;  ///< the write before it to the same word, counted from 1
    };

    Word address_of(const Record& record, std::size_t lane) const {
        return record.access.first + steps_of_records_[record.steps_number][lane];
    }
    template <class Visit>
    void for_each_word(const Record& record, Visit visit) const;
    void keep_clock(Word warp);
    void compare_records();
    void start_records();
    void hash_record(const Record& record);
    void compare(Word number, std::size_t lane, const Write& write);
    bool are_ordered(const Record& a, const Record& b) const;
    bool may_store_the_same(const Record& a, std::size_t a_lane, const Record& b, std::size_t b_lane) const;

    const KernelSteps& steps_;
    Dimensions block_size_;
    Word shared_start_;
    Tally& tally_;
    Dimensions block_{};
    bool has_given_up_ = false;
    std::vector<Participant> warps_;
    std::vector<Copies> copies_;
    std::map<Word, Participant> barriers_;
    std::vector<Clock> clocks_;
    std::vector<Record> records_;
    std::vector<Lanes> steps_of_records_;
    std::vector<Lanes> values_;
    Word batch_ = 1;  ///< counts how often the records were cleared
    bool has_writes_ = false;
    Wide interval_hash_ = 0;
    /// The rounds of a loop, and the blocks of a launch, mostly repeat the same accesses.
    std::unordered_set<Wide> compared_intervals_;
    std::vector<Word> latest_writes_;  ///< by word
    std::vector<Write> writes_;
};

}  // namespace warpbench::tracing
