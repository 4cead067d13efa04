#include "diff/callee_order.hpp"

#include <algorithm>
#include <functional>

namespace warpbench {
namespace {

using InstructionsByCopy = std::map<std::string, std::vector<const Instruction*>>;

/// Names a copy so that both sides agree. Its label is `$kernel$callee`, or `$__internal_0_$routine`.
std::string key_of_copy(std::string_view label, const PtxImage& ptx) {
    if (!consume(label, "$")) return "";
    const auto callee = after(label, "$");
    const auto part = ptx.part_of(callee);
    return part ? fmt::format("#{}{}", *part, after(callee, ptx.parts[*part].name)) : std::string(callee);
}

InstructionsByCopy instructions_by_copy(const SassCode& code, const PtxImage& ptx) {
    InstructionsByCopy copies;
    std::string_view label;
    std::vector<const Instruction*>* copy = nullptr;
    for (std::size_t i = 0; i < code.instructions.size(); ++i) {
        if (copy == nullptr || code.function_at(i) != label) {
            label = code.function_at(i);
            copy = &copies[key_of_copy(label, ptx)];
        }
        copy->push_back(&code.instructions[i]);
    }
    return copies;
}

/// Compares two code sections that hold the same copies of callees at different addresses.
class MovedCopies {
public:
    MovedCopies(const SassCode& a, const SassCode& b) : a_(a), b_(b) {}

    /// Returns false unless the copies pair up with equal lengths, and some have moved.
    bool pair(const InstructionsByCopy& of_a, const InstructionsByCopy& of_b) {
        if (of_a.size() != of_b.size()) return false;
        bool has_moved = false;
        for (const auto& [key, in_a] : of_a) {
            const auto found = of_b.find(key);
            if (found == of_b.end() || found->second.size() != in_a.size()) return false;
            const std::vector<const Instruction*>& in_b = found->second;
            for (std::size_t i = 0; i < in_a.size(); ++i) {
                instructions_.emplace_back(in_a[i], in_b[i]);
                addresses_.emplace(in_a[i]->row->address, in_b[i]->row->address);
            }
            if (!key.empty()) starts_.emplace(in_a.front()->row->address, in_b.front()->row->address);
            has_moved = has_moved || in_a.front()->row->address != in_b.front()->row->address;
        }
        return has_moved;
    }

    /// Where several kernels share function pointers, a pointer is the offset of an entry in a table of addresses. Each
    /// kernel has such a table among its literals.
    void pair_table_entries(std::string_view literals_a, std::string_view literals_b) {
        constexpr std::size_t entry_bytes = 8;
        std::map<std::uint64_t, std::size_t> entries_of_b;
        for (std::size_t at = 0; at < literals_b.size(); at += entry_bytes)
            entries_of_b.try_emplace(load_value<std::uint64_t>(literals_b, at), at);
        for (std::size_t at = 0; at < literals_a.size(); at += entry_bytes) {
            const auto start = starts_.find(load_value<std::uint64_t>(literals_a, at));
            if (start == starts_.end() || !entries_of_b.contains(start->second)) continue;
            const std::size_t in_b = entries_of_b.at(start->second);
            pointers_.emplace(at, in_b);
            // The table's entries are reordered too, so `has_same_data` must accept whichever one B has at this offset.
            table_words_.emplace(start->first, load_value<std::uint64_t>(literals_b, at));
        }
    }

    bool has_same_instructions() const {
        return std::ranges::all_of(instructions_, [this](const auto& pair) { return same(*pair.first, *pair.second); });
    }

    bool has_same_control_bits() const {
        return std::ranges::all_of(instructions_, [](const auto& pair) {
            return (pair.first->row->encoding[1] ^ pair.second->row->encoding[1]) >> control_bits_shift == 0;
        });
    }

    bool has_same_data(std::string_view a, std::string_view b) const {
        constexpr std::size_t word_bytes = 4;
        if (a.size() != b.size()) return false;
        for (std::size_t at = 0; at < a.size(); at += word_bytes) {
            if (a.substr(at, word_bytes) == b.substr(at, word_bytes)) continue;
            const NumberPair words(load_value<std::uint32_t>(a, at), load_value<std::uint32_t>(b, at));
            if (!is_moved_address(words) && !table_words_.contains(words)) return false;
        }
        return true;
    }

private:
    using NumberPair = std::pair<std::uint64_t, std::uint64_t>;

