#include "parse/ncu_pages.hpp"

#include "support/encoding.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace warpbench {
namespace {

using CsvRow = std::vector<std::string_view>;
using Metric = ProfileSummary::Figure;

template <class... Args>
auto unreadable_report(fmt::format_string<Args...> format, Args&&... args) {
    return fail(ErrorKind::tool_failure, "ncu's report cannot be read: {}",
                printable(fmt::format(format, std::forward<Args>(args)...)));
}

/// ncu quotes every cell, so a line that starts with no quote is one of its messages. Escaped quotes are not handled,
/// because none of the cells that we read has one.
std::vector<CsvRow> rows_of(std::string_view csv) {
    std::vector<CsvRow> rows;
    for (std::string_view line : split_lines(csv)) {
        if (!consume(line, "\"")) continue;
        constexpr std::string_view between_cells = "\",\"";
        CsvRow row;
        while (contains(line, between_cells)) {
            row.push_back(before(line, between_cells));
            line = after(line, between_cells);
        }
        row.push_back(before(line, "\""));
        rows.push_back(std::move(row));
    }
    return rows;
}

/// Some releases of ncu group digits with commas, whatever the locale.
template <class T>
std::optional<T> number_in(std::string_view cell) {
    return parse_number<T>(replace_all(cell, ",", ""));
}

/// An instruction as ncu's counters name it, and the operations that one thread does with it.
struct FlopInstruction {
    std::string_view counter;
    int flops = 0;
};

// Each list ends with the fused multiply-add, whose peak rate counts as the peak of that type.
using FlopInstructions = std::array<FlopInstruction, 3>;
constexpr FlopInstructions fp64_instructions{{{"dadd", 1}, {"dmul", 1}, {"dfma", 2}}};
constexpr FlopInstructions fp32_instructions{{{"fadd", 1}, {"fmul", 1}, {"ffma", 2}}};
// These work on a pair of values.
constexpr FlopInstructions packed_fp32_instructions{{{"fadd2", 2}, {"fmul2", 2}, {"ffma2", 4}}};
constexpr FlopInstructions fp16_instructions{{{"hadd", 2}, {"hmul", 2}, {"hfma", 4}}};

class Metrics {
public:
    Metrics(const CsvRow& names, const CsvRow& values) : names_(names), values_(values) {}

    /// Multiplies `scale` by the named metrics. Returns nothing if any is missing or reads "no data".
    Metric product(double scale, std::initializer_list<std::string_view> names) const {
        for (const std::string_view name : names) {
            const auto at = static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
            const auto value = at < values_.size() ? number_in<double>(values_[at]) : std::nullopt;
            if (!value || *value < 0) return std::nullopt;
            scale *= *value;
        }
        return std::isfinite(scale) ? Metric(scale) : std::nullopt;
    }
    Metric share(std::string_view name) const { return product(0.01, {name}); }

    /// Adds up the rates of the instructions. Returns nothing if any of them was not counted.
    Metric gigaflops(std::span<const FlopInstruction> instructions) const {
        double sum = 0;
        for (const auto& [counter, flops] : instructions) {
            const auto rate =
                product(flops * 1e-9,
                        {fmt::format("smsp__sass_thread_inst_executed_op_{}_pred_on.sum.per_cycle_elapsed", counter),
                         "smsp__cycles_elapsed.avg.per_second"});
            if (!rate) return std::nullopt;
            sum += *rate;
        }
        return sum;
    }
    Metric peak_gigaflops(const FlopInstruction& fused) const {
        return product(fused.flops * 1e-9,
                       {fmt::format("sm__sass_thread_inst_executed_op_{}_pred_on.sum.peak_sustained", fused.counter),
                        "sm__cycles_elapsed.avg.per_second"});
    }

