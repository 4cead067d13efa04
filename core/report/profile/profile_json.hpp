#pragma once

#include "report/json_values.hpp"
#include "report/profile_report.hpp"

namespace warpbench {

/// As a results file has it.
Json profile_json(const Profile& profile);
/// The same, with its lines and findings.
Json profile_result_json(const ProfileResult& result);

}  // namespace warpbench
