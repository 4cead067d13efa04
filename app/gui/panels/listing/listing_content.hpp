#pragma once

#include "analysis/pressure.hpp"
#include "analysis/ptx_code.hpp"
#include "model/line_map.hpp"
#include "parse/listing/tokens.hpp"

#include <QString>
#include <memory>

namespace warpbench {
class ConstantNames;
class Heat;
class ShortSymbols;
struct Counters;
struct TracedAccess;
struct TracedKernel;
}  // namespace warpbench

namespace warpbench::gui {

/// A token with the text that stands for it on screen, which for a mangled name is a short form.
struct ShownToken {
    Token token;
    QString text;
};

/// The part of a listing that a view shows.
struct ListingContent {
    std::shared_ptr<const Listing> listing;
    const ListingSection* section = nullptr;  ///< It points into `listing`.
    const SassCode* sass = nullptr;           ///< The parsed section is here or in `ptx`. `listing` keeps it alive.
    const PtxCode* ptx = nullptr;
    std::shared_ptr<const Pressure> pressure{};
    std::optional<std::uint32_t> sourceFile{};     ///< The listing's index of the file in the editor.
    LineMap toEditor{};                            ///< It maps that file's lines as built to the editor's.
    std::shared_ptr<const Heat> heat{};            ///< It may belong to other code than this section.
    std::shared_ptr<const TracedKernel> traced{};  ///< It is set when `heat` is a trace's, and not a profile's.
    std::shared_ptr<const ConstantNames> constants{};
    std::shared_ptr<const ShortSymbols> symbols{};  ///< It is null where names are shown in full.

    std::span<const ListingRow> rows() const;
    bool hasAddresses() const { return listing && listing->language == ListingLanguage::sass; }

    /// Returns null when there is no section.
    const Outline* outline() const;
    const Statement& statement(std::size_t instruction) const;
    /// The class is unset for a row that is no instruction.
    std::optional<InstructionClass> classOf(std::size_t row) const;
    std::vector<ShownToken> shownTokens(const ListingRow& row) const;
    QString shownText(const ListingRow& row) const;
    /// Returns the column on screen of a byte of a row's text.
    qsizetype shownColumn(const ListingRow& row, std::size_t offset) const;
    /// Returns the names of the parameters that a row reads. It is empty for most rows.
    QString namesReadBy(const ListingRow& row) const;
    /// Returns what to say beside the label that starts a loop. It is empty for any other row.
    QString loopRemark(std::size_t row) const;
    /// Returns null for a row that no profile or trace has reached.
    const Counters* countersOf(std::size_t row) const;
    /// Returns a row's traced access. There is none if the row has no traffic, or if the trace belongs to other code.
    std::optional<TracedAccess> accessOf(const TracedKernel& trace, std::size_t row) const;

    /// Returns the editor's line for a row, or 0 if it has none.
    int sourceLine(const ListingRow& row) const;
    /// Names a row's place in few words: "line 14", with "helper.cuh:3" before it for inlined code.
    QString shortOrigin(const ListingRow& row) const;
    /// Names every level of inlining, each on a line of its own.
    QString fullOrigin(const ListingRow& row) const;
    /// Returns a row as text to paste elsewhere.
    QString plainText(const ListingRow& row) const;
};

/// Returns a row's address as nvdisasm writes it. It is empty for a label.
QString addressText(const ListingRow& row);

}  // namespace warpbench::gui