    const CsvRow& names() const { return names_; }

private:
    const CsvRow& names_;
    const CsvRow& values_;
};

Metric fp32_gigaflops(const Metrics& metric) {
    const Metric single = metric.gigaflops(fp32_instructions);
    const Metric packed = metric.gigaflops(packed_fp32_instructions);
    if (single && packed) return *single + *packed;
    // The sm_10x chips have packed instructions, so without their counts the sum is unknown.
    if (metric.product(1, {"device__attribute_compute_capability_major"}) == 10) return std::nullopt;
    return single;
}

/// Fills in the path of the tensor cores that came nearest to its peak.
void add_tensor_path(const Metrics& metric, ProfileSummary& summary) {
    constexpr std::string_view prefix = "sm__ops_path_tensor_";
    constexpr std::string_view clock = "sm__cycles_elapsed.avg.per_second";
    bool is_any_counted = false;
    bool is_any_unknown = false;
    std::pair<double, std::size_t> best{};
    for (const std::string_view name : metric.names()) {
        if (!name.starts_with(prefix) || !name.ends_with(".sum.per_cycle_elapsed")) continue;
        const std::string_view path = before(after(name, prefix), ".");
        const Metric rate = metric.product(1e-9, {name, clock});
        const Metric peak = metric.product(1e-9, {fmt::format("{}{}.sum.peak_sustained", prefix, path), clock});
        if (rate == 0) {
            is_any_counted = true;
            continue;
        }
        if (!rate || !peak || *peak == 0) {
            is_any_unknown = true;
            continue;
        }
        // Some counters add up several paths, under the highest of their peaks. In a tie, the longer name says more.
        const std::pair rank{*rate / *peak, path.size()};
        if (rank <= best) continue;
        best = rank;
        summary.tensor_path = printable(path);
        summary.tensor_gflop_per_s = rate;
        summary.peak_tensor_gflop_per_s = peak;
    }
    if (!summary.tensor_path && is_any_counted && !is_any_unknown) summary.tensor_gflop_per_s = 0;
}

/// Returns the counter that a column of the source page fills, or null for any other column.
std::uint64_t* counter_of_column(std::string_view title, Counters& counters) {
    const auto* stall = std::ranges::find(all_stalls, title, &StallFacts::column);
    if (stall != all_stalls.end()) return &counters.of(stall->stall);
    const auto* field = std::ranges::find(counter_fields, title, &CounterField::column);
    if (field != counter_fields.end()) return &(counters.*field->member);
    return nullptr;
}

/// A page has no column for what the launch never did, such as using shared memory.
Result<Counters> counters_in(const CsvRow& row, const CsvRow& titles) {
    constexpr std::uint64_t most = std::uint64_t{1} << 48U;
    Counters counters;
    std::uint64_t samples = 0;
    for (std::size_t i = 0; i < titles.size(); ++i) {
        std::uint64_t* into = titles[i] == "# Samples" ? &samples : counter_of_column(titles[i], counters);
        if (into == nullptr || row[i] == "-" || row[i].empty()) continue;
        const auto value = number_in<std::uint64_t>(row[i]);
        if (!value || *value > most)
            return unreadable_report("'{}' at {} is '{}', which is not a count", titles[i], row[0], row[i]);
        *into = *value;
    }
    // Some reasons for a stall have no column, so the samples that are left over count as "other".
    counters.of(Stall::other) += samples - std::min(samples, counters.samples());
    return counters;
}

/// `rows` has the titles, and then a row for each instruction, at its address in the GPU's memory.
Result<std::map<std::uint32_t, Counters>> read_function_counters(std::span<const CsvRow> rows) {
    if (rows.size() < 2 || rows[0][0] != "Address") return unreadable_report("a function has no instructions");
    const CsvRow& titles = rows[0];
    // Every launch has the first two counters. Taking a missing one for 0 would give false findings.
    for (const CounterField& field : std::span(counter_fields).first(2)) {
        if (std::ranges::count(titles, field.column) == 0)
            return unreadable_report("it has no column '{}'", field.column);
    }
    std::map<std::uint32_t, Counters> instructions;
    std::optional<std::uint64_t> start;
    for (const CsvRow& row : rows.subspan(1)) {
        if (row.size() != titles.size())
            return unreadable_report("the row at {} has {} cells, and not {}", row[0], row.size(), titles.size());
        const auto address = parse_number<std::uint64_t>(after(row[0], "0x"), 16);
        if (!start) start = address;
        if (!address || *address - *start > std::numeric_limits<std::uint32_t>::max())
            return unreadable_report("'{}' is not an address in its function", row[0]);
        WB_TRY(counters, counters_in(row, titles));
        if (counters != Counters{}) instructions[static_cast<std::uint32_t>(*address - *start)] = counters;
    }
    return instructions;
}

}  // namespace

