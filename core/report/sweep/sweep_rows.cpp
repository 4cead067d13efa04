#include "report/sweep/sweep_rows.hpp"

#include "model/profile.hpp"
#include "model/units.hpp"
#include "names/names.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace warpbench {
namespace {

/// Returns the point's flags, less those that its axes account for.
std::string unswept_flags(const SweepPoint& point) {
    auto words = split_shell_words(point.flags).value_or(std::vector<std::string>{});
    for (const auto& [key, value] : point.at) {
        if (key == axis::flags) {
            for (const auto& swept : split_shell_words(value).value_or(std::vector<std::string>{}))
                std::erase(words, swept);
        } else if (key == axis::register_cap) {
            std::erase_if(words, [](const std::string& word) { return word.starts_with("-maxrregcount"); });
        } else if (key.starts_with(axis::define)) {
            std::erase(words, "-D" + axis::label(key, value));
        }
    }
    return join(words, " ");
}

/// A property in which rows may differ though it is not an axis, such as the source. Only facts with the same `scope`
/// are compared.
struct VersionFact {
    std::string scope;
    std::string value;
    std::string numbered_as{};  ///< If it is set, the value is a hash, and is shown as this word with a number.
};

std::vector<VersionFact> version_facts(const SweepRow& row) {
    const SweepPoint& point = *row.point;
    const std::string flags(trim(point.config_flags + ' ' + unswept_flags(point)));
    std::vector<VersionFact> facts{{"flags", flags.empty() ? "no other flags" : flags}};
    if (!point.source.empty()) {
        facts.push_back({"source", point.source});
    } else if (row.kernel != nullptr) {
        facts.push_back({"source", point.source_hash, "source"});
    }
    if (point.time) facts.push_back({"cache", fmt::format("L2 {}", to_string(point.time->cache))});
    std::string launches = point.time ? point.time->launch_hash : "";
    for (const auto& entry : point.launches) launches += entry.second;
    if (!launches.empty())
        facts.push_back(
            {fmt::format("launch of {} among {}", row.value(axis::kernel), point.kernels.size()), launches, "launch"});
    return facts;
}

/// Gives a `version_key` to each row that differs from another in a way that no axis shows.
void mark_versions(std::vector<SweepRow>& rows) {
    std::map<std::string, std::vector<std::string>> seen;
    for (const SweepRow& row : rows) {
        for (const VersionFact& fact : version_facts(row)) {
            if (std::ranges::count(seen[fact.scope], fact.value) == 0) seen[fact.scope].push_back(fact.value);
        }
    }
    for (SweepRow& row : rows) {
        std::vector<std::string> parts;
        for (const auto& [scope, value, numbered_as] : version_facts(row)) {
            const auto& values = seen[scope];
            const auto number = std::ranges::find(values, value) - values.begin() + 1;
            if (values.size() > 1)
                parts.push_back(numbered_as.empty() ? value : fmt::format("{} {}", numbered_as, number));
        }
        if (!parts.empty()) row.at[version_key] = join(parts, ", ");
    }
}

std::string unswept_value(const std::string& key) {
    if (key == axis::register_cap) return axis::no_cap;
    return key == axis::flags ? "" : "default";
}

/// Gives every row a value on every axis, because sweeps that were merged may not have had the same axes.
void fill_in_coordinates(std::vector<SweepRow>& rows, std::span<const SweepAxis> axes) {
    for (const SweepAxis& each : axes) {
        if (each.key == axis::gpu) continue;
        const std::string value = unswept_value(each.key);
        for (SweepRow& row : rows) row.at.emplace(each.key, value);
    }
}

/// Adds a row for each kernel of a point. `all_kernels` are the short names of the kernels in the whole sweep.
void add_point_rows(const SweepPoint& point, const std::set<std::string>& all_kernels, std::vector<SweepRow>& rows) {
    SweepRow row{&point, nullptr, point.at};
    if (!point.gpu_name.empty()) row.at[axis::gpu] = point.gpu_name;
    for (const SweptKernel& kernel : point.kernels) {
        const bool is_overloaded = std::ranges::count(point.kernels, kernel.short_name, &SweptKernel::short_name) > 1;
        rows.push_back({&point, &kernel, row.at});
        rows.back().at.emplace(axis::kernel, is_overloaded ? without_generated_scopes(kernel.display_name)
                                                           : source_name(kernel.short_name));
    }
    if (!point.kernels.empty()) return;

    // A point that failed is a gap for the kernel that it names, or else for every kernel.
    if (point.at.contains(axis::kernel) || all_kernels.empty()) {
        row.at.emplace(axis::kernel, "");
        rows.push_back(row);
        return;
    }
    for (const auto& name : all_kernels) {
        row.at[axis::kernel] = name;
        rows.push_back(row);
    }
}

/// Each row's place is worked out once, since the window sorts a search's rows again as its points come in.
void sort_by_axes(std::vector<SweepRow>& rows, std::span<const SweepAxis> axes) {
    std::multimap<std::vector<std::ptrdiff_t>, SweepRow> by_place;
    for (SweepRow& row : rows) {
        std::vector<std::ptrdiff_t> place;
        place.reserve(axes.size());
        for (const SweepAxis& each : axes)
            place.push_back(std::ranges::find(each.values, row.value(each.key)) - each.values.begin());
        by_place.emplace(std::move(place), std::move(row));
    }
    rows.clear();
    for (auto& [place, row] : by_place) rows.push_back(std::move(row));
}

Figure shared_bytes_of(const SweptKernel& kernel) {
    const Figure fixed = kernel.resources.static_shared_bytes;
    return fixed ? Figure(*fixed + kernel.callees.shared_bytes + kernel.dynamic_shared_bytes) : Figure();
}

std::optional<double> traced_figure_of(const SweptTrace& trace, SweepFigure figure) {
    const bool is_global = figure == SweepFigure::sectors || figure == SweepFigure::sector_waste;
    std::optional<std::uint64_t> total = is_global ? trace.sectors : trace.wavefronts;
    if (figure == SweepFigure::executed) total = trace.executed;
    if (!total) return std::nullopt;
    if (is_a_traced_total(figure)) return static_cast<double>(*total);

    const std::optional<std::uint64_t> ideal = is_global ? trace.ideal_sectors : trace.ideal_wavefronts;
    if (!ideal || *ideal == 0) return std::nullopt;
    return std::max(1.0, share_of(*total, *ideal));
}

}  // namespace

