#include "compare/hunks.hpp"

#include "compare/factors.hpp"
#include "compile/compile.hpp"
#include "diff/listing_diff.hpp"
#include "findings/source_text.hpp"

#include <algorithm>
#include <ranges>

namespace warpbench {
namespace {

/// Removes the comments and keeps every line's number. A hunk then cannot open a comment that another one closes.
std::string without_comments(std::string_view text) {
    std::string code;
    char open_quote = 0;
    bool is_in_directive = false;
    while (!text.empty()) {
        if (open_quote == 0 && consume(text, "//")) {
            consume_while(text, [](char c) { return c != '\n'; });
            continue;
        }
        if (open_quote == 0 && consume(text, "/*")) {
            code += ' ';
            // A line end inside a comment does not end a directive, so it must not do so without the comment either.
            for (const char c : before(text, "*/")) {
                if (c == '\n') code += is_in_directive ? "\\\n" : "\n";
            }
            text = after(text, "*/");
            continue;
        }
        const char c = text.front();
        if (c == '#' && open_quote == 0) is_in_directive = true;
        if (c == '\n' && !code.ends_with('\\')) is_in_directive = false;
        // A quote after a digit separates thousands.
        const bool is_quote = c == '"' || (c == '\'' && (code.empty() || !is_word_char(code.back())));
        if (c == open_quote || c == '\n') {
            open_quote = 0;
        } else if (open_quote == 0 && is_quote) {
            open_quote = c;
        }
        const auto taken = text.substr(0, open_quote != 0 && c == '\\' ? 2 : 1);
        code += taken;
        text.remove_prefix(taken.size());
    }
    return code;
}

std::vector<DiffLine> lines_with_code(std::string_view code) {
    std::vector<DiffLine> lines = source_lines(code, 1, std::numeric_limits<int>::max());
    std::erase_if(lines, [](const DiffLine& line) { return trim(line.text).empty(); });
    return lines;
}

void extend_to(LineRange& range, int line) {
    if (range.count == 0) range.first = line;
    range.count = line - range.first + 1;
}

/// A hunk, with what may tie it to others.
struct FoundHunk {
    Hunk hunk;
    std::set<std::string> names{};  ///< the identifiers on its lines, of either side
    int opened = 0;                 ///< the braces and conditionals that it leaves open, beyond what A did

    /// `sign` is 1 for a line of B, and -1 for a line of A.
    void add(const DiffLine& line, int sign) {
        for (const auto word : source_words(line.text)) {
            if (is_identifier(word)) names.emplace(word);
            if (word == "{") opened += sign;
            if (word == "}") opened -= sign;
        }
        const std::string_view text = trim(line.text);
        if (text.starts_with("#if")) opened += sign;
        if (text.starts_with("#endif")) opened -= sign;
    }
};

class HunkFinder {
public:
    void add_file(const Hunk& files, std::string_view text_a, std::string_view text_b) {
        const ListingDiff diff(DiffView::source, lines_with_code(without_comments(text_a)),
                               lines_with_code(without_comments(text_b)));
        note_names(diff.a, names_in_a_);
        note_names(diff.b, names_in_b_);
        const auto is_same = [&diff](const DiffRow& row) {
            return row.a && row.b && trim(diff.a[row.a->line].text) == trim(diff.b[row.b->line].text);
        };
        Hunk start = files;
        for (auto row = diff.rows.begin(); row != diff.rows.end();) {
            if (is_same(*row)) {
                start.a.first = diff.a[row->a.value().line].source_line + 1;
                start.b.first = diff.b[row->b.value().line].source_line + 1;
                ++row;
                continue;
            }
            const auto end = std::find_if(row, diff.rows.end(), is_same);
            add_run(start, diff, {row, end});
            row = end;
        }
    }

    /// Puts hunks into one group if one closes a brace or a conditional that another opens, or if they share a name
    /// that only one side has.
    std::vector<Hunk> grouped_hunks() const {
        std::vector<Hunk> hunks;
        hunks.reserve(found_.size());
        std::map<std::string_view, std::size_t> first_with;
        int open = 0;
        for (const FoundHunk& each : found_) {
            const std::size_t index = hunks.size();
            hunks.push_back(each.hunk);
            hunks.back().group = open != 0 ? hunks[index - 1].group : index;
            open += each.opened;
            for (const std::string& name : each.names) {
                if (names_in_a_.contains(name) == names_in_b_.contains(name)) continue;
                first_with.try_emplace(name, index);
                join_groups(hunks, first_with.at(name), index);
            }
        }
        return hunks;
    }

private:
    static void note_names(std::span<const DiffLine> lines, std::set<std::string>& names) {
        for (const DiffLine& line : lines) {
            for (const auto word : source_words(line.text)) names.emplace(word);
        }
    }

    static void join_groups(std::vector<Hunk>& hunks, std::size_t one, std::size_t other) {
        const std::size_t kept = hunks[one].group;
        const std::size_t dropped = hunks[other].group;
        if (kept == dropped) return;
        for (Hunk& hunk : hunks) {
            if (hunk.group == dropped) hunk.group = kept;
        }
    }

