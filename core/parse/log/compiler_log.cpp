#include "parse/log/compiler_log.hpp"

#include "names/labels.hpp"
#include "names/names.hpp"
#include "parse/log/log_lines.hpp"
#include "parse/log/log_notices.hpp"
#include "parse/log/log_reports.hpp"
#include "parse/log/pasted_text.hpp"
#include "parse/nvcc/diagnostics.hpp"
#include "support/encoding.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <map>
#include <set>
#include <string>

namespace warpbench {
namespace {

auto past_log_limit(std::size_t limit, std::string_view things) {
    return fail(ErrorKind::bad_input, "it exceeds the limit of {} {}; keep only the part that you need", limit, things);
}

/// The lines of one job of a parallel build, as the readers take them.
class JobText {
public:
    void append(const LogLine& line) {
        starts_.push_back({static_cast<std::uint32_t>(text_.size()), static_cast<std::uint32_t>(line.origin)});
        for (auto rest = line.text; !rest.empty();) {
            text_ += consume_while(rest, [](char c) { return !is_space(c); });
            consume_while(rest, is_space);
            text_ += rest.empty() ? '\n' : ' ';
        }
    }

    /// Adds this job's reports, with offsets that lie in the right line of the whole log.
    Result<> read(std::vector<LogReport>& reports) const {
        for (const auto reader : {read_verbose_reports, read_dumped_reports}) {
            std::vector<LogReport> found = reader(text_);
            if (reports.size() + found.size() > max_log_entries) return past_log_limit(max_log_entries, "reports");
            for (auto& report : found) {
                const Start& start = *std::prev(std::ranges::upper_bound(starts_, report.offset, {}, &Start::offset));
                report.offset = start.origin + (report.offset - start.offset);
                reports.push_back(std::move(report));
            }
        }
        return {};
    }

private:
    /// Where a line starts: at `offset` in `text_`, and at `origin` in the whole log.
    struct Start {
        std::uint32_t offset;
        std::uint32_t origin;
    };

