// Usage: xvfb-run warpbench-edit-bench [MEASURE...]
// How long the window and the command line take, beside the plain tools on the same text in the same run.
// The measures are: gemv, cub, ladder, products, typing, commands, start, stalls, many, long, growth, idle and leaks.
// Without any, it takes them all.

#include "driven_window.hpp"
#include "subjects.hpp"
#include "support/run_command.hpp"
#include "support/scratch_folder.hpp"

#include <QApplication>
#include <fstream>

namespace warpbench::bench {
namespace {

using namespace std::chrono_literals;
using Times = std::vector<Milliseconds>;

constexpr int rounds = 7;
constexpr auto pause = gui::LiveBuild::typingPause;

double median(Times times) {
    std::ranges::sort(times);
    return times.at(times.size() / 2).count();
}

Milliseconds timeOf(const std::function<void()>& action) {
    const auto start = Clock::now();
    action();
    return Clock::now() - start;
}

std::string run(const fs::path& program, std::vector<std::string> arguments) {
    const auto result = run_command({program, std::move(arguments)}, {.deadline = Clock::now() + 20min}).value();
    if (!result.ok()) throw std::runtime_error(program.string() + ' ' + result.describe());
    return result.output;
}

fs::path saved(const char* name, std::string_view text) {
    require(write_file(name, text));
    return absolute_path(name);
}

void report(std::string_view measure, const Times& ours, const Times& theirs) {
    fmt::print("{:<58}{:8.1f} ms against {:7.1f} ms: {:.3f}\n", measure, median(ours), median(theirs),
               median(ours) / median(theirs));
}

Toolkit defaultToolkit() {
    return choose_toolkit(find_toolkits(Settings{}), "").value();
}

struct PlainTools {
    void time(const Toolkit& toolkit, Target target, std::string_view text) {
        const fs::path file = saved("plain.cu", text);
        nvcc.push_back(
            timeOf([&] { run(toolkit.nvcc.path, {"-cubin", "-lineinfo", "-arch=" + target.name(), file}); }));
        both.push_back(nvcc.back() + timeOf([&] { run(toolkit.nvdisasm->path, {"-c", "-gi", "plain.cubin"}); }));
    }
    void time(DrivenWindow& window) {
        const gui::LiveBuild& builds = window.document().builds;
        time(builds.toolkit(), builds.shown()->config.target, window.text());
    }

