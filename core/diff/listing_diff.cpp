#include "diff/listing_diff.hpp"

#include "diff/alignment.hpp"

#include <algorithm>
#include <deque>

namespace warpbench {
namespace {

constexpr std::size_t no_line = DiffLine::no_producer;
/// A substitution must occur this often to be reported. Fewer may be chance.
constexpr std::size_t least_repeats = 3;
/// A rewiring (see `RowBuilder::rewiring_`) must occur this often to be reported as a substitution. Fewer are shown one
/// by one, because a real swap of two operands looks just the same.
constexpr std::size_t least_rewirings = 64;

class RowBuilder {
    using Kind = DiffRow::Kind;

public:
    RowBuilder(ListingDiff& diff, const std::map<int, int>& a_to_b)
        : diff_(diff), partner_in_b_(diff.a.size(), no_line), partner_in_a_(diff.b.size(), no_line) {
        keys_a_ = keys_of(diff.a, &a_to_b);
        keys_b_ = keys_of(diff.b, nullptr);
    }

    void build() {
        auto matches = align(keys_a_, keys_b_);
        for (const auto& [i, j] : matches) link(i, j);
        if (diff_.view != DiffView::source) find_moves();
        matches.emplace_back(diff_.a.size(), diff_.b.size());
        std::size_t i = 0;
        std::size_t j = 0;
        for (const auto& [next_i, next_j] : matches) {
            fill_gap(i, next_i, j, next_j);
            if (next_i < diff_.a.size()) diff_.rows.push_back({Kind::same, DiffCell{next_i}, DiffCell{next_j}});
            i = next_i + 1;
            j = next_j + 1;
        }
        for (std::size_t row = 0; row < diff_.rows.size(); ++row) {
            if (diff_.rows[row].a && diff_.rows[row].b) compare_lines(row);
        }
        report_repeats();
    }

private:
    /// The shapes of what was replaced and of what replaces it.
    using Edit = std::pair<std::string, std::string>;
    using IndexPairs = std::vector<std::pair<std::size_t, std::size_t>>;

    /// How many lines of each side lose their mnemonic, by the mnemonic's number.
    struct ChangedMnemonics {
        std::map<std::uint32_t, std::size_t> a;
        std::map<std::uint32_t, std::size_t> b;
    };

    /// The edit of an operand that now comes from another instruction with the same opcode. When the compiler
    /// interleaves many similar chains of instructions in another order, every one of their lines has this edit.
    const Edit rewiring_{"a register", "the result of another instruction of the same kind"};

    std::uint32_t number(const std::string& key) {
        return numbers_.try_emplace(key, static_cast<std::uint32_t>(numbers_.size())).first->second;
    }

    /// The context of a line of code starts with its source line, as B numbers it.
    std::string context_start(const DiffLine& line, const std::map<int, int>* to_b) const {
        if (diff_.view == DiffView::source) return "";
        if (to_b != nullptr && to_b->contains(line.source_line)) return std::to_string(to_b->at(line.source_line));
        return std::to_string(line.source_line);
    }

    /// `to_b` is null for B's own lines.
    std::vector<AlignmentKeys> keys_of(const std::vector<DiffLine>& lines, const std::map<int, int>* to_b) {
        std::vector<AlignmentKeys> keys;
        std::unordered_map<std::string, int> repeats;
        for (const DiffLine& line : lines) {
            std::string text;
            std::string shape;
            std::string lineage;
            std::string context = context_start(line, to_b);
            for (const Piece& piece : line.pieces) {
                shape.append(piece.shape).append(" ");
                if (counts_as_renaming(line, piece)) {
                    text += replace_all(line.text_of(piece), ".reuse", "");
                } else {
                    text += piece.shape;
                }
                text += ' ';
                for (const auto producer : piece.producers) {
                    context += producer == no_line ? " -" : fmt::format(" {}", keys[producer].shape);
                    // Two builds often work out an address in different ways, and still load the same thing from it.
                    if (!contains(piece.shape, "["))
                        lineage += producer == no_line ? " -" : fmt::format(" {}", keys[producer].lineage);
                }
            }
            const std::string mnemonic = line.pieces.empty() ? "" : line.pieces[line.mnemonic].shape;
            const auto opcode =
                line.kind == DiffLine::Kind::instruction ? std::string(before(mnemonic, ".")) : mnemonic;
            // Lines that nothing else tells apart go by their order.
            const std::string descent = shape + lineage;
            int repeat = 0;
            if (diff_.view != DiffView::source) repeat = repeats[descent]++;
            keys.push_back({number(text), number(shape), number(mnemonic), number(opcode), number(context),
                            number(fmt::format("{}#{}", descent, repeat))});
        }
        return keys;
    }

