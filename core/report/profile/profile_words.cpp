#include "report/profile/profile_words.hpp"

#include "model/units.hpp"
#include "report/first_few.hpp"
#include "report/timing/timing_words.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace warpbench {
namespace {

using Metric = ProfileSummary::Figure;

struct ShareRow {
    std::string_view title;
    Metric ProfileSummary::* member;
    std::string_view help;
};

constexpr auto share_rows = std::to_array<ShareRow>({
    {"Memory throughput", &ProfileSummary::memory_share,
     "The share of peak throughput in the busiest of DRAM, L2, L1 and shared memory."},
    {"Compute throughput", &ProfileSummary::compute_share,
     "The share of peak throughput in the busiest unit of the SMs."},
    {"Achieved occupancy", &ProfileSummary::achieved_occupancy, "The warp slots in use, on SMs that had work."},
    {"Theoretical occupancy", &ProfileSummary::theoretical_occupancy, "The most that the kernel's resources allow."},
    {"L1 hit rate", &ProfileSummary::l1_hit_rate,
     "The share of sectors that hit. The caches are flushed before the launch."},
    {"L2 hit rate", &ProfileSummary::l2_hit_rate,
     "The share of sectors that hit. The caches are flushed before the launch."},
    {"DRAM throughput", &ProfileSummary::dram_share, "The share of peak bandwidth, for reads and writes together."},
});

struct CountRow {
    std::string_view title;
    std::uint64_t Counters::* member;
    std::string_view help;
};

constexpr auto count_rows = std::to_array<CountRow>({
    {"Instructions executed", &Counters::executed, "Counted once for each warp."},
    {"Global sectors", &Counters::sectors, "The 32-byte sectors that loads and stores asked for."},
    {"Shared-memory passes", &Counters::wavefronts, "One for each access of a warp, and more with bank conflicts."},
    {"Local sectors", &Counters::local_sectors, "The 32-byte sectors that spills and local arrays asked for."},
});

std::string metric_text(const Metric& figure, const auto& format) {
    return figure ? format(*figure) : "-";
}

/// ncu rounds waves to hundredths, so a small grid would read as 0.
std::string waves_text(double waves) {
    return waves < 0.01 ? "<0.01" : fmt::format("{:.2f}", waves);
}

/// Says how much of some memory traffic there was, if any, and whether less would have done.
void add_traffic_line(std::vector<std::string>& lines, std::uint64_t used, std::string_view what,
                      std::optional<std::uint64_t> ideal) {
    if (used == 0) return;
    std::string line = fmt::format("{} {}", format_count(used), what);
    if (ideal) line += *ideal < used ? fmt::format(", where {} would do", format_count(*ideal)) : ", none wasted";
    lines.push_back(std::move(line));
}

/// How far one counter moved from A to B, and the sentence that says so.
struct CounterMove {
    double size = 0;  ///< from 0 to 1
    std::string text;
};

CounterMove counter_move(double size, std::string_view what, const std::string& from, const std::string& to) {
    return {size, fmt::format("{}: from {} to {}", what, from, to)};
}

}  // namespace

std::vector<CounterRow> counter_rows(const Profile& profile) {
    std::vector<CounterRow> rows;
    for (const auto& [title, member, help] : share_rows) {
        const Metric& share = profile.summary.*member;
        rows.push_back({std::string(title), metric_text(share, format_share),
                        share ? Metric(std::clamp(*share, 0.0, 1.0)) : share, std::string(help)});
    }
    rows.push_back({"Duration", metric_text(profile.summary.duration_us, format_time), std::nullopt,
                    "The time of one launch under the profiler. Time the kernel to get a median and a verdict."});
    rows.push_back({"Waves", metric_text(profile.summary.waves, waves_text), std::nullopt,
                    "The blocks in the grid, divided by the number that the GPU can hold at once."});
    const Counters total = profile.total();
    for (const auto& [title, member, help] : count_rows)
        rows.push_back({std::string(title), format_count(total.*member), std::nullopt, std::string(help)});
    return rows;
}

std::vector<CounterPair> counter_pairs(const Profile& a, const Profile& b) {
    std::vector<CounterPair> pairs;
    const auto of_a = counter_rows(a);
    const auto of_b = counter_rows(b);
    for (std::size_t i = 0; i < of_a.size(); ++i) {
        if (of_a[i].text != "0" || of_b[i].text != "0") pairs.push_back({of_a[i], of_b[i]});
    }
    return pairs;
}

