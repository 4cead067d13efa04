#pragma once

#include "compare/log_comparison.hpp"
#include "jobs/job_lane.hpp"
#include "widgets/labels.hpp"

#include <QTimer>
#include <QWidget>

class QPlainTextEdit;

namespace warpbench::gui {

/// A place to paste or open one log, which is read as it changes.
class LogPane : public QWidget {
    Q_OBJECT

public:
    LogPane(const QString& name, const QString& hint);

    void open(const fs::path& path);
    void setText(const QString& text);
    bool isEmpty() const;
    bool isReading() const { return pause_.isActive() || lane_.isBusy(); }
    const CompilerLog& log() const { return log_; }
    void showLine(int line);

signals:
    void changed();

private:
    void read(std::function<Result<std::string>()> text);
    void takeLog(Result<CompilerLog> log);

    QPlainTextEdit* text_;
    ElidedLabel* state_ = new ElidedLabel(Tone::muted);
    CompilerLog log_;
    QTimer pause_;
    JobLane lane_;
};

}  // namespace warpbench::gui
