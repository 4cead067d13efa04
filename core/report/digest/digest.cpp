#include "report/digest/digest.hpp"

#include "inspect/kernel_summary.hpp"
#include "report/comparison/answer.hpp"
#include "report/comparison/comparison_json.hpp"
#include "report/digest/standing.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

Finding without_evidence(Finding finding) {
    // Unlike `clear`, this frees the memory.
    finding.evidence = std::vector<Evidence>();
    return finding;
}

std::string kept_json(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

KernelDigest side_digest(const ComparedKernel& side, const InspectionWithBlocks& inspected, const std::string& source) {
    KernelDigest digest = digest_of(side.kernel, inspected, source, JsonUse::left_out);
    if (side.occupancy) digest.occupancy = side.occupancy->fraction();
    digest.findings.clear();
    return digest;
}

PairDigest pair_digest(const KernelPair& pair, const Comparison& comparison, const std::string& source_a,
                       const std::string& source_b, JsonUse json) {
    PairDigest digest{side_digest(*pair.a, comparison.a, source_a), side_digest(*pair.b, comparison.b, source_b),
                      pair.code.kind};
    judge_standing(digest, pair);
    if (digest.standing != Standing::same) digest.answer = answer_text(pair, comparison);
    for (const Change& change : pair.changes) {
        if (change.trend != Trend::appeared) continue;
        digest.new_findings.push_back(without_evidence(change.one_sided.value_or(change)));
    }
    if (json == JsonUse::kept) digest.json = kept_json(pair_json(pair, comparison));
    return digest;
}

}  // namespace

std::optional<double> KernelDigest::figure(GuardedFigure which) const {
    if (which == GuardedFigure::occupancy) return occupancy;
    SweptKernel figures;
    figures.resources = kernel.resources;
    figures.callees = callees;
    return value_of(which, figures);
}

std::size_t KernelDigest::warnings() const {
    return static_cast<std::size_t>(std::ranges::count(findings, Severity::warning, &Finding::severity));
}

KernelDigest digest_of(const Function& kernel, const InspectionWithBlocks& inspected, const std::string& source,
                       JsonUse json) {
    const Inspection& inspection = inspected.inspection;
    const Build& build = *inspection.build;
    KernelDigest digest{source, kernel, build.config.target};
    digest.callees = callee_use(build, kernel, *inspection.ptx);
    if (const auto occupancy = inspected.occupancy(kernel)) digest.occupancy = occupancy->fraction();
    if (const auto found = inspection.findings.find(kernel.name); found != inspection.findings.end())
        digest.place = found->second.place;
    if (kernel.inside.empty()) {
        SiftedFindings sifted = inspected.sift(inspected.findings(kernel), kernel);
        for (Finding& finding : sifted.reported) digest.findings.push_back(without_evidence(std::move(finding)));
        digest.silenced = sifted.silenced.size();
    }
    if (json == JsonUse::kept) {
        Json described = function_json(kernel, build, &inspected);
        // Without a disassembly the rules have not run, and an empty list would claim that they found nothing.
        if (!inspection.sass && !inspection.sass_error) described["findings"] = Json();
        digest.json = kept_json(described);
    }
    return digest;
}

std::string_view to_string(Standing standing) {
    constexpr auto names = std::to_array<std::string_view>({"worse", "better", "changed", "same"});
    return names.at(static_cast<std::size_t>(standing));
}

std::string_view FileDigest::status_name() const {
    if (error) return to_string(error->kind);
    constexpr auto names = std::to_array<std::string_view>({"ok", "no_kernels", "unaffected"});
    return names.at(static_cast<std::size_t>(status));
}

void FileDigest::set_failed(Error why) {
    status = FileStatus::failed;
    error = std::move(why);
}

void FileDigest::describe(const Build& build) {
    toolkit = build.toolkit_version;
    add_once(targets, build.config.target);
    is_before_link = build.is_before_link;
    for (const Diagnostic& diagnostic : build.diagnostics) add_once(diagnostics, diagnostic);
}

