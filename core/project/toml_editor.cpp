#include "project/toml_editor.hpp"

#include "support/text.hpp"
#include "support/utf8.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Returns the comments in a piece of TOML, each followed by a line feed.
std::string comments_in(std::string_view text) {
    std::string comments;
    char open_quote = '\0';
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (open_quote == '"' && c == '\\') {
            ++i;
        } else if (open_quote != '\0') {
            if (c == open_quote) open_quote = '\0';
        } else if (c == '"' || c == '\'') {
            open_quote = c;
        } else if (c == '#') {
            const auto comment = text.substr(i, text.find_first_of("\r\n", i) - i);
            comments.append(comment).append("\n");
            i += comment.size();
        }
    }
    return comments;
}

bool have_the_same_value(const toml::node& a, const toml::node& b) {
    return a.visit([&b](const auto& typed) {
        const auto* other = b.as<std::remove_cvref_t<decltype(typed)>>();
        return other != nullptr && typed == *other;
    });
}

/// Tells whether a node is written under a header of its own, as `[table]` or `[[list.of.tables]]`.
bool has_own_header(const toml::node& node) {
    const auto* list = node.as_array();
    const toml::table* table = node.as_table();
    if (list != nullptr && !list->empty()) table = list->front().as_table();
    return table != nullptr && !table->is_inline();
}

/// Finds the key that a new one is written beside: `next_key` if the table has it, or else the last. It may be null.
const toml::key* neighbour_in(const toml::table& table, std::string_view next_key) {
    const toml::key* last = nullptr;
    for (const auto& [name, node] : table) {
        // A key that is written below `[[launch.NAME.args]]` would belong to that table.
        if (has_own_header(node)) continue;
        if (name.str() == next_key) return &name;
        if (last == nullptr || last->source().begin < name.source().begin) last = &name;
    }
    return last;
}

bool have_the_same_keys(const toml::table& a, const toml::table& b) {
    std::size_t shared = 0;
    for (const auto& entry : a) {
        if (b.contains(entry.first.str())) ++shared;
    }
    return shared == a.size() && shared == b.size();
}

}  // namespace

Result<TomlEditor> TomlEditor::open(std::string text, const fs::path& path) {
    TomlEditor editor(path);
    editor.text_ = std::move(text);
    WB_TRY(root, editor.reader_.parse(editor.text_));
    editor.root_ = std::move(root);
    return editor;
}

const toml::table* TomlEditor::find(const Path& table) const {
    const toml::table* found = &root_;
    for (const auto& key : table) {
        found = found->get_as<toml::table>(key);
        if (found == nullptr) return nullptr;
    }
    return found;
}

std::size_t TomlEditor::offset_of(toml::source_position position) const {
    std::size_t offset = 0;
    for (auto line = position.line; line > 1; --line) offset = std::min(text_.find('\n', offset), text_.size() - 1) + 1;
    if (position.column <= 1) return offset;
    // A column of toml++ counts characters, and not bytes.
    return offset + first_characters(std::string_view(text_).substr(offset), position.column - 1).size();
}

std::size_t TomlEditor::end_of_line(std::size_t offset) const {
    return std::min(text_.find_first_of("\r\n", offset), text_.size());
}

Result<> TomlEditor::replace(std::size_t begin, std::size_t end, std::string_view with) {
    text_.replace(begin, end - begin, replace_all(with, "\n", contains(text_, "\r\n") ? "\r\n" : "\n"));
    WB_TRY(root, reader_.parse(text_));
    root_ = std::move(root);
    return {};
}

std::size_t TomlEditor::start_of_line(std::size_t offset) const {
    return offset == 0 ? 0 : text_.rfind('\n', offset - 1) + 1;
}

void TomlEditor::find_edits(const toml::node& old, const toml::node& wanted, const TomlEditor& source,
                            std::vector<Edit>& edits) const {
    if (have_the_same_value(old, wanted)) return;
    if (old.is_array() && wanted.is_array() && old.as_array()->size() == wanted.as_array()->size()) {
        for (std::size_t i = 0; i < old.as_array()->size(); ++i)
            find_edits((*old.as_array())[i], (*wanted.as_array())[i], source, edits);
    } else if (old.is_table() && wanted.is_table() && have_the_same_keys(*old.as_table(), *wanted.as_table())) {
        for (const auto& [key, node] : *old.as_table())
            find_edits(node, *wanted.as_table()->get(key.str()), source, edits);
    } else {
        const std::size_t begin = source.offset_of(wanted.source().begin);
        edits.push_back({offset_of(old.source().begin), offset_of(old.source().end),
                         source.text_.substr(begin, source.offset_of(wanted.source().end) - begin)});
    }
}

Result<> TomlEditor::update(const toml::node& node, std::string_view value) {
    WB_TRY(source, open(fmt::format("value = {}\n", value), reader_.path()));
    std::vector<Edit> edits;
    find_edits(node, *source.root_.get("value"), source, edits);
    const std::size_t begin = offset_of(node.source().begin);
    std::string comments;
    // The last edit is made first, so that the offsets of the others stay right.
    std::ranges::sort(edits, std::greater{}, &Edit::begin);
    for (const Edit& edit : edits) {
        comments.insert(0, comments_in(std::string_view(text_).substr(edit.begin, edit.end - edit.begin)));
        WB_CHECK(replace(edit.begin, edit.end, edit.with));
    }
    return insert(start_of_line(begin), comments);
}

