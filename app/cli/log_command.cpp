#include "commands.hpp"
#include "compare/log_comparison.hpp"
#include "report/log/log_report.hpp"
#include "support/piped_input.hpp"

namespace warpbench::cli {
namespace {

Result<CompilerLog> load_log(const std::string& file) {
    WB_TRY(content, read_file_or_pipe(file, max_log_bytes));
    return read_log(content.text, file == "-" ? "the input" : file);
}

Result<LoggedFunction> kernel_in_row(const CompilerLog& log, std::string_view row) {
    const auto number = parse_number<std::size_t>(trim(row)).value_or(0);
    if (number >= 1 && number <= log.kernels.size()) return log.kernels[number - 1];
    return fail(ErrorKind::bad_input, "--rows takes two row numbers, such as 1,2. There is no row '{}' in a log of {}",
                row, count_of(log.kernels.size(), "kernel"));
}

}  // namespace

Result<CommandReport> LogCommand::run(const Console& console) const {
    WB_TRY(a, load_log(file));
    if (file_b.empty() && rows.empty()) {
        console.print(log_text(a));
        return CommandReport{.log = std::move(a)};
    }
    WB_TRY(b, file_b.empty() ? a : load_log(file_b));
    LogComparison comparison;
    if (rows.empty()) {
        comparison = compare_logs(a, b);
    } else {
        WB_TRY(first, kernel_in_row(a, before(rows, ",")));
        WB_TRY(second, kernel_in_row(b, after(rows, ",")));
        comparison.pairs.push_back({first, second});
    }
    console.print(log_comparison_text(comparison));
    return CommandReport{.log_comparison = std::move(comparison)};
}

}  // namespace warpbench::cli
