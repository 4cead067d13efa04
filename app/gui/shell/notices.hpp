#pragma once

#include "user/recovery.hpp"
#include "widgets/panel.hpp"

#include <QWidget>
#include <map>
#include <vector>

namespace warpbench::gui {

class ConfigChoice;
class FileCommands;
class LiveBuild;
class Machine;
class Navigator;
class RecoveryKeeper;
class Requests;
class SourceFile;

/// Bars above the editor for what needs a decision but should not interrupt typing.
class Notices : public QWidget {
    Q_OBJECT

public:
    struct Sources {
        SourceFile& source;
        RecoveryKeeper& recovery;
        Machine& machine;
        ConfigChoice& config;
        const LiveBuild& builds;
        Navigator& navigator;
        Requests& requests;
        FileCommands& files;
    };

    explicit Notices(const Sources& sources);

    /// Shows a message that stays until it is dismissed.
    void announce(const QString& text);
    /// Shows a message that stays until it is dismissed or another source is compiled.
    void announceForThisSource(const QString& text);
    /// Gives the keyboard to the first button, which Tab does not reach from the editor.
    void focusFirstButton();

signals:
    /// The bar that has the keyboard is about to be removed.
    void answered();

private:
    enum class Topic : std::uint8_t {
        recovery,
        unprotected,
        disk,
        project,
        trust,
        fix,
        toolkit,
        settings,
        source,
        message
    };

    /// Replaces the topic's bar. Empty text removes it.
    void post(Topic topic, const QString& text, const std::vector<Offer>& offers = {});
    void withdraw(Topic topic) { post(topic, {}); }
    void offerRecovery();
    void offerNextRecovery();
    void showProblem(Topic topic, const std::optional<Error>& problem);
    void showRecoveryProblem(const QString& problem);
    void showDiskState();
    void showTrust();
    void offerFix();
    void offerPackages();
    void offerToolkit();
    void replaceLookalikes(const fs::path& file);

    SourceFile& source_;
    RecoveryKeeper& recovery_;
    Machine& machine_;
    ConfigChoice& config_;
    const LiveBuild& builds_;
    Navigator& navigator_;
    Requests& requests_;
    FileCommands& files_;
    std::map<Topic, QWidget*> bars_;
    /// The unsaved texts that crashes have left behind. The first is the one on offer.
    std::vector<RecoverySlot> abandoned_ = RecoverySlot::claim_abandoned();
};

}  // namespace warpbench::gui