    Times nvcc;
    Times both;  ///< nvcc, then nvdisasm
};

void measureEdits(const std::string& name, const Subject& subject) {
    for (const auto& [header, text] : subject.headers) saved(header.c_str(), text);
    DrivenWindow window(saved("edited.cu", subject.text));
    if (!subject.editedHeader.empty()) window.goToHeader(absolute_path(subject.editedHeader), subject.kernel);
    PlainTools plain;
    Times registers;
    Times instructions;
    Times traced;
    Times confirmed;
    Times undone;
    Times reopened;
    for (int round = 1; round <= rounds; ++round) {
        window.settle();
        const auto start = Clock::now() + pause;
        const QObject listener;
        // The confirmation may come before or after the trace.
        QObject::connect(&window.document().builds, &gui::LiveBuild::finished, &listener, [&] {
            QTimer::singleShot(0, &listener, [&] { confirmed.emplace_back(Clock::now() - start); });
        });
        window.setSeed(1000 + round);
        window.awaitRegisters();
        registers.emplace_back(Clock::now() - start);
        window.awaitInstructions();
        instructions.emplace_back(Clock::now() - start);
        window.awaitTrace();
        traced.emplace_back(Clock::now() - start);
        window.settle();
        plain.time(window);
    }
    for (int round = 0; round < rounds; ++round) {
        window.settle();
        undone.push_back(timeOf([&] { window.undo(), window.awaitRegisters(); }) - pause);
    }
    for (int round = 0; round < rounds; ++round) {
        window.settle();
        reopened.push_back(timeOf([&] { window.reopen(), window.awaitRegisters(); }));
    }
    report("edit to registers, " + name, registers, plain.nvcc);
    report("edit to instructions on screen, " + name, instructions, plain.both);
    report("edit to findings and traced counts, " + name, traced, plain.both);
    report("edit to confirmed figures, " + name, confirmed, plain.nvcc);
    report("undo, " + name, undone, plain.nvcc);
    report("reopening, " + name, reopened, plain.nvcc);
}

/// The last key of a word finds the builds of the earlier ones under way.
void measureTyping(const std::string& name, const std::string& text) {
    DrivenWindow window(saved("typed.cu", text));
    Times lone;
    Times last;
    for (int round = 1; round <= rounds; ++round) {
        window.settle();
        lone.push_back(timeOf([&] { window.setSeed(2009 + (10 * round)), window.awaitRegisters(); }) - pause);
        window.settle();
        for (int key = 0; key < 8; ++key) {
            DrivenWindow::idle(150ms);
            window.setSeed(2000 + (10 * round) + key);
        }
        last.push_back(timeOf([&] { window.awaitRegisters(); }) - pause);
    }
    report("the last of 8 edits 150 ms apart against a lone one, " + name, last, lone);
}

void measureCommands() {
    const Toolkit toolkit = defaultToolkit();
    const fs::path cli = program_folder() / "warpbench-cli";
    auto edited = [seed = 3000]() mutable {
        return replace_all(simpleGemv(), "SEED 1000", fmt::format("SEED {}", ++seed));
    };
    PlainTools plain;
    Times builds;
    for (int round = 0; round < rounds; ++round) {
        const std::string text = edited();
        builds.push_back(timeOf([&, file = saved("built.cu", text)] { run(cli, {"build", file, "--arch", "90"}); }));
        plain.time(toolkit, {90}, text);
    }
    report("warpbench-cli build, not cached", builds, plain.both);

    Times sweeps;
    Times loops;
    for (int round = 0; round < 3; ++round) {
        std::string rows;
        const fs::path file = saved("swept.cu", edited());
        sweeps.push_back(timeOf([&] { rows = run(cli, {"sweep", file, "--arch", "all"}); }));
        std::vector<std::string> loop{
            "-c", R"(for sm; do "$0" -cubin -lineinfo -Xptxas=-v -arch=$sm swept.cu || exit; done)", toolkit.nvcc.path};
        for (const Target target : toolkit.targets) {
            if (contains(rows, target.name() + ' ')) loop.push_back(target.name());
        }
        loops.push_back(timeOf([&] { run("/bin/sh", loop); }));
    }
    report("a sweep over all targets", sweeps, loops);
}

std::string runAgain(std::vector<std::string> arguments) {
    return run("/proc/self/exe", std::move(arguments));
}

void measureStart() {
    const fs::path file = saved("started.cu", gemvLadder());
    Times starts;
    for (int round = 0; round <= rounds; ++round) {
        const auto start = Clock::now().time_since_epoch();
        starts.emplace_back(Clock::duration(std::stoll(runAgain({"--filled-at", file}))) - start);
    }
    starts.erase(starts.begin());
    fmt::print("start to a filled window, cached: {:.0f} ms\n", median(starts));
}

void measureStalls(const std::string& name, const std::string& text, int builds) {
    DrivenWindow window(saved("stalled.cu", text));
    window.settle();
    window.takeLongestStall();
    for (int round = 1; round <= builds; ++round) {
        window.setSeed(4000 + round);
        window.settle();
    }
    const double receiving = window.takeLongestStall().count();
    window.scrollListingsAndEditor();
    const double scrolling = window.takeLongestStall().count();
    window.type(" while the builds come in", 120ms);
    const double typing = window.takeLongestStall().count();
    window.type("\r__device__ float lowest(float4 value) { return fminf(value.x, threadIdx.y); }", 120ms);
    const gui::LiveClangd& clangd = window.document().clangd;
    fmt::print(
        "longest stall, {}: typing {:.1f} ms, typing code {:.1f} ms, receiving builds {:.1f} ms, scrolling {:.1f} ms; "
        "{}\n",
        name, typing, window.takeLongestStall().count(), receiving, scrolling,
        clangd.problem() ? clangd.problem()->message : "with clangd " + clangd.version().toStdString());
}

/// A field of /proc/self/status, in MB.
double megabytes(std::string_view field) {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(field)) return std::stod(line.substr(field.size())) * 1024 / 1e6;
    }
    throw std::runtime_error("there is no memory figure");
}

