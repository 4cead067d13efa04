#include "parse/kernel_templates.hpp"

#include "parse/includes.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace warpbench {
namespace {

/// Follows declarations at namespace scope, which is the only place for a kernel that can be named from outside.
class TemplateReader {
public:
    void read_line(std::string_view line, const std::string& file, int number) {
        for (bool spaced = true; !line.empty(); spaced = !consume_while(line, is_space).empty()) {
            auto token = consume_while(line, is_word_char);
            if (token.empty()) token = line.substr(0, punctuation_length(line));
            if (token.data() == line.data()) line.remove_prefix(token.size());
            if (!trim(token).empty()) read_token({token, spaced}, file, number);
        }
    }

    std::vector<KernelTemplate> found;

private:
    struct Word {
        std::string_view text;
        bool follows_a_space = false;
    };

    /// A literal counts as one.
    static std::size_t punctuation_length(std::string_view text) {
        if (text.front() != '"' && text.front() != '\'') return 1;
        std::size_t end = 1;
        while (end < text.size() && text[end] != text.front()) end += text[end] == '\\' ? 2U : 1U;
        return std::min(end + 1, text.size());
    }

    void read_token(Word word, const std::string& file, int line) {
        const std::string_view token = word.text;
        if (body_depth_ > 0) {
            body_depth_ += token == "{" ? 1 : (token == "}" ? -1 : 0);
        } else if (parentheses_ > 0 || (token != "{" && token != "}" && token != ";")) {
            parentheses_ = std::max(0, parentheses_ + (token == "(" ? 1 : (token == ")" ? -1 : 0)));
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
        if (word == head_.end() && (head_.size() != 2 || head_[0].text != "extern")) {
            read_definition();
            body_depth_ = 1;
            return;
        }
        std::string& scope = scopes_.emplace_back();
        if (word != head_.end()) ++word;
        for (; word != head_.end() && word->text != "__attribute__"; ++word) scope += word->text;
        if (!scope.empty()) scope += "::";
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
            if (!in_parameters && token == "(" && parentheses == 0 && angles == 0 && is_identifier(last) &&
                !last.starts_with("__attribute") && last != "requires" && last != "decltype")
                kernel.name = last;
            is_global = is_global || (!in_parameters && token == "global" && last == "(");
            parentheses += token == "(" ? 1 : (token == ")" ? -1 : 0);
            if (parentheses == 0) angles += token == "<" ? 1 : (token == ">" ? -1 : 0);
            in_parameters = in_parameters && angles > 0;
            if (in_parameters) kernel.parameters.append(head_[i].follows_a_space && i > 2 ? " " : "").append(token);
        }
        if (!is_global || kernel.name.empty()) return;
        kernel.name.insert(0, join(scopes_, ""));
        found.push_back(std::move(kernel));
    }

    std::vector<Word> head_;  ///< of the declaration so far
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
        } else if (++number; file != nullptr && file->second && !trim(line).starts_with('#')) {
            reader.read_line(line, file->first, static_cast<int>(number));
        }
    }
    return std::move(reader.found);
}

}  // namespace warpbench