SweepTable::SweepTable(const SweepResults& results) : axes(results.spec.axes) {
    std::set<std::string> kernels;
    for (const SweepPoint& point : results.points) {
        if (point.time) has_times = true;
        for (const SweptKernel& kernel : point.kernels) kernels.insert(source_name(kernel.short_name));
    }
    for (const SweepPoint& point : results.points) add_point_rows(point, kernels, rows);
    mark_versions(rows);
    fill_in_coordinates(rows, axes);
    std::erase_if(axes, [](const SweepAxis& each) { return each.key == axis::gpu; });
    for (const SweepRow& row : rows) {
        for (const auto& [key, value] : row.at) {
            if (find(key) == nullptr) axes.push_back({key});
            auto& values = std::ranges::find(axes, key, &SweepAxis::key)->values;
            if (std::ranges::count(values, value) == 0) values.push_back(value);
        }
    }
    std::erase_if(axes, [](const SweepAxis& each) { return each.values.size() < 2 && each.key != axis::gpu; });
    sort_by_axes(rows, axes);
}

const SweepAxis* SweepTable::find(std::string_view key) const {
    const auto found = std::ranges::find(axes, key, &SweepAxis::key);
    return found != axes.end() ? &*found : nullptr;
}

std::string SweepTable::label(const SweepRow& row) const {
    std::vector<std::string> parts;
    for (const SweepAxis& each : axes) {
        if (row.at.contains(each.key)) parts.push_back(axis::label(each.key, row.value(each.key)));
    }
    return parts.empty() ? row.value(axis::target) : join(parts, ", ");
}

std::vector<const SweepRow*> SweepTable::all_rows() const {
    std::vector<const SweepRow*> all;
    all.reserve(rows.size());
    for (const SweepRow& row : rows) all.push_back(&row);
    return all;
}

std::vector<std::string> SweepTable::varying_keys() const {
    std::vector<std::string> keys;
    for (const SweepAxis& each : axes) {
        if (each.values.size() > 1) keys.push_back(each.key);
    }
    return keys;
}

