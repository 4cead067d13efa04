#include "parse/source/kernel_templates.hpp"

#include "parse/source/includes.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace warpbench {
namespace {

/// Returns how a token changes the depth of one kind of bracket.
int depth_change(std::string_view token, std::string_view opening, std::string_view closing) {
    if (token == opening) return 1;
    return token == closing ? -1 : 0;
}

/// Whether a word that stands before a parenthesis can be the name of the function that is being defined.
bool can_name_function(std::string_view word) {
    return is_identifier(word) && !word.starts_with("__attribute") && word != "requires" && word != "decltype";
}

/// Follows declarations at namespace scope, which is the only place for a kernel that can be named from outside.
class TemplateReader {
public:
    void read_line(std::string_view line, const std::string& file, int number) {
        bool follows_a_space = true;
        while (!line.empty()) {
            auto token = consume_while(line, is_word_char);
            if (token.empty()) {
                token = line.substr(0, punctuation_length(line));
                line.remove_prefix(token.size());
            }
            if (!trim(token).empty()) read_token({token, follows_a_space}, file, number);
            follows_a_space = !consume_while(line, is_space).empty();
        }
    }

    std::vector<KernelTemplate> found;

private:
    struct Word {
        std::string_view text;
        bool follows_a_space = false;
    };

    /// Returns the length of a token that is no word. A whole string or character literal counts as one token.
    static std::size_t punctuation_length(std::string_view text) {
        if (text.front() != '"' && text.front() != '\'') return 1;
        std::size_t end = 1;
        while (end < text.size() && text[end] != text.front()) end += text[end] == '\\' ? 2U : 1U;
        return std::min(end + 1, text.size());
    }

    void read_token(Word word, const std::string& file, int line) {
        const std::string_view token = word.text;
        if (body_depth_ > 0) {
            body_depth_ += depth_change(token, "{", "}");
        } else if (parentheses_ > 0 || (token != "{" && token != "}" && token != ";")) {
            parentheses_ = std::max(0, parentheses_ + depth_change(token, "(", ")"));
            if (head_.empty()) place_ = {.name = "", .parameters = "", .file = file, .line = line};
            head_.push_back(word);
        } else {
            if (token == "{") open_brace();
            if (token == "}" && !scopes_.empty()) scopes_.pop_back();
            head_.clear();
        }
    }

    void open_brace() {
        auto word = std::ranges::find(head_, "namespace", &Word::text);
        const bool is_linkage_block = head_.size() == 2 && head_[0].text == "extern";
        if (word == head_.end() && !is_linkage_block) {
            read_definition();
            body_depth_ = 1;
            return;
        }
        std::string scope;
        if (word != head_.end()) ++word;
        for (; word != head_.end() && word->text != "__attribute__"; ++word) scope += word->text;
        if (!scope.empty()) scope += "::";
        scopes_.push_back(std::move(scope));
    }

    void read_definition() {
        if (head_.size() < 3 || head_[0].text != "template" || head_[1].text != "<" || head_[2].text == ">") return;
        KernelTemplate kernel = place_;
        bool in_parameters = true;
        bool is_global = false;
        int angles = 1;
        int parentheses = 0;
        for (std::size_t i = 2; i < head_.size() && kernel.name.empty(); ++i) {
            const std::string_view token = head_[i].text;
            const std::string_view last = head_[i - 1].text;
            const bool is_top_level = !in_parameters && parentheses == 0 && angles == 0;
            if (is_top_level && token == "(" && can_name_function(last)) kernel.name = last;
            is_global = is_global || (!in_parameters && token == "global" && last == "(");
            parentheses += depth_change(token, "(", ")");
            if (parentheses == 0) angles += depth_change(token, "<", ">");
            in_parameters = in_parameters && angles > 0;
            if (in_parameters) kernel.parameters.append(head_[i].follows_a_space && i > 2 ? " " : "").append(token);
        }
        if (!is_global || kernel.name.empty()) return;
        kernel.name.insert(0, join(scopes_, ""));
        found.push_back(std::move(kernel));
    }

    std::vector<Word> head_;  ///< the tokens of the declaration so far
    KernelTemplate place_;
    std::vector<std::string> scopes_;
    int body_depth_ = 0;
    int parentheses_ = 0;
};

}  // namespace

std::vector<KernelTemplate> find_kernel_templates(std::string_view preprocessed,
                                                  const std::function<bool(const std::string&)>& is_wanted) {
    TemplateReader reader;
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
        if (is_in_wanted_file && !trim(line).starts_with('#')) {
            reader.read_line(line, file->first, static_cast<int>(number));
        }
    }
    return std::move(reader.found);
}

}  // namespace warpbench
