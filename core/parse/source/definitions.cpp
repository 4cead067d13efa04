#include "parse/source/definitions.hpp"

#include "parse/source/includes.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace warpbench {
namespace {

/// Returns how a token changes the depth of one kind of bracket.
int depth_change(std::string_view token, std::string_view opening, std::string_view closing) {
    if (token == opening) return 1;
    return token == closing ? -1 : 0;
}

/// Returns how the word at `index` changes the depth of angle brackets. A lone `<` is a comparison if it follows a
/// number, a parenthesis or the name of a template parameter that is a value, as in `enable_if_t<N < 4>`.
int angle_change(std::span<const Definition::Word> head, std::size_t index) {
    const Definition::Word& word = head[index];
    if (index == 0 || index + 1 == head.size() || (word.text != "<" && word.text != ">")) return 0;
    const std::string_view previous = head[index - 1].text;
    const Definition::Word& next = head[index + 1];
    const std::string with_neighbours{word.follows_a_space ? ' ' : previous.back(), word.text.front(),
                                      next.follows_a_space ? ' ' : next.text.front()};
    const int change = angle_bracket_at(with_neighbours, 1);
    if (change <= 0) return change;
    if (!is_identifier(previous)) return 0;

    // The search is limited, so that a head of any length is read in linear time.
    constexpr std::size_t most_words_searched = 256;
    for (std::size_t i = 3; i + 1 < std::min(index, most_words_searched); ++i) {
        if (head[i].text != previous || !is_one_of(head[i + 1].text, {",", "=", ">"})) continue;
        const std::string_view kind = head[i - 1].text;
        if (is_identifier(kind) && !is_one_of(kind, {"class", "typename"})) return 0;
    }
    return 1;
}

/// Whether a word that stands before a parenthesis can be the name of the function that is being defined.
bool can_name_function(std::string_view word) {
    return is_identifier(word) && !word.starts_with("__attribute") && word != "requires" && word != "decltype";
}

/// Returns the length of a token that is no word. A whole string or character literal counts as one token.
std::size_t punctuation_length(std::string_view text) {
    if (text.front() != '"' && text.front() != '\'') return 1;
    std::size_t end = 1;
    while (end < text.size() && text[end] != text.front()) end += text[end] == '\\' ? 2U : 1U;
    return std::min(end + 1, text.size());
}

/// Follows declarations at namespace scope, which is the only place for a kernel that can be named from outside.
class DefinitionReader {
public:
    explicit DefinitionReader(const std::function<void(const Definition&)>& visit) : visit_(visit) {}

    void read_line(std::string_view line, std::string_view file, int number) {
        bool follows_a_space = true;
        while (!line.empty()) {
            const bool is_number = is_digit(line.front());
            auto token =
                consume_while(line, [is_number](char c) { return is_word_char(c) || (is_number && c == '\''); });
            if (token.empty()) {
                token = line.substr(0, punctuation_length(line));
                line.remove_prefix(token.size());
            }
            if (!is_space(token.front())) read_token({token, follows_a_space}, file, number);
            follows_a_space = !consume_while(line, is_space).empty();
        }
    }

    /// A body may lack its closing brace while it is being typed.
    void finish() {
        if (body_depth_ > 0) end_definition();
    }

private:
    using Word = Definition::Word;

    void read_token(Word word, std::string_view file, int line) {
        const std::string_view token = word.text;
        if (body_depth_ > 0) {
            definition_.body = {definition_.body.begin(), token.end()};
            body_depth_ += depth_change(token, "{", "}");
            if (body_depth_ == 0) end_definition();
        } else if (parentheses_ > 0 || (token != "{" && token != "}" && token != ";")) {
            parentheses_ = std::max(0, parentheses_ + depth_change(token, "(", ")"));
            if (head_.empty()) {
                definition_.file = file;
                definition_.line = line;
            }
            head_.push_back(word);
        } else if (token == "{") {
            open_brace(token);
        } else {
            if (token == "}" && !scopes_.empty()) scopes_.pop_back();
            head_.clear();
        }
    }

    void open_brace(std::string_view brace) {
        auto word = std::ranges::find(head_, "namespace", &Word::text);
        const bool is_linkage_block = head_.size() == 2 && head_[0].text == "extern" && head_[1].text.starts_with('"');
        if (word == head_.end() && !is_linkage_block) {
            definition_.body = brace;
            body_depth_ = 1;
            return;
        }
        std::string scope;
        if (word != head_.end()) ++word;
        for (; word != head_.end() && word->text != "__attribute__"; ++word) scope += word->text;
        if (!scope.empty()) scope += "::";
        scopes_.push_back(std::move(scope));
        head_.clear();
    }

    void end_definition() {
        definition_.scope = join(scopes_, "");
        definition_.head = head_;
        visit_(definition_);
        head_.clear();
    }

    const std::function<void(const Definition&)>& visit_;
    std::vector<Word> head_;  ///< the tokens of the declaration so far
    Definition definition_;
    std::vector<std::string> scopes_;
    int body_depth_ = 0;
    int parentheses_ = 0;
};

}  // namespace

std::size_t Definition::after_template_parameters() const {
    if (!is_template()) return 0;
    int angles = 1;
    int parentheses = 0;
    std::size_t index = 2;
    for (; index < head.size() && angles > 0; ++index) {
        parentheses += depth_change(head[index].text, "(", ")");
        if (parentheses == 0) angles += angle_change(head, index);
    }
    return index;
}

std::size_t Definition::function_name_index() const {
    int angles = 0;
    int parentheses = 0;
    for (std::size_t index = after_template_parameters(); index + 1 < head.size(); ++index) {
        const std::string_view token = head[index].text;
        if (parentheses == 0 && angles == 0 && head[index + 1].text == "(" && can_name_function(token)) return index;
        parentheses += depth_change(token, "(", ")");
        if (parentheses == 0) angles += angle_change(head, index);
    }
    return head.size();
}

bool Definition::has_attribute(std::string_view name) const {
    const std::array<std::string_view, 3> opening{"(", "(", name};
    return !std::ranges::search(head, opening, {}, &Word::text).empty();
}

void read_definitions(std::string_view preprocessed, const FileFilter& is_wanted,
                      const std::function<void(const Definition&)>& visit) {
    DefinitionReader reader(visit);
    std::map<std::string, bool> wanted;
    const std::pair<const std::string, bool>* file = nullptr;
    std::int64_t number = 0;
    for (const auto line : split_lines(preprocessed)) {
        if (const auto marker = line_marker(line)) {
            const auto [entry, is_new] = wanted.try_emplace(marker->file);
            if (is_new) entry->second = is_wanted(marker->file);
            file = &*entry;
            number = marker->line - 1;
            continue;
        }
        ++number;
        const bool is_in_wanted_file = file != nullptr && file->second;
        if (is_in_wanted_file && !trim(line).starts_with('#'))
            reader.read_line(line, file->first, static_cast<int>(number));
    }
    reader.finish();
}

}  // namespace warpbench
