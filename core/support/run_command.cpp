#include "support/run_command.hpp"

#include "support/text.hpp"

namespace warpbench {

std::string CommandResult::describe() const {
    constexpr std::size_t shown_bytes = 2000;
    std::string how = status.describe();
    if (ending == Ending::timed_out) how = "was stopped at its time limit of " + limit;
    if (ending == Ending::too_much_output) how = "printed more than the limit of " + limit;
    auto said = trim(errors);
    if (said.empty()) said = trim(output);
    if (said.size() > shown_bytes) said.remove_prefix(said.size() - shown_bytes);
    return said.empty() ? how : fmt::format("{}: {}", how, printable(said));
}

Result<CommandResult> run_command(const Command& command, const RunOptions& options) {
    if (options.stop.stop_requested()) return cancelled();
    const auto allowed = std::chrono::ceil<std::chrono::seconds>(options.deadline - Clock::now());
    WB_TRY(child, ChildProcess::start(command));
    child.close_input();

    CommandResult result;
    std::size_t reported = 0;
    for (;;) {
        const auto event = child.wait(options.deadline, options.stop);
        if (event == ChildProcess::Event::stopped) return cancelled();
        if (event == ChildProcess::Event::timed_out) {
            result.ending = CommandResult::Ending::timed_out;
            result.limit = fmt::format("{} s", allowed.count());
        }
        if (event != ChildProcess::Event::output) break;
        const std::string_view output = child.standard_output();
        if (output.size() + child.standard_error().size() > options.max_output) {
            result.ending = CommandResult::Ending::too_much_output;
            result.limit = fmt::format("{:g} MiB", static_cast<double>(options.max_output) / mebibyte);
            break;
        }
        if (!options.on_line) continue;
        for (auto end = output.find('\n', reported); end != std::string_view::npos; end = output.find('\n', reported)) {
            options.on_line(output.substr(reported, end - reported));
            reported = end + 1;
        }
    }
    result.status = child.finish();
    result.output = std::move(child.standard_output());
    result.errors = std::move(child.standard_error());
    return result;
}

}  // namespace warpbench
