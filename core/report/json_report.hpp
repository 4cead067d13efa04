#pragma once

#include "compare/comparison.hpp"
#include "compare/log_comparison.hpp"
#include "doctor/doctor.hpp"
#include "report/profile/profile_report.hpp"
#include "report/trace/trace_report.hpp"

#include <optional>
#include <span>
#include <string>

namespace warpbench {

struct CaptureResult;
struct CheckOutcome;
struct Digest;
struct SwapOutcome;

/// What a command has found out, which may be only part of what was asked when it then failed.
struct CommandReport {
    std::shared_ptr<const Build> build{};
    std::optional<InspectionWithBlocks> inspected{};
    std::vector<InspectionWithBlocks> more_targets{};  ///< The other targets of a compiled file or of a check.
    std::vector<Target> targets{};                     ///< Those that the compiled file has, or that the flags offer.
    std::optional<ImportedConfig> imported{};
    std::vector<DroppedFlag> dropped{};
    std::optional<CompilerLog> log{};
    std::optional<LogComparison> log_comparison{};
    std::optional<Comparison> comparison{};
    std::optional<std::pair<Target, Occupancy>> occupancy{};
    /// PTX, SASS, Markdown or TOML that was asked for with no file to put it in.
    std::optional<std::string> emitted{};
    std::optional<std::vector<Measurement>> measurements{};
    std::optional<SweepResults> sweep{};
    std::optional<Timing> rematch{};  ///< of a search's start, as A, and its fastest point
    std::optional<std::vector<ProfileResult>> profiles{};
    std::optional<std::vector<TraceResult>> traces{};
    std::vector<Profile> stored_profiles{};
    std::optional<ProgramRun> survey{};
    std::shared_ptr<const CaptureResult> capture{};
    std::shared_ptr<const SwapOutcome> swap{};
    std::vector<fs::path> written{};
    std::optional<std::vector<Connection>> connections{};
    std::optional<std::vector<Gpu>> gpus{};
    std::optional<std::string> runner_glibc{};  ///< The oldest glibc on which a tested connection's runner starts.
    std::optional<ToolkitSet> toolkits{};
    std::optional<fs::path> installed{};
    std::optional<Checkup> checkup{};
    std::shared_ptr<const CheckOutcome> check{};
    /// It is set for a whole project, and for libraries that were compared in parts. For libraries, the JSON takes its
    /// pairs from here and not from `comparison`.
    std::shared_ptr<const Digest> digest{};
    std::optional<Error> error{};
};

/// The command line's JSON. Fields may be added, but never renamed or removed: see docs/json.md.
std::string json_report(std::string_view command, const CommandReport& report);

}  // namespace warpbench
