#pragma once

#include "document/document.hpp"

#include <QTextBrowser>

namespace warpbench::gui {

/// The chosen pair's verdict, causes, figures and changes, in words.
class SummaryPage : public QTextBrowser {
    Q_OBJECT

public:
    explicit SummaryPage(Document& document);

signals:
    /// The user clicked a piece of evidence.
    void instructionRequested(bool ofA, std::uint32_t address);

private:
    void refresh();
    void follow(const QUrl& link);
    QString whyHtml(const KernelPair& pair, const Comparison& comparison) const;

    Document& document_;
    QString html_;
};

}  // namespace warpbench::gui
