#include "commands.hpp"
#include "report/sweep/sweep_notes.hpp"
#include "report/sweep/sweep_saving.hpp"
#include "report/sweep/sweep_text.hpp"
#include "results/results_file.hpp"
#include "results/results_update.hpp"
#include "support/piped_input.hpp"

namespace warpbench::cli {
namespace {

struct ResultsInput {
    fs::path path;
    StoredResults content;
};

StoredResults merged_inputs(std::span<const ResultsInput> inputs) {
    StoredResults merged;
    for (const ResultsInput& input : inputs) {
        merged.sweep.merge(input.content.sweep);
        merged.add_profiles(merged.sweep.source, input.content.profiles);
    }
    return merged;
}

/// Returns how many of the file's points were replaced. An input that is also the output loses none: it is read again
/// under the lock, since another command may have added to it.
Result<std::size_t> merge_into_file(const fs::path& path, std::span<ResultsInput> inputs) {
    std::size_t replaced = 0;
    WB_CHECK(update_results_file(path, [&](StoredResults& stored) -> Result<> {
        bool is_input = false;
        for (ResultsInput& input : inputs) {
            if (real_path(input.path) != real_path(path)) continue;
            input.content = stored;
            is_input = true;
        }
        const StoredResults merged = merged_inputs(inputs);
        // Inputs that hold only profiles have no sweep to put in the place of the file's.
        if (!merged.sweep.points.empty()) {
            if (!is_input) replaced = stored.sweep.points.size();
            WB_CHECK(stored.replace_sweep(merged.sweep, path));
        }
        stored.add_profiles(merged.sweep.source, merged.profiles);
        return {};
    }));
    return replaced;
}

}  // namespace

Result<> check_results_name(const std::string& output) {
    const std::string extension = to_lower(fs::path(output).extension().string());
    if (output.empty() || extension == ".csv" || extension == ".json") return {};
    return fail(ErrorKind::bad_input, "-o takes a name that ends in .json or .csv, unlike {}", output);
}

void note_replaced_points(std::size_t points, const std::string& output, const Console& console) {
    if (points > 0) console.warn(fmt::format("note: this replaces {} in {}\n", count_of(points, "point"), output));
}

Result<CommandReport> ResultsCommand::run(const Console& console) const {
    WB_CHECK(check_results_name(output));
    std::vector<ResultsInput> inputs;
    inputs.reserve(files.size());
    for (const auto& file : files) {
        WB_TRY(text, read_file_or_pipe(file, max_results_bytes));
        WB_TRY(content, parse_stored_results(text.text, file));
        inputs.push_back({file, std::move(content)});
    }
    if (to_lower(fs::path(output).extension().string()) == ".json") {
        WB_TRY(replaced, merge_into_file(output, inputs));
        note_replaced_points(replaced, output, console);
    } else if (!output.empty()) {
        WB_CHECK(save_results(output, merged_inputs(inputs).sweep));
    }

    StoredResults merged = merged_inputs(inputs);
    for (const Profile& profile : merged.profiles) console.print(profile_summary_text(profile) + '\n');
    if (merged.profiles.empty() || !merged.sweep.points.empty()) console.print(sweep_text(merged.sweep));
    if (const auto where = recorded_on_text(merged.sweep); !where.empty())
        console.print(fmt::format("\nRecorded on {}.\n", where));
    CommandReport report{.sweep = std::move(merged.sweep)};
    report.stored_profiles = std::move(merged.profiles);
    return report;
}

}  // namespace warpbench::cli
