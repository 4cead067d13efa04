#include "whole_project/library_comparison.hpp"

#include "compile/compiled_file.hpp"
#include "support/without_exceptions.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace warpbench {
namespace {

/// The indices of pairs whose kernels lie in one module on each side.
using PairGroup = std::vector<std::size_t>;

std::vector<PairGroup> groups_to_disassemble(const Comparison& first) {
    constexpr std::int64_t most_instructions = 100'000;
    struct OpenGroup {
        std::size_t index = 0;
        std::int64_t instructions = 0;
    };
    std::vector<PairGroup> groups;
    std::map<std::pair<std::string, std::string>, OpenGroup> open;
    for (std::size_t i = 0; i < first.pairs.size(); ++i) {
        const KernelPair& pair = first.pairs[i];
        if (pair.code.kind == VerdictKind::identical) continue;
        const std::int64_t size =
            std::max(pair.a->kernel.resources.instructions, pair.b->kernel.resources.instructions).value_or(0);
        const auto [entry, is_new] = open.try_emplace({pair.a->kernel.module, pair.b->kernel.module});
        if (is_new || entry->second.instructions + size > most_instructions) {
            entry->second = {groups.size(), 0};
            groups.emplace_back();
        }
        entry->second.instructions += size;
        groups[entry->second.index].push_back(i);
    }
    return groups;
}

std::shared_ptr<const Build> part_for(const PairGroup& group, const Comparison& first, Side side) {
    const Build& whole = *first.of(side).inspection.build;
    std::vector<Function> kernels;
    kernels.reserve(group.size());
    for (const std::size_t index : group) kernels.push_back(first.pairs[index].of(side).kernel);
    if (whole.modules) return std::make_shared<const Build>(part_of(whole, kernels));
    Build part = whole;
    part.kernels = std::move(kernels);
    return std::make_shared<const Build>(std::move(part));
}

class PartComparer {
public:
    PartComparer(const Comparison& first, const SourceBuild& a, const SourceBuild& b, const ProjectJob& job)
        : first_(first), a_(a), b_(b), job_(job) {}

    /// Adds a group's pairs to `file`.
    Result<> compare_group(const PairGroup& group, FileDigest& file, const std::stop_token& stop) const {
        const auto part_a = part_for(group, first_, Side::a);
        const auto part_b = part_for(group, first_, Side::b);
        // With the functions that they may call, the kernels of a group can be too much to disassemble together. A
        // single kernel is always accepted.
        if (group.size() > 1 && (!can_be_read_whole(*part_a) || !can_be_read_whole(*part_b))) {
            for (const std::size_t index : group) WB_CHECK(compare_group({index}, file, stop));
            return {};
        }
        WB_TRY(side_a, inspect_source(a_, part_a, job_, stop));
        WB_TRY(side_b, inspect_source(b_, part_b, job_, stop));
        WB_TRY(comparison, compare(std::move(side_a), std::move(side_b), {}, stop));
        file.add_comparison(comparison, file.source, job_.json);
        return {};
    }

private:
    const Comparison& first_;
    const SourceBuild& a_;
    const SourceBuild& b_;
    const ProjectJob& job_;
};

}  // namespace

Result<Digest> compare_in_parts(const Comparison& first, const SourceBuild& a, const SourceBuild& b,
                                const ProjectJob& job, const std::stop_token& stop) {
    Digest digest = digest_of(first, job.json);
    FileDigest& file = digest.files.front();
    for (const InspectionWithBlocks* side : {&first.a, &first.b}) {
        const auto& refusal = side->inspection.sass_error;
        if (refusal)
            std::erase_if(file.caveats,
                          [&refusal](const std::string& each) { return each.ends_with(refusal->message); });
    }
    file.caveats.emplace_back("only the pairs that differ were disassembled, so the other kernels have no findings");

    std::map<std::pair<std::string, std::string>, PairDigest*> by_names;
    for (PairDigest& pair : file.pairs) by_names[{pair.a.kernel.stable_name, pair.b.kernel.stable_name}] = &pair;
    const std::vector<PairGroup> groups = groups_to_disassemble(first);
    const PartComparer comparer(first, a, b, job);
    std::mutex mutex;
    std::size_t done = 0;
    const auto task = [&](std::size_t index, const std::stop_token& own_stop) -> Result<> {
        FileDigest part{.source = first.pairs[groups[index].front()].b->kernel.module};
        const auto result = without_exceptions([&] { return comparer.compare_group(groups[index], part, own_stop); });
        if (own_stop.stop_requested()) return cancelled();
        if (!result)
            part.caveats.push_back(fmt::format("{} cannot be compared: {}", part.source, result.error().message));

        const std::scoped_lock lock(mutex);
        for (const std::string& caveat : part.caveats) {
            if (std::ranges::count(file.caveats, caveat) == 0) file.caveats.push_back(caveat);
        }
        for (PairDigest& pair : part.pairs) {
            const auto earlier = by_names.find({pair.a.kernel.stable_name, pair.b.kernel.stable_name});
            if (earlier != by_names.end()) *earlier->second = std::move(pair);
        }
        ++done;
        if (job.on_file) job.on_file(part, done, groups.size());
        return {};
    };
    WB_CHECK(run_in_parallel(groups.size(), job.limits, task, stop));
    return digest;
}

}  // namespace warpbench
