#include "model/units.hpp"
#include "names/labels.hpp"
#include "report/check/check_report.hpp"
#include "report/digest/page_parts.hpp"
#include "report/digest/pages.hpp"

#include <algorithm>
#include <map>

namespace warpbench {
namespace {

using PairDigests = std::vector<const PairDigest*>;

PairDigests pairs_with(const Digest& digest, Standing standing) {
    PairDigests pairs;
    for (const FileDigest& file : digest.files) {
        for (const PairDigest& pair : file.pairs) {
            if (pair.standing == standing) pairs.push_back(&pair);
        }
    }
    std::ranges::stable_sort(pairs, std::greater{}, &PairDigest::weight);
    return pairs;
}

std::string figure_or_change(const std::string& a, const std::string& b) {
    return a == b ? a : fmt::format("{} to {}", a, b);
}

PageSection pairs_section(const Digest& digest, std::string title, PageSection::Rank rank, const PairDigests& pairs) {
    // A figure has a column if it differs in any of these pairs.
    std::vector<GuardedFigure> figures;
    TextRow titles;
    for (const GuardedFigure figure : built_figures) {
        const auto differs = [figure](const PairDigest* pair) {
            return pair->a.figure(figure) != pair->b.figure(figure);
        };
        if (figure != GuardedFigure::registers && std::ranges::none_of(pairs, differs)) continue;
        figures.push_back(figure);
        titles.emplace_back(title_of(figure));
    }
    titles.emplace_back("Instructions");
    const bool has_verdicts =
        std::ranges::any_of(pairs, [](const PairDigest* pair) { return pair->verdict != VerdictKind::different; });
    if (has_verdicts) titles.emplace_back("Code");

    const KernelColumns columns(digest);
    PageSection section = columns.section(std::move(title), rank, titles);
    for (const PairDigest* pair : pairs) {
        TextRow row = columns.row(pair->b.kernel.label, pair->b.source, pair->b.target);
        for (const GuardedFigure figure : figures) {
            row.push_back(figure_or_change(guarded_value_text(figure, pair->a.figure(figure)),
                                           guarded_value_text(figure, pair->b.figure(figure))));
        }
        row.push_back(figure_or_change(format_figure(pair->a.kernel.resources.instructions, Unit::count),
                                       format_figure(pair->b.kernel.resources.instructions, Unit::count)));
        if (has_verdicts) row.emplace_back(to_string(pair->verdict));
        section.rows.push_back(std::move(row));
    }
    return section;
}

/// The instances of a template often have one answer, which is then given once.
PageSection answers_section(std::string title, PageSection::Rank rank, const PairDigests& pairs) {
    std::vector<const PairDigest*> firsts;
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> sharers;
    // An answer that names a line holds only for its own source.
    const auto key_of = [](const PairDigest* pair) {
        const std::string_view source = pair->b.source;
        return std::pair<std::string_view, std::string_view>(contains(pair->answer, "line") ? source : "",
                                                             pair->answer);
    };
    for (const PairDigest* pair : pairs) {
        std::size_t& pairs_with_answer = sharers[key_of(pair)];
        if (pairs_with_answer == 0) firsts.push_back(pair);
        ++pairs_with_answer;
    }
    PageSection section{std::move(title), rank};
    for (const PairDigest* pair : firsts) {
        const std::size_t more = sharers.at(key_of(pair)) - 1;
        section.items.push_back({fmt::format("{}{}: {}", shortened(pair->b.kernel.label),
                                             more > 0 ? fmt::format(" and {} more", more) : "", pair->answer)});
    }
    return section;
}

std::vector<const KernelDigest*> kernels_in(const Digest& digest, std::vector<KernelDigest> FileDigest::* side) {
    std::vector<const KernelDigest*> kernels;
    for (const FileDigest& file : digest.files) {
        for (const KernelDigest& kernel : file.*side) kernels.push_back(&kernel);
    }
    std::ranges::stable_sort(kernels, std::greater{},
                             [](const KernelDigest* each) { return each->figure(GuardedFigure::spills); });
    return kernels;
}

PageSection moves_section(const Digest& digest) {
    PageSection section{"Moved", PageSection::Rank::minor, {"From", "To", "Kernels"}, 2};
    for (const FileDigest& file : digest.files) {
        std::map<std::string, std::size_t> from;
        for (const PairDigest& pair : file.pairs) {
            if (digest.is_project && pair.a.source != pair.b.source) ++from[pair.a.source];
        }
        for (const auto& [source, kernels] : from)
            section.rows.push_back({source, file.source, std::to_string(kernels)});
    }
    return section;
}

/// Names the toolkit and the target, each only if it is the same on both sides.
std::string shared_config_text(const Digest& digest) {
    Digest shared;
    for (const FileDigest& file : digest.files) {
        FileDigest& config = shared.files.emplace_back();
        if (std::ranges::count(digest.factors, Factor::Kind::toolkit, &Factor::kind) == 0)
            config.toolkit = file.toolkit;
        if (std::ranges::count(digest.factors, Factor::Kind::arch, &Factor::kind) == 0) config.targets = file.targets;
    }
    const std::string text = configs_text(shared);
    return text.empty() ? "" : "; both " + text;
}

}  // namespace

Page comparison_page(const Digest& digest) {
    using enum PageSection::Rank;
    const PairDigests worse = pairs_with(digest, Standing::worse);
    const PairDigests better = pairs_with(digest, Standing::better);
    const PairDigests changed = pairs_with(digest, Standing::changed);
    const PairDigests same = pairs_with(digest, Standing::same);
    const auto only_a = kernels_in(digest, &FileDigest::only_a);
    const auto only_b = kernels_in(digest, &FileDigest::kernels);
    const auto unknown =
        static_cast<std::size_t>(std::ranges::count(changed, VerdictKind::unknown, &PairDigest::verdict));

    Page page{fmt::format("{}: {} (A) against {} (B){}", subject_of(digest), digest.sides->first.label,
                          digest.sides->second.label, shared_config_text(digest))};
    if (digest.is_project) page.totals.push_back(files_total(digest));
    const std::size_t pairs = worse.size() + better.size() + changed.size() + same.size();
    std::string total =
        Tally()
            .add(worse.size(), "got worse")
            .add(better.size(), "got better")
            .add(changed.size() - unknown, "changed but is no better or worse", "changed but are no better or worse")
            .add(unknown, "could not be judged")
            .add(same.size(), "is identical", "are identical")
            .after(grouped_count(pairs, "kernel") + " compared");
    if (!only_b.empty()) total += fmt::format("; {} only in B", only_b.size());
    if (!only_a.empty()) total += fmt::format("; {} only in A", only_a.size());
    const bool is_all_unaffected = digest.count(FileStatus::unaffected) == digest.files.size();
    page.totals.push_back(
        is_all_unaffected ? "no kernel was compared, because these files and their headers are the same on both sides"
                          : total);

    // The other changes are main sections only if nothing got worse.
    const PageSection::Rank lesser = worse.empty() ? main : minor;
    page.sections.push_back(pairs_section(digest, "Got worse", main, worse));
    page.sections.push_back(answers_section("Why", main, worse));
    add_findings_sections(page, digest, "New ");
    page.sections.push_back(pairs_section(digest, "Got better", lesser, better));
    page.sections.push_back(pairs_section(digest, "Changed, but no better or worse", lesser, changed));
    PairDigests others = better;
    others.insert(others.end(), changed.begin(), changed.end());
    page.sections.push_back(answers_section("What changed", worse.empty() ? minor : on_request, others));
    page.sections.push_back(kernels_section(digest, "Only in B", lesser, only_b));
    page.sections.push_back(kernels_section(digest, "Only in A", lesser, only_a));
    page.sections.push_back(moves_section(digest));
    page.sections.push_back(pairs_section(digest, "Identical", on_request, same));
    add_closing_sections(page, digest);
    page.hint = digest.is_project
                    ? "--all lists everything. Compare one file with --kernel to see a kernel's changes and code."
                    : "--all gives the whole report. --kernel gives one kernel's changes and code.";
    return page;
}

}  // namespace warpbench
