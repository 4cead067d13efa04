#include "parse/log/log_notices.hpp"

#include "parse/log/log_lines.hpp"
#include "parse/log/log_names.hpp"
#include "parse/nvcc/resource_report.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// A notice ends with the quoted name of a function, or with a full stop.
bool is_whole_notice(std::string_view text) {
    const auto name = after(text, "function '");
    return name.empty() ? text.ends_with('.') : contains(name, "'");
}

/// Joins the lines that a notice was wrapped onto. Returns only `start` if the next few lines do not complete it.
std::string unwrapped_notice(std::string_view start, LogLines following) {
    constexpr int most_lines = 8;
    std::string text(start);
    for (int added = 0; !is_whole_notice(text); ++added) {
        const auto line = following.next();
        if (!line || added == most_lines || tool_label_length(line->text) != 0) return std::string(start);
        text.append(" ").append(trim(line->text));
    }
    return std::string(trim(text));
}

/// Returns the length of the notice that `text` starts with. Other messages may follow it on the same line.
std::size_t notice_length(std::string_view text) {
    if (const auto mark = find_notice_mark(text); !mark.empty()) text = before(text, mark);
    for (auto at = text.find("ptxas"); at != std::string_view::npos; at = text.find("ptxas", at + 1)) {
        if (tool_label_length(text.substr(at)) != 0) return at;
    }
    return text.size();
}

}  // namespace

std::vector<LoggedNotice> read_notices(std::string_view log) {
    std::vector<LoggedNotice> notices;
    if (find_notice_mark(log).empty()) return notices;
    std::size_t counted = 0;
    int number = 1;
    for (LogLines lines(log); const auto line = lines.next();) {
        number += static_cast<int>(std::ranges::count(log.substr(counted, line->origin - counted), '\n'));
        counted = line->origin;
        for (auto rest = line->text; !find_notice_mark(rest).empty();) {
            rest = after(rest, find_notice_mark(rest));
            const std::size_t length = notice_length(rest);
            const auto own = trim(rest.substr(0, length));
            const PerformanceNotice notice =
                parse_performance_notice(length == rest.size() ? unwrapped_notice(own, lines) : std::string(own));
            if (notice.text.empty()) continue;
            notices.push_back({.text = notice.text, .line = number});
            notices.back().function.name = unwrapped_name(notice.function);
            if (notices.size() > max_log_entries) return notices;
        }
    }
    return notices;
}

void attach_notices(CompilerLog& log) {
    if (log.notices.empty()) return;
    std::map<std::string_view, std::map<int, LoggedFunction*>> by_name_and_line;
    for (auto* reports : {&log.kernels, &log.functions}) {
        for (LoggedFunction& logged : *reports) by_name_and_line[logged.function.name].emplace(logged.line, &logged);
    }
    for (LoggedNotice& notice : log.notices) {
        const auto named = by_name_and_line.find(notice.function.name);
        if (notice.function.name.empty() || named == by_name_and_line.end()) continue;
        auto report = named->second.lower_bound(notice.line);
        if (report == named->second.end()) --report;
        report->second->notices.push_back(notice.text);
        notice.has_report = true;
    }
}

}  // namespace warpbench