    /// Whether a piece is shown as renamed when its partner has the same shape but another text. That holds only for
    /// the registers of SASS, because the numbers of PTX's virtual registers mean nothing.
    bool counts_as_renaming(const DiffLine& line, const Piece& piece) const {
        if (diff_.view != DiffView::sass || line.kind != DiffLine::Kind::instruction) return false;
        const auto kind = kind_of_operand(line.text_of(piece));
        return kind == OperandKind::reg || kind == OperandKind::predicate || kind == OperandKind::memory ||
               !piece.producers.empty();
    }

    void link(std::size_t i, std::size_t j) {
        partner_in_b_[i] = j;
        partner_in_a_[j] = i;
    }

    /// Pairs the instructions that are left over and have one shape, those with the same lineage, text or context
    /// first.
    void find_moves() {
        for (const auto detail :
             {&AlignmentKeys::lineage, &AlignmentKeys::text, &AlignmentKeys::context, &AlignmentKeys::shape}) {
            std::map<std::pair<std::uint32_t, std::uint32_t>, std::deque<std::size_t>> waiting;
            for (std::size_t j = 0; j < diff_.b.size(); ++j) {
                if (partner_in_a_[j] == no_line && diff_.b[j].kind == DiffLine::Kind::instruction)
                    waiting[{keys_b_[j].shape, keys_b_[j].*detail}].push_back(j);
            }
            for (std::size_t i = 0; i < diff_.a.size(); ++i) {
                if (partner_in_b_[i] != no_line) continue;
                const auto found = waiting.find({keys_a_[i].shape, keys_a_[i].*detail});
                if (found == waiting.end() || found->second.empty()) continue;
                link(i, found->second.front());
                found->second.pop_front();
            }
        }
    }

    /// Labels and moved lines have rows of their own. Returns the kind of that row, or nothing for any other line.
    static std::optional<Kind> lone_kind(const DiffLine& line, std::size_t partner) {
        if (line.kind == DiffLine::Kind::label && line.text.find('L') == 1) return Kind::same;  // .L_x_1, $L__BB0_1
        if (partner != no_line) return Kind::moved;
        return std::nullopt;
    }

    /// Makes the rows between two matches. A line that replaces another stands beside it.
    void fill_gap(std::size_t i, std::size_t end_i, std::size_t j, std::size_t end_j) {
        while (i < end_i || j < end_j) {
            const auto kind_a = i < end_i ? lone_kind(diff_.a[i], partner_in_b_[i]) : std::nullopt;
            const auto kind_b = j < end_j ? lone_kind(diff_.b[j], partner_in_a_[j]) : std::nullopt;
            if (kind_a || j == end_j) {
                diff_.rows.push_back({kind_a.value_or(Kind::removed), DiffCell{i++}});
            } else if (kind_b || i == end_i) {
                diff_.rows.push_back({kind_b.value_or(Kind::added), std::nullopt, DiffCell{j++}});
            } else {
                link(i, j);
                diff_.rows.push_back({Kind::changed, DiffCell{i++}, DiffCell{j++}});
            }
        }
    }

    /// Whether two pieces of one shape correspond: the lines that produce their values are partners, and so are the
    /// labels that they name.
    bool play_the_same_part(const Piece& a, const Piece& b) const {
        if (a.target && b.target) {
            const bool both_have_partners = partner_in_b_[*a.target] != no_line && partner_in_a_[*b.target] != no_line;
            if (both_have_partners && partner_in_b_[*a.target] != *b.target) return false;
        }
        return std::ranges::equal(a.producers, b.producers, [this](std::size_t i, std::size_t j) {
            if (i == no_line || j == no_line) return i == j;
            return partner_in_b_[i] == j;
        });
    }

