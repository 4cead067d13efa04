#pragma once

#include "project/toml_reader.hpp"

namespace warpbench {

/// Changes values in TOML text and leaves every other byte alone. toml++ would write the file anew, without its
/// comments. Values are TOML text with plain line feeds.
class TomlEditor {
public:
    /// The keys that lead to a table.
    using Path = std::vector<std::string>;

    static Result<TomlEditor> open(std::string text, const fs::path& path);

    const std::string& text() const { return text_; }
    bool has_table(const Path& table) const { return find(table) != nullptr; }
    /// Whether the table is written line by line, and not in braces.
    bool has_open_table(const Path& table) const { return has_table(table) && !find(table)->is_inline(); }

    /// Adds whole tables at the end.
    Result<> append(std::string_view tables);
    /// A new key goes above `next_key`, or else below the table's last one. An empty value removes the key.
    /// The table must exist.
    Result<> set(const Path& table, std::string_view key, std::string_view value, std::string_view next_key = "");
    /// Changes a list item by item, so that the comments between the items stay. `before` has the present items, spelt
    /// in the same way as `after`.
    Result<> set_items(const Path& table, std::string_view key, const std::vector<std::string>& before,
                       const std::vector<std::string>& after);

private:
    struct Edit {
        std::size_t begin = 0;
        std::size_t end = 0;
        std::string with;
    };

    explicit TomlEditor(const fs::path& path) : reader_(path) {}

    const toml::table* find(const Path& table) const;
    std::size_t offset_of(toml::source_position position) const;
    std::size_t end_of_line(std::size_t offset) const;
    Result<> replace(std::size_t begin, std::size_t end, std::string_view with);
    /// Gives the node a new value, and rewrites only the parts that differ. Comments in those parts move above it.
    Result<> update(const toml::node& node, std::string_view value);
    void find_edits(const toml::node& old, const toml::node& wanted, const TomlEditor& source,
                    std::vector<Edit>& edits) const;
    Result<> insert(std::size_t at, std::string_view text) { return replace(at, at, text); }
    Result<> add(const toml::table& table, std::string_view key, std::string_view value, std::string_view next_key);
    std::size_t start_of_line(std::size_t offset) const;
    /// Removes a range of the text, and its whole line if nothing else is on that. Comments in the range are kept.
    Result<> erase(std::size_t begin, std::size_t end);

    TomlReader reader_;
    std::string text_;
    toml::table root_;
};

/// Returns the error for an edit whose result does not read back as it should.
Error cannot_edit(const fs::path& path);

}  // namespace warpbench
