#include "commands.hpp"
#include "parse/binary/glibc_version.hpp"
#include "report/text_table.hpp"
#include "support/shell_words.hpp"
#include "user/settings.hpp"

namespace warpbench::cli {
namespace {

Result<std::vector<Gpu>> list_gpus(const GpuOptions& options, const Console& console) {
    RunnerClient runner;
    WB_CHECK(options.apply_to(runner));
    WB_TRY(gpus, runner.list(console.stop()));
    std::vector<std::vector<std::string>> rows;
    rows.reserve(gpus.size());
    for (const Gpu& gpu : gpus) rows.push_back({fmt::format("{}:{}", gpu.connection, gpu.index), gpu.describe()});
    console.print(text_table(rows, 2));
    return gpus;
}

Result<CommandReport> test_connection(const GpuOptions& options, const Console& console) {
    RunnerClient runner;
    WB_CHECK(options.apply_to(runner));
    CommandReport report;
    // A runner that the connection names is a file of the other machine.
    if (runner.choice().connection.runner.empty()) {
        WB_TRY(program, read_file(local_runner().program));
        if (const auto glibc = glibc_needed_by(program)) {
            report.runner_glibc = glibc->name();
            console.print(
                fmt::format("warpbench-runner needs glibc {} or later, and the NVIDIA driver\n", glibc->name()));
        }
    }
    auto gpus = list_gpus(options, console);
    if (!gpus) return with_error(report, gpus.error());
    report.gpus = std::move(*gpus);
    return report;
}

}  // namespace

Result<CommandReport> GpusCommand::run(const Console& console) const {
    if (action == Action::test) return test_connection(gpu, console);
    if (action == Action::add) {
        WB_TRY(connection,
               make_connection(gpu.name, prefix.size() == 1 ? prefix[0] : join_shell_words(prefix), runner));
        WB_CHECK(save_connection(connection));
        console.print(fmt::format("Added {0}. Try it with `warpbench-cli gpus test {0}`\n", gpu.name));
    } else if (action == Action::remove) {
        WB_CHECK(remove_connection(gpu.name));
        console.print(fmt::format("Forgot {}\n", gpu.name));
    }
    WB_TRY(settings, load_settings());
    CommandReport report{.connections = settings.gpu_connections};
    if (action != Action::list) return report;

    // Connections are not opened, as that may mean a wait in a queue.
    const auto local = list_gpus(gpu, console);
    if (!local && local.error().kind != ErrorKind::missing_gpu) return with_error(report, local.error());
    if (!local) console.print(fmt::format("{}: {}\n", local_connection_name, local.error().message));
    report.gpus = local.value_or(std::vector<Gpu>{});
    for (const Connection& connection : settings.gpu_connections)
        console.print(fmt::format("{}: through {}\n", connection.name, join_shell_words(connection.prefix)));
    return report;
}

}  // namespace warpbench::cli