    bool is_moved_address(const NumberPair& numbers) const {
        return addresses_.contains(numbers) || pointers_.contains(numbers);
    }

    /// Whether two instructions are equal apart from their control bits and any moved addresses.
    bool same(const Instruction& a, const Instruction& b) const {
        const std::uint64_t second_word = a.row->encoding[1] ^ b.row->encoding[1];
        if (a.row->encoding[0] == b.row->encoding[0] && second_word << (64 - control_bits_shift) == 0) return true;
        // The encodings differ, so the text must show an address that accounts for it.
        const auto is_name_char = [](char c) { return is_word_char(c) || c == '$' || c == '.'; };
        std::string_view text_a = a.row->text;
        std::string_view text_b = b.row->text;
        bool has_address = false;
        while (!text_a.empty() || !text_b.empty()) {
            const auto word_a = consume_while(text_a, is_name_char);
            const auto word_b = consume_while(text_b, is_name_char);
            const auto number_a = number_in(word_a, a_);
            const auto number_b = number_in(word_b, b_);
            const bool is_address = number_a && number_b && is_moved_address({*number_a, *number_b});
            if (!is_address && word_a != word_b) return false;
            has_address = has_address || (is_address && (word_a != word_b || !word_a.starts_with("0x")));
            if (consume_while(text_a, std::not_fn(is_name_char)) != consume_while(text_b, std::not_fn(is_name_char)))
                return false;
        }
        return has_address;
    }

    /// Returns a hexadecimal number's value, or a label's address.
    static std::optional<std::uint64_t> number_in(std::string_view word, const SassCode& code) {
        if (consume(word, "0x")) return parse_number<std::uint64_t>(word, 16);
        if (word == code.section->name) return 0;
        const auto label = code.outline.labels.find(word);
        if (label == code.outline.labels.end() || label->second.instruction >= code.instructions.size())
            return std::nullopt;
        return code.instructions[label->second.instruction].row->address;
    }

    const SassCode& a_;
    const SassCode& b_;
    std::vector<std::pair<const Instruction*, const Instruction*>> instructions_;
    // Each of these pairs a number in A with its counterpart in B.
    std::set<NumberPair> addresses_;                 ///< the address of each instruction
    std::map<std::uint64_t, std::uint64_t> starts_;  ///< the address at which each copy starts
    std::set<NumberPair> pointers_;                  ///< the offset of each copy's entry in the table of addresses
    std::set<NumberPair> table_words_;               ///< what that table holds at one offset
};

}  // namespace

BesidesCalleeOrder difference_besides_callee_order(const ComparedKernel& a, const ComparedKernel& b) {
    using enum BesidesCalleeOrder;
    if (!a.ptx_image || !b.ptx_image) return more;
    for (const ComparedKernel* side : {&a, &b}) {
        const KernelImage& image = side->image;
        if (!image.follows_ptx || !image.has_all_sass || side->sass_codes().size() != 1) return more;
    }
    const SassCode& code_a = *a.sass_codes().front();
    const SassCode& code_b = *b.sass_codes().front();
    MovedCopies copies(code_a, code_b);
    if (!copies.pair(instructions_by_copy(code_a, *a.ptx_image), instructions_by_copy(code_b, *b.ptx_image)))
        return more;
    if (!a.image.banks.empty() && !b.image.banks.empty())
        copies.pair_table_entries(a.image.banks.front(), b.image.banks.front());
    const auto same_data = [&copies](std::string_view in_a, std::string_view in_b) {
        return copies.has_same_data(in_a, in_b);
    };
    const bool has_same_variables = std::ranges::equal(a.image.variables, b.image.variables, same_data,
                                                       &VariableImage::bytes, &VariableImage::bytes);
    if (!has_same_variables || !std::ranges::equal(a.image.banks, b.image.banks, same_data) ||
        !copies.has_same_instructions())
        return more;
    return copies.has_same_control_bits() ? nothing : control_bits;
}

}  // namespace warpbench
