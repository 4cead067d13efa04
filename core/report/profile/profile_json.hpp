#pragma once

#include "report/json_values.hpp"
#include "report/profile/profile_report.hpp"

namespace warpbench {

/// Describes a profile in the form that a results file has.
Json profile_json(const Profile& profile);
/// Describes a profile in that form, and adds its roofline, lines and findings.
Json profile_result_json(const ProfileResult& result);

}  // namespace warpbench
