#include "report/profile_words.hpp"

#include "model/units.hpp"
#include "report/timing_words.hpp"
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
     "Of its peak, in the busiest of DRAM, L2, L1 and shared memory."},
    {"Compute throughput", &ProfileSummary::compute_share, "Of its peak, in the busiest unit of the SMs."},
    {"Achieved occupancy", &ProfileSummary::achieved_occupancy, "The warp slots in use, on SMs that had work."},
    {"Theoretical occupancy", &ProfileSummary::theoretical_occupancy, "The most that the kernel's resources allow."},
    {"L1 hit rate", &ProfileSummary::l1_hit_rate, "Of sectors. The caches are flushed before the launch."},
    {"L2 hit rate", &ProfileSummary::l2_hit_rate, "Of sectors. The caches are flushed before the launch."},
    {"DRAM throughput", &ProfileSummary::dram_share, "Of its peak, reads and writes together."},
});

struct CountRow {
    std::string_view title;
    std::uint64_t Counters::* member;
    std::string_view help;
};

constexpr auto count_rows = std::to_array<CountRow>({
    {"Instructions executed", &Counters::executed, "Counted once for each warp."},
    {"Global sectors", &Counters::sectors, "The pieces of 32 bytes that loads and stores asked for."},
    {"Shared-memory passes", &Counters::wavefronts, "One for each access of a warp, and more with bank conflicts."},
    {"Local sectors", &Counters::local_sectors, "The pieces of 32 bytes that spills and local arrays asked for."},
});

std::string figure_text(const Metric& figure, const auto& format) {
    return figure ? format(*figure) : "-";
}

/// ncu rounds to hundredths.
std::string waves_text(double waves) {
    return waves < 0.01 ? "<0.01" : fmt::format("{:.2f}", waves);
}

struct Move {
    double size = 0;  ///< from 0 to 1
    std::string text;
};

Move move(double size, std::string_view what, const std::string& from, const std::string& to) {
    return {size, fmt::format("{}: from {} to {}", what, from, to)};
}

}  // namespace

std::vector<CounterRow> counter_rows(const Profile& profile) {
    std::vector<CounterRow> rows;
    for (const auto& [title, member, help] : share_rows) {
        const Metric& share = profile.summary.*member;
        rows.push_back({std::string(title), figure_text(share, format_share),
                        share ? Metric(std::clamp(*share, 0.0, 1.0)) : share, std::string(help)});
    }
    rows.push_back({"Duration", figure_text(profile.summary.duration_us, format_time), std::nullopt,
                    "Of one launch under the profiler. A run gives a median and a verdict."});
    rows.push_back({"Waves", figure_text(profile.summary.waves, waves_text), std::nullopt,
                    "The grid, over the blocks that the GPU can hold at once."});
    const Counters total = profile.total();
    for (const auto& [title, member, help] : count_rows)
        rows.push_back({std::string(title), format_count(total.*member), std::nullopt, std::string(help)});
    return rows;
}

std::vector<CounterPair> counter_pairs(const Profile& a, const Profile& b) {
    std::vector<CounterPair> pairs;
    const auto of_b = counter_rows(b);
    for (std::size_t i = 0; const CounterRow& row : counter_rows(a)) {
        if (const CounterRow& other = of_b[i++]; row.text != "0" || other.text != "0") pairs.push_back({row, other});
    }
    return pairs;
}

