#include "commands.hpp"
#include "report/sweep/sweep_notes.hpp"
#include "report/sweep/sweep_text.hpp"
#include "results/results_file.hpp"
#include "results/stored_profiles.hpp"

namespace warpbench::cli {

Result<> check_results_name(const std::string& output) {
    const std::string extension = to_lower(fs::path(output).extension().string());
    if (output.empty() || extension == ".csv" || extension == ".json") return {};
    return fail(ErrorKind::bad_input, "-o takes a name that ends in .json or .csv, unlike {}", output);
}

Result<CommandReport> ResultsCommand::run(const Console& console) const {
    WB_CHECK(check_results_name(output));
    SweepResults merged;
    CommandReport report;
    std::vector<Profile>& profiles = report.stored_profiles;
    for (const auto& file : files) {
        WB_TRY_OR_REPORT(report, results, load_results(file));
        merged.merge(results);
        WB_TRY_OR_REPORT(report, more, load_profiles(file));
        for (Profile& profile : more) {
            std::erase_if(profiles, [&profile](const Profile& older) { return older.is_replaced_by(profile); });
            profiles.push_back(std::move(profile));
        }
    }
    if (!output.empty()) WB_CHECK_OR_REPORT(report, save_results(output, merged));
    if (!profiles.empty() && to_lower(fs::path(output).extension().string()) == ".json")
        WB_CHECK_OR_REPORT(report, add_profiles(output, merged.source, profiles));
    for (const Profile& profile : profiles) console.print(profile_summary_text(profile) + '\n');
    if (profiles.empty() || !merged.points.empty()) console.print(sweep_text(merged));
    if (const auto where = recorded_on_text(merged); !where.empty())
        console.print(fmt::format("\nRecorded on {}.\n", where));
    report.sweep = std::move(merged);
    return report;
}

}  // namespace warpbench::cli
