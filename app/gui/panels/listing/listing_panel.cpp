#include "listing/listing_panel.hpp"

#include "findings/user_source.hpp"
#include "report/text_report.hpp"
#include "support/text.hpp"
#include "widgets/icons.hpp"
#include "widgets/strings.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QPushButton>
#include <QScrollBar>
#include <QToolButton>
#include <algorithm>

namespace warpbench::gui {
namespace {

constexpr int summaryNameWidth = 220;

}  // namespace

ListingPanel::ListingPanel(Document& document, ListingLanguage language)
    : BuildPanel(document, language == ListingLanguage::sass ? "sass" : "ptx",
                 language == ListingLanguage::sass ? "SASS" : "PTX"),
      language_(language),
      view_(new ListingView),
      findBar_(new FindBar(*view_, view_)),
      guide_(new ListingGuide(*view_)),
      countButton_(new QPushButton) {
    view_->setAccessibleName(windowTitle());
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(findBar_);
    column->addWidget(view_);
    content->setFocusProxy(view_);
    setContent(content);

    auto* find = iconButton("search", tr("Find in %1").arg(windowTitle()));
    auto* copy = iconButton("copy", tr("Copy all %1").arg(windowTitle()));
    auto* back = iconButton("back", tr("Back (Alt+Left)"));
    auto* forward = iconButton("forward", tr("Forward (Alt+Right)"));
    header()->addWidget(summary_, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{countButton_, staleMark(), back, forward, find, copy})
        header()->addWidget(widget);
    header()->setSpacing(4);
    countButton_->hide();
    connect(back, &QToolButton::clicked, guide_, &ListingGuide::goBack);
    connect(forward, &QToolButton::clicked, guide_, &ListingGuide::goForward);
    connect(guide_, &ListingGuide::changed, this, [this, back, forward] {
        back->setEnabled(guide_->canGoBack());
        forward->setEnabled(guide_->canGoForward());
        updateHeader();
    });
    emit guide_->changed();
    if (language == ListingLanguage::sass) followSass();
    connect(find, &QToolButton::clicked, findBar_, &FindBar::openFind);
    connect(copy, &QToolButton::clicked, view_, &ListingView::copyAll);

    const LiveBuild* builds = &document.builds;
    connect(&document.source, &SourceFile::opened, this, [this] {
        scrollPositions_.clear();
        shownName_.clear();
    });
    for (const auto signal : {&LiveBuild::shownChanged, &LiveBuild::sassChanged, &LiveBuild::finished}) {
        connect(builds, signal, this, &ListingPanel::refresh);
    }
    connect(&document.source, &SourceFile::snapshotChanged, this, &ListingPanel::lightLinkedRows);
    connect(&document, &Document::linkedLineChanged, this, [this] {
        lightLinkedRows();
        view_->revealLitRows();
        if (!view_->hasFocus()) view_->showEvidence({});
    });
    connect(&document.source, &SourceFile::activeChanged, this, &ListingPanel::lightLinkedRows);
    connect(view_, &ListingView::rowChosen, this, [this](int row) {
        if (const int line = sourceLineOf(row)) {
            document_.linkLine(line);
        } else if (const Place place = placeOf(row); !place.file.empty() && document_.source.tabOf(place.file)) {
            document_.show(*listed_, place, Document::Intent::look);
        }
    });
    connect(view_, &ListingView::rowActivated, this,
            [this](int row) { document_.show(*listed_, placeOf(row), Document::Intent::edit); });
    connect(view_, &ListingView::placeRequested, this, [this](const SourceLine& place) {
        document_.show(*listed_, {view_->content().listing->files.at(place.file), place.line}, Document::Intent::edit);
    });
    refresh();
}

int ListingPanel::sourceLineOf(int row) const {
    return view_->content().sourceLine(view_->content().rows()[static_cast<std::size_t>(row)]);
}

Place ListingPanel::placeOf(int row) const {
    const ListingContent& content = view_->content();
    return UserSource(*listed_).place(*content.listing, content.rows()[static_cast<std::size_t>(row)]);
}

void ListingPanel::followSass() {
    connect(&document_.builds, &LiveBuild::previewChanged, this, &ListingPanel::refresh);
    connect(&document_.profile, &LiveProfile::changed, this, &ListingPanel::refresh);
    LivePressure* pressure = &document_.pressure;
    connect(pressure, &LivePressure::changed, this, &ListingPanel::showPressure);
    connect(countButton_, &QPushButton::clicked, pressure,
            [pressure] { pressure->isCounting() ? pressure->cancel() : pressure->count(); });
    connect(&document_, &Document::addressRequested, this, [this](std::uint32_t address) {
        show();
        raise();
        if (const auto row = rowAt(address)) guide_->jumpTo(static_cast<int>(*row));
    });
    connect(&document_, &Document::evidenceShown, this, [this](const std::vector<Evidence>& evidence) {
        std::vector<std::size_t> rows;
        for (const Evidence& item : evidence) {
            if (const auto row = rowAt(item.address)) rows.push_back(*row);
        }
        view_->showEvidence(std::move(rows));
    });
}

std::optional<std::size_t> ListingPanel::rowAt(std::uint32_t address) const {
    const SassCode* code = view_->content().sass;
    const auto instruction = code != nullptr ? code->instruction_at(address) : std::nullopt;
    return instruction ? std::optional(code->outline.instruction_rows[*instruction]) : std::nullopt;
}

void ListingPanel::showControlBits(bool shown) {
    view_->setColumns({view_->columns().liveRegisters, shown});
}

void ListingPanel::addSwitch(QAction* action) {
    auto* button = iconButton("columns", action->iconText());
    button->setCheckable(true);
    button->setChecked(action->isChecked());
    connect(button, &QToolButton::clicked, action, &QAction::trigger);
    connect(action, &QAction::toggled, button, &QToolButton::setChecked);
    header()->insertWidget(header()->count() - 2, button);
}

void ListingPanel::goToPeak(ListingGuide::Direction direction) {
    show();
    raise();
    document_.pressure.count();
    awaitedPeak_ = direction;
    showPressure();
}

void ListingPanel::showPressure() {
    const LivePressure& pressure = document_.pressure;
    if (view_->columns().liveRegisters != pressure.isEnabled())
        view_->setColumns({pressure.isEnabled(), view_->columns().controlBits});
    view_->setPressure(pressure.of(view_->content().sass));
    if (awaitedPeak_ && !pressure.isCounting()) guide_->goToPeak(*std::exchange(awaitedPeak_, {}));
    // A button for a count of under a second would only flicker.
    constexpr std::size_t quicklyCounted = 2000;
    const SassCode* code = view_->content().sass;
    const bool slow = code != nullptr && code->instructions.size() > quicklyCounted;
    countButton_->setVisible(pressure.isCounting() ? slow
                                                   : pressure.awaitsRequest() && !document_.builds.isDisassembling());
    countButton_->setText(pressure.isCounting() ? tr("Stop counting") : tr("Count live registers"));
    countButton_->setToolTip(pressure.error()
                                 ? plainTooltip(sentence(pressure.error()->message))
                                 : tr("nvdisasm can take minutes to count the live registers of long code."));
    updateHeader();
}

void ListingPanel::refresh() {
    const LiveBuild& builds = document_.builds;
    const Function* function = builds.function();
    const PtxCode* ptx = function != nullptr ? builds.ptx()->code_of(*function) : nullptr;
    if (showWhyNoFunction()) {
        view_->setContent({});
    } else if (language_ == ListingLanguage::ptx && ptx != nullptr) {
        showSection(*function, {{builds.ptx(), &builds.ptx()->listing}, ptx->section, nullptr, ptx}, builds.shown());
    } else if (language_ == ListingLanguage::ptx) {
        view_->setContent({});
        const QString name = toQt(shortened(compact_name(function->short_name)));
        if (!builds.shown()->modules) {
            showEmpty(tr("%1 has no PTX of its own").arg(name));
        } else if (builds.isReadInParts() && builds.isDisassembling()) {
            showEmpty(tr("Reading\u2026"));
        } else {
            showEmpty(tr("This file has no PTX of %1 for %2").arg(name, toQt(builds.shown()->config.target.name())));
        }
    } else if (const auto& preview = builds.preview(); preview && preview->sass.code_of(*function) != nullptr) {
        const SassCode* code = preview->sass.code_of(*function);
        showSection(*function, {{preview, &preview->sass.listing}, code->section, code}, preview->build);
    } else if (const SassCode* sass = builds.sassCode()) {
        const auto& program = builds.inspection()->sass;
        showSection(*function,
                    {{program, &program->listing}, sass->section, sass, nullptr, document_.pressure.of(sass)},
                    builds.inspection()->build);
    } else if (!builds.isDisassembling() || builds.isReadInParts() || view_->content().section == nullptr) {
        view_->setContent({});
        showWhyNoSass();
    }
    view_->setDimmed(builds.isStale());
    lightLinkedRows();
}

void ListingPanel::showSection(const Function& function, ListingContent content, std::shared_ptr<const Build> build) {
    const ListingSection& section = *content.section;
    const int scrolled = view_->verticalScrollBar()->value();
    listed_ = std::move(build);
    content.heat = document_.profile.heat();
    // A new build's figures come before its SASS, and should not wait for the old rows to be painted again.
    if (const ListingContent& old = view_->content(); old.section != content.section || old.heat != content.heat) {
        view_->setContent(std::move(content));
        findBar_->recount();
    } else {
        view_->setPressure(content.pressure);
    }
    showContent();
    if (shownName_ == function.short_name) return;

    scrollPositions_[std::exchange(shownName_, function.short_name)] = scrolled;
    // A device function's copy starts at a label in its kernel's section.
    const auto label =
        std::ranges::find(section.rows, fmt::format("${}${}:", function.inside, function.name), &ListingRow::text);
    const int start = label == section.rows.end() ? 0 : static_cast<int>(label - section.rows.begin());
    view_->verticalScrollBar()->setValue(scrollPositions_.try_emplace(shownName_, start).first->second);
}

void ListingPanel::lightLinkedRows() {
    if (listed_) view_->setSource(document_.source.active().path, document_.toEditor(*listed_));
    const ListingContent& content = view_->content();
    view_->setLitRows(content.sourceFile ? content.listing->rows_from(
                                               *content.section,
                                               {*content.sourceFile, content.toEditor.backward(document_.linkedLine())})
                                         : std::vector<std::size_t>{});
    updateHeader();
}

void ListingPanel::updateHeader() {
    const LiveBuild& builds = document_.builds;
    if (view_->content().section == nullptr || builds.function() == nullptr) {
        summary_->clear();
        return;
    }
    QStringList parts{
        fontMetrics().elidedText(toQt(compact_name(builds.function()->short_name)), Qt::ElideRight, summaryNameWidth),
        toQt(builds.shown()->config.target.name())};
    if (const LiveProfile& profile = document_.profile; view_->rowLayout().heatWidth > 0) {
        if (!profile.whyStale().isEmpty()) {
            parts << tr("stale profile");
        } else if (profile.shown().isRecorded()) {
            parts << tr("recorded profile");
        }
    }
    if (view_->content().pressure) parts << tr("peak %1 live").arg(view_->content().pressure->peak);
    if (const QString uses = guide_->litRegisterText(); !uses.isEmpty()) {
        parts << uses;
    } else if (const auto lit = view_->litRows().size(); lit > 0) {
        parts << tr("%1 from line %2").arg(toQt(count_of(lit, "instruction"))).arg(document_.linkedLine());
    }
    if (language_ == ListingLanguage::sass && builds.isDisassembling()) parts << tr("updating\u2026");
    summary_->setText(parts.join(QStringLiteral("  \u00B7  ")));
}

}  // namespace warpbench::gui
