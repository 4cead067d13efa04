#pragma once

#include "support/text.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench::cxx {

/// The tokens from `begin` up to, but without, `end`.
struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;

    bool empty() const { return begin >= end; }
};

struct Token {
    std::string_view text;
    std::uint32_t file = 0;
    int line = 0;
    std::uint32_t closing = 0;    ///< For an opening bracket, this is the index of its partner.
    std::uint32_t enclosing = 0;  ///< the index of the innermost bracket that is open here
    bool differs_on_host = false;
};

/// Tells the user's files from the others, and reads them. Both are given names as the line markers have them.
struct UserFiles {
    std::function<bool(const std::string&)> includes;
    std::function<std::string(const std::string&)> text_of;
};

/// The user's part of the preprocessor's output. It points into that text.
///
/// Attributes are left out, apart from `__global__`, `__device__`, `__host__`, and `__layout__` for any that changes a
/// layout. Each `>` of a `>>` is a token, because it may close a template's arguments.
class Tokens {
public:
    Tokens(std::string_view preprocessed, const UserFiles& user_files);
    Tokens(const Tokens&) = delete;
    Tokens& operator=(const Tokens&) = delete;

    std::size_t size() const { return tokens_.size(); }
    const Token& at(std::size_t index) const { return tokens_.at(index); }
    /// Returns empty text outside the tokens, so that a reader may look in both directions without a check.
    std::string_view operator[](std::size_t index) const { return index < size() ? tokens_[index].text : ""; }
    const std::string& file_of(std::size_t index) const { return files_.at(at(index).file); }

    bool is_name(std::size_t index) const;
    bool is_shift_right(std::size_t index) const;
    bool differs_on_host(Range range) const;
    /// Returns the index after a token, or after the partner of an opening bracket.
    std::size_t next(std::size_t index) const;
    Range inside(std::size_t opening) const { return {opening + 1, next(opening) - 1}; }
    /// Returns the first `wanted` outside all brackets, or else the range's end.
    std::size_t find(Range range, std::string_view wanted) const;
    /// Returns the index after the template arguments that start at `index`, or `index` itself if none do.
    std::size_t after_angles(std::size_t index) const;
    /// Splits at the commas outside all brackets and template arguments.
    std::vector<Range> items(Range range) const;

    /// The words of the lines that may differ for the host compiler, by the index of the token that follows them.
    std::multimap<std::size_t, std::string_view> host_words;
    bool has_launch = false;

private:
    void read_line(std::string_view line, std::uint32_t file, int number);
    void drop_attributes();
    void pair_brackets();
    void mark_host_differences(const UserFiles& user_files);

    std::vector<Token> tokens_;
    std::vector<std::string> files_;
    std::vector<std::string> texts_;  ///< of `files_`, which `host_words` points into
    std::string raw_string_end_;      ///< It is not empty while a raw string goes on over several lines.
};

}  // namespace warpbench::cxx
