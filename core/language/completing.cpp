#include "language/completing.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace warpbench {
namespace {

bool has_in_order(std::string_view name, std::string_view typed) {
    for (const char letter : typed) {
        const std::size_t at = name.find(letter);
        if (at == std::string_view::npos) return false;
        name.remove_prefix(at + 1);
    }
    return true;
}

std::optional<CompletionSpot> spot_in_include(std::string_view line) {
    std::string_view rest = line;
    consume_while(rest, is_space);
    if (!consume(rest, "#")) return std::nullopt;
    consume_while(rest, is_space);
    if (!consume(rest, "include")) return std::nullopt;
    consume_while(rest, is_space);
    const bool is_open = consume(rest, "<") || consume(rest, "\"");
    if (!is_open || rest.find_first_of(">\"") != std::string_view::npos) return std::nullopt;
    return CompletionSpot{CompletionSpot::Kind::include, static_cast<int>(line.find_last_of("<\"/")) + 1};
}

}  // namespace

std::optional<CompletionSpot> completion_spot(std::string_view line) {
    if (const auto include = spot_in_include(line)) return include;

    const auto start_of_name = [line](std::size_t end) {
        while (end > 0 && is_name_byte(line[end - 1])) --end;
        return end;
    };
    const std::size_t start = start_of_name(line.size());
    if (start < line.size() && is_digit(line[start])) return std::nullopt;
    const std::string_view lead = line.substr(0, start);
    // No member follows an ellipsis or a decimal point.
    if (lead.ends_with("..")) return std::nullopt;
    if (lead.ends_with('.') && is_digit(line[start_of_name(start - 1)])) return std::nullopt;

    const bool is_member = lead.ends_with('.') || lead.ends_with("->") || lead.ends_with("::");
    return CompletionSpot{is_member ? CompletionSpot::Kind::member : CompletionSpot::Kind::name,
                          static_cast<int>(start)};
}

std::vector<Completion> words_starting_with(std::string_view typed, std::string_view text,
                                            std::span<const std::string> known) {
    std::set<std::string_view> words;
    for (const std::string& word : known) {
        if (word.starts_with(typed)) words.insert(word);
    }
    for (auto at = text.find(typed); at != std::string_view::npos && !typed.empty(); at = text.find(typed, at + 1)) {
        std::string_view rest = text.substr(at);
        if (at == 0 || !is_name_byte(text[at - 1])) words.insert(consume_while(rest, is_name_byte));
    }
    words.erase(typed);

    std::vector<Completion> completions;
    for (const std::string_view word : words) {
        const std::string name(word);
        completions.push_back({.name = name, .label = name, .text = name});
    }
    return completions;
}

std::vector<Completion> cuda_headers_for(std::string_view line, const fs::path& includer,
                                         std::span<const std::string> options) {
    const std::size_t opener = line.find_last_of("<\"");
    const bool is_quoted = line.at(opener) == '"';
    std::vector<fs::path> folders;
    if (is_quoted) folders.push_back(includer.parent_path());
    for (std::string_view option : options) {
        if (consume(option, "-I") || consume(option, "-isystem") || consume(option, "-idirafter") ||
            (is_quoted && consume(option, "-iquote")))
            folders.emplace_back(option);
    }
    const fs::path typed_folder = fs::path(line.substr(opener + 1)).parent_path();
    std::vector<Completion> headers;
    for (const fs::path& folder : folders) {
        for (const fs::path& file : list_folder(folder / typed_folder)) {
            if (to_lower(file.extension().native()) != ".cuh" || file == includer) continue;
            const std::string name = file.filename().string() + (is_quoted ? '"' : '>');
            headers.push_back({.kind = Completion::Kind::file, .name = name, .label = name, .text = name});
        }
    }
    return headers;
}

std::vector<Completion> best_matches(std::string_view typed, std::span<const Completion> completions) {
    const std::string lower_typed = to_lower(typed);
    std::array<std::vector<const Completion*>, 4> by_rank;
    std::set<std::string_view> seen;
    for (const Completion& completion : completions) {
        const std::string lower_name = to_lower(completion.name);
        if (!has_in_order(lower_name, lower_typed)) continue;
        const bool is_new = seen.insert(completion.name).second;
        if (!is_new) continue;
        std::size_t rank = 3;
        if (lower_name.starts_with(lower_typed)) rank = 2;
        if (completion.name.starts_with(typed)) rank = 1;
        if (completion.name == typed) rank = 0;
        by_rank.at(rank).push_back(&completion);
    }
    constexpr std::size_t most = 100;
    std::vector<Completion> matches;
    for (const auto& ranked : by_rank) {
        for (const Completion* completion : ranked) {
            if (matches.size() < most) matches.push_back(*completion);
        }
    }
    return matches;
}

}  // namespace warpbench
