#pragma once

#include "measure/timing.hpp"
#include "model/sweep.hpp"

/// The sentences about timing that the window and the command line share.
namespace warpbench {

struct Remark {
    Severity severity = Severity::note;  ///< `error` for what makes the result wrong
    std::string text;
};

/// Returns 'A' for side 0 and 'B' for side 1.
constexpr char side_letter(std::size_t side) {
    return side == 0 ? 'A' : 'B';
}

/// Says what was found in the outputs and noticed about the GPU, the gravest first.
std::vector<Remark> timing_remarks(const Timing& timing);

/// "B is 1.52x faster", "No verdict: a result is wrong".
std::string verdict_headline(const Timing& timing, const Timing::Round& round);
/// Gives the ratio with its interval, the margin and the number of samples.
std::string verdict_detail(const Timing::Round& round);

/// "2510 GB/s, 96% of copy bandwidth". Empty when the launch does not state its bytes.
std::string bandwidth_text(const Measurement& measurement);
std::string quartiles_text(const Measurement& measurement);
/// Says which code a measurement ran, such as "the sm_90 cubin, 32 registers".
std::string executed_code_text(const Measurement& measurement);
/// Describes a launch's grid and block, and how they are launched.
std::string shape_text(const Launch& launch);
/// Describes the launch's shape, followed by its parameters.
std::string launch_text(const Measurement& measurement);
/// Gives the GPU's name, place, driver and clock.
std::string gpu_text(const Measurement& measurement);
/// Fills in the shape and the warnings of a sweep's point.
void describe_swept(const Timing& timing, SweptTime& time);
/// "N=1024 scale=0.5".
std::string parameters_text(const Parameters& parameters);

}  // namespace warpbench
