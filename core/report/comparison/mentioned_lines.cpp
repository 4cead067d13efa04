#include "report/comparison/mentioned_lines.hpp"

#include "findings/traced.hpp"
#include "findings/user_source.hpp"
#include "inspect/traced_kernel.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpbench {
namespace {

/// A mention of a line, or of a list such as "lines 3 and 7 of A". For a list, `line` is the first.
struct LineMention {
    std::string_view text{};
    int line = 0;
    std::string_view file_name{};  ///< It is empty when the text names no file.
    std::optional<Side> side{};    ///< It is unset when the text names no side.
    bool ends_in_side = false;
    bool may_span_files = false;  ///< It is a list, and `file_name` may apply only to its later lines.
};

bool is_file_name_char(char c) {
    return is_word_char(c) || c == '.' || c == '-' || c == '+';
}

std::string file_name_of(const PlaceOnSide& known) {
    return fs::path(known.place.file).filename().string();
}

/// Removes a word such as "A" or "tile.cuh", and leaves a full stop that ends the sentence.
std::string_view consume_file_name(std::string_view& text) {
    std::string_view rest = text;
    std::string_view word = consume_while(rest, is_file_name_char);
    if (word.ends_with('.')) word.remove_suffix(1);
    text.remove_prefix(word.size());
    return word;
}

/// Removes the rest of a list of lines, such as ", 7 and 9 to 12".
void consume_further_lines(std::string_view& text) {
    std::string_view rest = text;
    while (consume(rest, ", ") || consume(rest, " and ") || consume(rest, " to ")) {
        if (consume_while(rest, is_digit).empty()) return;
        consume(rest, " more");
        text = rest;
    }
}

/// Removes " of A", " of B" or " of tile.cuh".
void consume_owner(std::string_view& text, LineMention& mention) {
    std::string_view rest = text;
    if (!consume(rest, " of ")) return;
    const std::string_view owner = consume_file_name(rest);
    if (owner == "A" || owner == "B") {
        mention.side = owner == "A" ? Side::a : Side::b;
        mention.ends_in_side = true;
    } else if (contains(owner, ".")) {
        mention.file_name = owner;
    } else {
        return;
    }
    text = rest;
}

/// Reads the mention that `text` starts with, if it does. `earlier` is what comes before it.
std::optional<LineMention> mention_at(std::string_view text, std::string_view earlier) {
    if (!earlier.empty() && is_file_name_char(earlier.back())) return std::nullopt;
    LineMention mention;
    std::string_view rest = text;
    const bool is_list = consume(rest, "lines ");
    if (!is_list && !consume(rest, "line ")) {
        mention.file_name = consume_file_name(rest);
        if (!contains(mention.file_name, ".") || !consume(rest, ":")) return std::nullopt;
    }
    const auto line = parse_number<int>(consume_while(rest, is_digit));
    if (!line) return std::nullopt;
    mention.line = *line;
    if (earlier.ends_with("A's ")) mention.side = Side::a;
    if (earlier.ends_with("change on ") || earlier.ends_with("changes on ")) mention.side = Side::b;

    const std::size_t after_first_line = rest.size();
    if (is_list) consume_further_lines(rest);
    const bool has_further_lines = rest.size() < after_first_line;
    consume_owner(rest, mention);
    // In "lines 3 and 7 of tile.cuh", the file may be that of the last line alone.
    mention.may_span_files = has_further_lines && !mention.file_name.empty();
    mention.text = text.substr(0, text.size() - rest.size());
    return mention;
}

/// Returns the first of the places that a mention may mean, unless they lie in different files.
std::optional<PlaceOnSide> place_meant_by(const LineMention& mention, std::span<const PlaceOnSide> places) {
    std::optional<PlaceOnSide> meant;
    for (const PlaceOnSide& known : places) {
        const bool names_another_side = mention.side.has_value() && *mention.side != known.side;
        if (known.place.line != mention.line || names_another_side) continue;
        const bool names_another_file = !mention.file_name.empty() && mention.file_name != file_name_of(known);
        if (names_another_file && !mention.may_span_files) continue;
        if (meant && meant->place.file != known.place.file) return std::nullopt;
        if (!meant) meant = known;
    }
    return meant;
}

void add_places_of_trace(const TracedKernel& traced, Side side, std::vector<PlaceOnSide>& places) {
    for (const Finding& finding : traced.findings) {
        places.push_back({side, finding.place});
        for (const Evidence& item : finding.evidence) places.push_back({side, item.place});
    }
    UserSource source(*traced.build);
    const TraceInSource in_source{traced.trace, *traced.sass, traced.heat, source};
    for (const TraceGap& gap : traced.trace.gaps) places.push_back({side, in_source.spot_at(gap.place).place});
    if (const int line = traced.trace.launch.site_line; line != 0)
        places.push_back({side, {traced.build->snapshot.path, line, line}});
}

Place first_line_of(const LineRange& lines, const fs::path& file, const Hunk& hunk) {
    return {file, lines.first, hunk.is_in_header ? 0 : lines.first};
}

}  // namespace

std::vector<PlaceOnSide> places_of(const Change& change, const KernelPair& pair) {
    const Side side = change.is_placed_in_a ? Side::a : Side::b;
    std::vector<PlaceOnSide> places{{side, change.place}};
    for (const Evidence& item : change.is_placed_in_a ? change.evidence_a : change.evidence)
        places.push_back({side, item.place});

    // These list several lines of B's own file, and have no evidence.
    if (change.id == FindingId::line_instructions || change.id == FindingId::line_pressure) {
        for (auto rest = after(change.message, "line "); !rest.empty(); rest = after(rest, "line ")) {
            if (const auto line = parse_number<int>(before(rest, " "))) places.push_back({side, pair.b->place(*line)});
        }
    }
    return places;
}

std::vector<PlaceOnSide> places_of(const KernelPair& pair, const Comparison& comparison) {
    std::vector<PlaceOnSide> places;
    for (const Change& change : pair.changes) std::ranges::move(places_of(change, pair), std::back_inserter(places));
    for (const Hunk& hunk : comparison.hunks) {
        if (hunk.b.count > 0) {
            places.push_back({Side::b, first_line_of(hunk.b, hunk.file_b, hunk)});
        } else {
            places.push_back({Side::a, first_line_of(hunk.a, hunk.file_a, hunk)});
        }
    }
    return places;
}

std::vector<PlaceOnSide> places_of_traces(const KernelPair& pair) {
    std::vector<PlaceOnSide> places;
    for (const Side side : {Side::b, Side::a}) {
        if (const TracedKernel* traced = pair.trace_of(side)) add_places_of_trace(*traced, side, places);
    }
    return places;
}

std::vector<TextRun> with_lines_found(std::string_view text, std::span<const PlaceOnSide> places) {
    std::vector<TextRun> runs(1);
    std::string file_named_last;
    for (std::size_t at = 0; at < text.size();) {
        const auto mention = mention_at(text.substr(at), text.substr(0, at));
        const auto meant = mention ? place_meant_by(*mention, places) : std::nullopt;
        if (!meant) {
            runs.back().text += text[at];
            ++at;
            continue;
        }
        TextRun run{std::string(mention->text), meant};
        if (mention->file_name.empty() && meant->place.file != file_named_last)
            run.text += fmt::format("{} {}", mention->ends_in_side ? "'s" : " of", file_name_of(*meant));
        file_named_last = mention->may_span_files ? "" : meant->place.file;
        runs.push_back(std::move(run));
        runs.emplace_back();
        at += mention->text.size();
    }
    return runs;
}

}  // namespace warpbench
