#include "names/labels.hpp"
#include "report/check/check_report.hpp"
#include "report/digest/page_parts.hpp"
#include "report/digest/pages.hpp"
#include "report/first_few.hpp"

#include <algorithm>
#include <map>

namespace warpbench {
namespace {

PageItem breach_item(const CheckedKernel& kernel, const Breach& breach, const Digest& digest) {
    constexpr std::size_t most_lines = 2;
    const auto place_of = [&digest](const Place& place) {
        return fmt::format("{}:{}", digest.shown_path(place.file), place.line);
    };
    std::string place = breach.lines.empty() ? kernel.source : place_of(breach.lines.front().place);
    std::string text = fmt::format("{}{}error: {}", place, place.empty() ? "" : ": ", breach_text(kernel, breach));
    // A kernel in a header may be built through several sources.
    if (!kernel.source.empty() && !place.starts_with(kernel.source)) text += fmt::format(" (in {})", kernel.source);
    PageItem item{std::move(text)};
    for (const Finding& finding : first_few(breach.findings, most_lines)) item.details.push_back(finding.message);
    for (const QuotedLine& line : first_few(breach.lines, most_lines))
        item.details.push_back(
            fmt::format("{} at {}: {}", breach.lines_are, place_of(line.place), shortened(line.text)));
    return item;
}

PageSection breaches_section(const Digest& digest) {
    std::vector<std::pair<const CheckedKernel*, const Breach*>> breaches;
    for (const CheckedKernel& kernel : digest.check->kernels) {
        for (const Breach& breach : kernel.breaches) breaches.emplace_back(&kernel, &breach);
    }
    // Hazards and spills come first. Registers come last, because they are the commonest breach and matter least.
    std::ranges::stable_sort(breaches, std::greater{}, [](const auto& each) {
        const Breach& breach = *each.second;
        return std::tuple(breach.figure == GuardedFigure::hazards, breach.figure == GuardedFigure::spills,
                          breach.figure != GuardedFigure::registers, std::abs(breach.value - breach.limit));
    });
    PageSection section{"Broken limits"};
    for (const auto& [kernel, breach] : breaches) section.items.push_back(breach_item(*kernel, *breach, digest));
    return section;
}

PageSection unchecked_section(const CheckOutcome& outcome) {
    std::map<std::string_view, std::vector<std::string>> sources;
    for (const Unchecked& each : outcome.unchecked) sources[each.message].push_back(each.source);
    PageSection section{"Unchecked"};
    for (const Unchecked& each : outcome.unchecked) {
        // Extracting the entry lists each message only once, in the order in which the messages first appear.
        const auto found = sources.extract(each.message);
        if (found.empty()) continue;
        section.items.push_back(
            {each.source.empty() ? each.message : fmt::format("{}: {}", first_few_text(found.mapped()), each.message)});
    }
    return section;
}

PageSection checked_kernels_section(const Digest& digest) {
    const KernelColumns columns(digest);
    TextRow titles;
    for (const GuardedFigure figure : built_figures) titles.emplace_back(title_of(figure));
    PageSection section = columns.section("Kernels", PageSection::Rank::on_request, titles);
    for (const CheckedKernel& kernel : digest.check->kernels) {
        TextRow row = columns.row(kernel.name, kernel.source, kernel.target);
        for (const GuardedFigure figure : built_figures)
            row.push_back(guarded_value_text(figure, value_of(figure, kernel.summary)));
        section.rows.push_back(std::move(row));
    }
    return section;
}

}  // namespace

Page check_page(const Digest& digest) {
    const CheckOutcome& outcome = *digest.check;
    const bool passes = outcome.passes() && digest.count(FileStatus::failed) == 0;
    Page page{fmt::format("{}: {}, {}", passes ? "Passed" : "Failed", subject_of(digest), configs_text(digest))};
    if (digest.is_project) page.totals.push_back(files_total(digest));
    page.totals.push_back(fmt::format("{}: {}", grouped_count(outcome.kernels.size(), "kernel"), tally_text(outcome)));
    page.sections = {breaches_section(digest), unchecked_section(outcome), checked_kernels_section(digest)};
    add_closing_sections(page, digest);
    page.hint = "--all lists everything.";
    return page;
}

}  // namespace warpbench