std::vector<std::string> moved_counters(const Profile& a, const Profile& b) {
    constexpr std::size_t most = 4;
    constexpr double least = 0.1;
    std::vector<Move> moves;
    for (const auto& [title, member, help] : share_rows) {
        const Metric& from = a.summary.*member;
        const Metric& to = b.summary.*member;
        // Where DRAM is the busiest part, it would say the same twice.
        const bool repeats =
            member == &ProfileSummary::dram_share && from == a.summary.memory_share && to == b.summary.memory_share;
        if (from && to && !repeats)
            moves.push_back(move(std::abs(*to - *from), title, format_share(*from), format_share(*to)));
    }
    const Counters in_a = a.total();
    const Counters in_b = b.total();
    for (const auto& [title, member, help] : count_rows) {
        const auto [low, high] = std::minmax(in_a.*member, in_b.*member);
        // Against the instructions too, or a count that is trifling on both sides could lead the list.
        moves.push_back(move(share_of(high - low, std::max({high, in_a.executed, in_b.executed})), title,
                             format_count(in_a.*member), format_count(in_b.*member)));
    }
    for (const StallFacts& each : all_stalls) {
        const double from = share_of(in_a.of(each.stall), in_a.samples());
        const double to = share_of(in_b.of(each.stall), in_b.samples());
        if (sampling_caveat(a).empty() && sampling_caveat(b).empty())
            moves.push_back(
                move(std::abs(to - from), fmt::format("Warps {}", each.words), format_share(from), format_share(to)));
    }
    std::ranges::stable_sort(moves, std::greater{}, &Move::size);
    std::vector<std::string> sentences;
    for (const Move& each : std::span(moves).first(most)) {
        if (each.size >= least) sentences.push_back(each.text + '.');
    }
    if (sentences.empty()) sentences.emplace_back("No counter moved by as much as a tenth.");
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
    for (const Stall stall : std::span(stalls).first(std::min(most, stalls.size())))
        lines.push_back(fmt::format("    {} {}", format_share(share_of(counters.of(stall), counters.samples())),
                                    facts_of(stall).words));
    if (counters.executed > 0) {
        lines.push_back(fmt::format("{} executed by warps, with {:.3g} threads active", format_count(counters.executed),
                                    share_of(counters.threads, counters.executed)));
    }
    const auto add = [&lines](std::uint64_t used, std::string_view what, std::optional<std::uint64_t> ideal) {
        const std::string verdict =
            !ideal ? "" : (*ideal < used ? fmt::format(", where {} would do", format_count(*ideal)) : ", none wasted");
        if (used > 0) lines.push_back(fmt::format("{} {}{}", format_count(used), what, verdict));
    };
    add(counters.sectors, "global sectors", counters.ideal_sectors);
    add(counters.wavefronts, "passes through shared memory", counters.ideal_wavefronts);
    add(counters.local_sectors, "local sectors", std::nullopt);
    return join(lines, "\n");
}

std::string origin_text(const Profile& profile) {
    const auto after_comma = [](const std::string& text) { return text.empty() ? text : ", " + text; };
    return fmt::format("{}, {}; {}{}{}; launch {}, {} of {}{}", profile.gpu.name, before(profile.date, "T"),
                       profile.toolkit.empty() ? "" : fmt::format("CUDA {}, ", profile.toolkit), profile.target.name(),
                       after_comma(profile.flags), profile.launch, count_of(profile.blocks, "block"),
                       profile.block_threads, after_comma(parameters_text(profile.parameters)));
}

std::string measured_text(const Finding& finding) {
    std::vector<std::string> parts;
    if (finding.is_measured()) parts.emplace_back("measured");
    if (finding.sample_share) parts.push_back(format_share(*finding.sample_share) + " of the samples");
    return join(parts, ", ");
}

std::string sampling_caveat(const Profile& profile) {
    constexpr std::uint64_t enough = 400;
    const std::uint64_t samples = profile.total().samples();
    if (samples >= enough) return {};
    return fmt::format("Only {}: too few to trust their shares. The counts are exact", count_of(samples, "sample"));
}

std::optional<Roofline> roofline_of(const Profile& profile) {
    const ProfileSummary& s = profile.summary;
    const auto load = [](const Metric& rate, const Metric& peak) {
        return share_of(rate.value_or(0), peak.value_or(0));
    };
    const bool doubles =
        load(s.fp64_gflop_per_s, s.peak_fp64_gflop_per_s) > load(s.fp32_gflop_per_s, s.peak_fp32_gflop_per_s);
    const double rate = (doubles ? s.fp64_gflop_per_s : s.fp32_gflop_per_s).value_or(0);
    const Roofline roofline{doubles ? "FP64" : "FP32", share_of(rate, s.dram_gb_per_s.value_or(0)), rate,
                            (doubles ? s.peak_fp64_gflop_per_s : s.peak_fp32_gflop_per_s).value_or(0),
                            s.peak_dram_gb_per_s.value_or(0)};
    const auto can_be_plotted = [](double value) { return value > 1e-12 && value < 1e12; };
    const std::array values{roofline.flops_per_byte, rate, roofline.peak_gigaflops, roofline.peak_gigabytes};
    return std::ranges::all_of(values, can_be_plotted) ? std::optional(roofline) : std::nullopt;
}

std::string roofline_text(const Profile& profile) {
    const auto roofline = roofline_of(profile);
    if (!roofline) return "no point on the roofline, which needs FP32 or FP64 arithmetic and DRAM traffic";
    return fmt::format("{} FLOP a byte at {} {} GFLOP/s, {} of the {} roof", format_rate(roofline->flops_per_byte),
                       format_rate(roofline->gigaflops), roofline->precision,
                       format_share(roofline->gigaflops / roofline->roof_at(roofline->flops_per_byte)),
                       roofline->flops_per_byte < roofline->ridge() ? "memory" : "compute");
}

}  // namespace warpbench
