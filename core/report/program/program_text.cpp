#include "report/program/program_text.hpp"

#include "model/units.hpp"
#include "names/labels.hpp"
#include "report/text_table.hpp"

namespace warpbench {
namespace {

std::string headline_and_remarks(const std::string& headline, const std::vector<Remark>& remarks) {
    std::string text = wrap_text(headline, usual_text_width, "");
    for (const Remark& remark : remarks) {
        const std::string mark =
            remark.severity == Severity::note ? "" : fmt::format("{}: ", to_string(remark.severity));
        text += wrap_text(mark + remark.text, usual_text_width, "  ");
    }
    return text;
}

TextRow survey_row(std::string name, std::string shape, const LaunchTimes& times, double all_us,
                   std::string registers) {
    return {std::move(name),
            std::move(shape),
            fmt::format("{:.1f}%", all_us > 0 ? 100 * times.total_us / all_us : 0),
            format_time(times.total_us),
            format_grouped(static_cast<std::int64_t>(times.launches)) + (times.graph_launches > 0 ? "*" : ""),
            format_time(times.median_us),
            std::move(registers)};
}

}  // namespace

std::string survey_text(const ProgramRun& run, SurveyExtent extent) {
    constexpr std::size_t rows_on_a_screen = 15;
    constexpr std::size_t longest_name = 48;
    std::vector<Remark> remarks;
    remarks.reserve(run.notes.size());
    for (const std::string& note : run.notes) remarks.push_back({Severity::warning, note});
    std::string text = headline_and_remarks(survey_headline(run), remarks);
    if (run.kernels.empty()) return text;

    const bool is_all = extent == SurveyExtent::all;
    const std::size_t shown = is_all ? run.kernels.size() : std::min(run.kernels.size(), rows_on_a_screen);
    std::vector<std::string> names;
    for (const Function& kernel : named_kernels(run)) names.push_back(kernel.label);
    names.resize(shown);
    if (!is_all) names = fitted_apart(names, longest_name);
    TextRows rows{{"Kernel", "Shape", "Share", "Total", "Launches", "Median", "Registers"}};
    bool has_graphs = false;
    for (std::size_t i = 0; i < shown; ++i) {
        const SurveyedKernel& kernel = run.kernels[i];
        const bool lists_shapes = is_all && kernel.shapes.size() > 1;
        rows.push_back(survey_row(names[i], lists_shapes ? "" : shapes_text(kernel), kernel.times, run.total_us(),
                                  std::to_string(kernel.registers)));
        if (lists_shapes) {
            for (const SurveyedShape& each : kernel.shapes)
                rows.push_back(survey_row("", launch_shape_text(each.shape), each.times, run.total_us(), ""));
        }
        if (kernel.times.graph_launches > 0) has_graphs = true;
    }
    text += '\n' + text_table(std::move(rows), 2);
    if (has_graphs) text += "* Some or all of these were launched by CUDA graphs.\n";
    if (shown < run.kernels.size()) {
        double rest_us = 0;
        for (const SurveyedKernel& kernel : std::span(run.kernels).subspan(shown)) rest_us += kernel.times.total_us;
        text += fmt::format("{} more took {}. --all lists every kernel and shape.\n", run.kernels.size() - shown,
                            format_time(rest_us));
    }
    return text;
}

std::string capture_text(const CaptureResult& result) {
    return headline_and_remarks(capture_headline(result.outcome), capture_remarks(result));
}

std::string swap_text(const SwapOutcome& outcome) {
    return headline_and_remarks(swap_headline(outcome), swap_remarks(outcome));
}

}  // namespace warpbench
