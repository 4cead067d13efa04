#include "report/check/check_report.hpp"

#include "model/units.hpp"
#include "names/labels.hpp"
#include "report/first_few.hpp"
#include "report/markdown.hpp"
#include "report/text_table.hpp"

#include <algorithm>
#include <cmath>

namespace warpbench {
namespace {

constexpr std::size_t lines_shown = 5;
// A comment on GitHub may have 65,536 characters.
constexpr std::size_t most_in_markdown = 40;

/// A traced figure has a column only where a budget asks for it.
std::vector<GuardedFigure> figures_in_table(const CheckOutcome& outcome) {
    std::vector<GuardedFigure> figures;
    std::ranges::copy_if(all_guarded, std::back_inserter(figures), [&outcome](GuardedFigure figure) {
        return !needs_a_trace(figure) || std::ranges::any_of(outcome.kernels, [figure](const CheckedKernel& kernel) {
            return std::ranges::count(kernel.traced, figure, &TracedFigure::figure) > 0;
        });
    });
    return figures;
}

TextRow check_columns(std::span<const GuardedFigure> figures) {
    TextRow row{"Kernel", "Target"};
    row.reserve(row.size() + figures.size());
    for (const GuardedFigure figure : figures) row.emplace_back(title_of(figure));
    return row;
}

/// Gives the worst of a kernel's launches, or "?" if one of them went unchecked.
std::string traced_figure_text(GuardedFigure figure, const CheckedKernel& kernel) {
    std::optional<double> worst;
    for (const TracedFigure& each : kernel.traced) {
        if (each.figure != figure) continue;
        if (!each.value) return "?";
        worst = std::max(worst, each.value);
    }
    return guarded_value_text(figure, worst);
}

/// Writes what a trace says of a breach, one sentence for each of the first findings.
std::vector<std::string> breach_findings(const Breach& breach) {
    std::vector<std::string> sentences;
    sentences.reserve(lines_shown);
    for (const Finding& finding : first_few(breach.findings, lines_shown)) {
        const std::string line = finding.place.line == 0 ? "" : fmt::format("line {}: ", finding.place.line);
        sentences.push_back(fmt::format("{}{} [{}]", line, finding.message, to_string(finding.id)));
    }
    return sentences;
}

/// Returns a kernel's row of the table. A breach is written with its limit, as in "40 > 32", between two `marks`.
TextRow check_row(const CheckedKernel& kernel, std::span<const GuardedFigure> figures, std::string name,
                  std::string_view marks) {
    TextRow row{std::move(name), kernel.target.name()};
    for (const GuardedFigure figure : figures) {
        row.push_back(needs_a_trace(figure) ? traced_figure_text(figure, kernel)
                                            : guarded_value_text(figure, value_of(figure, kernel.summary)));
        const auto breach = std::ranges::find(kernel.breaches, figure, &Breach::figure);
        if (breach == kernel.breaches.end()) continue;
        // Of several launches, the one that broke its limit need not be the one with the lowest occupancy.
        row.back() =
            fmt::format("{0}{1} {2} {3}{0}", marks, guarded_value_text(figure, breach->value),
                        figure == GuardedFigure::occupancy ? '<' : '>', guarded_value_text(figure, breach->limit));
    }
    return row;
}

std::string check_title(const CheckOutcome& outcome) {
    return outcome.source + (outcome.toolkit_version.empty() ? "" : ": CUDA " + outcome.toolkit_version);
}

std::string quoted_lines_text(const Breach& breach, std::string_view indent, const fs::path& folder) {
    std::string text;
    for (const auto& [place, code] : first_few(breach.lines, lines_shown)) {
        const fs::path relative = fs::path(place.file).lexically_relative(folder);
        const bool is_inside = !relative.empty() && *relative.begin() != "..";
        const fs::path shown = is_inside ? relative : fs::path(place.file).filename();
        const auto line = fmt::format("{}:{}  {}", shown.string(), place.line, shortened(code));
        text += fmt::format("{}{}\n", indent, trim(on_one_line(line)));
    }
    if (breach.lines.size() > lines_shown)
        text += fmt::format("{}and {} more\n", indent, breach.lines.size() - lines_shown);
    return text;
}

std::string limits_text(const CheckOutcome& outcome) {
    const std::size_t limits = outcome.limits();
    if (const std::size_t broken = outcome.breaches(); broken > 0)
        return fmt::format("{} of {} {} broken", broken, count_of(limits, "limit"), broken == 1 ? "is" : "are");
    if (limits == 0) return "no limit was checked";
    return limits == 1 ? "the limit holds" : fmt::format("all {} limits hold", limits);
}

}  // namespace

std::string_view title_of(GuardedFigure figure) {
    constexpr auto titles = std::to_array<std::string_view>(
        {"Registers", "Spills", "Stack", "Shared", "Occupancy", "Sector waste", "Bank waste", "Hazards"});
    return titles.at(static_cast<std::size_t>(figure));
}

std::string guarded_value_text(GuardedFigure figure, std::optional<double> value) {
    if (!value) return "-";
    if (figure == GuardedFigure::occupancy) return fmt::format("{:.3g}%", 100 * *value);
    // A waste is rounded up, so that it passes a budget that was copied from here.
    if (is_a_waste(figure)) return fmt::format("{:g}", std::ceil(*value * 1000 - 1e-9) / 1000);
    const bool is_count = figure == GuardedFigure::registers || figure == GuardedFigure::hazards;
    return format_figure(static_cast<std::int64_t>(*value), is_count ? Unit::count : Unit::bytes);
}

std::string breach_text(const CheckedKernel& kernel, const Breach& breach) {
    const bool is_floor = breach.figure == GuardedFigure::occupancy;
    const std::string limit = guarded_value_text(breach.figure, breach.limit);
    std::string against;
    if (breach.budget) {
        against = fmt::format("{} the budget of {}", is_floor ? "under" : "over", limit);
        if (!breach.budget->empty()) against += fmt::format(" in [budget.{}]", *breach.budget);
    } else {
        against = fmt::format("{} from {} in the baseline", is_floor ? "down" : "up", limit);
    }
    const std::string launch = breach.launch.empty() ? "" : fmt::format(" with the launch '{}'", breach.launch);
    return fmt::format("{} on {}: {} {}{}{}, {}", kernel.name, kernel.target.name(), to_string(breach.figure),
                       guarded_value_text(breach.figure, breach.value),
                       breach.is_scaled ? " (scaled up from sampled blocks)" : "", launch, against);
}

std::string tally_text(const CheckOutcome& outcome) {
    std::vector<std::string> left_out;
    for (const auto kind : {Unchecked::Kind::kernel, Unchecked::Kind::target, Unchecked::Kind::figure,
                            Unchecked::Kind::module, Unchecked::Kind::file}) {
        if (outcome.count(kind) > 0) left_out.push_back(count_of(outcome.count(kind), to_string(kind)));
    }
    if (const std::size_t entries = outcome.count(Unchecked::Kind::database_entry); entries > 0)
        left_out.push_back(fmt::format("{} database {}", entries, entries == 1 ? "entry" : "entries"));
    std::string text = limits_text(outcome);
    if (!left_out.empty()) text += fmt::format("; {} went unchecked", join_with_and(left_out));
    if (const std::size_t gone = outcome.count(Unchecked::Kind::gone_kernel); gone > 0)
        text += fmt::format("; {} of the baseline {} gone", count_of(gone, "kernel"), gone == 1 ? "is" : "are");
    return text;
}

std::vector<std::string> check_notes(const CheckOutcome& outcome, std::size_t most_unchecked) {
    std::vector<std::string> notes = outcome.notes;
    for (const Unchecked& each : first_few(outcome.unchecked, most_unchecked)) notes.push_back(each.message);
    if (outcome.unchecked.size() > most_unchecked)
        notes.push_back(
            fmt::format("{} more went unchecked, which --json lists", outcome.unchecked.size() - most_unchecked));
    return notes;
}

std::string check_text(const CheckOutcome& outcome) {
    const std::vector<GuardedFigure> figures = figures_in_table(outcome);
    std::vector<TextRow> rows{check_columns(figures)};
    std::string breaches;
    for (const CheckedKernel& kernel : outcome.kernels) {
        rows.push_back(check_row(kernel, figures, kernel.name, ""));
        for (const Breach& breach : kernel.breaches) {
            const Place at = breach.lines.empty() ? Place{} : breach.lines.front().place;
            breaches += fmt::format("\n{}error: {}\n", at.line == 0 ? "" : fmt::format("{}:{}: ", at.file, at.line),
                                    breach_text(kernel, breach));
            for (const auto& sentence : breach_findings(breach)) breaches += fmt::format("    {}\n", sentence);
            if (at.line != 0)
                breaches += fmt::format("    {} at:\n{}", breach.lines_are, quoted_lines_text(breach, "    ", {}));
        }
    }
    return fmt::format("{}, {}\n\n{}{}", check_title(outcome), tally_text(outcome), text_table(rows, 2), breaches);
}

std::string check_markdown(const std::string& source, const Error& error) {
    return fmt::format("### Failed: {} could not be checked\n\n{}", markdown_escaped(source),
                       fenced("", error.message + '\n'));
}

std::string check_markdown(const CheckOutcome& outcome, const fs::path& folder, PageLength length) {
    const std::size_t most = most_shown(length, most_in_markdown);
    const std::vector<GuardedFigure> figures = figures_in_table(outcome);
    const std::vector<std::string> alignments(figures.size(), "--:");
    std::string text = fmt::format("### {}: {}, {}\n\n| {} |\n|---|---|{}|\n", outcome.passes() ? "Passed" : "Failed",
                                   markdown_escaped(check_title(outcome)), tally_text(outcome),
                                   join(check_columns(figures), " | "), join(alignments, "|"));
    std::vector<const CheckedKernel*> kernels;
    kernels.reserve(outcome.kernels.size());
    for (const CheckedKernel& kernel : outcome.kernels) kernels.push_back(&kernel);
    std::ranges::stable_partition(kernels, [](const CheckedKernel* kernel) { return !kernel->breaches.empty(); });
    kernels.resize(std::min(most, kernels.size()));
    for (const CheckedKernel* kernel : kernels) {
        const TextRow row = check_row(*kernel, figures, markdown_escaped(kernel->name), "**");
        text += fmt::format("| {} |\n", join(row, " | "));
    }
    if (kernels.size() < outcome.kernels.size())
        text += fmt::format("\nAnd {} more.\n", outcome.kernels.size() - kernels.size());
    std::size_t shown = 0;
    for (const CheckedKernel* kernel : kernels) {
        for (const Breach& breach : kernel->breaches) {
            if (shown == most) break;
            ++shown;
            text += fmt::format("\n**{}.**", markdown_escaped(breach_text(*kernel, breach)));
            if (breach.lines.empty()) {
                text += '\n';
            } else {
                text +=
                    fmt::format(" {} at:\n\n{}", breach.lines_are, fenced("", quoted_lines_text(breach, "", folder)));
            }
            if (!breach.findings.empty()) text += '\n';
            for (const auto& sentence : breach_findings(breach))
                text += fmt::format("- {}\n", markdown_escaped(sentence));
        }
    }
    if (shown < outcome.breaches())
        text += fmt::format("\nAnd {} more broken, which --all lists.\n", outcome.breaches() - shown);
    for (const auto& note : check_notes(outcome, most)) text += fmt::format("\nNote: {}.\n", markdown_escaped(note));
    return text;
}

}  // namespace warpbench
