#include "parse/nvcc/resource_report.hpp"

#include "names/names.hpp"
#include "support/text.hpp"

namespace warpbench {
namespace {

/// Reads one clause, such as "Used 32 registers" or "8 bytes spill loads".
void read_clause(std::string_view clause, Resources& resources) {
    consume_while(clause, [](char c) { return !is_digit(c); });
    const Figure value = parse_number<std::int64_t>(consume_while(clause, is_digit));
    const auto what = trim(clause);
    if (!value) return;
    if (what == "registers") resources.registers = value;
    if (what == "barriers") resources.barriers = value;
    if (what == "bytes stack frame") resources.stack_bytes = value;
    if (what == "bytes cumulative stack size") resources.cumulative_stack_bytes = value;
    if (what == "bytes spill stores") resources.spill_store_bytes = value;
    if (what == "bytes spill loads") resources.spill_load_bytes = value;
    if (what == "bytes smem") resources.static_shared_bytes = value;
}

void read_clauses(std::string_view line, Resources& resources) {
    for (const auto clause : split(line, ',')) read_clause(clause, resources);
}

}  // namespace

std::string_view find_notice_mark(std::string_view text) {
    constexpr std::string_view words = "Potential Performance Loss:";
    // ptxas's notice that it added a warpgroup.wait lacks those words, though the wait costs as much.
    constexpr std::string_view added_wait = "(C7517)";
    // Both are looked for at once, so that the search ends at the first, however long the text is.
    for (auto at = text.find_first_of("P("); at != std::string_view::npos; at = text.find_first_of("P(", at + 1)) {
        for (const std::string_view mark : {words, added_wait}) {
            if (text.substr(at).starts_with(mark)) return text.substr(at, mark.size());
        }
    }
    return "";
}

PerformanceNotice parse_performance_notice(std::string_view text) {
    for (const std::string_view marker : {" in the function '", " in function '"}) {
        if (contains(text, marker))
            return {printable(before(text, marker)), std::string(before(after(text, marker), "'"))};
    }
    return {printable(text.ends_with('.') ? text.substr(0, text.size() - 1) : text)};
}

ResourceReport parse_resource_report(std::string_view log) {
    ResourceReport report;
    // A stack line belongs to the function named just before it, and a "Used" line always to the kernel.
    Function* named = nullptr;
    for (auto line : split_lines(log)) {
        line = trim(line.starts_with("ptxas info") ? after(line, ":") : line);
        Function* const kernel = report.kernels.empty() ? nullptr : &report.kernels.back();
        if (consume(line, "Compiling entry function '")) {
            report.kernels.push_back(named_function(before(line, "'")));
            named = &report.kernels.back();
        } else if (consume(line, "Function properties for ")) {
            if (kernel != nullptr && kernel->name == line) {
                named = kernel;
            } else {
                report.functions.push_back(named_function(line));
                named = &report.functions.back();
                if (kernel != nullptr) named->inside = kernel->name;
            }
        } else if (named != nullptr && contains(line, "bytes stack frame")) {
            read_clauses(line, named->resources);
        } else if (kernel != nullptr && line.starts_with("Used ")) {
            read_clauses(line, kernel->resources);
        } else if (const auto mark = find_notice_mark(line); !mark.empty() && !line.ends_with(mark)) {
            report.notices.push_back(parse_performance_notice(trim(after(line, mark))));
        } else if (contains(line, " bytes gmem")) {
            report.global_data_bytes = parse_number<std::int64_t>(consume_while(line, is_digit));
        }
    }
    return report;
}

}  // namespace warpbench
