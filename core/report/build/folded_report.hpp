#pragma once

#include "findings/folding.hpp"
#include "inspect/silencing.hpp"

namespace warpbench {

/// What a report has to say of one function, or of one launch of a kernel.
struct ReportPart {
    Function function;
    std::string summary{};  ///< the lines between its heading and its findings
    SiftedFindings findings{};
};

/// Writes each part under a heading. Instances of a template with the same summary and findings share a heading. A
/// finding that belongs under several headings is written once, after them all. The last line counts silenced findings.
std::string folded_report(std::span<const ReportPart> parts);

/// Writes the findings of one function, folded, and counts those that are silenced.
std::string folded_findings_text(const Function& function, const SiftedFindings& findings);

/// Writes a finding as `finding_text` does, and names the functions that share it.
std::string folded_finding_text(const FoldedFinding& folded);

/// "100 instances" of one template, or else "3 functions".
std::string sharers_count_text(const FoldedFinding& folded);
/// "100 instances have this: wrap<1>, wrap<2>, wrap<3> and 97 more." It is empty for a finding of one function.
std::string sharers_text(const FoldedFinding& folded);

}  // namespace warpbench