    /// Adds a run of changed rows. If every line was edited in place, each is a hunk. Otherwise the whole run is one
    /// hunk.
    void add_run(const Hunk& start, const ListingDiff& diff, std::span<const DiffRow> rows) {
        const bool is_line_by_line = std::ranges::all_of(rows, [](const DiffRow& row) { return row.a && row.b; });
        for (const DiffRow& row : rows) {
            if (is_line_by_line || &row == rows.data()) found_.push_back({start});
            FoundHunk& found = found_.back();
            if (row.a) {
                extend_to(found.hunk.a, diff.a[row.a->line].source_line);
                found.add(diff.a[row.a->line], -1);
            }
            if (row.b) {
                extend_to(found.hunk.b, diff.b[row.b->line].source_line);
                found.add(diff.b[row.b->line], 1);
            }
        }
    }

    std::vector<FoundHunk> found_;
    std::set<std::string> names_in_a_;
    std::set<std::string> names_in_b_;
};

/// `taken` must be hunks of one file, in the order of their lines.
std::string text_with(std::string_view text_a, std::string_view text_b, std::span<const Hunk> taken) {
    const std::string code_a = without_comments(text_a);
    const std::string code_b = without_comments(text_b);
    const auto lines_a = split_lines(code_a);
    const auto lines_b = split_lines(code_b);
    std::string text;
    const auto copy = [&text](std::span<const std::string_view> lines, int first, int last) {
        for (int line = first; line <= last; ++line) text.append(lines[static_cast<std::size_t>(line) - 1]) += '\n';
    };
    int next = 1;
    for (const Hunk& hunk : taken) {
        copy(lines_a, next, hunk.a.first - 1);
        copy(lines_b, hunk.b.first, hunk.b.last());
        next = hunk.a.last() + 1;
    }
    copy(lines_a, next, static_cast<int>(lines_a.size()));
    return text;
}

/// Names the lines of one side of some hunks, such as "lines 3 and 7 to 9". A long list is cut short.
std::string hunk_lines_text(std::span<const Hunk> hunks, LineRange Hunk::* side) {
    constexpr std::size_t most_named = 6;
    std::vector<std::string> parts;
    for (const Hunk& hunk : hunks.first(std::min(most_named, hunks.size()))) {
        const LineRange& range = hunk.*side;
        std::string part = std::to_string(range.first);
        if (range.count > 1) part += fmt::format(" to {}", range.last());
        if (hunk.is_in_header) part += " of " + hunk.file_b.filename().string();
        parts.push_back(std::move(part));
    }
    if (hunks.size() > most_named) parts.push_back(fmt::format("{} more", hunks.size() - most_named));
    const bool is_one_line = hunks.size() == 1 && (hunks.front().*side).count == 1;
    return (is_one_line ? "line " : "lines ") + join_with_and(parts);
}

}  // namespace

std::vector<Hunk> hunks_between(const Build& a, const Build& b) {
    HunkFinder finder;
    for (const fs::path& file : edited_files(a, b)) {
        if (file == a.snapshot.path || file == b.snapshot.path) continue;
        finder.add_file({.file_a = file, .file_b = file, .is_in_header = true}, *a.text_of(file), *b.text_of(file));
    }
    finder.add_file({a.snapshot.path, b.snapshot.path}, a.snapshot.text, b.snapshot.text);
    return finder.grouped_hunks();
}

Snapshot snapshot_with(const Build& a, const Build& b, std::span<const Hunk> taken) {
    std::map<fs::path, std::vector<Hunk>> by_file;
    for (const Hunk& hunk : taken) by_file[hunk.file_a].push_back(hunk);
    Snapshot snapshot = snapshot_as_built(a);
    for (const auto& [file, hunks] : by_file) {
        std::string text = text_with(*a.text_of(file), *b.text_of(hunks.front().file_b), hunks);
        if (file == snapshot.path) {
            snapshot.text = std::move(text);
        } else {
            snapshot.headers[file] = *a.header_texts.at(file);
            snapshot.headers[file].text = std::move(text);
        }
    }
    return snapshot;
}

std::string hunks_text(std::span<const Hunk> hunks) {
    std::vector<Hunk> changes;
    std::vector<Hunk> removals;
    for (const Hunk& hunk : hunks) {
        if (hunk.b.count > 0) {
            changes.push_back(hunk);
        } else {
            removals.push_back(hunk);
        }
    }
    std::vector<std::string> parts;
    if (!changes.empty()) {
        parts.push_back(
            fmt::format("the change{} on {}", changes.size() > 1 ? "s" : "", hunk_lines_text(changes, &Hunk::b)));
    }
    if (!removals.empty()) parts.push_back("the removal of A's " + hunk_lines_text(removals, &Hunk::a));
    return join(parts, " and ");
}

}  // namespace warpbench
