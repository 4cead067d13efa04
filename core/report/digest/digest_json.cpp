#include "report/digest/digest_json.hpp"

#include "report/comparison/comparison_json.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

Json digested_kernels_json(const Digest& digest, std::vector<KernelDigest> FileDigest::* kernels) {
    Json all = Json::array();
    for (const FileDigest& file : digest.files) {
        for (const KernelDigest& kernel : file.*kernels) {
            all.push_back(Json::parse(kernel.json));
            all.back()["source"] = kernel.source;
        }
    }
    return all;
}

Json target_names_json(const auto& targets) {
    return list(targets, [](Target target) { return target.name(); });
}

Json file_json(const FileDigest& file) {
    constexpr auto changes = std::to_array<std::string_view>({"", "added", "deleted", "moved"});
    return {{"source", file.source},
            {"status", file.status_name()},
            {"message", file.error ? Json(file.error->message) : Json()},
            {"change", null_if_unset(changes.at(static_cast<std::size_t>(file.change)))},
            {"moved_from", null_if_unset(file.moved_from)},
            {"toolkit", null_if_unset(file.toolkit)},
            {"targets", target_names_json(file.targets)},
            {"compile_commands", null_if_unset(file.database.string())},
            {"dropped_flags", list(file.dropped_flags, dropped_flag_json)},
            {"cached", file.from_cache},
            {"before_link", file.is_before_link},
            {"diagnostics", list(file.diagnostics, diagnostic_json)}};
}

Json side_json(const DigestSide& side) {
    return {{"label", side.label}, {"commit", null_if_unset(side.commit)}};
}

}  // namespace

Json pairs_json(const Digest& digest) {
    std::vector<const PairDigest*> pairs;
    for (const FileDigest& file : digest.files) {
        for (const PairDigest& pair : file.pairs) pairs.push_back(&pair);
    }
    // A comparison of two files lists first the pairs that changed most.
    std::ranges::stable_sort(pairs, std::greater{}, &PairDigest::verdict);
    if (digest.is_project) {
        std::ranges::stable_sort(pairs, std::greater{}, &PairDigest::weight);
        std::ranges::stable_sort(pairs, {}, &PairDigest::standing);
    }
    return list(pairs, [&digest](const PairDigest* pair) {
        Json json = Json::parse(pair->json);
        if (!digest.is_project) return json;
        json["source"] = pair->b.source;
        json["standing"] = to_string(pair->standing);
        json["a"]["source"] = pair->a.source;
        json["b"]["source"] = pair->b.source;
        return json;
    });
}

void add_project(Json& json, const Digest& digest) {
    std::set<std::string> toolkits;
    std::set<Target> targets;
    std::vector<std::string> caveats = digest.notes;
    for (const FileDigest& file : digest.files) {
        if (!file.toolkit.empty()) toolkits.insert(file.toolkit);
        targets.insert(file.targets.begin(), file.targets.end());
        for (const std::string& caveat : file.caveats) caveats.push_back(fmt::format("{}: {}", file.source, caveat));
    }
    json["source"] = digest.root.string();
    json["files"] = list(digest.files, file_json);
    json["left_out"] = digest.left_out;
    json["caveats"] = caveats;
    if (!digest.sides) {
        json["toolkit"] = toolkits.size() == 1 ? Json(*toolkits.begin()) : Json();
        json["arch"] = targets.size() == 1 ? Json(targets.begin()->name()) : Json();
        json["targets"] = target_names_json(targets);
        json["kernels"] = digested_kernels_json(digest, &FileDigest::kernels);
        json["functions"] = digested_kernels_json(digest, &FileDigest::functions);
        return;
    }
    json["a"] = side_json(digest.sides->first);
    json["b"] = side_json(digest.sides->second);
    json["changes"] = list(digest.factors, factor_json);
    json["only_a"] = digested_kernels_json(digest, &FileDigest::only_a);
    json["only_b"] = digested_kernels_json(digest, &FileDigest::kernels);
    json["pairs"] = pairs_json(digest);
    json["builds_for_causes"] = digest.builds_for_causes;
}

}  // namespace warpbench
