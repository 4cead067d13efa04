#include "parse/source/cxx_tokens.hpp"

#include "parse/source/host_differences.hpp"
#include "parse/source/includes.hpp"
#include "support/text.hpp"

#include <optional>

namespace warpbench::cxx {
namespace {

/// Bytes outside ASCII can only be parts of names here.
bool is_name_char(char c) {
    return is_word_char(c) || static_cast<unsigned char>(c) > 0x7F;
}

std::size_t number_length(std::string_view text) {
    std::size_t end = 1;
    for (; end < text.size(); ++end) {
        const char c = text[end];
        const bool is_exponent_sign = (c == '+' || c == '-') && contains("eEpP", text.substr(end - 1, 1));
        if (!is_word_char(c) && c != '.' && c != '\'' && !is_exponent_sign) break;
    }
    return end;
}

std::size_t token_length(std::string_view text) {
    const char first = text.front();
    if (is_digit(first) || (first == '.' && text.size() > 1 && is_digit(text[1]))) return number_length(text);
    if (is_name_char(first)) return consume_while(text, is_name_char).size();
    if (first == '"' || first == '\'') {
        std::size_t end = 1;
        while (end < text.size() && text[end] != first) end += text[end] == '\\' ? 2U : 1U;
        return std::min(end + 1, text.size());
    }
    if (text.size() == 1 || !contains("<>=:+-&|.", text.substr(1, 1))) return 1;
    if (is_one_of(text.substr(0, 3), {"<<=", ">>=", "..."})) return 3;
    const bool is_pair = is_one_of(text.substr(0, 2), {"::", "->", "++", "--", "<<", "&&", "||"}) ||
                         (text[1] == '=' && contains("+-*/%&|^<>=!", text.substr(0, 1)));
    return is_pair ? 2 : 1;
}

/// Returns the token that stands for a word of an attribute, or empty text if that word does not matter.
std::string_view attribute_token(std::string_view word) {
    if (word == "global") return "__global__";
    if (word == "device") return "__device__";
    if (word == "host") return "__host__";
    const bool changes_layout =
        is_one_of(word, {"alignas", "aligned", "__aligned__", "packed", "__packed__", "no_unique_address"});
    return changes_layout ? "__layout__" : "";
}

}  // namespace

Tokens::Tokens(std::string_view preprocessed, const UserFiles& user_files) {
    std::map<std::string, std::optional<std::uint32_t>> indices;
    std::optional<std::uint32_t> file;
    std::int64_t number = 0;
    for (const auto line : split_lines(preprocessed)) {
        if (const auto marker = line_marker(line)) {
            const auto [entry, is_new] = indices.try_emplace(marker->file);
            if (is_new && user_files.includes(marker->file)) {
                entry->second = static_cast<std::uint32_t>(files_.size());
                files_.push_back(marker->file);
            }
            file = entry->second;
            number = std::int64_t{marker->line} - 1;
            continue;
        }
        ++number;
        if (file && !trim(line).starts_with('#')) read_line(line, *file, static_cast<int>(number));
    }
    // Finding the end of an attribute needs paired brackets, and dropping it then changes the indices.
    pair_brackets();
    drop_attributes();
    pair_brackets();
    if (has_launch) mark_host_differences(user_files);
}

void Tokens::read_line(std::string_view line, std::uint32_t file, int number) {
    while (true) {
        if (!raw_string_end_.empty()) {
            if (!contains(line, raw_string_end_)) return;
            line = after(line, raw_string_end_);
            raw_string_end_.clear();
        }
        consume_while(line, is_space);
        if (line.empty()) return;
        const std::string_view text = line.substr(0, token_length(line));
        line.remove_prefix(text.size());
        if (line.starts_with('"') && is_one_of(text, {"R", "LR", "uR", "UR", "u8R"})) {
            raw_string_end_.append(")").append(before(line.substr(1), "(")).append("\"");
            tokens_.push_back({"\"\"", file, number});
        } else if (text == "<" && (*this)[size() - 1] == "<<" && (*this)[size() - 2] != "operator") {
            // `<<<` is joined from two tokens, because nvcc also accepts `<< <`, which some editors turn it into.
            tokens_.back().text = "<<<";
            has_launch = true;
        } else {
            tokens_.push_back({text, file, number});
        }
    }
}

void Tokens::drop_attributes() {
    std::vector<Token> kept;
    kept.reserve(size());
    for (std::size_t i = 0; i < size();) {
        const std::string_view text = tokens_[i].text;
        std::size_t end = i;
        if ((text == "__attribute__" || text == "alignas") && (*this)[i + 1] == "(") end = next(i + 1);
        if (text == "[" && (*this)[i + 1] == "[") end = next(i);
        if (end == i) {
            if (!text.starts_with("__restrict") && text != "__extension__") kept.push_back(tokens_[i]);
            ++i;
        }
        for (; i < std::min(end, size()); ++i) {
            const std::string_view token = attribute_token(tokens_[i].text);
            if (!token.empty()) kept.push_back({token, tokens_[i].file, tokens_[i].line});
        }
    }
    tokens_ = std::move(kept);
}

void Tokens::pair_brackets() {
    const auto count = static_cast<std::uint32_t>(size());
    std::vector<std::uint32_t> open;
    for (std::uint32_t i = 0; i < count; ++i) {
        Token& token = tokens_[i];
        token.enclosing = open.empty() ? count : open.back();
        token.closing = i;
        const char first = token.text.front();
        if (first == '(' || first == '[' || first == '{') {
            token.closing = count;
            open.push_back(i);
        } else if ((first == ')' || first == ']' || first == '}') && !open.empty()) {
            tokens_[open.back()].closing = i;
            open.pop_back();
        }
    }
}

void Tokens::mark_host_differences(const UserFiles& user_files) {
    texts_.reserve(files_.size());
    for (const std::string& file : files_) texts_.push_back(user_files.text_of(file));
    const auto differences = host_differences(texts_);
    std::vector<std::vector<std::size_t>> by_file(files_.size());
    for (std::size_t i = 0; i < size(); ++i) {
        if (!differences[tokens_[i].file].empty()) by_file[tokens_[i].file].push_back(i);
    }
    const auto line_of = [this](std::size_t index) { return tokens_[index].line; };
    for (std::size_t file = 0; file < files_.size(); ++file) {
        std::vector<std::size_t>& own = by_file[file];
        // A file that is included twice has each of its lines twice.
        std::ranges::stable_sort(own, {}, line_of);
        int marked_line = 0;
        for (const DifferingLine& line : differences[file]) {
            const auto later = std::ranges::upper_bound(own, line.number, {}, line_of);
            const bool has_earlier = later != own.begin();
            const std::size_t start = own.empty() ? size() : own.front();
            for (const std::string_view word : line.words)
                host_words.emplace(has_earlier ? *std::prev(later) + 1 : start, word);
            // A macro's call that spans lines is expanded on the first of them.
            const int number = line.is_conditional || !has_earlier ? line.number : line_of(*std::prev(later));
            if (number == marked_line) continue;
            marked_line = number;
            for (const std::size_t index : std::ranges::equal_range(own, number, {}, line_of))
                tokens_[index].differs_on_host = true;
        }
    }
}

bool Tokens::is_name(std::size_t index) const {
    return index < size() && is_name_char(tokens_[index].text.front()) && !is_digit(tokens_[index].text.front());
}

bool Tokens::is_shift_right(std::size_t index) const {
    return (*this)[index] == ">" && (*this)[index + 1] == ">";
}

bool Tokens::differs_on_host(Range range) const {
    for (std::size_t i = range.begin; i < std::min(range.end, size()); ++i) {
        if (tokens_[i].differs_on_host) return true;
    }
    return false;
}

std::size_t Tokens::next(std::size_t index) const {
    return (index < size() ? tokens_[index].closing : index) + 1;
}

std::size_t Tokens::find(Range range, std::string_view wanted) const {
    for (std::size_t i = range.begin; i < range.end; i = next(i)) {
        if ((*this)[i] == wanted) return i;
    }
    return range.end;
}

std::size_t Tokens::after_angles(std::size_t index) const {
    // The bound keeps a long chain of comparisons from taking quadratic time.
    constexpr int most_tokens = 400;
    if ((*this)[index] != "<") return index;
    int depth = 0;
    std::size_t i = index;
    for (int step = 0; step < most_tokens; ++step, i = next(i)) {
        const std::string_view text = (*this)[i];
        if (is_one_of(text, {"", ";", ")", "]", "}", "<<<"})) break;
        if (text == "<") ++depth;
        if (text == ">") --depth;
        if (depth == 0) return i + 1;
    }
    return index;
}

std::vector<Range> Tokens::items(Range range) const {
    std::vector<Range> found;
    if (range.empty()) return found;
    std::size_t start = range.begin;
    for (std::size_t i = range.begin; i < range.end;) {
        if ((*this)[i] == ",") {
            found.push_back({start, i});
            start = i + 1;
        }
        const std::size_t after_arguments = is_name(i - 1) ? after_angles(i) : i;
        const bool starts_arguments = after_arguments > i && after_arguments <= range.end;
        i = starts_arguments ? after_arguments : next(i);
    }
    found.push_back({start, range.end});
    return found;
}

}  // namespace warpbench::cxx
