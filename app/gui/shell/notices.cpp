#include "shell/notices.hpp"

#include "document/navigator.hpp"
#include "document/requests.hpp"
#include "files/recovery_keeper.hpp"
#include "live/live_build.hpp"
#include "parse/source/lookalikes.hpp"
#include "shell/file_commands.hpp"
#include "user/trust.hpp"
#include "widgets/strings.hpp"

#include <QBoxLayout>
#include <QFrame>
#include <QPushButton>
#include <algorithm>

namespace warpbench::gui {

Notices::Notices(const Sources& sources)
    : source_(sources.source),
      recovery_(sources.recovery),
      machine_(sources.machine),
      config_(sources.config),
      builds_(sources.builds),
      navigator_(sources.navigator),
      requests_(sources.requests),
      files_(sources.files) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);

    connect(&source_, &SourceFile::leaving, this, [this] { withdraw(Topic::source); });
    connect(&source_, &SourceFile::stateChanged, this, &Notices::showDiskState);
    connect(&source_, &SourceFile::projectChanged, this,
            [this] { showProblem(Topic::project, source_.projectError()); });
    connect(&machine_, &Machine::settingsChanged, this,
            [this] { showProblem(Topic::settings, machine_.settingsDamage()); });
    connect(&builds_, &LiveBuild::finished, this, &Notices::showTrust);
    connect(&builds_, &LiveBuild::finished, this, &Notices::offerFix);
    connect(&builds_, &LiveBuild::finished, this, &Notices::offerToolkit);
    connect(&builds_, &LiveBuild::workingToolkitChanged, this, &Notices::offerToolkit);
    connect(&requests_, &Requests::failed, this, &Notices::announce);
    connect(&recovery_, &RecoveryKeeper::problemChanged, this, &Notices::showRecoveryProblem);
    offerRecovery();
}

void Notices::announce(const QString& text) {
    post(Topic::message, text, {{tr("Dismiss"), [this] { withdraw(Topic::message); }}});
}

void Notices::announceForThisSource(const QString& text) {
    post(Topic::source, text, {{tr("Dismiss"), [this] { withdraw(Topic::source); }}});
}

void Notices::focusFirstButton() {
    const auto buttons = findChildren<QPushButton*>();
    if (const auto first = std::ranges::find_if(buttons, &QWidget::isVisible); first != buttons.end())
        (*first)->setFocus(Qt::TabFocusReason);
}

void Notices::post(Topic topic, const QString& text, const std::vector<Offer>& offers) {
    QWidget*& bar = bars_[topic];
    if (bar != nullptr) {
        if (bar->isAncestorOf(window()->focusWidget())) emit answered();
        bar->hide();
        // The bar is deleted later, because one of its buttons may be what called this.
        bar->deleteLater();
        bar = nullptr;
    }
    if (text.isEmpty()) return;

    bar = new QFrame;
    bar->setObjectName("notice");
    auto* label = new Label(Tone::normal, text);
    label->setWordWrap(true);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(10, 5, 6, 5);
    row->addWidget(label, 1);
    for (const Offer& offer : offers) {
        auto* button = new QPushButton(offer.text);
        button->setAutoDefault(true);
        connect(button, &QPushButton::clicked, this, offer.act);
        row->addWidget(button);
    }
    layout()->addWidget(bar);
}

void Notices::offerRecovery() {
    withdraw(Topic::recovery);
    if (abandoned_.empty()) return;

    const auto unsaved = abandoned_.front().load();
    if (!unsaved) {
        post(Topic::recovery,
             tr("Unsaved text was found but cannot be restored: %1").arg(toQt(unsaved.error().message)),
             {{tr("Skip"), [this] { offerNextRecovery(); }}});
        return;
    }
    const auto restore = [this, unsaved = *unsaved] {
        std::vector<std::size_t> replaced;
        for (const Tab& tab : restoredTabs(unsaved)) {
            if (const auto open = source_.tabOf(tab.path)) replaced.push_back(*open);
        }
        if (!files_.mayDropTexts(replaced)) return;
        source_.restore(unsaved);
        // The old recovery copy is deleted only once this window has written one of its own.
        if (const Result<> flushed = recovery_.flush(); flushed) abandoned_.front().clear();
        offerNextRecovery();
    };
    const auto discard = [this] {
        abandoned_.front().clear();
        offerNextRecovery();
    };
    post(Topic::recovery,
         tr("Warpbench ended with unsaved changes to %1.").arg(pathText(unsaved->snapshot.path.filename())),
         {{tr("Restore"), restore}, {tr("Discard"), discard}});
}

void Notices::offerNextRecovery() {
    abandoned_.erase(abandoned_.begin());
    offerRecovery();
}

