#include "fuzz/checks.hpp"
#include "parse/ncu_pages.hpp"
#include "profiler/ncu.hpp"
#include "report/profile/profile_report.hpp"
#include "report/profile/profile_words.hpp"
#include "results/results_update.hpp"
#include "results/stored_profiles.hpp"
#include "support/text.hpp"

namespace warpbench::fuzz {
namespace {

/// It can be stored and put into words.
void check_profile(const Profile& profile) {
    const auto add = [&profile](StoredResults& results) -> Result<> {
        results.add_profiles("k.cu", {&profile, 1});
        return {};
    };
    const auto stored = required(parse_profiles(required(edited_results("", "r.json", add)), "r.json"));
    WB_REQUIRE(stored.size() == 1 && stored[0].summary == profile.summary && stored[0].total() == profile.total());
    WB_REQUIRE(stored[0].parameters == profile.parameters);
    WB_REQUIRE(contains(profile_summary_text(profile), "Roofline") && !moved_counters(profile, Profile{}).empty());
}

}  // namespace

void check_ncu_page(std::string_view bytes) {
    if (const auto summary = parse_raw_page(bytes); accepted(summary)) check_profile({.summary = *summary});
    if (const auto code = parse_source_page(bytes); accepted(code)) check_profile({.code = *code});
    WB_REQUIRE(fp16_arithmetic_share(bytes) >= 0 && fp16_arithmetic_share(bytes) <= 1);
    WB_REQUIRE(percent_done(bytes).value_or(0) <= 100);
    WB_REQUIRE(!explain_refusal(bytes).value_or(Error{.message = "none"}).message.empty());
}

void check_profiles(std::string_view bytes) {
    const auto profiles = parse_profiles(bytes, "r.json");
    WB_REQUIRE(profiles || profiles.error().message.starts_with("r.json"));
    for (const Profile& profile : profiles.value_or(std::vector<Profile>{})) check_profile(profile);
}

}  // namespace warpbench::fuzz