std::vector<std::string> moved_counters(const Profile& a, const Profile& b) {
    constexpr std::size_t most = 4;
    constexpr double least = 0.1;
    std::vector<CounterMove> moves;
    for (const auto& [title, member, help] : share_rows) {
        const Metric& from = a.summary.*member;
        const Metric& to = b.summary.*member;
        // Where DRAM is the busiest part of memory, its row would repeat that of the memory throughput.
        const bool repeats =
            member == &ProfileSummary::dram_share && from == a.summary.memory_share && to == b.summary.memory_share;
        if (from && to && !repeats)
            moves.push_back(counter_move(std::abs(*to - *from), title, format_share(*from), format_share(*to)));
    }
    const Counters in_a = a.total();
    const Counters in_b = b.total();
    for (const auto& [title, member, help] : count_rows) {
        const auto [low, high] = std::minmax(in_a.*member, in_b.*member);
        // The divisor is at least the number of instructions, so that a count that is tiny on both sides cannot lead.
        moves.push_back(counter_move(share_of(high - low, std::max({high, in_a.executed, in_b.executed})), title,
                                     format_count(in_a.*member), format_count(in_b.*member)));
    }
    if (sampling_caveat(a).empty() && sampling_caveat(b).empty()) {
        for (const StallFacts& each : all_stalls) {
            const double from = share_of(in_a.of(each.stall), in_a.samples());
            const double to = share_of(in_b.of(each.stall), in_b.samples());
            moves.push_back(counter_move(std::abs(to - from), fmt::format("Warps {}", each.words), format_share(from),
                                         format_share(to)));
        }
    }
    std::ranges::stable_sort(moves, std::greater{}, &CounterMove::size);
    std::vector<std::string> sentences;
    for (const CounterMove& each : first_few(moves, most)) {
        if (each.size >= least) sentences.push_back(each.text + '.');
    }
    if (sentences.empty()) sentences.emplace_back("No counter changed by 10% or more.");
    if (a.gpu.name != b.gpu.name)
        sentences.push_back(fmt::format("A ran on an {}, and B on an {}.", a.gpu.name, b.gpu.name));
    if (a.parameters != b.parameters)
        sentences.push_back(fmt::format("The parameters differ: A had '{}', and B '{}'.", parameters_text(a.parameters),
                                        parameters_text(b.parameters)));
    return sentences;
}

std::string_view main_stall_text(const Counters& counters) {
    const auto stalls = counters.ranked_stalls();
    return stalls.empty() ? "" : facts_of(stalls.front()).words;
}

std::string counters_help(const Counters& counters, const Counters& total) {
    constexpr std::size_t most = 4;
    std::vector<std::string> lines{fmt::format("{} of the samples ({} of {})",
                                               format_share(share_of(counters.samples(), total.samples())),
                                               counters.samples(), total.samples())};
    const auto stalls = counters.ranked_stalls();
    for (const Stall stall : first_few(stalls, most))
        lines.push_back(fmt::format("    {} {}", format_share(share_of(counters.of(stall), counters.samples())),
                                    facts_of(stall).words));
    if (counters.executed > 0) {
        lines.push_back(fmt::format("{} warp instructions executed, with {:.3g} threads active",
                                    format_count(counters.executed), share_of(counters.threads, counters.executed)));
    }
    add_traffic_line(lines, counters.sectors, "global sectors", counters.ideal_sectors);
    add_traffic_line(lines, counters.wavefronts, "passes through shared memory", counters.ideal_wavefronts);
    add_traffic_line(lines, counters.local_sectors, "local sectors", std::nullopt);
    return join(lines, "\n");
}

std::string origin_text(const Profile& profile) {
    std::string text = fmt::format("{}, {}; ", profile.gpu.name, before(profile.date, "T"));
    if (!profile.toolkit.empty()) text += fmt::format("CUDA {}, ", profile.toolkit);
    text += profile.target.name();
    if (!profile.flags.empty()) text += ", " + profile.flags;
    text += fmt::format("; launch {}, {} of {} threads", profile.launch, count_of(profile.blocks, "block"),
                        profile.block_threads);
    if (!profile.parameters.empty()) text += ", " + parameters_text(profile.parameters);
    return text;
}

std::string measured_text(const Finding& finding) {
    std::vector<std::string> parts;
    if (finding.is_measured()) parts.emplace_back("measured");
    if (finding.is_traced) parts.emplace_back("traced");
    if (finding.sample_share) parts.push_back(format_share(*finding.sample_share) + " of the samples");
    return join(parts, ", ");
}

std::string sampling_caveat(const Profile& profile) {
    constexpr std::uint64_t enough = 400;
    const std::uint64_t samples = profile.total().samples();
    if (samples >= enough) return {};
    return fmt::format("Only {}: too few for reliable percentages. The counts are exact", count_of(samples, "sample"));
}

}  // namespace warpbench
