#pragma once

#include "compare/comparison.hpp"

#include <QTextBrowser>

class QUrl;

namespace warpbench::gui {

class LiveComparison;
class LiveProfile;
class Navigator;

/// The chosen pair's verdict, causes, figures and changes, in words.
class SummaryPage : public QTextBrowser {
    Q_OBJECT

public:
    SummaryPage(Navigator& navigator, LiveComparison& comparison, const LiveProfile& profile);

signals:
    /// The user clicked a piece of evidence.
    void instructionRequested(warpbench::Side side, std::uint32_t address);

private:
    void refresh();
    void follow(const QUrl& link);
    QString whyHtml(const KernelPair& pair, const Comparison& comparison) const;

    Navigator& navigator_;
    LiveComparison& comparison_;
    const LiveProfile& profile_;
    QString html_;
};

}  // namespace warpbench::gui
