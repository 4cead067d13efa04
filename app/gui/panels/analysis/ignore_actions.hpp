#pragma once

#include "live/live_findings.hpp"

#include <QAction>

namespace warpbench::gui {

class Navigator;
class Requests;

/// The actions of a finding's context menu, which silence its rule.
class IgnoreActions : public QObject {
    Q_OBJECT

public:
    IgnoreActions(SourceFile& source, const LiveFindings& findings, Navigator& navigator, Requests& requests);

    QList<QAction*> actions() const { return {onLine_, inProject_}; }
    /// Sets the finding that the actions are about. It is null when none is selected.
    void setFinding(const LiveFindings::Entry* entry);

private:
    void ignoreOnLine();
    void ignoreInProject();

    SourceFile& source_;
    const LiveFindings& findings_;
    Navigator& navigator_;
    Requests& requests_;
    QAction* onLine_ = new QAction(tr("Ignore on this &line"), this);
    QAction* inProject_ = new QAction(tr("Ignore in this &project"), this);
    FindingId rule_{};
    Place place_;
};

}  // namespace warpbench::gui
