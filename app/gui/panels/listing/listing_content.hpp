#pragma once

#include "analysis/pressure.hpp"
#include "analysis/ptx_code.hpp"
#include "model/line_map.hpp"

#include <QString>
#include <memory>

namespace warpbench {
class Heat;
struct Counters;
}  // namespace warpbench

namespace warpbench::gui {

/// The part of a listing that a view shows.
struct ListingContent {
    std::shared_ptr<const Listing> listing;
    const ListingSection* section = nullptr;  ///< in `listing`
    const SassCode* sass = nullptr;           ///< one of these two is the section as data, kept alive by `listing`
    const PtxCode* ptx = nullptr;
    std::shared_ptr<const Pressure> pressure{};
    std::optional<std::uint32_t> sourceFile{};  ///< the file in the editor
    LineMap toEditor{};                         ///< from that file as it was built
    std::shared_ptr<const Heat> heat{};         ///< it may be of other code

    std::span<const ListingRow> rows() const;
    bool hasAddresses() const { return listing && listing->language == ListingLanguage::sass; }

    /// Null when there is no section.
    const Outline* outline() const;
    const Statement& statement(std::size_t instruction) const;
    /// Unset for a row that is no instruction.
    std::optional<InstructionClass> classOf(std::size_t row) const;
    /// What to say beside the label that starts a loop; empty for any other row.
    QString loopRemark(std::size_t row) const;
    /// Null for a row that no profile has reached.
    const Counters* countersOf(std::size_t row) const;

    /// The editor's line for a row; 0 if it has none.
    int sourceLine(const ListingRow& row) const;
    /// A row's place in few words: "14", or "helper.cuh:3 < 14" for inlined code.
    QString shortOrigin(const ListingRow& row) const;
    /// Every level of inlining, one a line.
    QString fullOrigin(const ListingRow& row) const;
    /// A row as text to paste elsewhere.
    QString plainText(const ListingRow& row) const;
};

/// A row's address as nvdisasm writes it; empty for a row that has none.
QString addressText(const ListingRow& row);

}  // namespace warpbench::gui