std::string SweepTable::common_label() const {
    if (rows.empty()) return {};
    const std::vector<std::string> varying = varying_keys();
    std::vector<std::string> parts;
    for (const auto& [key, value] : rows.front().at) {
        if (std::ranges::count(varying, key) == 0 && !value.empty()) parts.push_back(axis::label(key, value));
    }
    return join(parts, ", ");
}

std::optional<double> figure_of(const SweepRow& row, SweepFigure figure) {
    const SweptTime* time = row.time();
    const bool is_known = name_of(figure).is_measured ? time != nullptr : row.kernel != nullptr;
    if (!is_known) return std::nullopt;
    const auto real = [](auto value) { return value ? std::optional(static_cast<double>(*value)) : std::nullopt; };
    switch (figure) {
        case SweepFigure::time:
            return time->summary.median;
        case SweepFigure::bandwidth:
            return time->gigabytes_per_second;
        case SweepFigure::arithmetic:
            return time->gigaflops;
        case SweepFigure::registers:
            return real(row.kernel->resources.registers);
        case SweepFigure::spills:
            return real(row.kernel->resources.spill_store_bytes);
        case SweepFigure::occupancy:
            return row.kernel->occupancy ? std::optional(100 * *row.kernel->occupancy) : std::nullopt;
        case SweepFigure::instructions:
            return real(row.kernel->resources.instructions);
        case SweepFigure::shared:
            return real(shared_bytes_of(*row.kernel));
        default:
            return row.kernel->trace ? traced_figure_of(*row.kernel->trace, figure) : std::nullopt;
    }
}

std::string figure_text(const SweepRow& row, SweepFigure figure) {
    const auto value = figure_of(row, figure);
    if (!value) return {};
    if (figure == SweepFigure::time) return format_time(*value);
    if (figure == SweepFigure::occupancy) return fmt::format("{:.3g}%", *value);
    if (name_of(figure).is_measured) return fmt::format("{} {}", format_rate(*value), name_of(figure).unit);
    if (is_a_traced_total(figure)) return format_count(static_cast<std::uint64_t>(std::min(*value, 0x1p63)));
    if (figure == SweepFigure::sector_waste || figure == SweepFigure::bank_waste)
        return fmt::format("{:.3g}{}", *value, name_of(figure).unit);
    if (figure == SweepFigure::shared) return format_figure(shared_bytes_of(*row.kernel), Unit::bytes);
    const Resources& used = row.kernel->resources;
    if (figure == SweepFigure::spills) return format_figure(used.spill_store_bytes, Unit::bytes);
    return format_figure(figure == SweepFigure::registers ? used.registers : used.instructions, Unit::count);
}

std::string gap_text(const SweepRow& row) {
    if (row.point->is_ok()) return row.time() != nullptr ? "not stated" : "not timed";
    return row.point->failed_with(ErrorKind::missing_gpu) ? "no GPU" : replace_all(row.point->status_name(), "_", " ");
}

std::string_view doubt_mark(const SweepRow& row) {
    const SweptTime* time = row.time();
    if (time == nullptr || !time->is_in_doubt()) return {};
    const bool is_only_unchecked = time->differs_from.empty() && time->unwritten == 0;
    return is_only_unchecked ? unchecked_mark : differing_mark;
}

std::string remark_text(const SweepRow& row) {
    std::vector<std::string> parts;
    if (!row.point->is_ok())
        parts.push_back(fmt::format("{}: {}", gap_text(row), before(before(row.point->reason, "\n"), "; it has sm_")));
    if (row.point->status != PointStatus::hazard && row.kernel != nullptr && row.kernel->has_a_hazard())
        parts.push_back("hazard: " + row.kernel->trace.value().hazards.front());
    if (const SweptTime* time = row.time()) {
        if (!time->same_as.empty()) parts.push_back("the same code as " + time->same_as);
        if (time->stopped_early) parts.push_back(count_of(time->samples, "sample"));
        if (row.is_driver_compiled())
            parts.push_back(
                fmt::format("driver-compiled for {}, {} registers", time->executed_target.name(), time->registers));
        if (!time->differs_from.empty()) parts.push_back("its output differs from that of " + time->differs_from);
        if (!time->unchecked.empty()) parts.push_back("unchecked: " + time->unchecked);
        if (!time->warnings.empty()) parts.push_back(join(time->warnings, " "));
    }
    return join(parts, "; ");
}

}  // namespace warpbench