    bool has_like_producers(const Piece& a, const Piece& b) const {
        return !a.target && std::ranges::equal(a.producers, b.producers, [this](std::size_t i, std::size_t j) {
            return i != no_line && j != no_line && keys_a_[i].opcode == keys_b_[j].opcode;
        });
    }

    /// Marks what differs between the two lines of a row, and records the edits that account for it.
    void compare_lines(std::size_t index) {
        DiffRow& row = diff_.rows[index];
        const DiffLine& a = diff_.a[row.a->line];
        const DiffLine& b = diff_.b[row.b->line];
        std::vector<bool> kept_a(a.pieces.size());
        std::vector<bool> kept_b(b.pieces.size());
        std::vector<Edit> edits;
        bool edits_explain_all = a.pieces.size() == b.pieces.size();
        for (const auto& [i, j] : piece_partners(row)) {
            const Piece& in_a = a.pieces[i];
            const Piece& in_b = b.pieces[j];
            const bool same_text =
                replace_all(a.text_of(in_a), ".reuse", "") == replace_all(b.text_of(in_b), ".reuse", "");
            if (in_a.shape != in_b.shape) {
                edits.emplace_back(shown_shape(a, in_a), shown_shape(b, in_b));
            } else if ((same_text && diff_.view == DiffView::sass && !in_a.target) || play_the_same_part(in_a, in_b)) {
                kept_a[i] = true;
                kept_b[j] = true;
                if (same_text || !counts_as_renaming(a, in_a)) continue;
                row.a->renamed.push_back({in_a.offset, in_a.length});
                row.b->renamed.push_back({in_b.offset, in_b.length});
            } else if (has_like_producers(in_a, in_b)) {
                if (std::ranges::count(edits, rewiring_) == 0) edits.push_back(rewiring_);
            } else {
                edits_explain_all = false;
            }
        }
        mark_changed(*row.a, a, kept_a);
        mark_changed(*row.b, b, kept_b);
        if (row.a->changed.empty() && row.b->changed.empty()) {
            row.kind = row.a->renamed.empty() ? Kind::same : Kind::renamed;
            return;
        }
        row.kind = Kind::changed;
        if (a.kind != DiffLine::Kind::instruction || b.kind != DiffLine::Kind::instruction) return;
        // A new mnemonic usually brings new operands with it, so the whole line counts as one edit.
        if (a.pieces[a.mnemonic].shape != b.pieces[b.mnemonic].shape) {
            edits = {{a.pieces[a.mnemonic].shape, b.pieces[b.mnemonic].shape}};
        } else if (!edits_explain_all) {
            return;
        }
        for (const Edit& edit : edits) edit_rows_[edit].push_back(index);
        edit_counts_[index] = edits.size();
    }

    static std::string shown_shape(const DiffLine& line, const Piece& piece) {
        if (piece.shape == "R") return "a register";
        if (piece.shape == "UR") return "a uniform register";
        return contains(piece.shape, "parameter") ? std::string(line.text_of(piece)) : piece.shape;
    }

    /// Pairs the pieces of a row's two lines: by position where the lines have one form, and otherwise by likeness.
    IndexPairs piece_partners(const DiffRow& row) {
        const DiffLine& a = diff_.a[row.a->line];
        const DiffLine& b = diff_.b[row.b->line];
        // Two instructions that only stand side by side share operands by chance.
        if (a.kind == DiffLine::Kind::instruction && keys_a_[row.a->line].opcode != keys_b_[row.b->line].opcode)
            return {};
        if (a.kind != DiffLine::Kind::text && a.pieces.size() == b.pieces.size() && a.mnemonic == b.mnemonic) {
            IndexPairs partners;
            for (std::size_t i = 0; i < a.pieces.size(); ++i) partners.emplace_back(i, i);
            return partners;
        }
        const auto keys = [this](const DiffLine& line) {
            std::vector<AlignmentKeys> found;
            for (const Piece& piece : line.pieces) {
                const auto key = number(piece.shape);
                found.push_back({key, key, key, key, 0});
            }
            return found;
        };
        return align(keys(a), keys(b));
    }

