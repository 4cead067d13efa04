#include "report/digest/line_findings.hpp"

#include "findings/folding.hpp"
#include "findings/ranking.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace warpbench {
namespace {

class LineGrouper {
public:
    void add(const FileDigest& file, const KernelDigest& kernel, std::span<const Finding> findings) {
        for (const Finding& finding : findings) {
            const auto [entry, is_new] = indices_.try_emplace({line_key(finding, kernel), finding.id}, found_.size());
            if (is_new) found_.push_back({finding, {}, &file});
            LineFinding& group = found_[entry->second];
            // A kernel's findings are added together, so if it is in the list already, it is at one of the ends.
            const bool is_listed =
                !group.kernels.empty() && (group.kernels.back() == &kernel || group.kernels.front() == &kernel);
            if (ranks_above(finding, group.finding)) {
                group.finding = finding;
                group.file = &file;
                std::erase(group.kernels, &kernel);
                group.kernels.insert(group.kernels.begin(), &kernel);
            } else if (!is_listed) {
                group.kernels.push_back(&kernel);
            }
        }
    }

    std::vector<LineFinding> finish() {
        std::ranges::stable_sort(found_, ranks_above, &LineFinding::finding);
        std::map<std::string, std::size_t> rank_of_line;
        const auto key_of = [](const LineFinding& each) { return line_key(each.finding, *each.kernels.front()); };
        for (const LineFinding& each : found_) rank_of_line.try_emplace(key_of(each), rank_of_line.size());
        std::ranges::stable_sort(found_, {}, [&](const LineFinding& each) { return rank_of_line.at(key_of(each)); });
        return std::move(found_);
    }

private:
    static std::string line_key(const Finding& finding, const KernelDigest& kernel) {
        // A debug build comes from a flag and not from a line, so all kernels share one entry for it.
        if (finding.id == FindingId::debug_build) return "";
        if (finding.place.line == 0) return fmt::format("{}\n{}", kernel.source, template_name_of(kernel.kernel));
        return fmt::format("{}:{}", finding.place.file, finding.place.line);
    }

    std::map<std::pair<std::string, FindingId>, std::size_t> indices_;
    std::vector<LineFinding> found_;
};

}  // namespace

std::vector<LineFinding> findings_by_line(const Digest& digest) {
    LineGrouper grouper;
    for (const FileDigest& file : digest.files) {
        for (const PairDigest& pair : file.pairs) grouper.add(file, pair.b, pair.new_findings);
        for (const KernelDigest& kernel : file.kernels) grouper.add(file, kernel, kernel.findings);
        for (const KernelDigest& function : file.functions) grouper.add(file, function, function.findings);
    }
    return grouper.finish();
}

}  // namespace warpbench
