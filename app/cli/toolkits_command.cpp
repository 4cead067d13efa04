#include "commands.hpp"
#include "report/build/text_report.hpp"
#include "toolchain/install.hpp"
#include "user/settings.hpp"

namespace warpbench::cli {
namespace {

/// Returns the folder that was installed into, unless nothing was missing.
Result<std::optional<fs::path>> install_release(std::string_view release, const std::string& package,
                                                const Console& console) {
    WB_TRY(settings, load_settings());
    const auto toolkits = find_toolkits(settings, console.stop());
    WB_TRY(plan, package.empty() ? plan_install(toolkits, release) : plan_package_install(toolkits, release, package));
    if (plan.scope == InstallScope::nothing) {
        console.print(fmt::format("{} is complete already.\n", plan.describe()));
        return std::nullopt;
    }
    WB_CHECK(install(plan, Console::progress, console.stop()));
    console.print(fmt::format("Installed {} in {}\n", plan.describe(), plan.folder().string()));
    return plan.folder();
}

Result<> add_folder(const fs::path& folder, const Console& console) {
    WB_TRY(toolkit, add_toolkit_folder(folder, console.stop()));
    console.print(fmt::format("Added CUDA {} at {}\n", toolkit.version, toolkit.root.string()));
    return {};
}

Result<> remove_folder(const fs::path& folder, const Console& console) {
    bool removed = false;
    WB_CHECK(
        update_settings([&](Settings& settings) { removed = settings.toolkit_folders.erase(real_path(folder)) > 0; }));
    if (!removed) return fail(ErrorKind::bad_input, "{} is not one of the added folders", folder.string());
    console.print(fmt::format("Forgot {}\n", real_path(folder).string()));
    return {};
}

}  // namespace

Result<CommandReport> ToolkitsCommand::run(const Console& console) const {
    CommandReport report;
    if (action == Action::install) {
        WB_TRY(folder, install_release(argument, package, console));
        report.installed = folder;
    }
    if (action == Action::add) WB_CHECK(add_folder(argument, console));
    if (action == Action::remove) WB_CHECK(remove_folder(argument, console));
    if (action != Action::list && !console.is_json()) return report;

    WB_TRY_OR_REPORT(report, settings, load_settings());
    report.toolkits = find_toolkits(settings, console.stop());
    if (console.stop().stop_requested()) return with_error(report, cancelled().value());
    console.print(toolkits_text(*report.toolkits));
    return report;
}

}  // namespace warpbench::cli
