#pragma once

#include "model/finding.hpp"
#include "model/function.hpp"

#include <span>

namespace warpbench {

struct Inspection;

enum class SilencedBy : std::uint8_t { comment, project };
std::string_view to_string(SilencedBy by);

struct SilencedFinding {
    Finding finding;
    SilencedBy by = SilencedBy::comment;
};

/// A function's findings, divided into those to report and those that the user has silenced. Both keep their order.
struct SiftedFindings {
    std::vector<Finding> reported{};
    std::vector<SilencedFinding> silenced{};
};

/// `ignored_rules` are those that the project ignores. The result is unset if nothing silences the finding.
std::optional<SilencedBy> what_silences(const Finding& finding, const Function& function, const Inspection& inspection,
                                        std::span<const FindingId> ignored_rules);

SiftedFindings sift_findings(std::vector<Finding> findings, const Function& function, const Inspection& inspection,
                             std::span<const FindingId> ignored_rules);

/// Returns a text such as "2 findings are silenced: fp64, int-division". It is empty if none are silenced.
std::string silenced_text(std::span<const SilencedFinding> silenced);

}  // namespace warpbench
