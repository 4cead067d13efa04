#include "panels/listing/listing_content.hpp"

#include "findings/heat.hpp"
#include "report/trace/access_figures.hpp"
#include "support/text.hpp"
#include "widgets/strings.hpp"

#include <fmt/format.h>

#include <QStringList>

namespace warpbench::gui {

std::span<const ListingRow> ListingContent::rows() const {
    return section != nullptr ? std::span(section->rows) : std::span<const ListingRow>();
}

const Outline* ListingContent::outline() const {
    if (sass != nullptr) return &sass->outline;
    return ptx != nullptr ? &ptx->outline : nullptr;
}

const Statement& ListingContent::statement(std::size_t instruction) const {
    if (sass != nullptr) return sass->instructions[instruction];
    return ptx->instructions[instruction];
}

std::optional<InstructionClass> ListingContent::classOf(std::size_t row) const {
    const auto instruction = outline()->instruction_on(row);
    if (!instruction) return std::nullopt;
    return sass != nullptr ? sass->instructions[*instruction].kind : ptx->instructions[*instruction].kind();
}

QString ListingContent::loopRemark(std::size_t row) const {
    const auto isLabel = [this](std::size_t at) {
        return at < rows().size() && rows()[at].kind == ListingRow::Kind::label;
    };
    // Of several labels in a row, only the last gets the remark.
    if (!isLabel(row) || isLabel(row + 1)) return {};
    const auto first = outline()->instruction_from(row);
    if (!first) return {};
    const Loop* loop = outline()->loop_headed_by(*first);
    if (loop == nullptr) return {};
    return toQt(fmt::format("loop of {}, depth {}",
                            count_of(outline()->flow.instructions_of(*loop).size(), "instruction"), loop->depth));
}

const Counters* ListingContent::countersOf(std::size_t row) const {
    if (!heat) return nullptr;
    const auto spots = heat->spots_in(sass);
    if (spots.empty()) return nullptr;
    const auto instruction = outline()->instruction_on(row);
    return instruction ? &spots[*instruction].counters : nullptr;
}

std::optional<TracedAccess> ListingContent::accessOf(const TracedKernel& trace, std::size_t row) const {
    const auto spots = trace.heat.spots_in(sass);
    if (spots.empty()) return std::nullopt;
    const auto instruction = outline()->instruction_on(row);
    return instruction ? traced_access(trace, spots[*instruction]) : std::nullopt;
}

int ListingContent::sourceLine(const ListingRow& row) const {
    return sourceFile ? toEditor.forward(listing->line_in(row, *sourceFile)) : 0;
}

QString ListingContent::shortOrigin(const ListingRow& row) const {
    const Origin& origin = listing->origins[row.origin];
    if (origin.empty()) return {};
    const int own = sourceLine(row);
    QString ownText = QStringLiteral("line %1").arg(own);
    if (origin.front().file == sourceFile) return own == 0 ? QString() : ownText;
    const auto name = pathText(fs::path(listing->files[origin.front().file]).filename());
    const QString header = name + ':' + QString::number(origin.front().line);
    return own == 0 ? header : header + QStringLiteral(" \u2190 ") + ownText;
}

QString ListingContent::fullOrigin(const ListingRow& row) const {
    QStringList levels;
    for (const auto& [file, line] : listing->origins[row.origin]) {
        levels << toQt(fmt::format("{}{}:{}", levels.isEmpty() ? "" : "inlined at ", listing->files[file], line));
    }
    return levels.join('\n');
}

QString ListingContent::plainText(const ListingRow& row) const {
    const QString address = hasAddresses() ? addressText(row) : QString();
    return address.isEmpty() ? toQt(row.text) : QStringLiteral("/*%1*/  %2").arg(address, toQt(row.text));
}

QString addressText(const ListingRow& row) {
    return row.kind == ListingRow::Kind::label ? QString() : QStringLiteral("%1").arg(row.address, 4, 16, QChar('0'));
}

}  // namespace warpbench::gui
