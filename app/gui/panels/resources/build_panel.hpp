#pragma once

#include "support/error.hpp"
#include "widgets/panel.hpp"

namespace warpbench::gui {

class ConfigChoice;
class LiveBuild;
class LiveInspection;
class LiveKernel;
class LiveProvisional;
class Navigator;
class Requests;
class SourceFile;

/// A panel that shows something of the live build.
class BuildPanel : public Panel {
    Q_OBJECT

public:
    /// The objects that every such panel needs, to explain why it is empty and to offer a remedy.
    struct Sources {
        const SourceFile& source;
        const ConfigChoice& config;
        const LiveBuild& builds;
        const LiveKernel& kernel;
        const LiveInspection& inspections;
        const LiveProvisional& provisional;
        Navigator& navigator;
        Requests& requests;
    };

    BuildPanel(const Sources& sources, const QString& name, const QString& title);

protected:
    /// If there is no function to show, says why and returns true.
    bool showWhyNoFunction();
    /// If the function has no SASS to show, says why and returns true.
    bool showWhyNoSass();
    /// Whether the panel shows a build that is older than a failed one.
    virtual bool showsStaleBuild() const;
    /// Creates a label for the header that says "Stale" whenever `showsStaleBuild` is true.
    Label* staleMark();

    const SourceFile& source_;
    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    const LiveInspection& inspections_;
    const LiveProvisional& provisional_;
    Navigator& navigator_;
    Requests& requests_;

private:
    void showMissingToolkit(const Error& error);
    void showFirstError();
    void showTemplates();

    const ConfigChoice& config_;
};

}  // namespace warpbench::gui
