#include "language/code_places.hpp"

#include "support/text.hpp"
#include "support/utf8.hpp"

#include <algorithm>

namespace warpbench {

LineStarts::LineStarts(std::string_view text) : text_(text) {
    for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1))
        starts_.push_back(end + 1);
}

TextPosition LineStarts::position_of(std::size_t offset) const {
    const auto next = std::ranges::upper_bound(starts_, offset);
    return {static_cast<int>(next - starts_.begin()), static_cast<int>(offset - *std::prev(next))};
}

std::string_view LineStarts::line(int number) const {
    const auto index = static_cast<std::size_t>(number - 1);
    std::string_view text = index < starts_.size() ? before(text_.substr(starts_[index]), "\n") : "";
    if (text.ends_with('\r')) text.remove_suffix(1);
    return text;
}

std::vector<std::size_t> find_word(std::string_view text, std::string_view word) {
    std::vector<std::size_t> found;
    if (word.empty()) return found;
    for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + word.size())) {
        const std::size_t end = at + word.size();
        const bool starts_a_name = at == 0 || !is_name_byte(text[at - 1]);
        if (starts_a_name && (end == text.size() || !is_name_byte(text[end]))) found.push_back(at);
    }
    return found;
}

bool is_name_byte(char byte) {
    return is_word_char(byte) || !is_ascii_byte(byte);
}

}  // namespace warpbench
