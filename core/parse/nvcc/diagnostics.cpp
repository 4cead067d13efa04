#include "parse/nvcc/diagnostics.hpp"

#include "support/encoding.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <optional>

namespace warpbench {
namespace {

/// Removes "error: ", "warning #177-D: ", "fatal   : " and the like.
std::optional<Severity> consume_severity(std::string_view& text) {
    static constexpr std::array<std::pair<std::string_view, Severity>, 9> words{{
        {"error", Severity::error},
        {"fatal error", Severity::error},
        {"fatal", Severity::error},
        {"catastrophic error", Severity::error},
        {"internal error", Severity::error},
        {"command-line error", Severity::error},
        {"warning", Severity::warning},
        {"remark", Severity::note},
        {"note", Severity::note},
    }};
    // The colon is sought only nearby, because this is tried at every split of a line.
    constexpr std::size_t longest_severity = 64;
    const auto colon = text.substr(0, longest_severity).find(':');
    if (colon == std::string_view::npos) return std::nullopt;
    const auto word = to_lower(trim(before(text.substr(0, colon), "#")));
    for (const auto& [name, severity] : words) {
        if (word != name) continue;
        text = trim(text.substr(colon + 1));
        return severity;
    }
    return std::nullopt;
}

/// Removes a trailing `separator` and number, and returns the number. Returns 0 when there is none.
int consume_last_number(std::string_view& text, std::string_view separator) {
    const auto at = text.rfind(separator);
    if (at == std::string_view::npos) return 0;
    const auto number = parse_number<int>(text.substr(at + separator.size()));
    if (!number || *number < 0) return 0;
    text = text.substr(0, at);
    return *number;
}

/// Reads "file(3)", "file:3:7", "file:3" or "ptxas file, line 3". Anything else is a program's name, and no place.
void read_place(std::string_view place, Diagnostic& diagnostic) {
    if (place.size() > PATH_MAX) return;
    if (consume(place, "ptxas ")) {
        diagnostic.line = consume_last_number(place, ", line ");
    } else if (place.ends_with(')')) {
        place.remove_suffix(1);
        diagnostic.line = consume_last_number(place, "(");
    } else if (const int last = consume_last_number(place, ":"); last != 0) {
        const int previous = consume_last_number(place, ":");
        diagnostic.line = previous != 0 ? previous : last;
        diagnostic.column = previous != 0 ? last : 0;
    }
    if (diagnostic.line != 0) diagnostic.file = place;
}

/// Reads a message that was split into a place and the rest. Returns nothing unless `rest` starts with a severity.
std::optional<Diagnostic> read_split_headline(std::string_view place, std::string_view rest) {
    const auto severity = consume_severity(rest);
    if (!severity) return std::nullopt;
    Diagnostic diagnostic{*severity, printable(rest)};
    read_place(place, diagnostic);
    return diagnostic;
}

std::optional<Diagnostic> read_headline(std::string_view line) {
    if (line.empty() || is_space(line.front())) return std::nullopt;
    if (auto found = read_split_headline({}, line)) return found;
    if (line.starts_with("ptxas ") || line.starts_with("nvcc ")) {
        if (auto found = read_split_headline({}, after(line, " "))) return found;
    }
    // A file name may itself hold ": ", so try every split.
    for (auto at = line.find_first_of(":;"); at != std::string_view::npos; at = line.find_first_of(":;", at + 1)) {
        if (auto found = read_split_headline(line.substr(0, at), line.substr(at + 1))) return found;
    }
    return std::nullopt;
}

/// Reads gcc's "In file included from a.h:3," and then "   from k.cu:1:".
std::optional<TracePoint> read_include_trace(std::string_view line, bool continued) {
    if (continued) line = trim(line);
    if (!consume(line, continued ? "from " : "In file included from ") || line.empty()) return std::nullopt;
    Diagnostic place;
    read_place(line.substr(0, line.size() - 1), place);
    return TracePoint{place.file, place.line};
}

/// Reads cicc's "instantiation of ... at line 4 of k.cu". It leaves the file out when it is the message's own.
void read_instantiation_trace(std::string_view line, RawDiagnostic& raw) {
    constexpr std::string_view marker = "at line ";
    const auto at = line.rfind(marker);
    if (at == std::string_view::npos) return;
    line.remove_prefix(at + marker.size());
    const int number = parse_number<int>(consume_while(line, is_digit)).value_or(0);
    raw.trace.push_back({consume(line, " of ") ? std::string(line) : raw.diagnostic.file, number});
}

/// Whether a line is part of gcc's excerpt of the source. gcc takes that from the file on disk, so it is wrong when
/// the text is unsaved.
bool is_gcc_excerpt(std::string_view line) {
    consume_while(line, [](char c) { return c == ' ' || c == '+' || is_digit(c); });
    return line.starts_with('|');
}

bool is_only_a_summary(const Diagnostic& diagnostic) {
    return diagnostic.message.starts_with("The warnings can be suppressed") ||
           diagnostic.message == "Ptx assembly aborted due to errors";
}

std::vector<std::size_t> token_offsets(std::string_view line, std::string_view token) {
    std::vector<std::size_t> offsets;
    for (auto at = line.find(token); at != std::string_view::npos; at = line.find(token, at + token.size())) {
        const std::size_t end = at + token.size();
        const bool joined = (at > 0 && is_word_char(line[at - 1])) || (end < line.size() && is_word_char(line[end]));
        if (!is_word_char(token.front()) || !joined) offsets.push_back(at);
    }
    return offsets;
}

}  // namespace

std::vector<RawDiagnostic> parse_diagnostics(std::string_view log) {
    std::vector<RawDiagnostic> found;
    std::vector<TracePoint> includes;
    bool open = false;  // whether indented lines belong to found.back()
    const auto lines = split_lines(log);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const auto line = lines[i];
        if (const auto include = read_include_trace(line, !includes.empty())) {
            includes.push_back(*include);
            open = false;
        } else if (auto diagnostic = read_headline(line)) {
            open = !is_only_a_summary(*diagnostic);
            if (open) {
                found.push_back({std::move(*diagnostic), std::move(includes)});
                includes.clear();
            }
        } else if (line.empty() || !is_space(line.front())) {
            open = false;
        } else if (open && !is_gcc_excerpt(line)) {
            RawDiagnostic& raw = found.back();
            if (i + 1 < lines.size() && trim(lines[i + 1]) == "^") {
                ++i;
                if (raw.echoed_line.empty()) {
                    raw.echoed_line = line;
                    raw.caret = lines[i].find('^');
                }
                continue;
            }
            if (!raw.diagnostic.detail.empty()) raw.diagnostic.detail += '\n';
            raw.diagnostic.detail += printable(trim(line));
            read_instantiation_trace(line, raw);
        }
    }
    return found;
}

int column_in_source(const RawDiagnostic& raw, std::string_view source_line) {
    if (raw.caret >= raw.echoed_line.size()) return 0;
    std::string_view rest = std::string_view(raw.echoed_line).substr(raw.caret);
    const auto token = is_word_char(rest.front()) ? consume_while(rest, is_word_char) : rest.substr(0, 1);
    const auto echoed = token_offsets(raw.echoed_line, token);
    const auto typed = token_offsets(before(source_line, "//"), token);
    const auto under_caret = std::ranges::find(echoed, raw.caret);
    if (under_caret == echoed.end()) return 0;
    // Count from the end: macros such as __global__, which add tokens, come at the start of a line.
    const auto from_end = static_cast<std::size_t>(echoed.end() - under_caret);
    return from_end <= typed.size() ? static_cast<int>(typed[typed.size() - from_end]) + 1 : 0;
}

}  // namespace warpbench
