#include "report/sweep/sweep_saving.hpp"

#include "report/sweep/sweep_text.hpp"
#include "results/results_file.hpp"
#include "results/results_update.hpp"
#include "support/stored_file.hpp"
#include "support/text.hpp"

namespace warpbench {
namespace {

bool is_csv_name(const fs::path& path) {
    return to_lower(path.extension().string()) == ".csv";
}

/// Returns an edit that overwrites only an empty file or a sweep's table, which is known by one of its column titles.
/// Any other table may be the user's own data, or a file that the source includes.
StoredEdit replacing_sweep_table(const fs::path& path, const SweepResults& results) {
    return [&path, &results](const std::optional<DecodedText>& present) -> Result<DecodedText> {
        const std::string_view text = present ? trim(present->text) : std::string_view();
        if (text.empty() || contains(before(text, "\n"), "executed_registers")) return DecodedText{sweep_csv(results)};
        return fail(ErrorKind::bad_input, "{} is not a sweep's table; remove it, or choose another name",
                    path.string());
    };
}

}  // namespace

Result<> save_results(const fs::path& path, const SweepResults& results, Durability durability) {
    if (is_csv_name(path))
        return update_stored_file(path, max_results_bytes, replacing_sweep_table(path, results), durability);
    return update_results_file(
        path, [&](StoredResults& stored) { return stored.replace_sweep(results, path); }, durability);
}

Result<std::size_t> try_saving_results(const fs::path& path, const SweepResults& results) {
    std::size_t replaced = 0;
    if (is_csv_name(path)) {
        WB_CHECK(try_stored_update(path, max_results_bytes, replacing_sweep_table(path, results)));
        return replaced;
    }
    WB_CHECK(try_results_update(path, [&](StoredResults& stored) {
        replaced = stored.sweep.points.size();
        return stored.replace_sweep(results, path);
    }));
    return replaced;
}

void SavePace::after_point(const std::function<void()>& save) {
    const auto now = std::chrono::steady_clock::now();
    const auto share = std::chrono::milliseconds(500) + ((now - start_) / 10);
    if (spent_saving_ > share) return;
    save();
    spent_saving_ += std::chrono::steady_clock::now() - now;
}

}  // namespace warpbench
