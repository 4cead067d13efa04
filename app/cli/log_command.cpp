#include "commands.hpp"
#include "compare/log_comparison.hpp"
#include "report/log/log_report.hpp"

#include <array>
#include <cstdio>

namespace warpbench::cli {
namespace {

Result<std::string> read_input() {
    std::string bytes;
    std::array<char, 65536> block{};
    while (const std::size_t got = std::fread(block.data(), 1, block.size(), stdin)) {
        bytes.append(block.data(), got);
        if (bytes.size() > max_log_bytes)
            return fail(ErrorKind::bad_input, "the input is larger than the limit of {} MiB", max_log_bytes / mebibyte);
    }
    return bytes;
}

Result<CompilerLog> load_log(const std::string& file) {
    if (file == "-") {
        WB_TRY(piped, about("cannot read the input", read_input().and_then(decode_text)));
        return read_log(piped.text, "the input");
    }
    WB_TRY(content, read_text_file(file, max_log_bytes));
    return read_log(content.text, file);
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
