#include "report/timing/timing_text.hpp"

#include "model/units.hpp"
#include "report/text_table.hpp"
#include "report/timing/timing_words.hpp"

namespace warpbench {
namespace {

std::string remarks_text(const Timing& timing, std::size_t width) {
    std::string text;
    for (const Remark& remark : timing_remarks(timing))
        text += hanging_paragraph(remark.severity == Severity::note ? "  - " : "  ! ", remark.text, width);
    return text;
}

std::string measurement_text(const Measurement& measurement) {
    TextRows rows{
        {"  Median", format_time(measurement.summary.median) + (measurement.is_wrong() ? ", with a wrong result" : "")},
        {"  Quartiles", quartiles_text(measurement)}};
    if (measurement.gigabytes_per_second()) rows.push_back({"  Bandwidth", bandwidth_text(measurement)});
    if (const auto rate = measurement.gigaflops()) rows.push_back({"  Arithmetic", format_rate(*rate) + " GFLOP/s"});
    rows.push_back(
        {"  Samples", fmt::format("{}, L2 {}", measurement.samples_us.size(), to_string(measurement.cache))});
    rows.push_back({"  Launch", launch_text(measurement)});
    rows.push_back({"  Code", executed_code_text(measurement)});
    rows.push_back({"  GPU", gpu_text(measurement)});
    return fmt::format("{}: {}\n{}", measurement.launch_name, measurement.kernel_name, text_table(rows, 2));
}

}  // namespace

std::string timing_text(const Timing& timing) {
    std::vector<std::string> blocks;
    blocks.reserve(timing.rounds.size());
    for (const Timing::Round& round : timing.rounds) blocks.push_back(measurement_text(round.sides.front()));
    return join(blocks, "\n") + remarks_text(timing, usual_text_width);
}

std::string timing_pair_text(const Timing& timing, std::size_t width) {
    const auto& sides = timing.sides();
    std::string text = fmt::format("\nTime on {}\n", gpu_text(sides[0]));
    for (const Timing::Round& round : timing.rounds) {
        text += hanging_paragraph(fmt::format("  L2 {}: ", to_string(round.sides[0].cache)),
                                  fmt::format("{}. {}", verdict_headline(timing, round), verdict_detail(round)), width);
        TextRows rows;
        for (const Measurement& measurement : round.sides) {
            rows.push_back({rows.empty() ? "    A" : "    B", format_time(measurement.summary.median),
                            "quartiles " + quartiles_text(measurement), bandwidth_text(measurement)});
        }
        text += text_table(rows, 4);
    }
    for (std::size_t i = 0; i < sides.size(); ++i) {
        text += hanging_paragraph(fmt::format("  {} ran ", side_letter(i)),
                                  fmt::format("{}, as launch '{}': {}", executed_code_text(sides[i]),
                                              sides[i].launch_name, launch_text(sides[i])),
                                  width);
    }
    return text + remarks_text(timing, width);
}

}  // namespace warpbench
