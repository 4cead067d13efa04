#include "panels/listing/listing_panel.hpp"

#include "document/navigator.hpp"
#include "files/source_file.hpp"
#include "findings/user_source.hpp"
#include "inspect/constant_names.hpp"
#include "live/live_build.hpp"
#include "live/live_inspection.hpp"
#include "live/live_kernel.hpp"
#include "live/live_pressure.hpp"
#include "live/live_profile.hpp"
#include "live/live_trace.hpp"
#include "parse/listing/short_symbols.hpp"
#include "report/build/text_report.hpp"
#include "support/text.hpp"
#include "widgets/icons.hpp"
#include "widgets/strings.hpp"

#include <fmt/format.h>

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>
#include <QScrollBar>
#include <QToolButton>
#include <algorithm>

namespace warpbench::gui {
namespace {

constexpr int summaryNameWidth = 220;

}  // namespace

ListingPanel::ListingPanel(const BuildPanel::Sources& common, LivePressure& pressure, const LiveProfile& profile,
                           const LiveTrace& trace, ListingLanguage language)
    : BuildPanel(common, language == ListingLanguage::sass ? "sass" : "ptx",
                 language == ListingLanguage::sass ? "SASS" : "PTX"),
      pressure_(pressure),
      profile_(profile),
      trace_(trace),
      language_(language),
      view_(new ListingView),
      findBar_(new FindBar(*view_, view_)),
      guide_(new ListingGuide(*view_)),
      countButton_(new QPushButton) {
    view_->setAccessibleName(windowTitle());
    summary_->setObjectName(objectName() + "Summary");
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(findBar_);
    column->addWidget(view_, 1);
    if (language == ListingLanguage::sass) {
        accessPane_ = new AccessPane(source_, navigator_, trace_, *view_);
        column->addWidget(accessPane_);
    }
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
    connect(copy, &QToolButton::clicked, this, [this] {
        view_->copyAll();
        QClipboard& clipboard = *QGuiApplication::clipboard();
        if (isProvisional())
            clipboard.setText(tr("// Provisional: this kernel was built without the rest of its file.\n") +
                              clipboard.text());
    });

    followBuildAndEditor();
    refresh();
}

void ListingPanel::followBuildAndEditor() {
    connect(&source_, &SourceFile::opened, this, [this] {
        scrollPositions_.clear();
        shownName_.clear();
    });
    connect(&kernel_, &LiveKernel::changed, this, &ListingPanel::refresh);
    connect(&inspections_, &LiveInspection::ptxChanged, this, &ListingPanel::refresh);
    connect(&inspections_, &LiveInspection::changed, this, &ListingPanel::refresh);
    connect(&builds_, &LiveBuild::finished, this, &ListingPanel::refresh);
    const bool isPtx = language_ == ListingLanguage::ptx;
    connect(&provisional_, isPtx ? &LiveProvisional::kernelChanged : &LiveProvisional::inspectedChanged, this,
            &ListingPanel::refresh);
    connect(&source_, &SourceFile::snapshotChanged, this, &ListingPanel::lightLinkedRows);
    connect(&navigator_, &Navigator::linkedLineChanged, this, [this] {
        if (!view_->hasFocus()) view_->showEvidence({});
        lightLinkedRows();
        view_->revealLitRows();
    });
    connect(&source_, &SourceFile::activeChanged, this, &ListingPanel::lightLinkedRows);
    connect(view_, &ListingView::rowChosen, this, [this](int row) {
        if (const int line = sourceLineOf(row)) {
            navigator_.linkLine(line);
        } else if (const Place place = placeOf(row); !place.file.empty() && source_.tabOf(place.file)) {
            navigator_.show(*listed_, place, Navigator::Intent::look);
        }
    });
    connect(view_, &ListingView::rowActivated, this,
            [this](int row) { navigator_.show(*listed_, placeOf(row), Navigator::Intent::edit); });
    connect(view_, &ListingView::placeRequested, this, [this](const SourceLine& place) {
        navigator_.show(*listed_, {view_->content().listing->files.at(place.file), place.line},
                        Navigator::Intent::edit);
    });
}

int ListingPanel::sourceLineOf(int row) const {
    return view_->content().sourceLine(view_->content().rows()[static_cast<std::size_t>(row)]);
}

Place ListingPanel::placeOf(int row) const {
    const ListingContent& content = view_->content();
    return UserSource(*listed_).place(*content.listing, content.rows()[static_cast<std::size_t>(row)]);
}

void ListingPanel::followSass() {
    connect(&inspections_, &LiveInspection::previewChanged, this, &ListingPanel::refresh);
    connect(&profile_, &LiveProfile::changed, this, &ListingPanel::refresh);
    connect(&trace_, &LiveTrace::changed, this, &ListingPanel::refresh);
    connect(view_, &ListingView::rowChosen, accessPane_, &AccessPane::refresh);
    connect(&pressure_, &LivePressure::changed, this, &ListingPanel::showPressure);
    // Going to a peak moves the editor's cursor, which must not happen once the user has gone on typing.
    connect(&source_, &SourceFile::snapshotChanged, this, [this] { awaitedPeak_.reset(); });
    connect(countButton_, &QPushButton::clicked, this, [this] {
        if (pressure_.isCounting()) {
            awaitedPeak_.reset();
            pressure_.cancel();
        } else {
            pressure_.count();
        }
    });
    connect(&navigator_, &Navigator::addressRequested, this, [this](std::uint32_t address) {
        show();
        raise();
        if (const auto row = rowAt(address)) guide_->jumpTo(static_cast<int>(*row));
    });
    connect(&navigator_, &Navigator::evidenceShown, this, [this](const std::vector<Evidence>& evidence) {
        std::vector<std::size_t> rows;
        for (const Evidence& item : evidence) {
            if (const auto row = rowAt(item.address)) rows.push_back(*row);
        }
        view_->showEvidence(std::move(rows));
        accessPane_->refresh();
    });
}

std::optional<std::size_t> ListingPanel::rowAt(std::uint32_t address) const {
    const SassCode* code = view_->content().sass;
    if (code == nullptr) return std::nullopt;
    const auto instruction = code->instruction_at(address);
    if (!instruction) return std::nullopt;
    return code->outline.instruction_rows[*instruction];
}

void ListingPanel::showControlBits(bool shown) {
    view_->setColumns({.liveRegisters = view_->columns().liveRegisters, .controlBits = shown});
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
    pressure_.count();
    awaitedPeak_ = direction;
    showPressure();
}

void ListingPanel::showPressure() {
    if (view_->columns().liveRegisters != pressure_.isEnabled())
        view_->setColumns({.liveRegisters = pressure_.isEnabled(), .controlBits = view_->columns().controlBits});
    view_->setPressure(pressure_.of(view_->content().sass));
    goToAwaitedPeak();

    // A button for a count of under a second would only flicker.
    constexpr std::size_t quicklyCounted = 2000;
    const SassCode* code = view_->content().sass;
    const bool slow = code != nullptr && code->instructions.size() > quicklyCounted;
    if (pressure_.isCounting()) {
        countButton_->setVisible(slow);
    } else {
        countButton_->setVisible(pressure_.awaitsRequest() && !inspections_.isDisassembling());
    }
    countButton_->setText(pressure_.isCounting() ? tr("Stop counting") : tr("Count live registers"));
    countButton_->setToolTip(pressure_.error()
                                 ? plainTooltip(sentence(pressure_.error()->message))
                                 : tr("nvdisasm can take minutes to count the live registers of long code."));
    updateHeader();
}

void ListingPanel::goToAwaitedPeak() {
    if (!awaitedPeak_ || builds_.isBuilding() || inspections_.isDisassembling() || pressure_.isCounting()) return;
    // `LivePressure` may announce a new build before the view shows its code.
    if (view_->content().sass != inspections_.sassCode()) return;
    if (pressure_.awaitsRequest() && !pressure_.error()) {
        pressure_.count();
        return;
    }
    const ListingGuide::Direction direction = *awaitedPeak_;
    awaitedPeak_.reset();
    guide_->goToPeak(direction);
}

/// Gives the peak of live registers, or says why the column has no figures.
QString ListingPanel::pressureText() const {
    if (language_ != ListingLanguage::sass || !pressure_.isEnabled()) return {};
    if (awaitedPeak_) return tr("finding the peak of live registers\u2026");
    if (const auto& pressure = view_->content().pressure) return tr("peak %1 live").arg(pressure->peak);
    // Live registers are counted only in the whole build.
    if (isProvisional()) return {};
    if (pressure_.isCounting() || inspections_.isDisassembling()) return tr("counting live registers\u2026");
    if (pressure_.error()) return tr("cannot count live registers: %1").arg(toQt(pressure_.error()->message));
    return tr("live registers not counted");
}

void ListingPanel::refresh() {
    if (showWhyNoFunction()) {
        view_->setContent({});
    } else if (isProvisional()) {
        showProvisional();
    } else if (language_ == ListingLanguage::ptx) {
        showPtx(*kernel_.function());
    } else {
        showSass(*kernel_.function());
    }
    view_->setDimmed(showsStaleBuild());
    lightLinkedRows();
    goToAwaitedPeak();
}

bool ListingPanel::showsStaleBuild() const {
    return builds_.isStale() && !isProvisional();
}

bool ListingPanel::isProvisional() const {
    if (language_ == ListingLanguage::ptx) return provisional_.kernel() != nullptr;
    const LiveProvisional::Inspected* inspected = provisional_.inspected();
    return inspected != nullptr && inspected->kernel->number > inspections_.previewNumber();
}

void ListingPanel::showProvisional() {
    if (language_ == ListingLanguage::ptx) {
        const LiveProvisional::Kernel& kernel = *provisional_.kernel();
        if (const PtxCode* code = kernel.ptx->code_of(*kernel.function)) {
            showSection(*kernel.function,
                        {.listing = {kernel.ptx, &kernel.ptx->listing}, .section = code->section, .ptx = code},
                        kernel.build);
        }
        return;
    }
    const auto& [kernel, inspection] = *provisional_.inspected();
    if (const SassCode* code = inspection->sass->code_of(*kernel->function)) {
        showSection(*kernel->function,
                    {.listing = {inspection->sass, &inspection->sass->listing}, .section = code->section, .sass = code},
                    kernel->build);
    }
}

void ListingPanel::showPtx(const Function& function) {
    const auto& program = inspections_.ptx();
    if (const PtxCode* code = program->code_of(function)) {
        showSection(function, {.listing = {program, &program->listing}, .section = code->section, .ptx = code},
                    builds_.shown());
        return;
    }
    view_->setContent({});
    const Build& build = *builds_.shown();
    const QString name = toQt(function.label);
    if (build.snapshot.traits().is_source) {
        showEmpty(tr("%1 has no PTX of its own").arg(name));
    } else if (inspections_.isReadInParts() && inspections_.isDisassembling()) {
        showEmpty(tr("Reading\u2026"));
    } else {
        showEmpty(tr("This file has no PTX of %1 for %2").arg(name, toQt(build.config.target.name())));
    }
}

void ListingPanel::showSass(const Function& function) {
    if (const auto& preview = inspections_.preview()) {
        if (const SassCode* code = preview->sass.code_of(function)) {
            showSection(function,
                        {.listing = {preview, &preview->sass.listing}, .section = code->section, .sass = code},
                        preview->build);
            return;
        }
    }
    if (const SassCode* code = inspections_.sassCode()) {
        const auto& program = inspections_.current()->sass;
        showSection(function,
                    {.listing = {program, &program->listing},
                     .section = code->section,
                     .sass = code,
                     .pressure = pressure_.of(code)},
                    inspections_.current()->build);
        return;
    }
    // The old rows stay until the disassembly ends, except in a library, where they would be another kernel's.
    if (inspections_.isDisassembling() && !inspections_.isReadInParts() && view_->content().section != nullptr) return;
    view_->setContent({});
    showWhyNoSass();
}

void ListingPanel::showSection(const Function& function, ListingContent content, std::shared_ptr<const Build> build) {
    const ListingSection& section = *content.section;
    const int scrolled = view_->verticalScrollBar()->value();
    listed_ = std::move(build);
    addHeat(content);
    // A new build's figures arrive before its SASS. Unchanged rows are not set again, because painting them would delay
    // those figures.
    if (const ListingContent& old = view_->content(); old.section != content.section || old.heat != content.heat) {
        addNames(content, function);
        view_->setContent(std::move(content));
        findBar_->recount();
    } else {
        view_->setPressure(content.pressure);
    }
    showContent();
    if (shownName_ == function.short_name) return;

    scrollPositions_[shownName_] = scrolled;
    shownName_ = function.short_name;
    // A device function's copy starts at a label in its kernel's section.
    const auto label =
        std::ranges::find(section.rows, fmt::format("${}${}:", function.inside, function.name), &ListingRow::text);
    const int start = label == section.rows.end() ? 0 : static_cast<int>(label - section.rows.begin());
    scrollPositions_.try_emplace(shownName_, start);
    view_->verticalScrollBar()->setValue(scrollPositions_.at(shownName_));
}

void ListingPanel::addNames(ListingContent& content, const Function& function) const {
    content.constants =
        std::make_shared<const ConstantNames>(*listed_, content.section->name, function.module, language_);
    if (language_ == ListingLanguage::ptx) content.symbols = std::make_shared<const ShortSymbols>(*content.section);
}

void ListingPanel::addHeat(ListingContent& content) const {
    if (language_ != ListingLanguage::sass) return;
    content.traced = profile_.leavesHeatToTrace() ? trace_.chosen() : nullptr;
    content.heat =
        content.traced ? std::shared_ptr<const Heat>(content.traced, &content.traced->heat) : profile_.heat();
}

void ListingPanel::lightLinkedRows() {
    if (listed_) view_->setSource(source_.active().path, navigator_.toEditor(*listed_));
    const ListingContent& content = view_->content();
    std::vector<std::size_t> rows;
    if (content.sourceFile) {
        const int builtLine = content.toEditor.backward(navigator_.linkedLine());
        rows = content.listing->rows_from(*content.section, {*content.sourceFile, builtLine});
    }
    view_->setLitRows(std::move(rows));
    if (accessPane_ != nullptr) accessPane_->refresh();
    updateHeader();
}

void ListingPanel::updateHeader() {
    if (view_->content().section == nullptr || kernel_.function() == nullptr) {
        summary_->clear();
        return;
    }
    QStringList parts{fontMetrics().elidedText(toQt(kernel_.function()->label), Qt::ElideMiddle, summaryNameWidth),
                      toQt(builds_.shown()->config.target.name())};
    if (view_->rowLayout().heatWidth > 0) {
        if (!profile_.whyStale().isEmpty()) {
            parts << tr("stale profile");
        } else if (profile_.shown().isRecorded()) {
            parts << tr("recorded profile");
        }
    }
    if (view_->content().traced && builds_.isStale() && !trace_.isProvisional()) parts << tr("stale trace");
    if (const QString pressure = pressureText(); !pressure.isEmpty()) parts << pressure;
    if (const QString uses = guide_->litRegisterText(); !uses.isEmpty()) {
        parts << uses;
    } else if (const auto lit = view_->litRows().size(); lit > 0) {
        parts << tr("%1 from line %2").arg(toQt(count_of(lit, "instruction"))).arg(navigator_.linkedLine());
    }
    if (isProvisional()) {
        // This word comes second, because a narrow panel cuts off the end, and the kernel's name must stay first.
        parts.insert(1, tr("provisional"));
    } else if (language_ == ListingLanguage::sass && inspections_.isDisassembling()) {
        parts << tr("updating\u2026");
    }
    summary_->setText(parts.join(QStringLiteral("  \u00B7  ")));
}

}  // namespace warpbench::gui
