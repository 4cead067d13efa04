#include "compare/summary_page.hpp"

#include "model/line_map.hpp"
#include "report/comparison_words.hpp"
#include "report/profile_words.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QScrollBar>

namespace warpbench::gui {
namespace {

constexpr std::size_t evidenceShown = 2;

QString escaped(std::string_view text) {
    return toQt(text).toHtmlEscaped();
}

QString tinted(const QColor& color, const QString& html) {
    return QStringLiteral("<span style='color:%1'>%2</span>").arg(color.name(), html);
}

QString link(const QString& target, const QString& html) {
    return QStringLiteral("<a href='%1' style='text-decoration:none'>%2</a>").arg(target, html);
}

QString paragraph(const QString& html, int above = 3) {
    return QStringLiteral("<p style='margin:%1px 0 0'>%2</p>").arg(QString::number(above), html);
}

QString heading(const QString& text, int above) {
    return paragraph(tinted(theme().muted, text), above);
}

QString figuresHtml(const KernelPair& pair) {
    const Theme& t = theme();
    const auto row = [](const QString& title, const QString& a, const QString& b, const QString& difference) {
        const QString cell = QStringLiteral("<td align=right style='white-space:pre; padding-left:14px'>%1</td>");
        return "<tr><td style='white-space:pre'>" + title + "</td>" + cell.arg(a) + cell.arg(b) + cell.arg(difference) +
               "</tr>";
    };
    QString html = "<table cellspacing=0 cellpadding=1>" +
                   row({}, tinted(t.muted, "A"), tinted(t.muted, "B"), tinted(t.muted, QStringLiteral("B \u2212 A")));
    for (const FigureRow& figure : figure_rows(pair)) {
        const QColor value = figure.difference.empty() ? t.muted : t.bright;
        html += row(tinted(t.muted, escaped(figure.title)), tinted(value, escaped(figure.a)),
                    tinted(value, escaped(figure.b)),
                    tinted(t.change, "<b>" + escaped(figure.difference).replace('-', QChar(0x2212)) + "</b>"));
    }
    return html + "</table>";
}

QString changesHtml(const KernelPair& pair) {
    const Theme& t = theme();
    QString html;
    for (int index = 0; const Change& change : pair.changes) {
        const auto place = place_text(change);
        QString text =
            tinted(change.id < FindingId::loop_mix ? t.text : t.muted, sentence(change.message).toHtmlEscaped());
        if (!place.empty()) text += " (" + link(QStringLiteral("change:%1").arg(index), escaped(place)) + ')';
        for (const auto& [side, evidence] : {std::pair{'a', &change.evidence_a}, std::pair{'b', &change.evidence}}) {
            for (const Evidence& item : std::span(*evidence).first(
                     change.evidence_is_worth_quoting() ? std::min(evidence->size(), evidenceShown) : 0)) {
                const QString quoted = tinted(side == 'a' ? t.error : t.accent, QChar(side).toUpper()) + ' ' +
                                       tinted(t.muted, escaped(item.text));
                text += QStringLiteral("<br><span style='font-family:\"%1\"'>%2</span>")
                            .arg(Appearance::fixedFont().family(),
                                 link(QStringLiteral("%1:%2").arg(side).arg(item.address), quoted));
            }
        }
        const QString id = tinted(theme().color(change.severity),
                                  escaped(to_string(change.id)) + (change.severity == Severity::warning ? " !" : ""));
        html += QStringLiteral("<tr><td style='white-space:pre; padding-right:10px'>%1</td><td>%2</td></tr>")
                    .arg(link(QStringLiteral("change:%1").arg(index++), id), text);
    }
    return html.isEmpty() ? html
                          : heading(SummaryPage::tr("What changed"), 8) + "<table cellspacing=0 cellpadding=2>" + html +
                                "</table>";
}

}  // namespace

SummaryPage::SummaryPage(Document& document) : document_(document) {
    setAccessibleName(tr("Summary"));
    setOpenLinks(false);
    this->document()->setDocumentMargin(10);
    connect(this, &QTextBrowser::anchorClicked, this, &SummaryPage::follow);
    connect(&document.comparison, &LiveComparison::changed, this, &SummaryPage::refresh);
    connect(&document.comparison, &LiveComparison::stateChanged, this, &SummaryPage::refresh);
    connect(&document.profile, &LiveProfile::changed, this, &SummaryPage::refresh);
    connect(&Appearance::instance(), &Appearance::changed, this, &SummaryPage::refresh);
}

QString SummaryPage::whyHtml(const KernelPair& pair, const Comparison& comparison) const {
    const Theme& t = theme();
    const LiveComparison& live = document_.comparison;
    QString html;
    if (comparison.causes_are_known) {
        for (const Cause& cause : pair.causes)
            html += paragraph(
                tinted(t.bright, "<b>" + sentence(cause_subject(cause, comparison)).toHtmlEscaped() + "</b> ") +
                escaped(cause_detail(cause)));
        for (const auto& remark : cause_remarks(pair, comparison)) html += paragraph(tinted(t.muted, escaped(remark)));
    } else if (live.isFindingCauses()) {
        const QString progress =
            live.causeProgress().isEmpty() ? QString(QChar(0x2026)) : ", " + live.causeProgress().toHtmlEscaped() + '.';
        html = paragraph(tr("Looking for the cause%1 %2").arg(progress, link("stop:", tr("Stop"))));
    } else if (!live.isComparing()) {
        html = paragraph(tr("The search was stopped. %1").arg(link("search:", tr("Look for the cause"))));
    }
    if (const auto [a, b] = document_.profile.sides(); a) {
        html += heading(document_.profile.shown().isRecorded() ? tr("The recorded counters that moved most")
                                                               : tr("The counters that moved most"),
                        8);
        for (const auto& moved : moved_counters(*a, *b)) html += paragraph(escaped(moved));
    }
    for (const auto& caveat : comparison.caveats)
        html += paragraph(tinted(t.warning, sentence(caveat).toHtmlEscaped()));
    return html.isEmpty() ? html : heading(tr("Why"), 10) + html;
}

void SummaryPage::refresh() {
    const KernelPair* pair = document_.comparison.pair();
    QString html;
    if (pair != nullptr) {
        const Theme& t = theme();
        const bool equivalent = pair->code.kind < VerdictKind::different;
        const QString verdict =
            QStringLiteral("<span style='font-size:large; font-weight:600; color:%1'>%2</span>&nbsp; %3")
                .arg((equivalent ? t.accent : t.bright).name(), escaped(title_of(pair->code.kind)),
                     tinted(t.muted, escaped(pair_name(*pair))));
        html =
            QStringLiteral(
                "<table width=100% cellspacing=0><tr><td style='padding:0 18px 8px 0'>%1</td><td align=right "
                "width=1%>%2</td></tr></table>%3")
                .arg(paragraph(verdict, 0) +
                         paragraph(sentence(pair->code.reason).toHtmlEscaped() + ". " + escaped(ptx_sentence(*pair))) +
                         whyHtml(*pair, *document_.comparison.comparison()),
                     figuresHtml(*pair), changesHtml(*pair));
    }
    if (std::exchange(html_, html) == html) return;
    const int scrolled = verticalScrollBar()->value();
    setHtml(html);
    verticalScrollBar()->setValue(scrolled);
}

void SummaryPage::follow(const QUrl& link) {
    LiveComparison& live = document_.comparison;
    const KernelPair* pair = live.pair();
    const QString kind = link.scheme();
    if (kind == "stop") live.cancelCauses();
    if (kind == "search") live.findCauses();
    if (kind == "a" || kind == "b") emit instructionRequested(kind == "a", link.path().toUInt());
    if (kind != "change" || pair == nullptr) return;

    const Change& change = pair->changes.at(link.path().toUInt());
    const auto& evidence = change.evidence.empty() ? change.evidence_a : change.evidence;
    if (!evidence.empty()) {
        emit instructionRequested(change.evidence.empty(), evidence.front().address);
    } else if (change.is_placed_in_a == live.liveIsA()) {
        document_.show((live.liveIsA() ? pair->a : pair->b)->build, change.place, Document::Intent::look);
    }
}

}  // namespace warpbench::gui