    static void mark_changed(DiffCell& cell, const DiffLine& line, const std::vector<bool>& kept) {
        for (std::size_t i = 0; i < kept.size(); ++i) {
            if (kept[i]) continue;
            const Piece& piece = line.pieces[i];
            if (i == 0 || kept[i - 1]) cell.changed.push_back({piece.offset, 0});
            cell.changed.back().length = piece.offset + piece.length - cell.changed.back().offset;
        }
    }

    /// Whether the edit on these rows is more than a chance pairing of lines. An edit that changes the opcode must
    /// account for most of the changes to both of its mnemonics.
    bool is_systematic(std::span<const std::size_t> rows, const ChangedMnemonics& changed) const {
        const AlignmentKeys& a = keys_a_[diff_.rows[rows.front()].a->line];
        const AlignmentKeys& b = keys_b_[diff_.rows[rows.front()].b->line];
        return a.opcode == b.opcode || 2 * rows.size() > std::max(changed.a.at(a.mnemonic), changed.b.at(b.mnemonic));
    }

    ChangedMnemonics changed_mnemonics() const {
        ChangedMnemonics changed;
        for (const DiffRow& row : diff_.rows) {
            if (row.kind < Kind::changed) continue;
            if (row.a && row.b && keys_a_[row.a->line].mnemonic == keys_b_[row.b->line].mnemonic) continue;
            if (row.a) ++changed.a[keys_a_[row.a->line].mnemonic];
            if (row.b) ++changed.b[keys_b_[row.b->line].mnemonic];
        }
        return changed;
    }

    void report_repeats() {
        const ChangedMnemonics changed = changed_mnemonics();
        for (auto& [edit, rows] : edit_rows_) {
            if (!is_systematic(rows, changed)) continue;
            const DiffRow& first = diff_.rows[rows.front()];
            if (keys_a_[first.a->line].mnemonic != keys_b_[first.b->line].mnemonic)
                diff_.replaced_mnemonics[edit] = rows.size();
            if (rows.size() < (edit == rewiring_ ? least_rewirings : least_repeats)) continue;
            for (const auto row : std::span(rows).subspan(1)) {
                --edit_counts_[row];
                if (edit_counts_[row] == 0) diff_.rows[row].kind = Kind::repeated;
            }
            diff_.substitutions.push_back({edit.first, edit.second, std::move(rows)});
        }
        std::ranges::stable_sort(diff_.substitutions, std::greater{},
                                 [](const Substitution& s) { return s.rows.size(); });
    }

    ListingDiff& diff_;
    std::unordered_map<std::string, std::uint32_t> numbers_;
    std::vector<AlignmentKeys> keys_a_;
    std::vector<AlignmentKeys> keys_b_;
    std::vector<std::size_t> partner_in_b_;
    std::vector<std::size_t> partner_in_a_;
    std::map<Edit, std::vector<std::size_t>> edit_rows_;
    std::map<std::size_t, std::size_t> edit_counts_;  ///< by row, its edits that no earlier row has shown
};

}  // namespace

ListingDiff::ListingDiff(DiffView shown, std::vector<DiffLine> left, std::vector<DiffLine> right,
                         const std::map<int, int>& a_to_b)
    : view(shown), a(std::move(left)), b(std::move(right)) {
    RowBuilder(*this, a_to_b).build();
}

std::size_t ListingDiff::count(DiffRow::Kind kind) const {
    return static_cast<std::size_t>(std::ranges::count(rows, kind, &DiffRow::kind));
}

std::map<int, int> ListingDiff::line_partners() const {
    std::map<int, int> partners;
    for (const DiffRow& row : rows) {
        if (row.a && row.b) partners.try_emplace(a[row.a->line].source_line, b[row.b->line].source_line);
    }
    return partners;
}

}  // namespace warpbench
