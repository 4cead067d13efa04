#include "commands.hpp"
#include "report/sweep/search_text.hpp"
#include "report/sweep/sweep_notes.hpp"
#include "report/sweep/sweep_saving.hpp"
#include "report/sweep/sweep_text.hpp"
#include "results/results_file.hpp"
#include "results/results_update.hpp"
#include "support/piped_input.hpp"

#include <algorithm>

namespace warpbench::cli {
namespace {

constexpr std::uint64_t max_bytes_of_all_inputs = gibibyte;

struct ResultsInput {
    fs::path path;
    StoredResults content;
};

const std::string& source_of_point(const SweepPoint& point, const SweepResults& results) {
    return point.source.empty() ? results.source : point.source;
}

StoredResults merged_inputs(std::span<const ResultsInput> inputs) {
    StoredResults merged;
    for (const ResultsInput& input : inputs) {
        SweepResults sweep = input.content.sweep;
        // An old baseline names its source once, for the whole file. The merged file has another source, so each point
        // must now carry its own.
        if (is_saved_baseline(sweep) && !merged.sweep.source.empty() && sweep.source != merged.sweep.source) {
            for (SweepPoint& point : sweep.points) point.source = source_of_point(point, sweep);
        }
        merged.sweep.merge(sweep);
        merged.add_profiles(merged.sweep.source, input.content.profiles);
    }
    return merged;
}

/// Whether `merged` has a point for the same source, target and config as `old`, with all of its kernels.
bool stands_in_for(const SweepResults& merged, const SweepPoint& old, const SweepResults& baseline) {
    return std::ranges::any_of(merged.points, [&](const SweepPoint& point) {
        const auto is_kept = [&point](const SweptKernel& kernel) {
            return std::ranges::count(point.kernels, kernel.display_name, &SweptKernel::display_name) > 0;
        };
        return source_of_point(point, merged) == source_of_point(old, baseline) &&
               point.at.at(axis::target) == old.at.at(axis::target) && point.config == old.config &&
               point.database_entry == old.database_entry && std::ranges::all_of(old.kernels, is_kept);
    });
}

/// Fails if the merge would leave a check's baseline with less to check, or turn it into a sweep.
Result<> check_baseline_survives(const SweepResults& stored, const fs::path& path, std::span<const ResultsInput> inputs,
                                 const SweepResults& merged) {
    if (!is_saved_baseline(stored)) return {};
    for (const ResultsInput& input : inputs) {
        if (input.content.sweep.points.empty() || is_saved_baseline(input.content.sweep)) continue;
        return fail(ErrorKind::bad_input,
                    "{} holds the baseline of a check, but {} is not a baseline, so choose another output file",
                    path.string(), input.path.string());
    }
    for (const SweepPoint& old : stored.points) {
        if (stands_in_for(merged, old, stored)) continue;
        return fail(ErrorKind::bad_input,
                    "{} holds the baseline of a check, and would lose kernels of {} for {}. Name it as the last input "
                    "too, or choose another name",
                    path.string(), source_of_point(old, stored), old.at.at(axis::target));
    }
    return {};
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
            WB_CHECK(check_baseline_survives(stored.sweep, path, inputs, merged.sweep));
            if (!is_input) replaced = stored.sweep.points.size();
            WB_CHECK(stored.replace_sweep(merged.sweep, path));
        }
        stored.add_profiles(merged.sweep.source, merged.profiles);
        return {};
    }));
    return replaced;
}

/// The size of a pipe is not known beforehand, so a pipe has only the limit of a single file.
Result<> check_total_size(std::span<const std::string> files) {
    std::uint64_t total = 0;
    for (const std::string& file : files) {
        std::error_code error;
        const std::uintmax_t bytes = fs::file_size(file, error);
        if (!error) total += bytes;
    }
    if (files.size() == 1 || total <= max_bytes_of_all_inputs) return {};
    return fail(ErrorKind::bad_input, "these {} files together are larger than the limit of {} GiB", files.size(),
                max_bytes_of_all_inputs / gibibyte);
}

}  // namespace

Result<> check_results_name(const std::string& output) {
    const std::string extension = to_lower(fs::path(output).extension().string());
    if (output.empty() || extension == ".csv" || extension == ".json") return {};
    return fail(ErrorKind::bad_input, "-o needs a file name that ends in .json or .csv, not {}", output);
}

void note_replaced_points(std::size_t points, const std::string& output, const Console& console) {
    if (points > 0) console.warn(fmt::format("note: this replaces {} in {}\n", count_of(points, "point"), output));
}

Result<CommandReport> ResultsCommand::run(const Console& console) const {
    WB_CHECK(check_results_name(output));
    WB_CHECK(check_total_size(files));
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
        const StoredResults table = merged_inputs(inputs);
        if (table.sweep.points.empty() && !table.profiles.empty())
            return fail(ErrorKind::bad_input,
                        "these files hold only profiles, which a table cannot; give -o a .json file");
        WB_CHECK(save_results(output, table.sweep));
    }

    StoredResults merged = merged_inputs(inputs);
    for (const Profile& profile : merged.profiles) console.print(profile_summary_text(profile) + '\n');
    if (merged.profiles.empty() || !merged.sweep.points.empty()) console.print(sweep_text(merged.sweep));
    if (merged.sweep.search) console.print('\n' + search_text(merged.sweep));
    if (const auto where = recorded_on_text(merged.sweep); !where.empty())
        console.print(fmt::format("\nRecorded on {}.\n", where));
    CommandReport report{.sweep = std::move(merged.sweep)};
    report.stored_profiles = std::move(merged.profiles);
    return report;
}

}  // namespace warpbench::cli
