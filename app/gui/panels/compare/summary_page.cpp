#include "panels/compare/summary_page.hpp"

#include "compare/measured_changes.hpp"
#include "document/navigator.hpp"
#include "live/live_comparison.hpp"
#include "live/live_profile.hpp"
#include "live/live_timing.hpp"
#include "model/line_map.hpp"
#include "report/comparison/answer.hpp"
#include "report/comparison/cause_words.hpp"
#include "report/comparison/comparison_words.hpp"
#include "report/comparison/traffic_words.hpp"
#include "report/profile/profile_words.hpp"
#include "report/sentences.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QScrollBar>
#include <QStringList>
#include <QUrl>
#include <algorithm>
#include <utility>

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

/// Encodes a place as a link, "line:SIDE/LINE/SOURCE_LINE/FILE". The file's path is written in hexadecimal, because it
/// may hold any character.
QString linkTo(const PlaceOnSide& at) {
    return QStringLiteral("line:%1/%2/%3/%4")
        .arg(at.side == Side::a ? "a" : "b", QString::number(at.place.line), QString::number(at.place.source_line),
             QByteArray::fromStdString(at.place.file).toHex());
}

PlaceOnSide placeLinkedTo(const QUrl& link) {
    const QStringList parts = link.path().split('/');
    const std::string file = QByteArray::fromHex(parts.value(3).toLatin1()).toStdString();
    return {parts.value(0) == "a" ? Side::a : Side::b, {file, parts.value(1).toInt(), parts.value(2).toInt()}};
}

/// Escapes a text, and makes a link of each line that it mentions.
QString withLineLinks(std::string_view text, std::span<const PlaceOnSide> places) {
    QString html;
    for (const TextRun& run : with_lines_found(text, places))
        html += run.place ? anchor(linkTo(*run.place), escaped(run.text)) : escaped(run.text);
    return html;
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
    const std::vector<PlaceOnSide> places = places_of_traces(pair);
    QString html;
    for (const std::string& remark : traced_remarks(pair, comparison))
        html += paragraph(tinted(theme().muted, withLineLinks(remark, places)));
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

QString changeRowHtml(const Change& change, const KernelPair& pair) {
    const Theme& colors = theme();
    const QString target = QStringLiteral("change:%1").arg(&change - pair.changes.data());
    std::string words = capitalized(change.message);
    if (const std::string place = place_text(change); !place.empty()) words += " (" + place + ')';
    QString text = tinted(change.id < FindingId::loop_mix ? colors.text : colors.muted,
                          withLineLinks(words, places_of(change, pair)));
    if (change.evidence_is_worth_quoting())
        text += evidenceHtml(Side::a, change.evidence_a) + evidenceHtml(Side::b, change.evidence);

    QString title = escaped(title_of(change.id));
    if (change.severity == Severity::warning) title += " !";
    return QStringLiteral("<tr><td style='white-space:pre; padding-right:10px'>%1</td><td>%2</td></tr>")
        .arg(anchor(target, tinted(colors.color(change.severity), title)), text);
}

QString changesTableHtml(const KernelPair& pair, std::span<const Change* const> changes) {
    QString rows;
    for (const Change* change : changes) rows += changeRowHtml(*change, pair);
    return "<table cellspacing=0 cellpadding=2>" + rows + "</table>";
}

QString changesHtml(const KernelPair& pair) {
    const auto changes = changes_of(pair, ChangeLevel::main);
    if (changes.empty()) return {};
    return heading(SummaryPage::tr("What changed"), 8) + changesTableHtml(pair, changes);
}

QString detailsHtml(const KernelPair& pair, bool isOpen) {
    const auto details = changes_of(pair, ChangeLevel::detail);
    if (details.empty()) return {};
    const QString title = SummaryPage::tr("%1 Details (%2)").arg(QChar(isOpen ? 0x25BE : 0x25B8)).arg(details.size());
    return paragraph(anchor("details:", title), 10) + (isOpen ? changesTableHtml(pair, details) : QString());
}

}  // namespace

SummaryPage::SummaryPage(Navigator& navigator, LiveComparison& comparison, const LiveTiming& timing,
                         const LiveProfile& profile)
    : navigator_(navigator), comparison_(comparison), timing_(timing), profile_(profile) {
    setAccessibleName(tr("Summary"));
    setOpenLinks(false);
    document()->setDocumentMargin(10);
    connect(this, &QTextBrowser::anchorClicked, this, &SummaryPage::follow);
    connect(&comparison_, &LiveComparison::changed, this, &SummaryPage::refresh);
    connect(&comparison_, &LiveComparison::stateChanged, this, &SummaryPage::refresh);
    connect(&timing_, &LiveTiming::changed, this, &SummaryPage::refresh);
    connect(&profile_, &LiveProfile::stateChanged, this, &SummaryPage::refresh);
    connect(&profile_, &LiveProfile::changed, this, &SummaryPage::refresh);
    connect(&Appearance::instance(), &Appearance::changed, this, &SummaryPage::refresh);
}

SummaryPage::Inputs SummaryPage::inputs() const {
    Inputs inputs{comparison_.comparison(), comparison_.pair()};
    // While the next comparison is being made, the measurements may already belong to the new code, so none is shown.
    if (inputs.pair == nullptr || comparison_.isComparing()) return inputs;
    const auto outcome = timing_.outcome();
    if (outcome && outcome->timing.is_final && outcome->timing.has_two_sides() && !timing_.isOutOfDate())
        inputs.timing = {outcome, &outcome->timing};
    const auto [ofA, ofB] = profile_.sides();
    inputs.profileOfA = ofA;
    inputs.profileOfB = ofB;
    return inputs;
}

