#include "widgets/searchable.hpp"

namespace warpbench::gui {

std::optional<QRegularExpression> SearchQuery::expression() const {
    QString pattern = regex ? text : QRegularExpression::escape(text);
    if (wholeWord) pattern = QStringLiteral("(?<!\\w)(?:%1)(?!\\w)").arg(pattern);
    QRegularExpression::PatternOptions options = QRegularExpression::MultilineOption;
    options.setFlag(QRegularExpression::CaseInsensitiveOption, !matchCase);
    // The prefix lets $ match before a CRLF too.
    QRegularExpression compiled("(*ANYCRLF)" + pattern, options);
    if (text.isEmpty() || !compiled.isValid()) return std::nullopt;
    return compiled;
}

int matchAfterStep(int before, bool atMatch, int total, SearchStep step) {
    if (step == SearchStep::previous) return (before + total - 1) % total;
    if (step == SearchStep::next && atMatch) return (before + 1) % total;
    return before % total;
}

}  // namespace warpbench::gui
