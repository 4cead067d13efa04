#include "results/results_update.hpp"

#include "project/project.hpp"
#include "results/result_fields.hpp"
#include "support/environment.hpp"
#include "support/stored_file.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

Result<StoredResults> stored_results_in(const Json& object, const fs::path& path) {
    WB_TRY(sweep, sweep_in(object, path));
    WB_TRY(profiles, profiles_in(object, path));
    return StoredResults{std::move(sweep), std::move(profiles)};
}

/// Gives each edited point its JSON. An unchanged point or kernel keeps the JSON that it was read from, so that the
/// fields of a later release survive.
class PointsAsRead {
public:
    PointsAsRead(std::span<const SweepPoint> points, const Json& list, std::span<const SweepPoint> edited)
        : points_(points), list_(list) {
        for (const SweepPoint& point : edited) lasting_sources_.insert(point.source);
        for (std::size_t i = 0; i < points.size(); ++i) places_[points[i].at].push_back(i);
    }

    Json json_of(const SweepPoint& point) const {
        const std::vector<std::size_t> earlier = earlier_versions_of(point);
        for (const std::size_t index : earlier) {
            // A point of a baseline is still the same one once its source has a new name.
            SweepPoint named = points_[index];
            named.source = point.source;
            if (named != point) continue;
            Json json = list_[index];
            if (points_[index].source != point.source) json["source"] = point.source;
            return json;
        }
        Json json = point_json(point);
        for (const std::size_t index : earlier) keep_unchanged_kernels(point, index, json["kernels"]);
        return json;
    }

private:
    std::vector<std::size_t> earlier_versions_of(const SweepPoint& point) const {
        const auto place = places_.find(point.at);
        if (place == places_.end()) return {};
        std::vector<std::size_t> indices = place->second;
        std::erase_if(indices, [&](std::size_t index) {
            const SweepPoint& old = points_[index];
            return old.config != point.config || (old.source != point.source && lasting_sources_.contains(old.source));
        });
        return indices;
    }

    void keep_unchanged_kernels(const SweepPoint& point, std::size_t old_index, Json& kernels) const {
        const std::vector<SweptKernel>& old = points_[old_index].kernels;
        for (std::size_t i = 0; i < std::min(old.size(), point.kernels.size()); ++i) {
            if (old[i] == point.kernels[i]) kernels[i] = list_[old_index]["kernels"][i];
        }
    }

    std::span<const SweepPoint> points_;
    const Json& list_;
    std::map<Coordinates, std::vector<std::size_t>> places_;
    std::set<std::string> lasting_sources_;
};

void write_sweep_into(Json& object, const SweepResults& before, const SweepResults& after) {
    const PointsAsRead as_read(before.points, object["points"], after.points);
    Json points = Json::array();
    for (const SweepPoint& point : after.points) points.push_back(as_read.json_of(point));
    for (const char* key : optional_sweep_keys) object.erase(key);
    object.update(results_object(
        {.source = after.source, .spec = after.spec, .is_complete = after.is_complete, .search = after.search}));
    object["points"] = std::move(points);
}

void write_profiles_into(Json& object, std::span<const Profile> before, std::span<const Profile> after) {
    Json list = Json::array();
    for (const Profile& profile : after) {
        const auto index = static_cast<std::size_t>(std::ranges::find(before, profile) - before.begin());
        list.push_back(index < before.size() ? object["profiles"][index] : stored_profile_json(profile));
    }
    object["profiles"] = std::move(list);
}

/// Scripts read a results file, so it is written as UTF-8 however it was saved last.
StoredEdit as_stored_edit(const fs::path& path, const ResultsEdit& edit) {
    return [&path, &edit](const std::optional<DecodedText>& present) -> Result<DecodedText> {
        WB_TRY(text, edited_results(present ? std::string_view(present->text) : std::string_view(), path, edit));
        return DecodedText{std::move(text)};
    };
}

bool points_name_their_sources(const SweepResults& results) {
    return std::ranges::any_of(results.points, [](const SweepPoint& point) { return !point.source.empty(); });
}

}  // namespace

void StoredResults::add_profiles(const std::string& source, std::span<const Profile> added) {
    if (sweep == SweepResults{}) sweep = {.source = source, .is_complete = true};
    for (const Profile& profile : added) {
        std::erase_if(profiles, [&profile](const Profile& older) { return older.is_replaced_by(profile); });
        profiles.push_back(profile);
    }
}

Result<> StoredResults::replace_sweep(const SweepResults& results, const fs::path& path) {
    // The name does not prove that `results` is a baseline, because a project may call a sweep "baseline" too. Only a
    // baseline's points name their sources.
    const bool is_same_kind = results.spec.name == baseline_sweep_name &&
                              (points_name_their_sources(results) || !points_name_their_sources(sweep));
    if (is_saved_baseline(sweep) && !is_same_kind)
        return fail(ErrorKind::bad_input, "{} holds the baseline of a check, so choose another name", path.string());
    sweep = results;
    return {};
}

Result<StoredResults> parse_stored_results(std::string_view text, const fs::path& path) {
    WB_TRY(object, parse_results_object(text, path));
    return stored_results_in(object, path);
}

Result<std::string> edited_results(std::string_view text, const fs::path& path, const ResultsEdit& edit) {
    WB_TRY(object, trim(text).empty() ? Result<Json>(results_object({})) : parse_results_object(text, path));
    WB_TRY(before, stored_results_in(object, path));
    StoredResults after = before;
    WB_CHECK(edit(after));
    if (after.sweep != before.sweep) write_sweep_into(object, before.sweep, after.sweep);
    if (after.profiles != before.profiles) write_profiles_into(object, before.profiles, after.profiles);
    return results_object_text(object);
}

Result<> update_results_file(const fs::path& path, const ResultsEdit& edit, Durability durability) {
    return update_stored_file(path, max_results_bytes, as_stored_edit(path, edit), durability);
}

Result<> try_results_update(const fs::path& path, const ResultsEdit& edit) {
    return try_stored_update(path, max_results_bytes, as_stored_edit(path, edit));
}

Result<> add_profiles(const fs::path& path, const std::string& source, std::span<const Profile> added) {
    return update_results_file(path, [&](StoredResults& stored) -> Result<> {
        stored.add_profiles(source, added);
        return {};
    });
}

bool is_saved_baseline(const SweepResults& results) {
    const auto is_timed = [](const SweepPoint& point) { return point.time.has_value(); };
    const auto is_swept = [](const SweepAxis& each) { return each.key != axis::toolkit && each.key != axis::target; };
    return results.spec.name == baseline_sweep_name && std::ranges::none_of(results.points, is_timed) &&
           std::ranges::none_of(results.spec.axes, is_swept);
}

Result<> check_is_no_stored_file(const fs::path& path) {
    if (!is_file(path)) return {};
    const auto refusal = [&path](std::string_view kind) {
        return fail(ErrorKind::bad_input, "{} is {}, and would be overwritten; choose another name", path.string(),
                    kind);
    };
    const fs::path real = real_path(path);
    if (path.native().ends_with(project_suffix) || real.native().ends_with(project_suffix))
        return refusal("a project file");
    if (real == real_path(config_folder() / "settings.json")) return refusal("Warpbench's settings");
    // The text is searched and not parsed, so that a damaged or newer file counts too.
    const auto content = read_text_file(path, max_results_bytes);
    if (content && trim(content->text).starts_with('{') && contains(content->text, results_schema))
        return refusal("a results file");
    return {};
}

}  // namespace warpbench