    std::string text_;
    std::vector<Start> starts_;
};

Result<> read_reports(std::string_view log, std::optional<char> omitted_mark, std::vector<LogReport>& reports) {
    // A line without a job's number belongs to the job of the line above. A selection often misses the number of its
    // first line, so the lines before any number belong to the first job that has one.
    std::vector<JobText> jobs(1);
    std::map<std::string_view, std::size_t> numbered;
    std::size_t current = 0;
    for (LogLines lines(log); const auto line = lines.next();) {
        if (!line->job.empty()) {
            const auto job = numbered.try_emplace(line->job, numbered.size()).first;
            current = job->second;
        }
        if (numbered.size() > max_log_jobs) return past_log_limit(max_log_jobs, "numbered jobs");
        if (current == jobs.size()) jobs.emplace_back();
        if (line->diff_mark != omitted_mark) jobs[current].append(*line);
    }
    for (const auto& job : jobs) WB_CHECK(job.read(reports));
    return {};
}

/// A line may end in LF, in CR, or in both.
std::size_t count_log_lines(std::string_view log) {
    return static_cast<std::size_t>(std::max(std::ranges::count(log, '\n'), std::ranges::count(log, '\r')));
}

/// A log is a diff only if it has figures marked with both + and -, since one mark alone may be a list's bullets.
bool is_diff(std::string_view log) {
    std::set<char> marks;
    for (LogLines lines(log); const auto line = lines.next();) {
        const auto mentions = [&](std::string_view word) { return contains(line->text, word); };
        if (line->diff_mark != 0 &&
            (mentions("bytes") || mentions("registers") || mentions("REG:") || mentions("reg "))) {
            marks.insert(line->diff_mark);
        }
    }
    return marks.size() == 2;
}

/// A diff is read once as its old side and once as its new, so that both get the names in the unchanged lines.
Result<std::vector<LogReport>> reports_in_order(std::string_view log) {
    std::vector<LogReport> reports;
    if (is_diff(log)) {
        for (const char omitted : {'+', '-'}) WB_CHECK(read_reports(log, omitted, reports));
    } else {
        WB_CHECK(read_reports(log, std::nullopt, reports));
    }
    std::ranges::stable_sort(reports, {}, &LogReport::offset);
    reports.erase(std::ranges::unique(reports).begin(), reports.end());
    return reports;
}

void add_readable_names(Function& function) {
    function.name = printable(function.name);
    // CUDA 2.0 put this before a kernel's symbol.
    std::string_view symbol = function.name;
    if (symbol.starts_with("__globfunc__Z")) consume(symbol, "__globfunc_");
    Function named = named_function(symbol);
    function.display_name = named.display_name == symbol ? function.name : printable(named.display_name);
    function.short_name = named.short_name == symbol ? function.name : printable(named.short_name);
    function.stable_name = named.stable_name == symbol ? function.name : printable(named.stable_name);
}

/// Sets the labels. They include the parameters, because a log's tables show those nowhere else.
void label_logged(std::vector<LoggedFunction>& functions) {
    std::map<std::string, std::set<std::string_view>> bearers;
    for (const LoggedFunction& each : functions)
        bearers[compact_name(each.function.stable_name)].insert(each.function.stable_name);
    std::vector<std::string> names;
    names.reserve(functions.size());
    for (const LoggedFunction& each : functions) {
        const std::string compact = compact_name(each.function.stable_name);
        names.push_back(bearers.at(compact).size() == 1 ? compact : each.function.stable_name);
    }
    const std::vector<std::string> labels = shortened_apart(names);
    for (std::size_t i = 0; i < functions.size(); ++i) functions[i].function.label = labels[i];
}

void read_diagnostic(std::string_view text, bool has_label, std::vector<Diagnostic>& diagnostics) {
    if (!contains(text, "rror") && !contains(text, "arning") && !contains(text, "fatal")) return;
    // The line is cut after some semicolons, because `parse_diagnostics` tries each as the end of a file's name.
    constexpr int most_semicolons = 32;
    int semicolons = 0;
    text = consume_while(text, [&](char c) {
        if (c == ';') ++semicolons;
        return semicolons <= most_semicolons;
    });
    // Visual C++ has "error C2065:" where the others have "error #20:".
    const auto line = replace_all(replace_all(text, ": error C", ": error #C"), ": warning C", ": warning #C");
    for (auto& raw : parse_diagnostics(line)) {
        // Any program may print "error:". A compiler also gives its name or a place.
        if (raw.diagnostic.severity == Severity::note || (!has_label && raw.diagnostic.line == 0)) continue;
        raw.diagnostic.file = printable(raw.diagnostic.file);
        diagnostics.push_back(std::move(raw.diagnostic));
    }
}

Result<std::vector<Diagnostic>> read_diagnostics(std::string_view log) {
    std::vector<Diagnostic> diagnostics;
    for (LogLines lines(log); const auto line = lines.next();) {
        // A line may hold several messages, or a logger's words before one.
        const auto text = line->text;
        std::size_t start = 0;
        bool has_label = false;
        // These are the first letters of the tools that `tool_label_length` knows.
        for (auto at = text.find_first_of("pncf"); at != std::string_view::npos;
             at = text.find_first_of("pncf", at + 1)) {
            const auto length = tool_label_length(text.substr(at));
            if (length == 0) continue;
            read_diagnostic(text.substr(start, at - start), has_label, diagnostics);
            if (diagnostics.size() > max_log_entries) break;
            start = at + length;
            at = start + 1;
            has_label = true;
        }
        read_diagnostic(text.substr(start), has_label, diagnostics);
        if (diagnostics.size() > max_log_entries) return past_log_limit(max_log_entries, "messages");
    }
    return diagnostics;
}

}  // namespace

std::string_view to_string(Reporter reporter) {
    switch (reporter) {
        case Reporter::linker:
            return "linker";
        case Reporter::cuobjdump:
            return "cuobjdump";
        case Reporter::text_cubin:
            return "text_cubin";
        default:
            return "ptxas";
    }
}

Result<CompilerLog> parse_compiler_log(std::string_view utf8) {
    const std::string text = plain_text(utf8.substr(0, std::numeric_limits<int>::max() - 1));
    if (count_log_lines(text) > max_log_lines) return past_log_limit(max_log_lines, "lines");
    WB_TRY(diagnostics, read_diagnostics(text));
    WB_TRY(reports, reports_in_order(text));
    std::set<Reporter> with_kernels;
    for (const auto& report : reports) {
        if (report.kind == LogReport::Kind::kernel) with_kernels.insert(report.logged.reporter);
    }

    CompilerLog log{.kernels = {}, .functions = {}, .diagnostics = std::move(diagnostics)};
    std::size_t counted = 0;
    std::size_t name_bytes = 0;
    int line = 1;
    for (auto& [logged, offset, kind] : reports) {
        line += static_cast<int>(std::ranges::count(std::string_view(text).substr(counted, offset - counted), '\n'));
        counted = offset;
        logged.line = line;
        const bool is_named_kernel = kind == LogReport::Kind::kernel && !logged.function.name.empty();
        if (logged.function.resources == Resources{} && !is_named_kernel) continue;
        add_readable_names(logged.function);
        name_bytes += logged.function.display_name.size();
        if (name_bytes > max_log_name_mebibytes * mebibyte)
            return past_log_limit(max_log_name_mebibytes, "MiB of names");
        const bool is_kernel = kind == LogReport::Kind::kernel ||
                               (kind == LogReport::Kind::unknown && !with_kernels.contains(logged.reporter));
        if (is_kernel) {
            log.kernels.push_back(std::move(logged));
        } else {
            log.functions.push_back(std::move(logged));
        }
    }
    log.notices = read_notices(text);
    if (log.notices.size() > max_log_entries) return past_log_limit(max_log_entries, "notices");
    for (LoggedNotice& notice : log.notices) {
        add_readable_names(notice.function);
        name_bytes += notice.function.display_name.size();
        if (name_bytes > max_log_name_mebibytes * mebibyte)
            return past_log_limit(max_log_name_mebibytes, "MiB of names");
    }
    attach_notices(log);
    label_logged(log.kernels);
    label_logged(log.functions);
    return log;
}

}  // namespace warpbench
