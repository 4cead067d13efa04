#include "parse/source/host_differences.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <functional>
#include <set>

namespace warpbench::cxx {
namespace {

constexpr std::string_view target_macro = "__CUDA_ARCH";

std::vector<std::string_view> words_of_line(std::string_view line) {
    std::vector<std::string_view> words;
    line = before(line, "//");
    while (!line.empty()) {
        if (const auto word = consume_while(line, is_word_char); !word.empty()) words.push_back(word);
        consume_while(line, std::not_fn(is_word_char));
    }
    return words;
}

class DifferenceFinder {
public:
    std::vector<DifferingLine> read(std::string_view text) {
        std::vector<DifferingLine> found;
        branches_.clear();
        const auto lines = split_lines(text);
        for (std::size_t i = 0; i < lines.size(); ++i) {
            const int number = static_cast<int>(i) + 1;
            const bool is_directive = trim(lines[i]).starts_with('#');
            std::vector<std::string_view> words = words_of_line(lines[i]);
            while (is_directive && lines[i].ends_with('\\') && i + 1 < lines.size()) {
                ++i;
                std::ranges::copy(words_of_line(lines[i]), std::back_inserter(words));
            }
            if (is_directive) {
                read_directive(words);
            } else if (!words.empty() && (is_in_differing_branch() || differs(words))) {
                if (contains(lines[i], "<<<")) words.insert(words.begin(), "<<<");
                found.push_back({number, is_in_differing_branch(), std::move(words)});
            }
        }
        return found;
    }

    std::set<std::string_view> macros;  ///< those whose meaning depends on the target

private:
    bool is_in_differing_branch() const { return !branches_.empty() && branches_.back(); }

    bool differs(const std::vector<std::string_view>& words) const {
        return std::ranges::any_of(
            words, [this](std::string_view word) { return word.starts_with(target_macro) || macros.contains(word); });
    }

    void read_directive(const std::vector<std::string_view>& words) {
        if (words.empty()) return;
        const std::string_view name = words.front();
        const bool is_affected = is_in_differing_branch() || differs(words);
        if (name.starts_with("if")) {
            branches_.push_back(is_affected);
        } else if (name.starts_with("elif") && !branches_.empty()) {
            branches_.back() = is_affected;
        } else if (name == "endif" && !branches_.empty()) {
            branches_.pop_back();
        } else if ((name == "define" || name == "undef") && words.size() > 1 && is_affected) {
            macros.insert(words[1]);
        }
    }

    std::vector<bool> branches_;  ///< whether each open conditional depends on the target
};

}  // namespace

std::vector<std::vector<DifferingLine>> host_differences(const std::vector<std::string>& texts) {
    std::vector<std::vector<DifferingLine>> lines(texts.size());
    if (std::ranges::none_of(texts, [](const std::string& text) { return contains(text, target_macro); })) return lines;

    // A macro may use one that is defined after it, so the files are read until no more macros turn up.
    constexpr int most_rounds = 16;
    DifferenceFinder finder;
    for (int round = 0; round < most_rounds; ++round) {
        const std::size_t known = finder.macros.size();
        for (std::size_t i = 0; i < texts.size(); ++i) lines[i] = finder.read(texts[i]);
        if (finder.macros.size() == known) break;
    }
    return lines;
}

}  // namespace warpbench::cxx
