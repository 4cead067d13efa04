#include "arguments.hpp"

#include "completion.hpp"
#include "program_arguments.hpp"
#include "sweep_arguments.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

namespace warpbench::cli {
namespace {

/// The options of the commands that also take a whole project.
void add_project_options(CLI::App& app, FilterOptions& filters, ReportOptions& form) {
    app.get_option("FILE")->description("A source, a project file or a compiled file; or a folder or compile database");
    add_repeated(app, "--files", filters.files, "PATTERN", "Only these sources of a project, such as 'src/attention/*'")
        ->check(is_not_empty);
    add_repeated(app, "--exclude", filters.excluded, "PATTERN", "Leave out the sources that match this pattern")
        ->check(is_not_empty);
    add_repeated(app, "--kernels", filters.kernels, "PATTERN",
                 "Only these kernels, such as 'gemm_*', or a template's instances")
        ->check(is_not_empty);
    app.add_option("--shard", filters.shard, "Split a project's sources into N parts, and take only part I")
        ->type_name("I/N")
        ->check(is_not_empty);
    app.add_option("-j,--jobs", filters.jobs, "The most files to build at once; by default one for each core")
        ->type_name("N")
        ->check(in_range(1, 1024));
    app.add_flag("--all", form.all, "Print the whole report, even if it does not fit a screen");
    app.add_flag("--markdown", form.markdown, "Print the report as Markdown, for a pull request or a bug report");
}

CLI::Option* add_sarif_option(CLI::App& app, ReportOptions& form) {
    return app
        .add_option("--sarif", form.sarif, "Also write the findings and failures to this SARIF file, for code scanning")
        ->type_name("OUT")
        ->check(is_not_empty);
}

void add_block_options(CLI::App& app, BlockOptions& options) {
    app.add_option("--block", options.threads,
                   "Threads in a block, for the occupancy and the trace, such as 256 or 16x16")
        ->type_name("N");
    app.add_option("--dynamic-shared", options.dynamic_shared,
                   "Dynamic shared memory for each block, such as 4096 or 48K")
        ->type_name("B");
}

void add_launch_options(CLI::App& app, std::string& launch, bool& guess) {
    app.add_option("--launch", launch, "Use only this launch from the project file")->type_name("NAME");
    app.add_flag("--guess", guess, "Run a guessed launch if the kernel has no confirmed one");
}

/// Returns the options that mean nothing unless the command times.
std::vector<CLI::Option*> add_timing_options(CLI::App& app, TimingChoices& options, bool& guess) {
    add_launch_options(app, options.launch, guess);
    std::vector<CLI::Option*> added{
        app.add_option("--l2", options.l2,
                       fmt::format("Flush L2 before each sample (cold) or not; by default {}", options.l2))
            ->type_name("")
            ->check(CLI::IsMember({"cold", "warm", "both"}))};
    std::ranges::copy(add_tolerance_options(app, options), std::back_inserter(added));
    added.push_back(
        app.add_option("--save-outputs", options.save_outputs, "Write the outputs to this folder as .npy files")
            ->type_name("DIR"));
    return added;
}

void add_compare_options(CLI::App& app, CompareCommand& command) {
    add_source_options(app, command.source);
    SideOptions& b = command.b;
    app.add_option("FILE_B", b.file, "Side B's file; by default FILE")->type_name("");
    add_project_options(app, command.filters, command.form);
    app.add_option("--rev", command.revision,
                   "Take side A from this git revision; main... means where HEAD branched from main")
        ->type_name("REVISION")
        ->check(is_not_empty);
    app.add_option("--b-rev", b.revision, "Take side B from this git revision; by default the working tree")
        ->type_name("REVISION")
        ->check(is_not_empty);
    app.add_option("--b-toolkit", b.toolkit, "Side B's toolkit. Each --b- option replaces A's value")
        ->type_name("V|DIR");
    app.add_option("--b-arch", b.arch, "Side B's target")->type_name("sm_NN");
    add_repeated(app, "--b-flags", b.flags, "\"...\"", "Side B's flags; \"\" for none");
    add_repeated(app, "--b-define", b.defines, "K=V", "Side B's value of one macro");
    app.add_option("--b-kernel", b.kernel, "Side B's kernel")->type_name("NAME");
    app.add_option("--b-config", b.config, "Side B's config")->type_name("NAME");
    app.add_option("--b-database-entry", b.database_entry, "Side B's entry in the compile database")
        ->type_name("N")
        ->check(in_range(1, 1000000));
    add_block_options(app, command.block);
    add_repeated(app, "--view", command.views, "", "What to show side by side; by default the SASS")
        ->check(CLI::IsMember({"source", "ptx", "sass", "none"}));
    app.add_option("--context", command.context, "How many unchanged lines to show around a change (3)")
        ->type_name("N")
        ->check(in_range(0, 1000000));
    app.add_flag("--full", command.full, "Show all unchanged lines too");
    app.add_flag("--show-renames", command.show_renames, "Count a line that differs only in its registers as a change");
    app.add_option("--width", command.width, "The output's width in columns; by default the terminal's")
        ->type_name("N")
        ->check(in_range(60, 1000));
    app.add_flag("--exit-code", command.sets_exit_code, "Exit with 1 if any kernel's code differs");
    app.add_flag("--details", command.details, "Also list the smaller changes, such as substitutions");
    app.add_flag("--no-causes", command.no_causes, "Skip the extra builds that find the cause of a difference");
    app.add_option("--max-builds", command.most_builds,
                   fmt::format("The most builds to spend on finding causes ({})", command.most_builds))
        ->type_name("N")
        ->check(in_range(0, 10000));
    CLI::Option* run = app.add_flag("--run", command.runs, "Also check B's outputs against A's, and time both");
    for (CLI::Option* option : add_timing_options(app, command.timing, command.source.guess)) option->needs(run);
    app.add_flag("--profile", command.profiles, "Also profile both, and say which counters moved most");
    app.callback([&command] {
        if (!command.runs && !command.profiles && (command.source.guess || !command.timing.launch.empty()))
            throw CLI::RequiresError(command.source.guess ? "--guess" : "--launch", "--run or --profile");
    });
}

void add_profile_options(CLI::App& app, ProfileCommand& command) {
    add_source_options(app, command.source);
    app.get_option("--timeout")
        ->description("The time limit for compiling (300), for the launch (60) and for ncu (600)");
    add_launch_options(app, command.launch, command.source.guess);
    app.add_option("--lines", command.lines, fmt::format("How many of the hottest lines to list ({})", command.lines))
        ->type_name("N")
        ->check(in_range(0, 1000000));
    app.add_flag("--sass", command.shows_sass, "Also list each instruction that ran");
    app.add_option("-o,--output", command.output, "Add the profiles to a results file")->type_name("OUT.json");
    app.add_option("--report", command.ncu_report, "Save Nsight Compute's own report")->type_name("OUT.ncu-rep");
}

void add_trace_options(CLI::App& app, TraceCommand& command) {
    add_source_options(app, command.source);
    add_block_options(app, command.block);
    app.add_option("--launch", command.launch, "Use only this launch from the project file")->type_name("NAME");
    app.add_flag("--sass", command.shows_sass, "Also list each instruction that ran");
}

void add_check_options(CLI::App& app, CheckCommand& command) {
    add_source_options(app, command.source);
    for (const char* name : {"--gpu", "--wait"}) app.remove_option(app.get_option(name));
    app.get_option("--arch")->type_name("A,B")->description("Targets; by default the config's, else the baseline's");
    join_repeats(app, {{"--arch", &command.source.arch}});
    app.get_option("--timeout")->description("The time limit for compiling (300)");
    add_block_options(app, command.block);
    add_repeated(app, "--budget", command.budgets, "FIGURE=LIMIT",
                 "A maximum for registers, spills, stack, shared, sector_waste, bank_waste or hazards, or a minimum "
                 "for occupancy");
    app.add_option("--baseline", command.baseline, "Fail where a figure is worse than in this file")
        ->type_name("RESULTS")
        ->check(is_not_empty);
    app.add_option("--save-baseline", command.save_baseline, "If the check passes, write its figures to this file")
        ->type_name("OUT.json")
        ->check(is_not_empty);
    app.add_flag("--strict", command.strict, "Also fail if a kernel, a target or a figure went unchecked");
    add_project_options(app, command.filters, command.form);
    add_sarif_option(app, command.form);
}

void add_occupancy_options(CLI::App& app, OccupancyCommand& command) {
    app.add_option("--arch", command.arch, "The target")->type_name("sm_NN")->required();
    add_block_options(app, command.block);
    app.get_option("--block")->required()->description("Threads in a block, such as 256 or 16x16");
    app.add_option("--registers", command.registers, "Registers for each thread")
        ->type_name("N")
        ->required()
        ->check(in_range(0, max_thread_registers));
    app.add_option("--static-shared", command.static_shared, "Static shared memory for each block")->type_name("B");
    app.add_option("--barriers", command.barriers, "Named barriers for each block")
        ->type_name("N")
        ->check(in_range(0, 16));
}

CLI::App* add_command(CLI::App& parent, const std::string& name, const std::string& help) {
    CLI::App* command = parent.add_subcommand(name, help);
    command->add_flag("--json")->description("Print one JSON object, also on failure");
    return command;
}

template <class Command>
CLI::App* add_action(CLI::App& app, Command& command, const std::string& name, typename Command::Action action,
                     const std::string& help) {
    app.require_subcommand(0, 1);
    return add_command(app, name, help)->callback([&command, action] { command.action = action; });
}

void add_toolkits_actions(CLI::App& app, ToolkitsCommand& toolkits) {
    CLI::App* install = add_action(app, toolkits, "install", ToolkitsCommand::Action::install,
                                   "Install the missing parts of a CUDA release from conda-forge");
    install->add_option("VERSION", toolkits.argument, "A release such as 12.4; by default that of the default toolkit");
    install
        ->add_option("--package", toolkits.package,
                     "Install only this package: a library's headers, such as libcublas-dev, or cuda-cupti")
        ->type_name("NAME");
    add_action(app, toolkits, "add", ToolkitsCommand::Action::add, "Look for a toolkit in one more folder")
        ->add_option("DIR", toolkits.argument, "The folder that holds bin/nvcc")
        ->required();
    add_action(app, toolkits, "remove", ToolkitsCommand::Action::remove,
               "Forget a folder that was added; nothing is deleted")
        ->add_option("DIR", toolkits.argument)
        ->required();
}

void add_gpus_actions(CLI::App& app, GpusCommand& gpus) {
    CLI::App* add = add_action(app, gpus, "add", GpusCommand::Action::add, "Store a connection, or replace one");
    add->add_option("NAME", gpus.gpu.name, "The connection's name, for use with --gpu")->required();
    add->add_option("PREFIX", gpus.prefix,
                    "The words that run a command on that machine, such as \"ssh my-server\": in quotes, or after --")
        ->take_all()
        ->required();
    add->add_option("--runner", gpus.runner, "Use this warpbench-runner on that machine, instead of copying one there")
        ->type_name("PATH");
    add_action(app, gpus, "remove", GpusCommand::Action::remove, "Forget a connection")
        ->add_option("NAME", gpus.gpu.name)
        ->required();
    CLI::App* test = add_action(app, gpus, "test", GpusCommand::Action::test, "Open a connection, and list its GPUs");
    test->add_option("NAME", gpus.gpu.name)->required();
    add_wait_option(*test, gpus.gpu);
}

CommandOutline outline_of(const CLI::App& app) {
    CommandOutline outline{app.get_name()};
    for (const CLI::Option* option : app.get_options(&CLI::Option::nonpositional)) {
        OptionOutline& each = outline.options.emplace_back(OptionOutline{{}, option->get_items_expected_max() > 0});
        for (const auto& name : option->get_snames()) each.names.push_back('-' + name);
        for (const auto& name : option->get_lnames()) each.names.push_back("--" + name);
        // CLI11 lists an option's choices in its type name, as in "{cold,warm}".
        const std::string form = option->get_type_name();
        if (!contains(form, "{")) continue;
        for (const auto choice : split(before(after(form, "{"), "}"), ',')) each.choices.emplace_back(choice);
    }
    for (const CLI::App* command : app.get_subcommands({})) outline.commands.push_back(outline_of(*command));
    return outline;
}

/// Splits an argument such as `--flags=` into the option and an empty value, because CLI11 would take the next argument
/// as its value. The result is in reverse order, which is how CLI11 wants it.
std::vector<std::string> prepare_for_cli11(const std::vector<std::string>& arguments) {
    std::vector<std::string> prepared;
    for (const auto& argument : arguments) {
        if (argument.starts_with("--") && argument.find('=') == argument.size() - 1) {
            prepared.insert(prepared.end(), {argument.substr(0, argument.size() - 1), ""});
        } else {
            prepared.push_back(argument);
        }
    }
    std::ranges::reverse(prepared);
    return prepared;
}

}  // namespace

Invocation parse_arguments(std::vector<std::string> arguments) {
    const std::vector<std::string> program_words = take_program_words(arguments);
    CLI::App app("Shows what nvcc makes of a CUDA kernel, and times it.", "warpbench-cli");
    app.set_version_flag("--version", "warpbench-cli " WARPBENCH_VERSION);
    app.require_subcommand(0, 1);
    app.option_defaults()->take_last();
    app.add_flag("--json")->group("");

    BuildCommand build;
    CLI::App* build_app = add_command(app, "build", "Compile, and report each kernel's resources and findings");
    add_source_options(*build_app, build.source);
    add_block_options(*build_app, build.block);
    CLI::Option* emit = build_app->add_option("--emit", build.emit, "Print the code instead of the report")
                            ->type_name("")
                            ->check(CLI::IsMember({"ptx", "sass", "cubin"}));
    add_project_options(*build_app, build.filters, build.form);
    add_sarif_option(*build_app, build.form)->excludes(emit);
    emit->excludes("--markdown")->excludes("--kernels");
    build_app->add_option("-o,--output", build.output, "Write the code to a file")->type_name("OUT")->needs(emit);
    build_app->add_flag("--save", build.save, "Add the template instance that --kernel names to the project file")
        ->needs("--kernel");

    CompareCommand compare;
    CLI::App* compare_app = add_command(app, "compare", "Say how two builds differ, and why");
    add_compare_options(*compare_app, compare);

    RunCommand run;
    CLI::App* run_app = add_command(app, "run", "Time the project file's launches on the GPU");
    add_source_options(*run_app, run.source);
    add_timing_options(*run_app, run.timing, run.source.guess);
    run_app
        ->add_option("--samples", run.samples,
                     "How many samples to take; by default 10 to 1000, depending on the kernel's time")
        ->type_name("N")
        ->check(in_range(1, 1000000));

    ProfileCommand profile;
    CLI::App* profile_app =
        add_command(app, "profile", "Put the GPU's counters on the source lines, with Nsight Compute");
    add_profile_options(*profile_app, profile);

    TraceCommand trace;
    CLI::App* trace_app = add_command(app, "trace", "Count memory traffic and find races on each line, with no GPU");
    add_trace_options(*trace_app, trace);

    LaunchCommand launch;
    CLI::App* launch_app = add_command(app, "launch", "Guess a launch for each kernel that has none");
    add_source_options(*launch_app, launch.source);
    launch_app->add_flag("--save", launch.save, "Add the launches to the project file, marked as guesses");

    SweepCommand sweep;
    CLI::App* sweep_app =
        add_command(app, "sweep", "Build and time every combination of targets, toolkits, register caps and more");
    add_sweep_options(*sweep_app, sweep);

    TuneCommand tune;
    CLI::App* tune_app = add_command(app, "tune", "Search template parameters, macros and more for the fastest kernel");
    add_tune_options(*tune_app, tune);

    for (const auto& [command, options] : {std::pair{compare_app, &compare.source},
                                           {run_app, &run.source},
                                           {profile_app, &profile.source},
                                           {trace_app, &trace.source},
                                           {sweep_app, &sweep.space.source},
                                           {tune_app, &tune.space.source}})
        add_captured_launch_options(*command, options->capture);

    SurveyCommand survey;
    CLI::App* survey_app = add_command(app, "survey", "Run a program, and list its kernels by their time on the GPU");
    add_survey_options(*survey_app, survey);

    CaptureCommand capture;
    CLI::App* capture_app = add_command(app, "capture", "Take one launch out of a running program, with its data");
    add_capture_options(*capture_app, capture);

    FetchCommand fetch;
    CLI::App* fetch_app = add_command(app, "fetch", "Download a capture's memory from the machine that it was made on");
    add_fetch_options(*fetch_app, fetch);

    SwapCommand swap;
    CLI::App* swap_app = add_command(app, "swap", "Run a program with this build of a kernel in place of its own");
    add_swap_options(*swap_app, swap);
    for (ProgramOptions* program : {&survey.program, &capture.program, &swap.program}) program->command = program_words;

    ResultsCommand results;
    CLI::App* results_app = add_command(app, "results", "Show results files of sweeps and profiles, merged into one");
    results_app->add_option("FILE", results.files)->required()->type_name("")->take_all();
    results_app->add_option("-o,--output", results.output, "Write the merged results to this file")
        ->type_name("OUT.json|OUT.csv");

    CheckCommand check;
    CLI::App* check_app = add_command(app, "check", "Fail if a kernel breaks a budget or is worse than a baseline");
    add_check_options(*check_app, check);

    LogCommand log;
    CLI::App* log_app = add_command(app, "log", "Read the figures in a compiler's log, or compare two");
    log_app->add_option("FILE", log.file, "The output of ptxas, nvlink or cuobjdump; - for standard input")
        ->required()
        ->type_name("");
    log_app->add_option("FILE_B", log.file_b, "A second log to compare with the first")->type_name("");
    log_app
        ->add_option("--rows", log.rows,
                     "Compare the kernels in these two rows; with FILE_B, the second row is from that log")
        ->type_name("A,B");

    OccupancyCommand occupancy;
    CLI::App* occupancy_app = add_command(app, "occupancy", "Work out how many blocks fit on an SM");
    add_occupancy_options(*occupancy_app, occupancy);

    ToolkitsCommand toolkits;
    CLI::App* toolkits_app = add_command(app, "toolkits", "List, install or add CUDA toolkits");
    add_toolkits_actions(*toolkits_app, toolkits);

    GpusCommand gpus;
    CLI::App* gpus_app = add_command(app, "gpus", "List this machine's GPUs, and set up connections to others");
    add_gpus_actions(*gpus_app, gpus);

    ExamplesCommand examples;
    CLI::App* examples_app = add_command(app, "examples", "Copy the examples into a folder");
    examples_app->add_option("DIR", examples.folder, "The folder, which is created if it does not exist")
        ->required()
        ->type_name("");

    CLI::App* doctor_app =
        add_command(app, "doctor", "Check the toolkits, tools and GPU, and say how to get what is missing");

    if (!arguments.empty() && arguments.front() == "--complete")
        return {"complete", false, PrintCommand{completions(outline_of(app), std::span(arguments).subspan(1))}};

    // --json is looked for by hand, because it must work for arguments that do not parse.
    Invocation invocation{"error", std::ranges::count(arguments, "--json") > 0, AnyCommand{}};
    std::vector<std::string> names;
    for (const CommandOutline& each : outline_of(app).commands) names.push_back(each.name);
    std::string problem = "a command is needed: " + join(names, ", ");
    try {
        auto prepared = prepare_for_cli11(arguments);
        app.parse(prepared);
        if (!app.get_subcommands().empty()) problem.clear();
    } catch (const CLI::CallForHelp&) {
        return {"help", false, PrintCommand{app.help()}};
    } catch (const CLI::CallForVersion& version) {
        return {"version", false, PrintCommand{fmt::format("{}\n", version.what())}};
    } catch (const CLI::ParseError& error) {
        problem = error.what();
    }
    if (!app.get_subcommands().empty()) invocation.name = app.get_subcommands().front()->get_name();
    if (build_app->parsed()) invocation.command = build;
    if (compare_app->parsed()) invocation.command = compare;
    if (run_app->parsed()) invocation.command = run;
    if (profile_app->parsed()) invocation.command = profile;
    if (trace_app->parsed()) invocation.command = trace;
    if (launch_app->parsed()) invocation.command = launch;
    if (sweep_app->parsed()) invocation.command = sweep;
    if (tune_app->parsed()) invocation.command = tune;
    if (survey_app->parsed()) invocation.command = survey;
    if (capture_app->parsed()) invocation.command = capture;
    if (fetch_app->parsed()) invocation.command = fetch;
    if (swap_app->parsed()) invocation.command = swap;
    if (results_app->parsed()) invocation.command = results;
    if (check_app->parsed()) invocation.command = check;
    if (log_app->parsed()) invocation.command = log;
    if (gpus_app->parsed()) invocation.command = gpus;
    if (occupancy_app->parsed()) invocation.command = occupancy;
    if (toolkits_app->parsed()) invocation.command = toolkits;
    if (examples_app->parsed()) invocation.command = examples;
    if (doctor_app->parsed()) invocation.command = DoctorCommand{};
    if (!problem.empty()) {
        invocation.command = fail(ErrorKind::bad_input, "{}. See `warpbench-cli {}--help`", problem,
                                  app.get_subcommands().empty() ? "" : invocation.name + ' ');
    }
    return invocation;
}

}  // namespace warpbench::cli