Result<> TomlEditor::erase(std::size_t begin, std::size_t end) {
    end = std::min(text_.find_first_not_of(" \t", end), text_.size());
    const std::size_t line = start_of_line(begin);
    const std::string comments = comments_in(std::string_view(text_).substr(begin, end - begin));
    const std::string kept = text_.substr(line, begin - line);
    if (end == end_of_line(end) && trim(kept).empty())
        return replace(line, std::min(text_.find('\n', end), text_.size() - 1) + 1, comments);
    return replace(line, end, comments + kept);
}

Result<> TomlEditor::append(std::string_view tables) {
    std::string gap;
    if (!text_.empty()) gap = text_.ends_with('\n') ? "\n" : "\n\n";
    return insert(text_.size(), gap + std::string(tables));
}

Result<> TomlEditor::set(const Path& table, std::string_view key, std::string_view value, std::string_view next_key) {
    const toml::table* parent = find(table);
    if (parent == nullptr) return fail(cannot_edit(reader_.path()));
    if (const auto entry = parent->find(key); entry != parent->end()) {
        if (!value.empty()) return update(entry->second, value);
        return erase(offset_of(entry->first.source().begin), offset_of(entry->second.source().end));
    }
    if (value.empty()) return {};
    return add(*parent, key, value, next_key);
}

Result<> TomlEditor::add(const toml::table& table, std::string_view key, std::string_view value,
                         std::string_view next_key) {
    const toml::key* neighbour = neighbour_in(table, next_key);
    const auto entry = fmt::format("{} = {}", key, value);
    const std::size_t head = offset_of(table.source().begin);
    if (neighbour == nullptr) {
        if (table.is_inline()) return insert(head + 1, entry);
        return insert(end_of_line(head), '\n' + entry);
    }
    const std::size_t begin = offset_of(neighbour->source().begin);
    const std::size_t end = offset_of(table.get(neighbour->str())->source().end);
    const bool goes_first = neighbour->str() == next_key;
    if (table.is_inline()) {
        if (goes_first) return insert(begin, entry + ", ");
        return insert(end, ", " + entry);
    }
    // The new line starts as its neighbour's does, with the indentation and with the "params." of a dotted key.
    const std::string lead = text_.substr(start_of_line(begin), begin - start_of_line(begin));
    if (goes_first) return insert(start_of_line(begin), lead + entry + '\n');
    return insert(end_of_line(end), '\n' + lead + entry);
}

Result<> TomlEditor::set_items(const Path& table, std::string_view key, const std::vector<std::string>& before,
                               const std::vector<std::string>& after) {
    const toml::table* parent = find(table);
    const toml::array* list = parent != nullptr ? parent->get_as<toml::array>(key) : nullptr;
    if (list == nullptr || list->empty() || list->size() != before.size()) return fail(cannot_edit(reader_.path()));
    // Each edit parses the text again, so the list is looked up afresh.
    const auto item = [&](std::size_t index) -> const toml::node& {
        return *find(table)->get_as<toml::array>(key)->get(index);
    };
    // Returns the offset after an item's comma, and adds the comma if it is missing.
    const auto close_item = [&](std::size_t index) -> Result<std::size_t> {
        const std::size_t end = offset_of(item(index).source().end);
        const std::size_t next = text_.find_first_not_of(" \t", end);
        if (next != std::string::npos && text_[next] == ',') return next + 1;
        WB_CHECK(insert(end, ","));
        return end + 1;
    };
    std::vector<std::string> now = before;
    // An item that is gone is erased where it stands, and not at the end, so that the others stay with their comments.
    while (now.size() > after.size()) {
        const auto gone =
            std::ranges::find_if(now, [&](const std::string& each) { return std::ranges::count(after, each) == 0; });
        const auto index = std::min(static_cast<std::size_t>(gone - now.begin()), now.size() - 1);
        WB_TRY(end, close_item(index));
        WB_CHECK(erase(offset_of(item(index).source().begin), end));
        now.erase(now.begin() + static_cast<std::ptrdiff_t>(index));
    }
    for (std::size_t i = 0; i < now.size(); ++i) {
        if (now[i] != after[i]) WB_CHECK(update(item(i), after[i]));
    }
    for (std::size_t i = before.size(); i < after.size(); ++i) {
        WB_TRY(end, close_item(i - 1));
        const bool ends_its_line = item(i - 1).source().end.line < find(table)->get(key)->source().end.line;
        const std::size_t at = ends_its_line ? end_of_line(end) : end;
        WB_CHECK(insert(at, fmt::format("{}{},", ends_its_line ? "\n  " : " ", after[i])));
    }
    return {};
}

Error cannot_edit(const fs::path& path) {
    return {ErrorKind::bad_input,
            fmt::format(
                "{} is laid out in a way that Warpbench cannot change without losing some of it, so it is left as it "
                "is. Make this change in the file itself",
                path.string())};
}

}  // namespace warpbench
