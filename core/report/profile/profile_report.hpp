#pragma once

#include "experiment/profiling.hpp"

namespace warpbench {

/// A profile with all the findings of the code that it reached, ranked.
struct ProfileResult {
    std::shared_ptr<const ProfileReading> reading;
    std::vector<Finding> findings{};

    static ProfileResult of(std::shared_ptr<const ProfileReading> profiled, const Reading& statics);
};

/// What needs no build.
std::string profile_summary_text(const Profile& profile);
/// The summary, the `lines` hottest lines and the findings.
std::string profile_text(const ProfileResult& result, std::size_t lines);
/// Each instruction that ran, with its counters.
std::string profiled_sass_text(const ProfileReading& reading);
/// A and B side by side.
std::string profile_pair_text(const Profile& a, const Profile& b);

}  // namespace warpbench
