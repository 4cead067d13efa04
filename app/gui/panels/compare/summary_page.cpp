#include "panels/compare/summary_page.hpp"

#include "document/navigator.hpp"
#include "live/live_comparison.hpp"
#include "live/live_profile.hpp"
#include "model/line_map.hpp"
#include "report/comparison/comparison_words.hpp"
#include "report/comparison/traffic_words.hpp"
#include "report/profile/profile_words.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QScrollBar>
#include <QUrl>
#include <algorithm>

namespace warpbench::gui {
namespace {

constexpr std::size_t mostEvidenceQuoted = 2;

QString escaped(std::string_view text) {
    return toQt(text).toHtmlEscaped();
}

QString tinted(const QColor& color, const QString& html) {
    return QStringLiteral("<span style='color:%1'>%2</span>").arg(color.name(), html);
}

QString anchor(const QString& target, const QString& html) {
    return QStringLiteral("<a href='%1' style='text-decoration:none'>%2</a>").arg(target, html);
}

QString paragraph(const QString& html, int above = 3) {
    return QStringLiteral("<p style='margin:%1px 0 0'>%2</p>").arg(QString::number(above), html);
}

QString heading(const QString& text, int above) {
    return paragraph(tinted(theme().muted, text), above);
}

QString figuresHtml(const KernelPair& pair) {
    const Theme& colors = theme();
    const auto row = [](const QString& title, const QString& a, const QString& b, const QString& difference) {
        const QString cell = QStringLiteral("<td align=right style='white-space:pre; padding-left:14px'>%1</td>");
        return "<tr><td style='white-space:pre'>" + title + "</td>" + cell.arg(a) + cell.arg(b) + cell.arg(difference) +
               "</tr>";
    };
    QString html = "<table cellspacing=0 cellpadding=1>" + row({}, tinted(colors.muted, "A"), tinted(colors.muted, "B"),
                                                               tinted(colors.muted, QStringLiteral("B \u2212 A")));
    for (const FigureRow& figure : figure_rows(pair)) {
        const QColor value = figure.difference.empty() ? colors.muted : colors.bright;
        html += row(tinted(colors.muted, escaped(figure.title)), tinted(value, escaped(figure.a)),
                    tinted(value, escaped(figure.b)),
                    tinted(colors.change, "<b>" + escaped(figure.difference).replace('-', QChar(0x2212)) + "</b>"));
    }
    return html + "</table>";
}

QString tracedHtml(const KernelPair& pair, const Comparison& comparison) {
    QString html;
    for (const std::string& remark : traced_remarks(pair, comparison))
        html += paragraph(tinted(theme().muted, escaped(remark)));
    return html.isEmpty() ? html : heading(QObject::tr("Traced"), 10) + html;
}

QString evidenceHtml(Side side, std::span<const Evidence> evidence) {
    const bool isA = side == Side::a;
    const QString letter = tinted(isA ? theme().error : theme().accent, isA ? "A" : "B");
    QString html;
    for (const Evidence& item : evidence.first(std::min(evidence.size(), mostEvidenceQuoted))) {
        const QString target = (isA ? "a:" : "b:") + QString::number(item.address);
        const QString quoted = letter + ' ' + tinted(theme().muted, escaped(item.text));
        html += QStringLiteral("<br><span style='font-family:\"%1\"'>%2</span>")
                    .arg(Appearance::fixedFont().family(), anchor(target, quoted));
    }
    return html;
}

QString changeRowHtml(const Change& change, std::size_t index) {
    const Theme& colors = theme();
    const QString target = QStringLiteral("change:%1").arg(index);
    QString text =
        tinted(change.id < FindingId::loop_mix ? colors.text : colors.muted, sentence(change.message).toHtmlEscaped());
    if (const auto place = place_text(change); !place.empty()) text += " (" + anchor(target, escaped(place)) + ')';
    if (change.evidence_is_worth_quoting())
        text += evidenceHtml(Side::a, change.evidence_a) + evidenceHtml(Side::b, change.evidence);

    QString id = escaped(to_string(change.id));
    if (change.severity == Severity::warning) id += " !";
    return QStringLiteral("<tr><td style='white-space:pre; padding-right:10px'>%1</td><td>%2</td></tr>")
        .arg(anchor(target, tinted(colors.color(change.severity), id)), text);
}

QString changesHtml(const KernelPair& pair) {
    if (pair.changes.empty()) return {};
    QString rows;
    for (std::size_t index = 0; index < pair.changes.size(); ++index) rows += changeRowHtml(pair.changes[index], index);
    return heading(SummaryPage::tr("What changed"), 8) + "<table cellspacing=0 cellpadding=2>" + rows + "</table>";
}

}  // namespace

SummaryPage::SummaryPage(Navigator& navigator, LiveComparison& comparison, const LiveProfile& profile)
    : navigator_(navigator), comparison_(comparison), profile_(profile) {
    setAccessibleName(tr("Summary"));
    setOpenLinks(false);
    document()->setDocumentMargin(10);
    connect(this, &QTextBrowser::anchorClicked, this, &SummaryPage::follow);
    connect(&comparison_, &LiveComparison::changed, this, &SummaryPage::refresh);
    connect(&comparison_, &LiveComparison::stateChanged, this, &SummaryPage::refresh);
    connect(&profile_, &LiveProfile::changed, this, &SummaryPage::refresh);
    connect(&Appearance::instance(), &Appearance::changed, this, &SummaryPage::refresh);
}

QString SummaryPage::whyHtml(const KernelPair& pair, const Comparison& comparison) const {
    const Theme& colors = theme();
    QString html;
    if (comparison.causes_are_known) {
        for (const Cause& cause : pair.causes)
            html += paragraph(
                tinted(colors.bright, "<b>" + sentence(cause_subject(cause, comparison)).toHtmlEscaped() + "</b> ") +
                escaped(cause_detail(cause)));
        for (const auto& remark : cause_remarks(pair, comparison))
            html += paragraph(tinted(colors.muted, escaped(remark)));
    } else if (comparison_.isFindingCauses()) {
        const QString progress = comparison_.causeProgress().isEmpty()
                                     ? QString(QChar(0x2026))
                                     : ", " + comparison_.causeProgress().toHtmlEscaped() + '.';
        html = paragraph(tr("Looking for the cause%1 %2").arg(progress, anchor("stop:", tr("Stop"))));
    } else if (!comparison_.isComparing()) {
        html = paragraph(tr("The search was stopped. %1").arg(anchor("search:", tr("Look for the cause"))));
    }
    if (const auto [a, b] = profile_.sides(); a) {
        html += heading(profile_.shown().isRecorded() ? tr("The recorded counters that moved most")
                                                      : tr("The counters that moved most"),
                        8);
        for (const auto& moved : moved_counters(*a, *b)) html += paragraph(escaped(moved));
    }
    for (const auto& caveat : comparison.caveats)
        html += paragraph(tinted(colors.warning, sentence(caveat).toHtmlEscaped()));
    return html.isEmpty() ? html : heading(tr("Why"), 10) + html;
}

void SummaryPage::refresh() {
    const KernelPair* pair = comparison_.pair();
    QString html;
    if (pair != nullptr) {
        const Theme& colors = theme();
        const bool equivalent = pair->code.kind < VerdictKind::different;
        const QString verdict =
            QStringLiteral("<span style='font-size:large; font-weight:600; color:%1'>%2</span>&nbsp; %3")
                .arg((equivalent ? colors.accent : colors.bright).name(), escaped(title_of(pair->code.kind)),
                     tinted(colors.muted, escaped(pair_name(*pair))));
        html =
            QStringLiteral(
                "<table width=100% cellspacing=0><tr><td style='padding:0 18px 8px 0'>%1</td><td align=right "
                "width=1%>%2</td></tr></table>%3")
                .arg(paragraph(verdict, 0) +
                         paragraph(sentence(pair->code.reason).toHtmlEscaped() + ". " + escaped(ptx_sentence(*pair))) +
                         whyHtml(*pair, *comparison_.comparison()),
                     figuresHtml(*pair), changesHtml(*pair) + tracedHtml(*pair, *comparison_.comparison()));
    }
    if (html == html_) return;
    html_ = html;
    const int scrolled = verticalScrollBar()->value();
    setHtml(html);
    verticalScrollBar()->setValue(scrolled);
}

void SummaryPage::follow(const QUrl& link) {
    const KernelPair* pair = comparison_.pair();
    const QString kind = link.scheme();
    if (kind == "stop") comparison_.cancelCauses();
    if (kind == "search") comparison_.findCauses();
    if (kind == "a" || kind == "b") emit instructionRequested(kind == "a" ? Side::a : Side::b, link.path().toUInt());
    if (kind != "change" || pair == nullptr) return;

    const Change& change = pair->changes.at(link.path().toUInt());
    const Side placedIn = change.is_placed_in_a ? Side::a : Side::b;
    if (!change.evidence.empty()) {
        emit instructionRequested(Side::b, change.evidence.front().address);
    } else if (!change.evidence_a.empty()) {
        emit instructionRequested(Side::a, change.evidence_a.front().address);
    } else if (placedIn == comparison_.liveSide()) {
        navigator_.show(pair->of(placedIn).build, change.place, Navigator::Intent::look);
    }
}

}  // namespace warpbench::gui
