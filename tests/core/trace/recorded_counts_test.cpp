// Holds traces to what Nsight Compute counted on an H100 or an H200. tests/fixtures/traces/record.py records the
// counts.

#include "core/trace/traced_file.hpp"
#include "findings/measured.hpp"
#include "measure/profiling.hpp"
#include "names/kernel_lookup.hpp"

#include <algorithm>

namespace warpbench::test {
namespace {

struct RecordedKernel {
    std::string code_hash;
    std::map<std::uint32_t, Counters> changes{};

    Counters at(std::uint32_t address) const { return std::prev(changes.upper_bound(address))->second; }

    CodeCounters of_each_instruction(const SassCode& code) const {
        CodeCounters counts;
        for (const Instruction& instruction : code.instructions)
            counts[code.section->name][instruction.row->address] = at(instruction.row->address);
        return counts;
    }
};

std::map<std::string, RecordedKernel> recorded_counts(const TracedFile& file) {
    std::map<std::string, RecordedKernel> kernels;
    const std::string text = must(read_file(file.beside(".counts")));
    std::string name;
    for (const std::string_view line : split_lines(text)) {
        const auto words = split(trim(line), ' ');
        if (words.size() == 2) {
            name = words[0];
            kernels[name] = {std::string(words[1])};
        } else if (!line.empty()) {
            Counters& counters = kernels.at(name).changes[parse_number<std::uint32_t>(words.at(0), 16).value()];
            for (std::size_t i = 0; i < counter_fields.size(); ++i)
                counters.*counter_fields[i].member = parse_number<std::uint64_t>(words.at(i + 1)).value();
        }
    }
    return kernels;
}

/// The kernels in which loaded data decides a branch or an address. That includes a division's slow path.
bool is_decided_by_data(std::string_view kernel) {
    constexpr std::string_view names =
        "gather halo_1d game_of_life odd_even_sort global_histogram shared_histogram shared_float_bins maximum_by_cas "
        "append_positive softmax_rows layer_norm csr_spmv embedding_rows binary_search function_table tiny_quotients "
        "double_math cub_radix_sort flash_tile lu_diagonal quiet_asserts quiet_printf divide_then_exchange "
        "relax_until_settled";
    return std::ranges::count(split(names, ' '), kernel) > 0;
}

struct CountsCompared {
    std::size_t equal = 0;
    std::size_t unknown = 0;
};

/// Counts of 0 on both sides are left out, because most instructions use no memory.
CountsCompared expect_equal_or_unknown(const TracedKernel& traced, const RecordedKernel& recorded) {
    CountsCompared compared;
    std::vector<std::string> different;
    for (const Heat::Spot& spot : traced.heat.spots_in(traced.sass->code_of(traced.kernel))) {
        const Counters measured = recorded.at(spot.row().address);
        for (const CounterField& field : counter_fields) {
            const auto count = spot.counters.known(field.member);
            if (!count) {
                ++compared.unknown;
            } else if (*count != measured.*field.member) {
                different.push_back(fmt::format("{:04x} {}: {} {} for {}", spot.row().address, spot.row().text,
                                                field.key, *count, measured.*field.member));
            } else if (*count != 0) {
                ++compared.equal;
            }
        }
    }
    EXPECT_THAT(different, IsEmpty());
    return compared;
}

class RecordedCounts : public Sandbox {};

TEST_F(RecordedCounts, EveryCountOfAWholeTraceIsTheMeasuredOneOrUnknown) {
    std::size_t kernels = 0;
    CountsCompared all;
    CountsCompared without_data;
    for (const char* name : {"patterns", "scattered", "grids", "collectives", "control", "products", "needs_sm80",
                             "needs_sm90", "libraries", "applications"}) {
        const TracedFile file(name);
        const auto recorded = recorded_counts(file);
        for (const Function& kernel : file.kernels()) {
            SCOPED_TRACE(kernel.name);
            ASSERT_EQ(code_hash_of(*file.inspection.build, kernel), recorded.at(kernel.name).code_hash)
                << "this is not the code that was recorded";
            const auto traced = file.trace(kernel, TraceDepth::thorough);
            EXPECT_TRUE(traced->trace.is_whole());
            EXPECT_THAT(traced->trace.hazards, IsEmpty());
            const CountsCompared compared = expect_equal_or_unknown(*traced, recorded.at(kernel.name));
            ++kernels;
            all.equal += compared.equal;
            if (is_decided_by_data(kernel.name)) {
                EXPECT_THAT(traced->untraced, Not(IsEmpty()));
            } else {
                without_data.equal += compared.equal;
                without_data.unknown += compared.unknown;
            }
        }
    }
    fmt::print("{} kernels, {} equal counts; where data does not decide, {} equal and {} unknown\n", kernels, all.equal,
               without_data.equal, without_data.unknown);
    EXPECT_LT(50 * without_data.unknown, without_data.equal + without_data.unknown);
}

/// Returns how far the worst total of a scaled trace is off, as a share of the true one.
double expect_close_with_the_same_findings(const TracedKernel& scaled, const CodeCounters& truth) {
    EXPECT_TRUE(scaled.trace.is_scaled());
    const Heat heat(*scaled.build, *scaled.sass, scaled.kernel.name, truth);
    double worst = 0;
    for (const CounterField& field : counter_fields) {
        const auto total = static_cast<double>(heat.total().*field.member);
        const double error = std::abs(static_cast<double>(scaled.heat.total().*field.member) - total);
        EXPECT_LE(error, 0.02 * total) << field.key;
        worst = std::max(worst, share_of(error, total));
    }
    const std::uint64_t threads = volume(scaled.trace.launch.launch.block);
    EXPECT_EQ(ids_and_lines(scaled.findings),
              ids_and_lines(find_in_counters(threads, heat, scaled.sass->code_of(scaled.kernel))));
    return worst;
}

TEST_F(RecordedCounts, LargeLaunchesAreScaledUpToWithinTwoPercentWithTheSameFindings) {
    const TracedFile file("large");
    const auto all_recorded = recorded_counts(file);
    ASSERT_EQ(all_recorded.size(), file.kernels().size());
    for (const auto& [name, recorded] : all_recorded) {
        SCOPED_TRACE(name);
        const Function& kernel = *must(find_kernel(file.kernels(), name));
        ASSERT_EQ(code_hash_of(*file.inspection.build, kernel), recorded.code_hash);
        const CodeCounters counts = recorded.of_each_instruction(*file.inspection.sass->code_of(kernel));
        const double worst = expect_close_with_the_same_findings(*file.trace(kernel, TraceDepth::quick), counts);
        fmt::print("{} is off by {:.2f}%\n", name, 100 * worst);
    }
}

TEST_F(RecordedCounts, NeighbouringLoadsAreANoteInAProfileToo) {
    const TracedFile file("patterns");
    const auto recorded = recorded_counts(file);
    const auto severities = [&](const std::string& name) {
        const Function& kernel = *must(find_kernel(file.kernels(), name));
        const auto traced = file.trace(kernel, TraceDepth::quick);
        const Profile profile{.kernel = name,
                              .block_threads = volume(traced->trace.launch.launch.block),
                              .code = recorded.at(name).of_each_instruction(*file.inspection.sass->code_of(kernel))};
        const ProfiledKernel profiled(std::make_shared<const Inspection>(file.inspection),
                                      std::make_shared<const Profile>(profile), kernel);
        std::vector<Severity> found;
        for (const Finding& finding : profiled.with_measured(kernel, traced->findings)) {
            EXPECT_TRUE(finding.is_measured());
            if (finding.id == FindingId::uncoalesced_access) found.push_back(finding.severity);
        }
        return found;
    };
    EXPECT_THAT(severities("three_neighbours"), ElementsAre(Severity::note, Severity::note, Severity::note));
    EXPECT_THAT(severities("one_field"), ElementsAre(Severity::warning));
}

class TracedTarget : public Sandbox, public testing::WithParamInterface<int> {};

TEST_P(TracedTarget, HasTheFindingsOfSm90) {
    for (const std::string name : {"patterns", "hazards", "large", "grids", "products"}) {
        const TracedFile reference(name);
        const TracedFile file(name, {GetParam()});
        ASSERT_EQ(file.kernels().size(), reference.kernels().size());
        for (const Function& kernel : file.kernels()) {
            const Function& twin = *std::ranges::find(reference.kernels(), kernel.name, &Function::name);
            const auto found = ids_and_lines(file.trace(kernel, TraceDepth::quick)->findings);
            const auto wanted = ids_and_lines(reference.trace(twin, TraceDepth::quick)->findings);
            // From sm_100, ptxas gives one of these kernels' loads to another line, which then has the finding too.
            if (GetParam() >= 100 && (kernel.name == "sgemm_registers" || kernel.name == "rgb_to_grey")) {
                EXPECT_THAT(found, testing::IsSupersetOf(wanted)) << kernel.name;
                EXPECT_EQ(found.size(), wanted.size() + 1) << kernel.name;
            } else {
                EXPECT_EQ(found, wanted) << kernel.name;
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Each, TracedTarget, testing::Values(75, 86, 100, 120));

}  // namespace
}  // namespace warpbench::test
