#include "model/sweep.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <tuple>

namespace warpbench {
namespace {

/// Two points with the same identity are results for the same thing, so the later one replaces the earlier.
auto point_identity(const SweepPoint& point) {
    std::pair<std::string, CacheState> timed_launch;
    if (point.time) timed_launch = {point.time->launch_hash, point.time->cache};
    return std::tuple(point.at, point.flags, point.config_flags, point.launches, point.gpu_name, point.source_hash,
                      timed_launch, point.source, point.database_entry);
}

/// Removes "template.", "define." or "param." from the front of a key. Returns false if the key has none of them.
bool consume_axis_prefix(std::string_view& key) {
    return consume(key, axis::template_parameter) || consume(key, axis::define) || consume(key, axis::parameter);
}

}  // namespace

std::string axis::title(std::string_view key) {
    if (consume_axis_prefix(key)) return std::string(key);
    const std::map<std::string_view, std::string_view> titles{
        {gpu, "GPU"},       {toolkit, "Toolkit"}, {flags, "Flags"}, {target, "Target"}, {register_cap, "Register cap"},
        {kernel, "Kernel"}, {block, "Block"}};
    return std::string(titles.contains(key) ? titles.at(key) : key);
}

std::string axis::label(std::string_view key, const std::string& value) {
    if (consume_axis_prefix(key)) return fmt::format("{}={}", key, value);
    if (key == toolkit) return "CUDA " + value;
    if (key == register_cap) return value == no_cap ? "no cap" : "cap " + value;
    if (key == block) return "block " + value;
    return key == flags && value.empty() ? "no flags" : value;
}

void axis::sort_values(std::string_view key, std::vector<std::string>& values) {
    if (key == target) {
        const auto as_target = [](const std::string& value) { return Target::parse(value).value_or(Target{}); };
        std::ranges::stable_sort(values, {}, as_target);
    } else if (key == register_cap) {
        // "none" is no number, and comes after the largest cap, which is 255.
        const auto as_cap = [](const std::string& value) { return parse_number<int>(value).value_or(256); };
        std::ranges::stable_sort(values, {}, as_cap);
    }
}

const SweepAxis* SweepSpec::find(std::string_view key) const {
    const auto found = std::ranges::find(axes, key, &SweepAxis::key);
    return found != axes.end() ? &*found : nullptr;
}

bool SweepSpec::has_template_axes() const {
    return std::ranges::any_of(axes,
                               [](const SweepAxis& each) { return each.key.starts_with(axis::template_parameter); });
}

std::string_view SweepPoint::status_name() const {
    switch (status) {
        case PointStatus::ok:
            return "ok";
        case PointStatus::unsupported:
            return "unsupported";
        case PointStatus::cannot_run:
            return "cannot_run";
        case PointStatus::does_not_fit:
            return "does_not_fit";
        case PointStatus::hazard:
            return "hazard";
        case PointStatus::failed:
            break;
    }
    return to_string(failure);
}

void SweepPoint::set_status_by_name(std::string_view name) {
    for (const PointStatus each : {PointStatus::ok, PointStatus::unsupported, PointStatus::cannot_run,
                                   PointStatus::does_not_fit, PointStatus::hazard}) {
        status = each;
        if (status_name() == name) return;
    }
    status = PointStatus::failed;
    const auto kind = parse_error_kind(name);
    failure = kind.value_or(ErrorKind::tool_failure);
    if (!kind) reason = fmt::format("{}: {}", name, reason);
}

const SweepPoint* SweepResults::find(const Coordinates& at) const {
    const auto found = std::ranges::find(points, at, &SweepPoint::at);
    return found != points.end() ? &*found : nullptr;
}

void SweepResults::merge(const SweepResults& other) {
    // What a search says of its start and its winner holds only for its own points.
    if (points.empty()) {
        search = other.search;
    } else if (!other.points.empty() && search != other.search) {
        search.reset();
    }
    is_complete = other.is_complete && (is_complete || points.empty());
    if (source.empty()) {
        source = other.source;
        spec = other.spec;
    }
    for (const SweepAxis& theirs : other.spec.axes) {
        if (spec.find(theirs.key) == nullptr) spec.axes.push_back({theirs.key});
        auto& values = std::ranges::find(spec.axes, theirs.key, &SweepAxis::key)->values;
        for (const auto& value : theirs.values) {
            if (std::ranges::count(values, value) == 0) values.push_back(value);
        }
        if (values != theirs.values) axis::sort_values(theirs.key, values);
    }
    std::map<decltype(point_identity(SweepPoint())), std::size_t> places;
    for (std::size_t i = 0; i < points.size(); ++i) places[point_identity(points[i])] = i;
    for (const SweepPoint& point : other.points) {
        const auto [place, is_new] = places.emplace(point_identity(point), points.size());
        if (is_new) {
            points.push_back(point);
        } else {
            points[place->second] = point;
        }
    }
}

}  // namespace warpbench
