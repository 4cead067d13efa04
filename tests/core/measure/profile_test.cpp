// On pages that the real ncu printed: see tests/fixtures/profiles/record.sh.

#include "harness/planted.hpp"
#include "harness/toolkits.hpp"
#include "names/kernel_lookup.hpp"
#include "parse/ncu_pages.hpp"
#include "profiler/ncu.hpp"
#include "project/source.hpp"
#include "report/profile/profile_report.hpp"
#include "report/profile/profile_words.hpp"
#include "report/profile/roofline.hpp"
#include "results/results_file.hpp"
#include "results/results_update.hpp"
#include "results/stored_profiles.hpp"

namespace warpbench::test {
namespace {

std::string page(std::string_view name, std::string_view kind) {
    return must(read_file(source_path(fmt::format("tests/fixtures/profiles/{}.{}.csv", name, kind))));
}

Profile saved_profile(std::string_view name) {
    return {.blocks = 16384,
            .block_threads = 256,
            .gpu = {.name = "H100", .driver = "", .driver_cuda = "", .sm_count = 132},
            .summary = must(parse_raw_page(page(name, "raw"))),
            .code = must(parse_source_page(page(name, "source")))};
}

std::shared_ptr<const Inspection> inspected(const fs::path& file, const Config& config = {}) {
    return std::make_shared<const Inspection>(
        must(inspect(toolkit(), std::make_shared<const Build>(build_file(file, config)), nullptr, {})));
}

ProfileResult read(const std::shared_ptr<const Inspection>& inspection, std::string_view kernel,
                   const Profile& profile) {
    return ProfileResult::of(
        std::make_shared<const ProfiledKernel>(inspection, std::make_shared<const Profile>(profile),
                                               *must(find_kernel(inspection->build->kernels, kernel))),
        {*inspection});
}

TEST(NcuPages, GiveTheCountsThatTheKernelsMustHave) {
    constexpr std::uint64_t threads = 2048ULL * 2048;
    constexpr std::uint64_t warps = threads / 32;
    const Profile strided = saved_profile("strided");
    const Counters& load = strided.code.at("_Z7stridedPKfPfi").at(0x2a0);
    EXPECT_EQ((std::array{load.executed, load.threads, load.sectors, load.ideal_sectors, load.wavefronts}),
              (std::array<std::uint64_t, 5>{warps, threads, 32 * warps, 4 * warps, 0}));
    const Counters conflicted = saved_profile("conflicted").total();
    EXPECT_EQ(std::pair(conflicted.wavefronts, conflicted.ideal_wavefronts), std::pair(33 * warps, 2 * warps));
    EXPECT_EQ(strided.total().ranked_stalls().at(0), Stall::long_scoreboard);
    EXPECT_THAT(saved_profile("linked").code,
                ElementsAre(testing::Key("_Z6settlefi"), testing::Key("_Z9divergentPKfPfi")));

    // One addition a thread. The peaks are those of an H100 SXM at 1980 MHz.
    const ProfileSummary& summary = strided.summary;
    EXPECT_NEAR(summary.fp32_gflop_per_s.value() * summary.duration_us.value() * 1e3 / threads, 1, 0.01);
    EXPECT_NEAR(summary.peak_fp32_gflop_per_s.value() / 66'900, 1, 0.03);
    EXPECT_NEAR(summary.peak_dram_gb_per_s.value() / 3350, 1, 0.01);
    EXPECT_NEAR(summary.dram_gb_per_s.value() / *summary.peak_dram_gb_per_s, summary.dram_share.value(), 0.005);
    EXPECT_EQ(summary.theoretical_occupancy, 1.0);
    EXPECT_EQ(summary.waves, 15.52);
    EXPECT_EQ(roofline_of(strided).value().precision, "FP32");
    EXPECT_EQ(roofline_of(saved_profile("broadcast")).value().precision, "FP64");
}

TEST(NcuPages, OtherSpellingsAreReadAndDamageIsNamed) {
    const std::string source = page("strided", "source");
    const std::string respelt =
        "==WARNING== x\r\n" + replace_all(replace_all(source, "\"131072\"", "\"131,072\""), "\n", "\r\n");
    EXPECT_EQ(must(parse_source_page(respelt)), must(parse_source_page(source)));
    const Profile unnamed{.code = must(parse_source_page(replace_all(source, "\"stall_long_sb\"", "\"stall_new\"")))};
    EXPECT_EQ(unnamed.total().of(Stall::other), saved_profile("strided").total().of(Stall::long_scoreboard));
    EXPECT_EQ(must(parse_raw_page(replace_all(page("strided", "raw"), "lts__t_sector_hit", "x"))).l2_hit_rate,
              std::nullopt);

    EXPECT_THAT(error_of(parse_source_page(source.substr(0, source.size() - 100))), HasSubstr("cells, and not"));
    EXPECT_THAT(error_of(parse_source_page(replace_all(source, "\"131072\"", "\"131.07K\""))),
                HasSubstr("'131.07K', which is not a count"));
    EXPECT_THAT(error_of(parse_source_page(replace_all(source, "\"Thread Instr", "\"X"))),
                HasSubstr("no column 'Thread Instructions"));
    EXPECT_THAT(error_of(parse_source_page("")), HasSubstr("no SASS"));
    EXPECT_THAT(error_of(parse_raw_page(source)), HasSubstr("not hold the figures of exactly one launch"));
}

using Profiles = Sandbox;

TEST_F(Profiles, EachPlantedFaultIsFoundOnItsLineAndItsTwinIsClean) {
    const auto inspection = inspected(copy(planted_source));
    for (const auto& [kernel, expected] : planted_findings()) {
        SCOPED_TRACE(kernel);
        const Profile profile = saved_profile(kernel);
        const ProfileResult result = read(inspection, kernel, profile);
        EXPECT_EQ(measured_among(result.findings), expected);

        // Row for row, ncu saw the instructions that we list. No sample is lost, and none is where nothing ran.
        const Heat& heat = *result.profiled->heat();
        const std::string source = page(kernel, "source");
        const auto rows = split_lines(source);
        Counters placed;
        double charged = 0;
        for (const Heat::Spot& spot : heat.spots_in(inspection->sass->code_of(result.profiled->kernel))) {
            EXPECT_THAT(std::string(rows.at(2 + spot.row().address / 16)),
                        HasSubstr(spot.code->instructions[spot.instruction].mnemonic()));
            EXPECT_TRUE(spot.counters.of(Stall::drain) == 0 || spot.row().text.starts_with("EXIT")) << spot.row().text;
            placed += spot.counters;
            charged += spot.charged;
        }
        EXPECT_EQ(placed, profile.total());
        EXPECT_NEAR(charged, static_cast<double>(placed.samples()), 0.5);
    }
}

TEST_F(Profiles, AWaitIsChargedToItsLoadAndRanksTheStaticFindings) {
    const auto inspection = inspected(copy(planted_source));
    const ProfileResult strided = read(inspection, "strided", saved_profile("strided"));
    EXPECT_EQ(strided.profiled->heat()->lines().at(0).place.line, strided.findings.at(0).place.line + 1);
    EXPECT_GT(strided.findings.at(0).sample_share, 0.7);
    EXPECT_EQ(strided.findings.at(1).id, FindingId::int_division);
    EXPECT_LT(strided.findings.at(1).sample_share.value(), 0.1);
    const Finding division = read(inspection, "dividing", saved_profile("dividing")).findings.at(0);
    EXPECT_EQ(division.id, FindingId::int_division);
    EXPECT_GT(division.sample_share, 0.7);

    std::vector<Finding> findings{{.id = FindingId::spills, .weight = 64, .sample_share = 0.001},
                                  {.id = FindingId::occupancy},
                                  {.id = FindingId::precise_math, .severity = Severity::note, .sample_share = 0.3}};
    std::ranges::sort(findings, ranks_above);
    EXPECT_EQ((std::array{findings[0].id, findings[1].id}),
              (std::array{FindingId::precise_math, FindingId::occupancy}));

    // Blocks of 4 threads leave as many idle, and that is no divergence.
    Profile narrow = saved_profile("divergent");
    narrow.block_threads = 4;
    EXPECT_THAT(measured_among(read(inspection, "divergent", narrow).findings),
                Not(testing::Contains(testing::StartsWith("divergence"))));
}

TEST_F(Profiles, ALinkedCalleeGetsItsOwnCounters) {
    const auto inspection = inspected(copy(planted_source), {.flags = {"-rdc=true"}});
    EXPECT_EQ(measured_among(read(inspection, "divergent", saved_profile("linked")).findings),
              planted_findings().at("divergent"));
}

TEST_F(Profiles, TheRecordedOnesBelongToTheExampleAndOnlyTheSimpleGridIsTooSmall) {
    const auto profiles = must(load_profiles(profiles_path_for(source_path("kernels/gemv.cu"))));
    const auto project = must(open_source(source_path("kernels/gemv.cu"))).project;
    const auto inspection = inspected(copy("kernels/gemv.cu"));
    ASSERT_EQ(profiles.size(), 2);
    for (const Profile& profile : profiles) {
        SCOPED_TRACE("make it again with packaging/record_examples.sh");
        const ProfileResult result = read(inspection, profile.kernel, profile);
        EXPECT_EQ(profile.code_hash, code_hash_of(*inspection->build, result.profiled->kernel));
        EXPECT_EQ(profile.launch_hash,
                  launch_hash_of({{}, nullptr, *must(project.launch(profile.launch)), project.parameters}));
        EXPECT_EQ(measured_among(result.findings),
                  profile.short_name == "gemv" ? std::vector<std::string>{"small-grid:8"} : std::vector<std::string>{});
    }
    EXPECT_THAT(moved_counters(profiles[0], profiles[1]).at(0), testing::StartsWith("Memory throughput: from 12% to "));
    EXPECT_THAT(moved_counters(profiles[0], profiles[0]), ElementsAre(HasSubstr("No counter changed")));
}

TEST_F(Profiles, OnlyTheMachineCodeAndItsResourcesTellBuildsApart) {
    const auto hash = [this](const char* file, std::string_view start, int floats) {
        const Build build =
            build_text(work / file, fmt::format("{}__global__ void k(float* p) {{ __shared__ float t[{}]; "
                                                "t[threadIdx.x] = *p; __syncthreads(); *p = t[1]; }}",
                                                start, floats));
        return code_hash_of(build, build.kernels.at(0));
    };
    const std::string plain = hash("a.cu", "", 256);
    EXPECT_EQ(hash("b.cu", "// A note\n", 256), plain);
    EXPECT_NE(hash("a.cu", "", 12000), plain);
}

TEST(StoredProfiles, VersionOneIsReadAndAddingKeepsWhatElseTheFileHolds) {
    const auto profiles = must(load_profiles(source_path("tests/fixtures/formats/profiles.v1.json")));
    const Profile& sample = profiles.at(0);
    EXPECT_EQ(origin_text(sample),
              "NVIDIA H100 80GB HBM3, 2026-12-26; CUDA 13.0, sm_90; launch rows, 32 blocks of 256 threads, N=8192");
    EXPECT_EQ(sample.summary.duration_us, 698.208);
    EXPECT_EQ(sample.code.at("_Z4gemvPKfS0_Pfi").at(0).of(Stall::no_instructions), 9);

    const std::string sweep = must(read_file(source_path("tests/fixtures/formats/results.v1.json")));
    std::vector added{sample, sample, sample};
    added[1].code_hash = "other";
    added[1].parameters = {{"N", std::int64_t{-3}}, {"SCALE", 2.0}};
    added[2].date = "later";
    const auto add = [&added](StoredResults& results) -> Result<> {
        results.add_profiles("", added);
        return {};
    };
    const std::string text = must(edited_results(sweep, "r", add));
    EXPECT_EQ(must(parse_results(text, "r")), must(parse_results(sweep, "r")));
    EXPECT_EQ(must(parse_profiles(text, "r")), (std::vector{added[1], added[2]}));
    EXPECT_THAT(error_of(parse_profiles(replace_all(text, "\"executed\": 256", "\"executed\": -1"), "r")),
                HasSubstr("r is damaged at profile 1: 'executed' must be a whole number"));
    for (const char* value : {"\"3\"", "null", "9223372036854775808"}) {
        EXPECT_THAT(error_of(parse_profiles(replace_all(text, "\"N\": -3", fmt::format("\"N\": {}", value)), "r")),
                    HasSubstr("the parameter 'N' must be a 64-bit number"));
    }
    EXPECT_THAT(error_of(edited_results(replace_all(text, "\"version\": 1", "\"version\": 2"), "r", add)),
                HasSubstr("has version 2"));
}

TEST(ProfileWords, FiguresAreShortAndNeverRoundToNothing) {
    EXPECT_EQ(
        (std::vector{format_share(0), format_share(1e-6), format_share(0.0424), format_share(0.0996), format_share(1)}),
        (std::vector<std::string>{"0%", "<0.1%", "4.2%", "10%", "100%"}));
    EXPECT_EQ((std::vector{format_count(999), format_count(131072), format_count(999'600), format_count(~0ULL)}),
              (std::vector<std::string>{"999", "131k", "1.00M", "18.4E"}));
}

TEST(Ncu, ProgressAndSamplingFollowTheLaunch) {
    EXPECT_EQ(percent_done("==PROF== Connected to process 7\n"), std::nullopt);
    EXPECT_EQ(percent_done("==PROF== Profiling \"k\": 0%..."), 30);
    EXPECT_EQ(percent_done("==PROF== Profiling \"k\": 0%....50%....100% - 13 passes\n==PROF== Report: a.b.c\n"), 100);
    EXPECT_EQ((std::array{sampling_exponent(3), sampling_exponent(700), sampling_exponent(1e30)}),
              (std::array{0, 5, 31}));
}

}  // namespace
}  // namespace warpbench::test
