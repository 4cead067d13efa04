#include "report/timing_text.hpp"

#include "model/units.hpp"
#include "report/text_table.hpp"
#include "report/timing_words.hpp"

namespace warpbench {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::size_t usual_width = 110;

std::string remarks_text(const Timing& timing, std::size_t width) {
    std::string text;
    for (const Remark& remark : timing_remarks(timing))
        text += hanging(remark.severity == Severity::note ? "  - " : "  ! ", remark.text, width);
    return text;
}

std::string measurement_text(const Measurement& m) {
    Rows rows{{"  Median", format_time(m.summary.median) + (m.is_wrong() ? ", with a wrong result" : "")},
              {"  Quartiles", quartiles_text(m)}};
    if (m.gigabytes_per_second()) rows.push_back({"  Bandwidth", bandwidth_text(m)});
    if (const auto rate = m.gigaflops()) rows.push_back({"  Arithmetic", format_rate(*rate) + " GFLOP/s"});
    rows.push_back({"  Samples", fmt::format("{}, L2 {}", m.samples_us.size(), to_string(m.cache))});
    rows.push_back({"  Launch", launch_text(m)});
    rows.push_back({"  Code", executed_code_text(m)});
    rows.push_back({"  GPU", gpu_text(m)});
    return fmt::format("{}: {}\n{}", m.launch_name, m.kernel_name, text_table(rows, 2));
}

}  // namespace

std::string timing_text(const Timing& timing) {
    std::vector<std::string> blocks;
    blocks.reserve(timing.rounds.size());
    for (const Timing::Round& round : timing.rounds) blocks.push_back(measurement_text(round.sides.front()));
    return join(blocks, "\n") + remarks_text(timing, usual_width);
}

std::string rivalry_text(const Timing& timing, std::size_t width) {
    const auto& sides = timing.sides();
    std::string text = fmt::format("\nTime on {}\n", gpu_text(sides[0]));
    for (const Timing::Round& round : timing.rounds) {
        text += hanging(fmt::format("  L2 {}: ", to_string(round.sides[0].cache)),
                        fmt::format("{}. {}", verdict_headline(timing, round), verdict_detail(round)), width);
        Rows rows;
        for (const Measurement& m : round.sides) {
            rows.push_back({rows.empty() ? "    A" : "    B", format_time(m.summary.median),
                            "quartiles " + quartiles_text(m), bandwidth_text(m)});
        }
        text += text_table(rows, 4);
    }
    for (std::size_t i = 0; i < sides.size(); ++i) {
        text += hanging(fmt::format("  {} ran ", "AB"[i]),
                        fmt::format("{}, as launch '{}': {}", executed_code_text(sides[i]), sides[i].launch_name,
                                    launch_text(sides[i])),
                        width);
    }
    return text + remarks_text(timing, width);
}

}  // namespace warpbench
