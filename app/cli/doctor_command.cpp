#include "commands.hpp"
#include "report/build/text_report.hpp"

#include <algorithm>

namespace warpbench::cli {

Result<CommandReport> DoctorCommand::run(const Console& console) {
    RunnerClient runner;
    auto checkup = run_checkup(runner, console.stop());
    if (console.stop().stop_requested()) return cancelled();
    console.print(checkup_text(checkup));
    const bool can_build = std::ranges::any_of(checkup.items, [](const CheckupItem& check) {
        return check.id == "toolkit" && check.status == CheckupItem::Status::ok;
    });
    CommandReport report{.checkup = std::move(checkup)};
    if (!can_build) report.error = Error{ErrorKind::missing_toolkit, "there is no working CUDA toolkit"};
    return report;
}

}  // namespace warpbench::cli
