#include "report/digest/page_parts.hpp"
#include "report/digest/pages.hpp"

#include <algorithm>

namespace warpbench {

Page build_page(const Digest& digest) {
    std::vector<const KernelDigest*> kernels;
    std::size_t silenced = 0;
    for (const FileDigest& file : digest.files) {
        for (const KernelDigest& kernel : file.kernels) {
            kernels.push_back(&kernel);
            silenced += kernel.silenced;
        }
    }
    const auto amount = [](const KernelDigest* kernel, GuardedFigure figure) {
        return kernel->figure(figure).value_or(0);
    };
    std::ranges::stable_sort(kernels, std::greater{}, [&amount](const KernelDigest* kernel) {
        return std::tuple(amount(kernel, GuardedFigure::spills), amount(kernel, GuardedFigure::stack),
                          amount(kernel, GuardedFigure::registers));
    });
    const auto count_with = [&kernels](const auto& has) {
        return static_cast<std::size_t>(std::ranges::count_if(kernels, has));
    };
    const std::size_t spilling =
        count_with([&](const KernelDigest* each) { return amount(each, GuardedFigure::spills) > 0; });
    const std::size_t with_stack =
        count_with([&](const KernelDigest* each) { return amount(each, GuardedFigure::stack) > 0; });
    const std::size_t warned = count_with([](const KernelDigest* each) { return each->warnings() > 0; });
    const bool knows_spills =
        count_with([](const KernelDigest* each) { return !each->figure(GuardedFigure::spills); }) == 0;

    Page page{fmt::format("{}: {}", subject_of(digest), configs_text(digest))};
    if (digest.is_project) page.totals.push_back(files_total(digest));
    if (!digest.is_project && digest.files.front().is_before_link) page.title += ", before the link";
    std::string total = Tally()
                            .add(spilling, "spills", "spill")
                            .add(with_stack, "has a stack", "have a stack")
                            .add(warned, "has a warning", "have warnings")
                            .after(grouped_count(kernels.size(), "kernel"));
    if (spilling == 0 && knows_spills && !kernels.empty()) total += "; none spills";
    if (silenced > 0) total += fmt::format("; {} silenced", grouped_count(silenced, "finding"));
    page.totals.push_back(std::move(total));

    const std::span<const KernelDigest* const> all = kernels;
    page.sections.push_back(
        kernels_section(digest, "Kernels that spill", PageSection::Rank::main, all.first(spilling)));
    // If any kernel spills, the others are a minor section below the findings. If none does, they come first.
    const std::string others = fmt::format("{}, by stack and registers", spilling > 0 ? "Other kernels" : "Kernels");
    const PageSection rest = kernels_section(
        digest, others, spilling > 0 ? PageSection::Rank::minor : PageSection::Rank::main, all.subspan(spilling));
    if (spilling == 0) page.sections.push_back(rest);
    add_findings_sections(page, digest, "");
    if (spilling > 0) page.sections.push_back(rest);
    add_closing_sections(page, digest);
    page.hint = digest.is_project
                    ? "--all lists everything. Build one file to see the evidence."
                    : "--all gives the whole report. --kernel gives one kernel's report, with the evidence.";
    return page;
}

}  // namespace warpbench
