#pragma once

#include "block_options.hpp"
#include "compare/intermediate_builds.hpp"
#include "console.hpp"
#include "report_options.hpp"
#include "timing_options.hpp"
#include "tune/search.hpp"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace warpbench::cli {

/// --capture, and the options that change the captured launch. Empty means not given.
struct CapturedLaunchOptions {
    std::string file{};
    std::string grid{};
    std::string block{};
    std::string dynamic_shared{};
    std::vector<std::string> types{};
};

/// The options of every command that compiles FILE. Empty means not given.
struct SourceOptions {
    std::string file;
    std::string toolkit;
    std::string arch;
    std::vector<std::string> flags;
    std::vector<std::string> defines;
    std::vector<std::string> parameters;
    std::string kernel;
    std::string config;
    std::string compile_commands;
    std::size_t database_entry = 0;
    GpuOptions gpu;
    CapturedLaunchOptions capture;
    double timeout_s = 0;
    bool guess = false;  ///< A kernel with no launch may run with a guessed one.
    bool trust = false;
    bool no_cache = false;
};

/// Which sources and kernels `build`, `compare` and `check` take, and how many files they build at once. Empty or 0
/// means not given.
struct FilterOptions {
    std::vector<std::string> files;
    std::vector<std::string> excluded;
    std::vector<std::string> kernels;
    std::string shard;
    std::size_t jobs = 0;
};

struct BuildCommand {
    SourceOptions source;
    FilterOptions filters;
    ReportOptions form;
    BlockOptions block;
    std::string emit;
    std::string output;
    bool save = false;

    Result<CommandReport> run(const Console& console) const;
};

/// What sets side B apart. Empty means not given; `--b-flags=""` gives one empty string.
struct SideOptions {
    std::string file;
    std::string toolkit;
    std::string arch;
    std::vector<std::string> flags;
    std::vector<std::string> defines;
    std::string kernel;
    std::string config;
    std::string revision;
    std::size_t database_entry = 0;
};

struct CompareCommand {
    SourceOptions source;
    FilterOptions filters;
    ReportOptions form;
    std::string revision;
    SideOptions b;
    BlockOptions block;
    std::vector<std::string> views;
    std::size_t context = 3;
    std::size_t width = 0;
    int most_builds = CauseOptions().most_builds;
    bool full = false;
    bool show_renames = false;
    bool sets_exit_code = false;
    bool details = false;
    bool no_causes = false;
    bool runs = false;
    bool profiles = false;
    TimingChoices timing{.l2 = "both"};

    Result<CommandReport> run(const Console& console) const;
    /// Fails under --exit-code if any kernel's code differs.
    Result<> exit_verdict(const Digest& digest) const;
};

struct RunCommand {
    SourceOptions source;
    TimingChoices timing;
    int samples = 0;

    Result<CommandReport> run(const Console& console) const;
};

struct ProfileCommand {
    SourceOptions source;
    std::string launch;
    std::string output;
    std::string ncu_report;
    std::size_t lines = 8;
    bool shows_sass = false;

    Result<CommandReport> run(const Console& console) const;
};

struct TraceCommand {
    SourceOptions source;
    BlockOptions block;
    std::string launch;
    bool shows_sass = false;

    Result<CommandReport> run(const Console& console) const;
};

struct LaunchCommand {
    SourceOptions source;
    bool save = false;

    Result<CommandReport> run(const Console& console) const;
};

/// The options that `sweep` and `tune` share.
struct SpaceOptions {
    SourceOptions source;  ///< Each of its options that takes a list here is an axis.
    std::string caps;
    std::string blocks;
    std::vector<std::string> flag_sets;
    std::vector<std::string> template_parameters;
    std::vector<std::string> conditions;
    std::string saved;
    std::string launch;
    std::string l2;
    std::string output;
    std::string save_as;
};

struct SweepCommand {
    SpaceOptions space;
    std::optional<bool> trace;
    bool runs = false;
    bool is_sure = false;

    Result<CommandReport> run(const Console& console) const;
};