void SummaryPage::updateShownPair() {
    const Inputs now = inputs();
    if (now == inputs_) return;
    shown_.reset();
    inputs_ = now;
    if (now.pair == nullptr) return;
    KernelPair pair = *now.pair;
    if (now.timing) pair.timing = *now.timing;
    pair.profile_a = now.profileOfA;
    pair.profile_b = now.profileOfB;
    add_measured_changes(pair, *now.comparison);
    shown_ = std::move(pair);
}

QString SummaryPage::whyHtml(const KernelPair& pair, const Comparison& comparison,
                             std::span<const PlaceOnSide> places) const {
    const Theme& colors = theme();
    QString html;
    if (comparison.causes_are_known) {
        for (const Cause* cause : telling_causes(pair, comparison)) {
            const QString subject = withLineLinks(capitalized(cause_subject(*cause, comparison)), places);
            html += paragraph(tinted(colors.bright, "<b>" + subject + "</b> ") + escaped(cause_detail(*cause)));
        }
        for (const auto& remark : cause_remarks(pair, comparison))
            html += paragraph(tinted(colors.muted, withLineLinks(remark, places)));
    } else if (comparison_.isFindingCauses()) {
        const QString progress = comparison_.causeProgress().isEmpty()
                                     ? QString(QChar(0x2026))
                                     : ", " + comparison_.causeProgress().toHtmlEscaped() + '.';
        html = paragraph(tr("Looking for the cause%1 %2").arg(progress, anchor("stop:", tr("Stop"))));
    } else if (!comparison_.isComparing()) {
        html = paragraph(tr("The search was stopped. %1").arg(anchor("search:", tr("Look for the cause"))));
    }
    if (!html.isEmpty()) html = heading(tr("Why"), 10) + html;
    if (pair.profile_a) {
        html += heading(profile_.shown().isRecorded() ? tr("The recorded counters that changed most")
                                                      : tr("The counters that changed most"),
                        8);
        for (const auto& moved : moved_counters(*pair.profile_a, *pair.profile_b)) html += paragraph(escaped(moved));
    }
    for (const auto& caveat : comparison.caveats)
        html += paragraph(tinted(colors.warning, sentence(caveat).toHtmlEscaped()));
    return html;
}

bool SummaryPage::isNarrow() const {
    return width() < 100 * fontMetrics().averageCharWidth();
}

void SummaryPage::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    if (isNarrow() == wasNarrow_) return;
    wasNarrow_ = isNarrow();
    refresh();
}

void SummaryPage::refresh() {
    updateShownPair();
    QString html;
    if (const KernelPair* pair = shownPair()) {
        const Theme& colors = theme();
        const Comparison& comparison = *inputs_.comparison;
        const std::vector<PlaceOnSide> places = places_of(*pair, comparison);
        const QString answer = QStringLiteral("<p style='margin:0; font-size:large; color:%1'>%2</p>")
                                   .arg(colors.bright.name(), withLineLinks(answer_text(*pair, comparison), places));
        const bool equivalent = pair->code.kind < VerdictKind::different;
        const QString verdict =
            tinted(equivalent ? colors.accent : colors.bright, "<b>" + escaped(title_of(pair->code.kind)) + "</b>") +
            "&nbsp; " + tinted(colors.muted, escaped(pair_name(*pair)));
        const QString reason = sentence(pair->code.reason).toHtmlEscaped() + ". " + escaped(ptx_sentence(*pair));
        // In a narrow panel the figures would leave the words beside them no room, so they go underneath. Qt ignores
        // the margin of a paragraph that follows a table, so in both layouts a cell's padding makes the gap.
        const QString layout =
            isNarrow() ? QStringLiteral(
                             "<p style='margin:0; font-size:6px'>&nbsp;</p>%1"
                             "<table cellspacing=0><tr><td style='padding:6px 0 10px'>%2</td></tr></table>")
                       : QStringLiteral(
                             "<table width=100% cellspacing=0 style='margin-top:12px'><tr>"
                             "<td style='padding:0 18px 8px 0'>%1</td><td align=right width=1%>%2</td></tr></table>");
        const QString words = paragraph(verdict, 0) + paragraph(reason) + whyHtml(*pair, comparison, places);
        html = answer + layout.arg(words, figuresHtml(*pair)) + changesHtml(*pair) + detailsHtml(*pair, showsDetails_) +
               tracedHtml(*pair, comparison);
    }
    if (html == html_) return;
    html_ = html;
    const int scrolled = verticalScrollBar()->value();
    setHtml(html);
    verticalScrollBar()->setValue(scrolled);
}

void SummaryPage::goToLine(const QUrl& link) {
    const KernelPair* pair = shownPair();
    if (pair == nullptr) return;
    const auto [side, place] = placeLinkedTo(link);
    const Build& build = pair->of(side).build;
    const Build& live = pair->of(comparison_.liveSide()).build;
    const std::string* text = build.text_of(place.file);
    const std::string* liveText = live.text_of(place.file);
    const bool isInTheLiveText = text != nullptr && liveText != nullptr && *text == *liveText;
    if (side == comparison_.liveSide() || isInTheLiveText) {
        navigator_.show(live, place, Navigator::Intent::edit);
    } else {
        emit baselineLineRequested(place);
    }
}

void SummaryPage::follow(const QUrl& link) {
    const QString kind = link.scheme();
    if (kind == "details") {
        showsDetails_ = !showsDetails_;
        refresh();
    }
    if (kind == "line") goToLine(link);
    if (kind == "stop") comparison_.cancelCauses();
    if (kind == "search") comparison_.findCauses();
    if (kind == "a" || kind == "b") emit instructionRequested(kind == "a" ? Side::a : Side::b, link.path().toUInt());
    const KernelPair* pair = shownPair();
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
