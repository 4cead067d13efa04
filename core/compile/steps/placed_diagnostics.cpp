#include "compile/placed_diagnostics.hpp"

#include "compile/instances.hpp"
#include "compile/listings.hpp"
#include "parse/diagnostics.hpp"
#include "parse/includes.hpp"
#include "parse/lookalikes.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

/// One error for each of the first lines that have any.
std::vector<Diagnostic> lookalike_errors(const fs::path& file, std::string_view text) {
    constexpr std::size_t most_lines = 20;
    const auto found = find_lookalikes(text, TextKind::code);
    std::vector<Diagnostic> errors;
    for (auto first = found.begin(); first != found.end() && errors.size() < most_lines;) {
        const std::string_view above = text.substr(0, first->offset);
        const auto line_end = text.find('\n', first->offset);
        const auto next = std::find_if(first, found.end(), [line_end](const auto& at) { return at.offset > line_end; });
        errors.push_back({.message = fmt::format("this line has {}, as text from a web page often does",
                                                 lookalike_names(std::span(first, next))),
                          .file = file.string(),
                          .line = static_cast<int>(std::ranges::count(above, '\n')) + 1,
                          .column = static_cast<int>(above.size() - above.rfind('\n')),
                          .fix = {Fix::Kind::plain_characters}});
        first = next;
    }
    return errors;
}

/// What compilers say of such characters does not help, and one of them can set off many errors.
void name_lookalikes(std::vector<Diagnostic>& diagnostics, const Build& build) {
    std::set<std::string> files;
    for (const Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.severity == Severity::error) files.insert(diagnostic.file);
    }
    for (const std::string& file : files) {
        const std::string* text = build.text_of(file);
        auto errors = lookalike_errors(file, text != nullptr ? *text : "");
        const auto is_on_such_a_line = [&](const Diagnostic& diagnostic) {
            return diagnostic.file == file && std::ranges::count(errors, diagnostic.line, &Diagnostic::line) > 0;
        };
        const auto example = std::ranges::find_if(diagnostics, is_on_such_a_line);
        if (example == diagnostics.end()) continue;
        for (Diagnostic& error : errors)
            error.source_line = file == build.snapshot.path ? error.line : example->source_line;
        std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
            return is_on_such_a_line(diagnostic) ||
                   (diagnostic.file == file && contains(diagnostic.message, "extended character"));
        });
        diagnostics.insert(diagnostics.begin(), errors.begin(), errors.end());
    }
}

class Placer {
public:
    Placer(const CompilerOutput& output, const Build& build) : output_(output), build_(build) {}

    Diagnostic place(RawDiagnostic raw) {
        Diagnostic& diagnostic = raw.diagnostic;
        if (diagnostic.file == output_.ptx_file) {
            place_ptx_message(raw);
        } else if (const std::string* instance = instance_in(diagnostic.file, snapshot_)) {
            diagnostic = {diagnostic.severity, fmt::format("{}: {}", printable(*instance), diagnostic.message)};
        } else if (diagnostic.file.starts_with('<')) {  // <command-line>, <built-in>
            diagnostic = {diagnostic.severity, diagnostic.message};
        }
        diagnostic.message = replace_all(diagnostic.message, output_.ptx_file, snapshot_.path.filename().string());
        if (diagnostic.file.empty()) return diagnostic;

        diagnostic.file = resolve(diagnostic.file).string();
        diagnostic.source_line = diagnostic.file == snapshot_.path ? diagnostic.line : line_leading_to(raw);
        const auto [lines, is_new] = lines_.try_emplace(diagnostic.file);
        if (const std::string* text = is_new ? build_.text_of(diagnostic.file) : nullptr)
            lines->second = split_lines(*text);
        const auto index = static_cast<std::size_t>(diagnostic.line - 1);
        if (diagnostic.column == 0 && index < lines->second.size())
            diagnostic.column = column_in_source(raw, lines->second[index]);
        return diagnostic;
    }

private:
    fs::path resolve(const std::string& file) const { return resolve_source_path(file, snapshot_); }

    /// ptxas names a line of the PTX, which for inline assembly is a line that the user never saw.
    void place_ptx_message(RawDiagnostic& raw) {
        Diagnostic& diagnostic = raw.diagnostic;
        diagnostic.file = snapshot_.path.string();
        if (snapshot_.is_ptx()) return;
        const auto ptx_line = static_cast<std::uint32_t>(std::exchange(diagnostic.line, 0));
        diagnostic.file.clear();
        if (!ptx_) ptx_ = ptx_listing(output_.ptx, snapshot_);
        for (const auto& section : ptx_->sections) {
            const auto row = std::ranges::find(section.rows, ptx_line, &ListingRow::address);
            if (row == section.rows.end()) continue;
            diagnostic.detail = fmt::format("in the PTX: {}", printable(trim(row->text)));
            for (const auto& [file, line] : ptx_->origins[row->origin]) raw.trace.push_back({ptx_->files[file], line});
        }
        if (!raw.trace.empty())
            std::tie(diagnostic.file, diagnostic.line) = std::tie(raw.trace[0].file, raw.trace[0].line);
    }

    int line_leading_to(const RawDiagnostic& raw) const {
        for (const auto& point : raw.trace) {
            if (resolve(point.file) == snapshot_.path) return point.line;
        }
        for (const auto& include : include_names(snapshot_.text)) {
            if (fs::path(include.name).filename() == fs::path(raw.diagnostic.file).filename()) return include.line;
        }
        return 0;
    }

    const CompilerOutput& output_;
    const Build& build_;
    const Snapshot& snapshot_ = build_.snapshot;
    std::map<std::string, std::vector<std::string_view>> lines_;
    std::optional<Listing> ptx_;
};

}  // namespace

std::vector<Diagnostic> placed_diagnostics(const CompilerOutput& output, const Build& build) {
    std::vector<Diagnostic> diagnostics;
    Placer placer(output, build);
    for (auto& raw : parse_diagnostics(output.log)) {
        // A header is compiled as the main file only because it is the one being looked at.
        if (raw.diagnostic.severity != Severity::error &&
            raw.diagnostic.message.starts_with("#pragma once in main file"))
            continue;
        diagnostics.push_back(placer.place(std::move(raw)));
    }
    name_lookalikes(diagnostics, build);
    if (output.cubin.empty() && count(diagnostics, Severity::error) == 0) {
        Diagnostic& failure = diagnostics.emplace_back(Diagnostic{Severity::error, "the compiler failed"});
        failure.detail = printable(trim(output.log));
    }
    return diagnostics;
}

}  // namespace warpbench