/// Of this process, without its children.
Milliseconds cpuTime() {
    return std::chrono::duration<double>(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
}

void printCostOfAnEdit(int thousands) {
    DrivenWindow window(saved("grown.cu", longKernel(thousands)));
    window.settle();
    window.stopHeartbeat();
    const Milliseconds before = cpuTime();
    window.setSeed(5000);
    window.settle();
    fmt::print("{} instructions: {:.0f} ms of our own CPU for an edit, {:.0f} MB at the most\n",
               window.document().inspections.sassCode()->instructions.size(), (cpuTime() - before).count(),
               megabytes("VmHWM:"));
}

void measureLeaks(const fs::path& temporary) {
    const auto print = [&temporary](std::string_view when) {
        const auto processes = std::ranges::count_if(list_folder("/proc"), [&temporary](const fs::path& process) {
            std::string variables;
            std::getline(std::ifstream(process / "environ"), variables, '\1');
            return contains(variables, temporary.native());
        });
        fmt::print("{}: {:.1f} MB, {} descriptors, {} processes, {} temporary folders\n", when, megabytes("VmRSS:"),
                   list_folder("/proc/self/fd").size(), processes, list_folder(temporary).size());
    };
    print("before the window");
    {
        DrivenWindow window(saved("leaky.cu", simpleGemv()));
        for (int edit = 1; edit <= 1000; ++edit) {
            window.setSeed(6000 + edit);
            window.awaitInstructions();
            if (edit % 200 != 0) continue;
            window.settle();
            print(fmt::format("after {} edits", edit));
        }
    }
    print("after the window");
}

void measureIdleness() {
    DrivenWindow window(saved("idle.cu", simpleGemv()));
    window.settle();
    DrivenWindow::idle(3min);
    const Milliseconds late = timeOf([&] { window.setSeed(9999), window.awaitRegisters(); }) - pause;
    window.awaitConfirmation();
    const Build& build = *window.document().builds.shown();
    const bool same =
        compile(defaultToolkit(), build.snapshot, build.config, {.cache = std::nullopt})->cubin == build.cubin;
    fmt::print("after 3 idle minutes: {:.0f} ms to registers, and {} cubin\n", late.count(),
               same ? "the plain" : "ANOTHER");
}

void measure(const std::vector<std::string>& wanted) {
    const ScratchFolder home = ScratchFolder::create_in("/var/tmp").value();
    const fs::path installed = data_folder() / "toolkits";
    for (const char* variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "TMPDIR"}) {
        require(make_folder(home.path() / variable));
        ::setenv(variable, (home.path() / variable).c_str(), 1);
    }
    require(make_folder(data_folder()));
    fs::create_directory_symlink(installed, data_folder() / "toolkits");
    fs::current_path(home.path());
    const auto wants = [&wanted](const char* name) { return wanted.empty() || std::ranges::count(wanted, name) > 0; };
    if (wants("gemv")) measureEdits("gemv", {simpleGemv()});
    if (wants("cub")) measureEdits("CUB", {cubReduction()});
    if (wants("ladder")) measureEdits("the gemv ladder", {gemvLadder()});
    if (wants("products")) measureEdits("16 products", matrixProducts());
    if (wants("typing")) {
        measureTyping("gemv", simpleGemv());
        measureTyping("CUB", cubReduction());
    }
    if (wants("commands")) measureCommands();
    if (wants("start")) measureStart();
    if (wants("stalls")) measureStalls("gemv", simpleGemv(), rounds);
    if (wants("many")) measureStalls("500 kernels", manyKernels(500), 2);
    if (wants("long")) measureStalls("200,000 instructions", longKernel(200), 1);
    if (wants("growth")) fmt::print("{}{}", runAgain({"--cost-of", "20"}), runAgain({"--cost-of", "200"}));
    if (wants("idle")) measureIdleness();
    if (wants("leaks")) measureLeaks(home.path() / "TMPDIR");
}

}  // namespace
}  // namespace warpbench::bench

int main(int argc, char** argv) try {
    using namespace warpbench::bench;
    const QApplication application(argc, argv);
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    // These two need a process of their own.
    if (arguments.size() == 2 && arguments[0] == "--filled-at") {
        const DrivenWindow window(arguments[1]);
        fmt::print("{}\n", warpbench::Clock::now().time_since_epoch().count());
    } else if (arguments.size() == 2 && arguments[0] == "--cost-of") {
        printCostOfAnEdit(std::stoi(arguments[1]));
    } else {
        measure(arguments);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "warpbench-edit-bench: %s\n", error.what());
    return 1;
}