Result<ProfileSummary> parse_raw_page(std::string_view csv) {
    const auto rows = rows_of(csv);
    // The three rows hold names, units and values.
    if (rows.size() != 3 || rows[2].size() != rows[0].size())
        return unreadable_report("it does not hold the figures of exactly one launch");
    const Metrics metric(rows[0], rows[2]);
    ProfileSummary summary{
        .duration_us = metric.product(1e-3, {"gpu__time_duration.sum"}),
        .memory_share = metric.share("gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed"),
        .dram_share = metric.share("gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed"),
        .compute_share = metric.share("sm__throughput.avg.pct_of_peak_sustained_elapsed"),
        .achieved_occupancy = metric.share("sm__warps_active.avg.pct_of_peak_sustained_active"),
        .theoretical_occupancy = metric.share("sm__maximum_warps_per_active_cycle_pct"),
        .l1_hit_rate = metric.share("l1tex__t_sector_hit_rate.pct"),
        .l2_hit_rate = metric.share("lts__t_sector_hit_rate.pct"),
        .waves = metric.product(1, {"launch__waves_per_multiprocessor"}),
        .dram_gb_per_s = metric.product(1e-9, {"dram__bytes.sum.per_second"}),
        .peak_dram_gb_per_s =
            metric.product(1e-9, {"dram__bytes.sum.peak_sustained", "dram__cycles_elapsed.avg.per_second"}),
        .fp32_gflop_per_s = fp32_gigaflops(metric),
        .peak_fp32_gflop_per_s = metric.peak_gigaflops(fp32_instructions.back()),
        .fp64_gflop_per_s = metric.gigaflops(fp64_instructions),
        .peak_fp64_gflop_per_s = metric.peak_gigaflops(fp64_instructions.back()),
        .fp16_gflop_per_s = metric.gigaflops(fp16_instructions),
        .peak_fp16_gflop_per_s = metric.peak_gigaflops(fp16_instructions.back())};
    add_tensor_path(metric, summary);
    if (!summary.duration_us) return unreadable_report("it has no duration");
    return summary;
}

Result<CodeCounters> parse_source_page(std::string_view csv) {
    const auto rows = rows_of(csv);
    const auto names_a_function = [](const CsvRow& row) { return row.size() == 2 && row[0] == "Kernel Name"; };
    if (rows.empty() || !names_a_function(rows[0])) return unreadable_report("it has no SASS");
    CodeCounters code;
    for (auto head = rows.begin(); head != rows.end();) {
        const auto end = std::find_if(head + 1, rows.end(), names_a_function);
        WB_TRY(instructions, read_function_counters({head + 1, end}));
        if (!instructions.empty()) code[printable(head->back())] = std::move(instructions);
        head = end;
    }
    return code;
}

double fp16_arithmetic_share(std::string_view source_page) {
    constexpr std::string_view threads_title = "Predicated-On Thread Instructions Executed";
    double counted = 0;
    double arithmetic = 0;
    std::size_t threads_column = 0;
    for (const CsvRow& row : rows_of(source_page)) {
        if (row[0] == "Address")
            threads_column = static_cast<std::size_t>(std::ranges::find(row, threads_title) - row.begin());
        if (threads_column == 0 || threads_column >= row.size()) continue;
        std::string_view text = trim(row[1]);
        if (text.starts_with('@')) text = trim(after(text, " "));
        const bool is_fused = text.starts_with("HFMA2");
        if (!is_fused && !text.starts_with("HADD2") && !text.starts_with("HMUL2")) continue;
        const auto threads = static_cast<double>(number_in<std::uint64_t>(row[threads_column]).value_or(0));
        const double work = is_fused ? 2 * threads : threads;
        counted += work;
        // With -RZ as its first source, the instruction only passes its last source on.
        if (!after(text, ", ").starts_with("-RZ")) arithmetic += work;
    }
    return counted > 0 ? arithmetic / counted : 1;
}

}  // namespace warpbench
