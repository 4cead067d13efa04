#include "report/digest/sarif.hpp"

#include "project/project_folders.hpp"
#include "report/check/check_report.hpp"
#include "report/comparison/comparison_words.hpp"
#include "report/digest/line_findings.hpp"
#include "report/json_values.hpp"
#include "report/sentences.hpp"

#include <algorithm>
#include <map>

namespace warpbench {
namespace {

std::string uri_path(std::string_view path) {
    std::string uri;
    for (const char c : path) {
        const bool is_plain = is_word_char(c) || contains("/.-~", {&c, 1});
        uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return uri;
}

/// SARIF reads square brackets in a message as a link, and braces as a placeholder.
std::string sarif_escaped(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        if (c == '[' || c == ']') escaped += '\\';
        if (c == '{' || c == '}') escaped += c;
        escaped += c;
    }
    return escaped;
}

fs::path top_of_repository_or(const fs::path& root) {
    for (fs::path folder = root; folder.has_relative_path(); folder = folder.parent_path()) {
        if (is_top_of_repository(folder)) return folder;
    }
    return root;
}

class SarifRun {
public:
    explicit SarifRun(const Digest& digest) : top_(real_path(top_of_repository_or(digest.root))) {}

    /// Adds a result. If `place` is outside the repository, the result goes on the line of `source` that leads there.
    void add(const std::string& rule, const std::string& description, Severity severity, const std::string& message,
             const Place& place, const fs::path& source) {
        const auto [entry, is_new] = rule_indices_.try_emplace(rule, rules_.size());
        if (is_new) rules_.push_back({{"id", rule}, {"shortDescription", {{"text", description}}}});
        const bool is_in_repository = place.line != 0 && lies_within(real_path(place.file), top_);
        const fs::path file = real_path(is_in_repository ? fs::path(place.file) : source);
        Json artifact{{"uri", "file://" + uri_path(file.native())}};
        if (lies_within(file, top_))
            artifact = {{"uri", uri_path(file.lexically_relative(top_).native())}, {"uriBaseId", "SRCROOT"}};
        const int line = std::max(1, is_in_repository ? place.line : place.source_line);
        const Json location{{"physicalLocation", {{"artifactLocation", artifact}, {"region", {{"startLine", line}}}}}};
        results_.push_back({{"ruleId", rule},
                            {"ruleIndex", entry->second},
                            {"level", to_string(severity)},
                            {"message", {{"text", sarif_escaped(message)}}},
                            {"locations", Json::array({location})}});
    }

    Json finish(bool succeeded) const {
        const Json driver{{"name", "Warpbench"}, {"version", WARPBENCH_VERSION}, {"rules", rules_}};
        return {{"tool", {{"driver", driver}}},
                {"invocations", Json::array({Json{{"executionSuccessful", succeeded}}})},
                {"originalUriBaseIds", {{"SRCROOT", {{"uri", "file://" + uri_path((top_ / "").native())}}}}},
                {"results", results_}};
    }

private:
    fs::path top_;
    std::map<std::string, std::size_t> rule_indices_;
    Json rules_ = Json::array();
    Json results_ = Json::array();
};

void add_failed_files(SarifRun& run, const Digest& digest) {
    for (const FileDigest& file : digest.files) {
        if (!file.error) continue;
        const auto first = std::ranges::find(file.diagnostics, Severity::error, &Diagnostic::severity);
        const Place place =
            first == file.diagnostics.end() ? Place{} : Place{first->file, first->line, first->source_line};
        run.add("build-failed", "A source could not be built or checked", Severity::error,
                fmt::format("{}: {}", file.source, file.error->message), place, file.path);
    }
}

void add_check_results(SarifRun& run, const Digest& digest) {
    const auto path_of = [&digest](const std::string& source) {
        return source.empty() && !digest.files.empty() ? digest.files.front().path : digest.root / source;
    };
    for (const CheckedKernel& kernel : digest.check->kernels) {
        for (const Breach& breach : kernel.breaches) {
            const std::string_view against = breach.budget ? "budget" : "baseline";
            run.add(fmt::format("{}-{}", against, replace_all(to_string(breach.figure), "_", "-")),
                    fmt::format("{} worse than the {} allows", title_of(breach.figure), against), Severity::error,
                    breach_text(kernel, breach), breach.lines.empty() ? Place{} : breach.lines.front().place,
                    path_of(kernel.source));
        }
    }
    if (!digest.check->is_strict) return;
    for (const Unchecked& each : digest.check->unchecked)
        run.add("unchecked", "This went unchecked, which fails under --strict", Severity::error, each.message, {},
                path_of(each.source));
}

}  // namespace

std::string sarif_text(const Digest& digest) {
    SarifRun run(digest);
    add_failed_files(run, digest);
    if (digest.check) add_check_results(run, digest);
    for (const LineFinding& each : findings_by_line(digest)) {
        const Finding& finding = each.finding;
        std::vector<std::string> labels;
        labels.reserve(each.kernels.size());
        for (const KernelDigest* kernel : each.kernels) labels.push_back(kernel->kernel.label);
        std::string message = fmt::format("{} In {}.", as_sentence(finding.message), first_few_text(std::move(labels)));
        if (finding.is_traced) message += " This is from a trace.";
        if (!finding.advice.empty()) message += " Try: " + finding.advice;
        run.add(std::string(to_string(finding.id)), title_of(finding.id), finding.severity, message, finding.place,
                each.file->path);
    }
    const Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", Json::array({run.finish(digest.count(FileStatus::failed) == 0)})}};
    return log.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace warpbench
