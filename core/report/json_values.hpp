#pragma once

#include "compile/flags/imported_command.hpp"
#include "inspect/inspection.hpp"

#include <nlohmann/json.hpp>

/// The JSON forms of values that several commands print. Only core/report includes this.
namespace warpbench {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

template <class T>
Json null_if_unset(const T& value) {
    return value == T{} ? Json() : Json(value);
}

template <class Range, class Convert>
Json list(const Range& items, Convert convert) {
    Json array = Json::array();
    for (const auto& item : items) array.push_back(convert(item));
    return array;
}

/// Describes a kernel or a device function. When `inspected` is null, its list of findings is empty.
Json function_json(const Function& function, const Build& build, const InspectionWithBlocks* inspected);
/// Describes the source, the config and the tools of a build.
Json config_json(const Build& build);
Json tools_json(std::span<const Tool> tools);
Json diagnostic_json(const Diagnostic& d);
Json dropped_flag_json(const DroppedFlag& dropped);
Json evidence_json(const Evidence& evidence);
Json finding_json(const Finding& finding);
/// Sets `findings` and `silenced_findings`.
void add_findings_json(Json& json, const SiftedFindings& findings);
Json occupancy_json(const Occupancy& occupancy);

}  // namespace warpbench