void Notices::showProblem(Topic topic, const std::optional<Error>& problem) {
    post(topic, problem ? sentence(problem->message) : QString());
}

void Notices::showRecoveryProblem(const QString& problem) {
    if (problem.isEmpty()) {
        withdraw(Topic::unprotected);
        return;
    }
    post(Topic::unprotected, tr("Unsaved text cannot be backed up, so a crash would lose it: %1").arg(problem),
         {{tr("Dismiss"), [this] { withdraw(Topic::unprotected); }}});
}

void Notices::showDiskState() {
    const std::vector<Tab>& tabs = source_.tabs();
    const auto file =
        std::ranges::find_if(tabs, [](const TextFile& each) { return each.diskState != TextFile::DiskState::same; });
    if (file == tabs.end()) {
        withdraw(Topic::disk);
        return;
    }

    const auto tab = static_cast<std::size_t>(file - tabs.begin());
    const QString name = pathText(file->path.filename());
    const auto keep = [this, tab] { source_.keepMine(tab); };
    const auto reload = [this, tab] {
        if (const auto reloaded = source_.reload(tab); !reloaded) announce(sentence(reloaded.error().message));
    };
    if (file->diskState == TextFile::DiskState::changed) {
        post(Topic::disk, tr("%1 has changed on disk, and you have unsaved changes.").arg(name),
             {{tr("Reload"), reload}, {tr("Keep mine"), keep}});
    } else {
        post(Topic::disk, tr("%1 has been deleted or moved, or can no longer be read.").arg(name),
             {{tr("Save"), [this, tab] { files_.saveTab(tab); }}, {tr("Dismiss"), keep}});
    }
}

void Notices::replaceLookalikes(const fs::path& file) {
    if (!navigator_.openHeader(file)) return;
    source_.replaceText(source_.activeTab(), with_plain_characters(source_.active().content.text, TextKind::code));
}

void Notices::offerFix() {
    const std::string flags = config_.flags().toStdString();
    const auto& build = builds_.latest();
    if (const auto pasted = find_lookalikes(flags, TextKind::code); !pasted.empty() && builds_.error()) {
        const auto replace = [this, flags] { config_.setFlags(toQt(with_plain_characters(flags, TextKind::code))); };
        post(Topic::fix, tr("The flags contain %1.").arg(toQt(lookalike_names(pasted))),
             {{tr("Use plain characters"), replace}});
        return;
    }
    for (const Diagnostic& diagnostic : builds_.diagnostics()) {
        if (diagnostic.fix.kind == Fix::Kind::plain_characters) {
            const auto pasted = find_lookalikes(*build->text_of(diagnostic.file), TextKind::code);
            post(Topic::fix,
                 tr("%1 contains %2.")
                     .arg(pathText(fs::path(diagnostic.file).filename()), toQt(lookalike_names(pasted))),
                 {{tr("Use plain characters"), [this, file = diagnostic.file] { replaceLookalikes(file); }}});
            return;
        }
    }
    offerPackages();
}

void Notices::offerPackages() {
    const auto& build = builds_.latest();
    const QString release = build ? toQt(build->toolkit_version) : QString();
    QStringList packages;
    QStringList sentences;
    std::vector<Offer> offers;
    for (const Diagnostic& diagnostic : builds_.diagnostics()) {
        const QString package = toQt(diagnostic.fix.package);
        if (diagnostic.fix.kind != Fix::Kind::install_package || packages.contains(package)) continue;
        packages << package;
        sentences
            << tr("%1. CUDA %2 has its own copy in the package %3.").arg(toQt(diagnostic.message), release, package);
        offers.push_back({tr("Install %1").arg(package),
                          [this, release, package] { emit requests_.installRequested(release, package); }});
    }
    post(Topic::fix, sentences.join(' '), offers);
}

void Notices::offerToolkit() {
    const auto& other = builds_.workingToolkit();
    if (!other) {
        withdraw(Topic::toolkit);
        return;
    }
    const auto use = [this, root = other->toolkit.root] { config_.setToolkit(root); };
    post(Topic::toolkit, toQt(other->describe(config_.target())) + '.',
         {{tr("Use CUDA %1").arg(toQt(other->toolkit.version)), use}});
}

void Notices::showTrust() {
    const auto& error = builds_.error();
    if (!error || error->kind != ErrorKind::untrusted) {
        withdraw(Topic::trust);
        return;
    }
    const auto trust = [this] {
        if (const auto trusted = trust_folder_of(source_.project()); !trusted)
            announce(sentence(trusted.error().message));
        machine_.findToolkits();
    };
    post(Topic::trust, toQt(error->message) + '.', {{tr("Trust this folder"), trust}});
}

}  // namespace warpbench::gui