void FileDigest::add_kernels(const Build& shown, const InspectionWithBlocks& inspected, JsonUse json) {
    for (const Function& kernel : shown.kernels) kernels.push_back(digest_of(kernel, inspected, source, json));
    for (const Function& function : shown.functions) functions.push_back(digest_of(function, inspected, source, json));
    for (const std::string& caveat : inspected.caveats) add_once(caveats, caveat);
}

void FileDigest::add_comparison(const Comparison& comparison, const std::string& source_a, JsonUse json) {
    for (const KernelPair& pair : comparison.pairs)
        pairs.push_back(pair_digest(pair, comparison, source_a, source, json));
    for (const Function* kernel : comparison.only_a) only_a.push_back(digest_of(*kernel, comparison.a, source_a, json));
    for (const Function* kernel : comparison.only_b) kernels.push_back(digest_of(*kernel, comparison.b, source, json));
    const auto rests_on_assumed_block = [](const KernelPair& pair) {
        const std::optional<Occupancy>& a = pair.a->occupancy;
        const std::optional<Occupancy>& b = pair.b->occupancy;
        return pair.block_is_assumed && a && b && a->fraction() != b->fraction();
    };
    if (std::ranges::any_of(comparison.pairs, rests_on_assumed_block)) {
        add_once(caveats, fmt::format("where the block size is not known, the occupancy assumes {} threads",
                                      assumed_block_threads));
    }
    for (const Factor& factor : comparison.factors) add_once(factors, factor);
    for (const std::string& caveat : comparison.caveats) add_once(caveats, caveat);
}

std::size_t Digest::count(FileStatus status) const {
    return static_cast<std::size_t>(std::ranges::count(files, status, &FileDigest::status));
}

bool Digest::code_differs() const {
    if (has_uncompared_changes) return true;
    const auto differs = [](const PairDigest& pair) { return pair.verdict != VerdictKind::identical; };
    return std::ranges::any_of(files, [&differs](const FileDigest& file) {
        return !file.kernels.empty() || !file.only_a.empty() || std::ranges::any_of(file.pairs, differs);
    });
}

std::optional<Error> Digest::failure() const {
    const auto first = std::ranges::find(files, FileStatus::failed, &FileDigest::status);
    if (first == files.end()) return std::nullopt;
    const std::size_t failed = count(FileStatus::failed);
    return Error{first->error->kind,
                 fmt::format("{} of {} failed{} {}: {}", failed, count_of(files.size(), "file"),
                             failed == 1 ? ":" : ". The first:", first->source, first->error->message)};
}

std::string Digest::shown_path(const fs::path& file) const {
    if (lies_within(file, root)) return file.lexically_relative(root);
    // The compiler resolves the symlinks in a source's folder.
    const fs::path real_root = real_path(root);
    return lies_within(file, real_root) ? file.lexically_relative(real_root) : file;
}

Digest digest_of_file(const Build& build) {
    const fs::path& path = build.snapshot.path;
    const fs::path here = absolute_path(".");
    Digest digest{.root = lies_within(path, here) ? here : path.parent_path()};
    digest.files.push_back({.source = digest.shown_path(path), .path = path});
    digest.files.front().describe(build);
    if (!build.ok()) digest.files.front().set_failed(build.first_error());
    return digest;
}

Digest digest_of(const Comparison& comparison, JsonUse json) {
    Digest digest = digest_of_file(*comparison.b.inspection.build);
    digest.files.front().add_comparison(comparison, digest.shown_path(comparison.a.inspection.build->snapshot.path),
                                        json);
    const auto [label_a, label_b] = side_labels(comparison.factors);
    digest.sides = {{label_a}, {label_b}};
    digest.factors = comparison.factors;
    digest.builds_for_causes = comparison.builds_for_causes;
    return digest;
}

}  // namespace warpbench
