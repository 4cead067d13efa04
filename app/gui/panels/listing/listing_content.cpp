#include "panels/listing/listing_content.hpp"

#include "analysis/loop_remark.hpp"
#include "findings/heat.hpp"
#include "inspect/constant_names.hpp"
#include "parse/listing/short_symbols.hpp"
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

std::vector<ShownToken> ListingContent::shownTokens(const ListingRow& row) const {
    std::vector<ShownToken> shown;
    for (const Token& token : tokenize(row.text, listing->language))
        shown.push_back({token, toQt(symbols ? symbols->of(token.text) : token.text)});
    return shown;
}

QString ListingContent::shownText(const ListingRow& row) const {
    if (!symbols || !contains(row.text, "_Z")) return toQt(row.text);
    QString text;
    for (const ShownToken& shown : shownTokens(row)) text += shown.text;
    return text;
}

qsizetype ListingContent::shownColumn(const ListingRow& row, std::size_t offset) const {
    qsizetype column = 0;
    for (const auto& [token, text] : shownTokens(row)) {
        if (offset < token.text.size()) break;
        offset -= token.text.size();
        column += text.size();
    }
    return column + static_cast<qsizetype>(offset);
}

QString ListingContent::namesReadBy(const ListingRow& row) const {
    return constants ? toQt(constants->read_by(row.text)) : QString();
}

QString ListingContent::loopRemark(std::size_t row) const {
    return toQt(loop_remark(*section, *outline(), row));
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
