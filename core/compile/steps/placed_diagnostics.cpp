#include "compile/steps/placed_diagnostics.hpp"

#include "compile/instances.hpp"
#include "compile/listings.hpp"
#include "parse/nvcc/diagnostics.hpp"
#include "parse/source/includes.hpp"
#include "parse/source/lookalikes.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

/// Returns one error for each of the first lines that hold characters which only look like ASCII.
std::vector<Diagnostic> lookalike_errors(const fs::path& file, std::string_view text) {
    constexpr std::size_t most_lines = 20;
    const auto found = find_lookalikes(text, TextKind::code);
    std::vector<Diagnostic> errors;
    for (auto first = found.begin(); first != found.end() && errors.size() < most_lines;) {
        const std::string_view above = text.substr(0, first->offset);
        const auto line_end = text.find('\n', first->offset);
        const auto next = std::find_if(first, found.end(), [line_end](const auto& at) { return at.offset > line_end; });
        errors.push_back({.message = fmt::format("this line has {}, perhaps pasted from a web page",
                                                 lookalike_names(std::span(first, next))),
                          .file = file.string(),
                          .line = static_cast<int>(std::ranges::count(above, '\n')) + 1,
                          .column = static_cast<int>(above.size() - above.rfind('\n')),
                          .fix = {Fix::Kind::plain_characters}});
        first = next;
    }
    return errors;
}

/// Replaces the compilers' errors about look-alike characters with ours. Theirs do not help, and one character can set
/// off many.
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

/// Moves messages from the files that the compilers name to the user's own files.
class DiagnosticPlacer {
public:
    DiagnosticPlacer(const CompilerOutput& output, const Build& build) : output_(output), build_(build) {}

    Diagnostic place(RawDiagnostic raw) {
        Diagnostic& diagnostic = raw.diagnostic;
        if (diagnostic.file == output_.ptx_file) {
            place_ptx_message(raw);
        } else if (const std::string* instance = instance_in(diagnostic.file, snapshot_)) {
            diagnostic = {diagnostic.severity, fmt::format("{}: {}", printable(*instance), diagnostic.message)};
        } else if (diagnostic.file.starts_with('<')) {  // <command-line>, <built-in>
            diagnostic = {diagnostic.severity, diagnostic.message};
        }
        for (const auto& point : raw.trace) {
            if (const std::string* instance = instance_in(point.file, snapshot_))
                diagnostic.detail += (diagnostic.detail.empty() ? "" : "\n") + instance_remark(*instance);
        }
        diagnostic.message = replace_all(diagnostic.message, output_.ptx_file, snapshot_.path.filename().string());
        if (diagnostic.file.empty()) return diagnostic;

        diagnostic.file = resolve(diagnostic.file).string();
        diagnostic.source_line = diagnostic.file == snapshot_.path ? diagnostic.line : line_leading_to(raw);
        const auto [lines, is_new] = lines_.try_emplace(diagnostic.file);
        if (is_new) {
            if (const std::string* text = build_.text_of(diagnostic.file)) lines->second = split_lines(*text);
        }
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
        if (snapshot_.kind() == InputKind::ptx) return;
        const auto ptx_line = static_cast<std::uint32_t>(diagnostic.line);
        diagnostic.line = 0;
        diagnostic.file.clear();
        if (!ptx_) ptx_ = ptx_listing(output_.ptx, snapshot_);
        for (const auto& section : ptx_->sections) {
            const auto row = std::ranges::find(section.rows, ptx_line, &ListingRow::address);
            if (row == section.rows.end()) continue;
            diagnostic.detail = fmt::format("in the PTX: {}", printable(trim(row->text)));
            for (const auto& [file, line] : ptx_->origins[row->origin]) raw.trace.push_back({ptx_->files[file], line});
        }
        if (raw.trace.empty()) return;
        diagnostic.file = raw.trace.front().file;
        diagnostic.line = raw.trace.front().line;
    }

    /// Returns the line of the snapshot that leads to a message in another file, or 0 when none is known.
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
    DiagnosticPlacer placer(output, build);
    for (auto& raw : parse_diagnostics(output.log)) {
        // A header is compiled as the main file only because it is the one being looked at.
        if (raw.diagnostic.severity != Severity::error &&
            raw.diagnostic.message.starts_with("#pragma once in main file"))
            continue;
        diagnostics.push_back(placer.place(std::move(raw)));
    }
    name_lookalikes(diagnostics, build);
    if (output.cubin.empty() && count(diagnostics, Severity::error) == 0) {
        Diagnostic failure{Severity::error, "the compiler failed"};
        failure.detail = printable(trim(output.log));
        diagnostics.push_back(std::move(failure));
    }
    return diagnostics;
}

}  // namespace warpbench
