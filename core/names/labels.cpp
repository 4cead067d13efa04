#include "names/labels.hpp"

#include "support/text.hpp"
#include "support/utf8.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

namespace warpbench {
namespace {

constexpr std::string_view label_ellipsis = "...";

/// A name that is cut at its commas or into its words, with the pieces that a label must show.
struct CutName {
    std::vector<std::string_view> pieces;
    std::set<std::size_t> shown{0};

    std::string_view piece(std::size_t index) const { return index < pieces.size() ? pieces[index] : ""; }

    std::string text() const {
        std::vector<std::string> parts;
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            if (shown.contains(i)) {
                parts.emplace_back(trim(pieces[i]));
            } else if (shown.contains(i - 1)) {
                parts.emplace_back(label_ellipsis);
            }
        }
        return join(parts, ", ");
    }
};

/// Marks as shown the first piece in which the names differ. Names that agree in that piece form a group, which is then
/// treated in the same way from the next piece on.
void show_what_differs(const std::vector<CutName*>& names) {
    struct Alike {
        std::vector<CutName*> names;
        std::size_t equal_pieces = 0;
    };
    std::vector<Alike> pending{{names}};
    while (!pending.empty()) {
        const Alike alike = std::move(pending.back());
        pending.pop_back();
        const std::size_t index = alike.equal_pieces;
        const auto goes_on = [index](const CutName* name) { return index < name->pieces.size(); };
        if (alike.names.size() < 2 || std::ranges::none_of(alike.names, goes_on)) continue;

        std::map<std::string_view, std::vector<CutName*>> by_piece;
        for (CutName* name : alike.names) by_piece[name->piece(index)].push_back(name);
        if (by_piece.size() > 1) {
            for (CutName* name : alike.names) name->shown.insert(index);
        }
        for (auto& [piece, group] : by_piece) pending.push_back({std::move(group), index + 1});
    }
}

/// Cuts a name before each of its words. A capital after a small letter starts a word, as does a number.
std::vector<std::string_view> words_of_label(std::string_view name) {
    const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
    std::vector<std::string_view> words;
    std::size_t start = 0;
    for (std::size_t i = 1; i < name.size(); ++i) {
        const char previous = name[i - 1];
        const bool starts_letters = is_letter(name[i]) && !is_letter(previous);
        const bool starts_number = is_digit(name[i]) && !is_digit(previous) && !is_letter(previous);
        const bool is_hump = is_letter(name[i]) && !is_small(name[i]) && is_small(previous);
        if (!starts_letters && !starts_number && !is_hump) continue;
        words.push_back(name.substr(start, i - start));
        start = i;
    }
    words.push_back(name.substr(start));
    return words;
}

/// Joins the words that are shown, with an ellipsis for each run of the others.
std::string shown_words_of(const CutName& name) {
    std::string text;
    for (std::size_t i = 0; i < name.pieces.size(); ++i) {
        if (name.shown.contains(i)) {
            text += name.pieces[i];
        } else if (name.shown.contains(i - 1)) {
            text += "\u2026";
        }
    }
    return text;
}

/// Shows further words from the start of a name for as long as they fit.
std::string filled_to(CutName name, std::size_t longest) {
    std::string text = shown_words_of(name);
    for (std::size_t i = 0; i < name.pieces.size(); ++i) {
        name.shown.insert(i);
        std::string longer = shown_words_of(name);
        if (character_count(longer) > longest) break;
        text = std::move(longer);
    }
    return text;
}

/// The forms that a label can take, from the briefest to the one that always tells functions apart.
enum class LabelForm : std::uint8_t { compact, with_namespaces, compact_with_parameters, whole };

std::string name_in_form(const Function& function, LabelForm form) {
    switch (form) {
        case LabelForm::compact:
            return compact_name(function.short_name);
        case LabelForm::with_namespaces:
            return function.short_name;
        case LabelForm::compact_with_parameters:
            return compact_name(function.stable_name);
        case LabelForm::whole:
            break;
    }
    return function.stable_name;
}

}  // namespace

std::string compact_name(std::string_view name) {
    constexpr std::size_t long_name = 60;
    consume(name, "void ");
    std::string named = replace_all(name, "(anonymous namespace)::", "");
    if (named.size() <= long_name) return named;
    std::string compact;
    for (std::string_view rest = named; !rest.empty();) {
        const auto word = consume_while(rest, is_word_char);
        const bool is_namespace = !word.empty() && consume(rest, "::");
        if (is_namespace) continue;
        compact += word;
        compact += consume_while(rest, std::not_fn(is_word_char));
    }
    return compact;
}

std::string shortened(std::string text) {
    constexpr std::size_t longest = 72;
    if (character_count(text) <= longest) return text;
    // The end is kept too, because instances of one template often differ only there.
    constexpr std::size_t head = longest * 2 / 3;
    constexpr std::size_t tail = longest - head - label_ellipsis.size();
    return fmt::format("{}{}{}", first_characters(text, head), label_ellipsis, last_characters(text, tail));
}

std::vector<std::string> shortened_apart(std::span<const std::string> names) {
    std::vector<std::string> labels;
    labels.reserve(names.size());
    std::map<std::string, std::set<std::string_view>> names_by_label;
    for (const std::string& name : names) {
        labels.push_back(shortened(name));
        names_by_label[labels.back()].insert(name);
    }

    std::map<std::string_view, CutName> clashing;
    std::vector<CutName*> cut;
    for (const auto& [label, sharing] : names_by_label) {
        if (sharing.size() == 1) continue;
        for (const std::string_view name : sharing) {
            const auto entry = clashing.emplace(name, CutName{split(name, ',')}).first;
            cut.push_back(&entry->second);
        }
    }
    show_what_differs(cut);
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (const auto found = clashing.find(names[i]); found != clashing.end()) labels[i] = found->second.text();
    }
    return labels;
}

std::vector<std::string> fitted_apart(std::span<const std::string> names, std::size_t longest) {
    std::map<std::string_view, CutName> cut;
    std::vector<CutName*> distinct;
    for (const std::string& name : names) {
        const auto [entry, is_new] = cut.emplace(name, CutName{words_of_label(name)});
        if (is_new) distinct.push_back(&entry->second);
    }
    show_what_differs(distinct);

    std::vector<std::string> fitted;
    fitted.reserve(names.size());
    for (const std::string& name : names)
        fitted.push_back(character_count(name) <= longest ? name : filled_to(cut.at(name), longest));
    return fitted;
}

void label_functions(std::span<Function> functions) {
    // Every function starts with the briefest form, and moves on to the next while another function has the same name.
    std::vector<std::string> names(functions.size());
    for (const auto form :
         {LabelForm::compact, LabelForm::with_namespaces, LabelForm::compact_with_parameters, LabelForm::whole}) {
        std::map<std::string, std::set<std::string_view>> functions_by_name;
        for (std::size_t i = 0; i < functions.size(); ++i) functions_by_name[names[i]].insert(functions[i].stable_name);
        for (std::size_t i = 0; i < functions.size(); ++i) {
            if (names[i].empty() || functions_by_name.at(names[i]).size() > 1)
                names[i] = name_in_form(functions[i], form);
        }
    }
    const std::vector<std::string> labels = shortened_apart(names);
    for (std::size_t i = 0; i < functions.size(); ++i) functions[i].label = labels[i];
}

}  // namespace warpbench
