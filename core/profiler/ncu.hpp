#pragma once

#include "support/run_command.hpp"

namespace warpbench {

/// Nsight Compute's command line, as it is installed on this machine.
class Ncu {
public:
    /// The basic roofs are those of FP32 and FP64, which every release counts.
    enum class Roofs : std::uint8_t { basic, all };

    /// Takes the ncu that WARPBENCH_NCU names, or else the first on PATH, in the toolkit, or in NVIDIA's usual places.
    static Result<Ncu> find(const fs::path& toolkit_folder, const std::stop_token& stop = {});

    const fs::path& path() const { return path_; }
    const std::string& version() const { return version_; }

    /// Returns the command that runs `program` in `folder` and profiles one launch for each name in `kernels`. Several
    /// names are joined into a regular expression, so they must then be plain identifiers. The program keeps standard
    /// input and output, and ncu's own messages go to standard error.
    Command profile(const fs::path& program, const std::vector<std::string>& kernels, int sampling_exponent,
                    Roofs roofs, const fs::path& folder) const;
    /// Returns the path at which `profile` leaves its report.
    static fs::path report_in(const fs::path& folder);

    /// These print one launch of the report.
    Command print_raw_page(const fs::path& folder, std::size_t launch) const;
    Command print_source_page(const fs::path& folder, std::size_t launch) const;

private:
    Command command(std::vector<std::string> arguments, const fs::path& folder) const;

    fs::path path_;
    std::string version_;
    std::string help_;  ///< tells which options this release has
};

/// Chooses how often ncu samples each SM, which is every 2^(5 + exponent) cycles. ncu's default would give a short
/// launch only a handful of samples.
int sampling_exponent(double expected_us);

/// Reads the progress, from 0 to 100, from the dots that ncu has printed so far. Returns nothing before the launch.
std::optional<int> percent_done(std::string_view said);

/// Finds the cause and the remedy in what ncu said when it made no report. Returns nothing if ncu reports no error of
/// its own.
std::optional<Error> explain_refusal(std::string_view said);

}  // namespace warpbench