struct TuneCommand {
    SpaceOptions space;
    SearchBudget budget;
    bool starts_afresh = false;
    bool lists_all = false;

    Result<CommandReport> run(const Console& console) const;
};

/// The options of the commands that run a user's program.
struct ProgramOptions {
    std::vector<std::string> command;  ///< all that follows --
    std::string folder;
    double most_seconds = 0;
};

struct SurveyCommand {
    ProgramOptions program;
    GpuOptions gpu;
    bool lists_all = false;

    Result<CommandReport> run(const Console& console) const;
};

struct CaptureCommand {
    ProgramOptions program;
    GpuOptions gpu;
    std::string kernel;
    std::uint64_t skip = 0;
    std::string grid;
    std::string block;
    std::string output;
    double most_gibibytes = 0;
    std::vector<std::string> types;
    TimingChoices tolerance;
    double timeout_s = 0;
    bool ends_program = false;
    bool fetches = false;

    Result<CommandReport> run(const Console& console) const;
};

struct FetchCommand {
    std::string file;
    GpuOptions gpu;

    Result<CommandReport> run(const Console& console) const;
};

struct SwapCommand {
    SourceOptions source;
    ProgramOptions program;
    bool runs_once = false;

    Result<CommandReport> run(const Console& console) const;
};

/// Checks the name that -o gives to `sweep` or `results`. An empty one means that there is no such option.
Result<> check_results_name(const std::string& output);
/// Says so when -o replaces the points of an earlier sweep.
void note_replaced_points(std::size_t points, const std::string& output, const Console& console);

struct ResultsCommand {
    std::vector<std::string> files;
    std::string output;

    Result<CommandReport> run(const Console& console) const;
};

struct CheckCommand {
    SourceOptions source;  ///< Its `arch` is a list of targets.
    BlockOptions block;
    std::vector<std::string> budgets;
    std::string baseline;
    std::string save_baseline;
    FilterOptions filters;
    ReportOptions form;
    bool strict = false;

    Result<CommandReport> run(const Console& console) const;
};

/// Returns the error that a check ends with if it has not passed.
Result<> verdict_of(const CheckOutcome& outcome);
void note_saved_baseline(const std::string& file, std::span<const std::string> notes, CommandReport& report,
                         const Console& console);

struct LogCommand {
    std::string file;
    std::string file_b;
    std::string rows;

    Result<CommandReport> run(const Console& console) const;
};

struct OccupancyCommand {
    std::string arch;
    BlockOptions block;
    int registers = 0;
    std::string static_shared = "0";
    int barriers = 0;

    Result<CommandReport> run(const Console& console) const;
};

struct ToolkitsCommand {
    enum class Action : std::uint8_t { list, install, add, remove };

    Action action = Action::list;
    std::string argument;
    std::string package;

    Result<CommandReport> run(const Console& console) const;
};

struct GpusCommand {
    enum class Action : std::uint8_t { list, add, remove, test };

    Action action = Action::list;
    GpuOptions gpu;
    std::vector<std::string> prefix;  ///< It holds one text that is to be split, or the words themselves.
    std::string runner;

    Result<CommandReport> run(const Console& console) const;
};

struct ExamplesCommand {
    std::string folder;

    Result<CommandReport> run(const Console& console) const;
};

struct DoctorCommand {
    static Result<CommandReport> run(const Console& console);
};

/// --help, --version and --complete.
struct PrintCommand {
    std::string text;

    Result<CommandReport> run(const Console& /*console*/) const {
        write_raw(text);
        return CommandReport{};
    }
};

using AnyCommand = std::variant<BuildCommand, CompareCommand, RunCommand, ProfileCommand, TraceCommand, LaunchCommand,
                                SweepCommand, TuneCommand, SurveyCommand, CaptureCommand, FetchCommand, SwapCommand,
                                ResultsCommand, CheckCommand, LogCommand, OccupancyCommand, ToolkitsCommand,
                                GpusCommand, ExamplesCommand, DoctorCommand, PrintCommand>;

}  // namespace warpbench::cli
