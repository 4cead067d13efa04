#pragma once

#include "trace/tally.hpp"

#include <deque>
#include <optional>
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

/// Says where a `RaceFinder` has already stored the steps of an access, so that a recurring pattern is copied only
/// once. It is valid while `batch` is the finder's present one.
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
    /// Stops checking a warp until the block's next barrier. The warp may have waited for any other, so its accesses
    /// prove no race.
    void excuse(Word warp);
    void commit_copies(Word warp) { ++copies_[warp].commits; }
    void await_copies(Word warp, Word unfinished_groups);
    /// Stops checking the block, because a detour has skipped a barrier and the later ones can no longer be matched up.
    void give_up() { has_given_up_ = true; }
    bool has_given_up() const { return has_given_up_; }

    /// These two record the order that a barrier creates when only some warps take part in it.
    void arrive(Word warp, Word barrier);
    void release(Word barrier, LaneMask waiting_warps);
    /// Compares the gathered accesses. It is called when all warps have reached a barrier or exited.
    void end_interval();

private:
    /// A vector clock: for each warp, how many of its arrivals at barriers are known to have happened.
    using Clock = Lanes;

    static constexpr Word none = std::numeric_limits<Word>::max();

    /// What a warp, or a barrier that warps have arrived at, knows of the order of events.
    struct Participant {
        Clock clock{};
        Word clock_number = 0;  ///< The index of the clock's latest copy in `clocks_`.
        Word epoch = 0;         ///< How often the warp's lanes have synchronised with each other.
        bool is_excused = false;
    };

    /// One access. Its numbers are indices into `steps_of_records_`, `clocks_` and `values_`.
    struct Record {
        SharedAccess access;
        Word steps_number = 0;
        Word clock_number = 0;
        Word epoch = 0;
        Word values_number = none;
        /// For a copy, these are the warp's epoch and the number of records at the time when it was waited for. Both
        /// are `none` until then.
        Word last_epoch = 0;
        Word end = 0;
        bool was_carried = false;  ///< It is a copy that was still under way when the records were last cleared.
    };

    struct Copies {
        Word commits = 0;                                ///< How many groups of copies the warp has committed.
        std::deque<std::pair<Word, Word>> unfinished{};  ///< Each copy's group, and its index in `records_`.
    };

    /// One lane's write of one word.
    struct Write {
        Word record = 0;
        Word lane = 0;
        Word next = 0;  ///< The previous write to the same word, as an index into `writes_` plus 1, or 0 for none.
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
    Wide hash_with_values() const;
    bool was_compared() const;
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
    /// The hashes of the intervals that have been compared. The rounds of a loop and the blocks of a launch mostly
    /// repeat the same accesses, which are compared only once.
    std::unordered_set<Wide> compared_intervals_;
    /// An interval in which two stores were no race only because their values were equal is known by its values too.
    /// The same stores may write different values the next time.
    bool has_equal_stores_ = false;
    /// Where the records of this interval were first cleared for lack of room, and whether any of them was a write.
    std::optional<Index> split_at_;
    bool interval_has_writes_ = false;
    std::vector<Word> latest_writes_;  ///< For each word, its latest write, numbered as in `Write::next`.
    std::vector<Write> writes_;
};

}  // namespace warpbench::tracing
