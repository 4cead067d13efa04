#include "report/check_report.hpp"

#include "model/units.hpp"
#include "report/markdown.hpp"
#include "report/text_report.hpp"
#include "report/text_table.hpp"

#include <algorithm>

namespace warpbench {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t lines_shown = 5;
// A comment on GitHub may have 65,536 characters.
constexpr std::size_t most_in_markdown = 40;

const Row titles{"Kernel", "Target", "Registers", "Spills", "Stack", "Shared", "Occupancy"};

std::string value_text(Guarded figure, std::optional<double> value) {
    if (!value) return "-";
    if (figure == Guarded::occupancy) return fmt::format("{:.3g}%", 100 * *value);
    return format_figure(static_cast<std::int64_t>(*value), figure == Guarded::registers ? Unit::count : Unit::bytes);
}

/// A broken figure is followed by its limit, and put between `marks`.
Row row_of(const CheckedKernel& kernel, std::string name, std::string_view marks) {
    Row row{std::move(name), kernel.target.name()};
    for (const Guarded figure : all_guarded) {
        row.push_back(value_text(figure, value_of(figure, kernel.summary)));
        const auto breach = std::ranges::find(kernel.breaches, figure, &Breach::figure);
        if (breach == kernel.breaches.end()) continue;
        row.back() = fmt::format("{0}{1} {2} {3}{0}", marks, row.back(), figure == Guarded::occupancy ? '<' : '>',
                                 value_text(figure, breach->limit));
    }
    return row;
}

std::string title_of(const CheckOutcome& outcome) {
    return outcome.source + (outcome.toolkit_version.empty() ? "" : ": CUDA " + outcome.toolkit_version);
}

std::string lines_of(const Breach& breach, std::string_view indent, const fs::path& folder) {
    std::string text;
    for (const auto& [place, code] : std::span(breach.lines).first(std::min(lines_shown, breach.lines.size()))) {
        const fs::path relative = fs::path(place.file).lexically_relative(folder);
        const bool is_inside = !relative.empty() && *relative.begin() != "..";
        const auto line = fmt::format("{}:{}  {}", (is_inside ? relative : fs::path(place.file).filename()).string(),
                                      place.line, shortened(code));
        text += fmt::format("{}{}\n", indent, trim(on_one_line(line)));
    }
    if (breach.lines.size() > lines_shown)
        text += fmt::format("{}and {} more\n", indent, breach.lines.size() - lines_shown);
    return text;
}

}  // namespace

std::string breach_text(const CheckedKernel& kernel, const Breach& breach) {
    const bool is_floor = breach.figure == Guarded::occupancy;
    const std::string limit = value_text(breach.figure, breach.limit);
    const std::string against =
        breach.budget ? fmt::format("{} the budget of {}{}", is_floor ? "under" : "over", limit,
                                    breach.budget->empty() ? "" : fmt::format(" in [budget.{}]", *breach.budget))
                      : fmt::format("{} from {} in the baseline", is_floor ? "down" : "up", limit);
    return fmt::format("{} on {}: {} {}, {}", compact_name(kernel.name), kernel.target.name(), to_string(breach.figure),
                       value_text(breach.figure, breach.value), against);
}

std::string tally_text(const CheckOutcome& outcome) {
    const std::size_t limits = outcome.limits();
    if (const std::size_t broken = outcome.breaches(); broken > 0)
        return fmt::format("{} of {} {} broken", broken, count_of(limits, "limit"), broken == 1 ? "is" : "are");
    if (limits == 0) return "no limit was checked";
    return limits == 1 ? "the limit holds" : fmt::format("all {} limits hold", limits);
}

std::string check_text(const CheckOutcome& outcome) {
    std::vector<Row> rows{titles};
    std::string breaches;
    for (const CheckedKernel& kernel : outcome.kernels) {
        rows.push_back(row_of(kernel, shortened(compact_name(kernel.name)), ""));
        for (const Breach& breach : kernel.breaches) {
            const Place at = breach.lines.empty() ? Place{} : breach.lines.front().place;
            breaches += fmt::format("\n{}error: {}\n", at.line == 0 ? "" : fmt::format("{}:{}: ", at.file, at.line),
                                    breach_text(kernel, breach));
            if (at.line != 0) breaches += fmt::format("    {} at:\n{}", breach.lines_are, lines_of(breach, "    ", {}));
        }
    }
    return fmt::format("{}, {}\n\n{}{}", title_of(outcome), tally_text(outcome), text_table(rows, 2), breaches);
}

std::string check_markdown(const std::string& source, const Error& error) {
    return fmt::format("### Failed: {} could not be checked\n\n{}", escaped(source), fenced("", error.message + '\n'));
}

std::string check_markdown(const CheckOutcome& outcome, const fs::path& folder) {
    std::string text = fmt::format("### {}: {}, {}\n\n| {} |\n|---|---|--:|--:|--:|--:|--:|\n",
                                   outcome.breaches() == 0 ? "Passed" : "Failed", escaped(title_of(outcome)),
                                   tally_text(outcome), join(titles, " | "));
    std::vector<const CheckedKernel*> kernels;
    kernels.reserve(outcome.kernels.size());
    for (const CheckedKernel& kernel : outcome.kernels) kernels.push_back(&kernel);
    std::ranges::stable_partition(kernels, [](const CheckedKernel* kernel) { return !kernel->breaches.empty(); });
    kernels.resize(std::min(most_in_markdown, kernels.size()));
    for (const CheckedKernel* kernel : kernels)
        text +=
            fmt::format("| {} |\n", join(row_of(*kernel, escaped(shortened(compact_name(kernel->name))), "**"), " | "));
    if (kernels.size() < outcome.kernels.size())
        text += fmt::format("\nAnd {} more.\n", outcome.kernels.size() - kernels.size());
    std::size_t shown = 0;
    for (const CheckedKernel* kernel : kernels) {
        for (const Breach& breach : kernel->breaches) {
            if (++shown > most_in_markdown) break;
            text += fmt::format("\n**{}.**", escaped(breach_text(*kernel, breach)));
            text += breach.lines.empty()
                        ? "\n"
                        : fmt::format(" {} at:\n\n{}", breach.lines_are, fenced("", lines_of(breach, "", folder)));
        }
    }
    for (const auto& note : std::span(outcome.notes).first(std::min(most_in_markdown, outcome.notes.size())))
        text += fmt::format("\nNote: {}.\n", escaped(note));
    return text;
}

}  // namespace warpbench
