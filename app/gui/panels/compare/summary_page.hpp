#pragma once

#include "compare/comparison.hpp"
#include "report/comparison/mentioned_lines.hpp"

#include <QTextBrowser>

class QUrl;

namespace warpbench::gui {

class LiveComparison;
class LiveProfile;
class LiveTiming;
class Navigator;

/// The chosen pair's answer, verdict, causes, figures and changes, in words.
class SummaryPage : public QTextBrowser {
    Q_OBJECT

public:
    SummaryPage(Navigator& navigator, LiveComparison& comparison, const LiveTiming& timing, const LiveProfile& profile);

    /// The chosen pair, with the times and profiles that are up to date for both of its sides. It may be null.
    const KernelPair* shownPair() const { return shown_ ? &*shown_ : nullptr; }

signals:
    /// The user clicked a piece of evidence.
    void instructionRequested(warpbench::Side side, std::uint32_t address);
    /// The user clicked a line of the baseline, which is not the text in the editor.
    void baselineLineRequested(const warpbench::Place& place);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// The results from which `shown_` was made. They keep alive the builds that the pair points into.
    struct Inputs {
        std::shared_ptr<const Comparison> comparison{};
        const KernelPair* pair = nullptr;
        std::shared_ptr<const Timing> timing{};
        std::shared_ptr<const Profile> profileOfA{};
        std::shared_ptr<const Profile> profileOfB{};

        bool operator==(const Inputs&) const = default;
    };

    Inputs inputs() const;
    void updateShownPair();
    bool isNarrow() const;
    void refresh();
    void follow(const QUrl& link);
    void goToLine(const QUrl& link);
    QString whyHtml(const KernelPair& pair, const Comparison& comparison, std::span<const PlaceOnSide> places) const;

    Navigator& navigator_;
    LiveComparison& comparison_;
    const LiveTiming& timing_;
    const LiveProfile& profile_;
    Inputs inputs_;
    std::optional<KernelPair> shown_;
    bool showsDetails_ = false;
    bool wasNarrow_ = false;
    QString html_;
};

}  // namespace warpbench::gui
