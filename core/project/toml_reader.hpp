#pragma once

#include "support/files.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <functional>

namespace warpbench {

/// Reads typed values out of a project file. Every error names the file and line.
class TomlReader {
public:
    using Keys = std::vector<std::string_view>;
    using Entries = std::vector<std::pair<std::string, const toml::node*>>;

    explicit TomlReader(fs::path path) : path_(std::move(path)) {}

    const fs::path& path() const { return path_; }
    Result<toml::table> parse(std::string_view text) const;

    template <class... Args>
    tl::unexpected<Error> error(const toml::source_region& where, fmt::format_string<Args...> format,
                                Args&&... args) const {
        return fail(ErrorKind::bad_input, "{}:{}: {}", path_.string(), std::max(1U, where.begin.line),
                    fmt::format(format, std::forward<Args>(args)...));
    }
    template <class... Args>
    tl::unexpected<Error> error(const toml::node& node, fmt::format_string<Args...> format, Args&&... args) const {
        return error(node.source(), format, std::forward<Args>(args)...);
    }
    /// Puts the node's file and line in front of a failure.
    template <class T>
    Result<T> at(const toml::node& node, Result<T> result) const {
        if (!result) return error(node, "{}", result.error().message);
        return result;
    }

    Result<> check_keys(const toml::table& table, const Keys& known) const;
    Result<const toml::table*> table_with(const toml::node& node, std::string_view what, const Keys& known) const;
    static Entries in_file_order(const toml::table& table);
    /// Returns a sub-table's entries in the order of the file.
    Result<Entries> entries(const toml::table& parent, std::string_view key) const;

    /// `reader` is one of the functions below, or one like them of a derived class.
    template <class Field, class Reader, class Value>
    Result<> read_optional(const toml::table& table, std::string_view key, Field& field,
                           Result<Value> (Reader::*reader)(const toml::node&, std::string_view) const) const {
        if (const toml::node* node = table.get(key)) {
            WB_TRY(value, (static_cast<const Reader*>(this)->*reader)(*node, key));
            field = std::move(value);
        }
        return {};
    }
    template <class Field, class Reader>
    Result<> read_required(const toml::table& table, std::string_view key, Field& field, Reader reader) const {
        if (!table.contains(key)) return error(table, "'{}' is missing", key);
        return read_optional(table, key, field, reader);
    }

    /// Reads a list, or a single item that stands in the place of one.
    template <class Reader>
    Result<std::vector<std::string>> items(const toml::node& node, std::string_view key,
                                           Result<std::string> (Reader::*reader)(const toml::node&, std::string_view)
                                               const) const {
        const auto* self = static_cast<const Reader*>(this);
        std::vector<std::string> texts;
        if (const auto* list = node.as_array()) {
            for (const toml::node& item : *list) {
                WB_TRY(text, (self->*reader)(item, key));
                texts.push_back(text);
            }
        } else {
            WB_TRY(text, (self->*reader)(node, key));
            texts.push_back(text);
        }
        return texts;
    }

    Result<std::string> string(const toml::node& node, std::string_view key) const;
    Result<bool> boolean(const toml::node& node, std::string_view key) const;
    Result<std::string> expression(const toml::node& node, std::string_view key) const;

private:
    fs::path path_;
};

}  // namespace warpbench
