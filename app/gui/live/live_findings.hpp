#pragma once

#include "findings/folding.hpp"
#include "live/live_profile.hpp"
#include "live/live_trace.hpp"

namespace warpbench::gui {

/// The findings of the inspected build, with those that its traces and a profile of it add.
class LiveFindings : public QObject {
    Q_OBJECT

public:
    struct Entry : FoldedFinding {
        std::optional<SilencedBy> silencedBy{};

        bool operator==(const Entry&) const = default;
    };

    LiveFindings(const SourceFile& source, const LaunchChoice& launch, const LiveInspection& inspections,
                 const LiveProvisional& provisional, const LiveTrace& trace, const LiveProfile& profile);

    /// The build whose lines the findings name, or null.
    const std::shared_ptr<const Build>& build() const { return build_; }
    /// The chosen kernel's findings are of a provisional build.
    bool isProvisional() const { return provisional_.inspected() != nullptr || trace_.isProvisional(); }

    /// The findings of every function that are not silenced, folded, and the most important first.
    const std::vector<Entry>& entries() const { return entries_; }
    /// The silenced ones, folded in the same way.
    const std::vector<Entry>& silencedEntries() const { return silencedEntries_; }
    /// The silenced ones as each function has them, which is how reports count them.
    const std::vector<SilencedFinding>& silenced() const { return silenced_; }

signals:
    void changed();

private:
    void refresh();
    std::vector<Finding> findingsOf(const Function& function,
                                    const std::shared_ptr<const Inspection>& inspection) const;

    const SourceFile& source_;
    const LaunchChoice& launch_;
    const LiveInspection& inspections_;
    const LiveProvisional& provisional_;
    const LiveTrace& trace_;
    const LiveProfile& profile_;
    std::shared_ptr<const Build> build_;
    std::vector<Entry> entries_;
    std::vector<Entry> silencedEntries_;
    std::vector<SilencedFinding> silenced_;
};

}  // namespace warpbench::gui
