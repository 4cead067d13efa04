#include "panels/program/program_panel.hpp"

#include "document/requests.hpp"
#include "support/shell_words.hpp"
#include "toolchain/install.hpp"
#include "widgets/bar_delegate.hpp"
#include "widgets/sorted_rows.hpp"
#include "widgets/strings.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QHeaderView>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>
#include <QToolButton>

namespace warpbench::gui {
namespace {

Tone toneOfRemark(Severity severity) {
    if (severity == Severity::error) return Tone::error;
    return severity == Severity::warning ? Tone::warning : Tone::normal;
}

/// Prefers a shape that was also launched outside CUDA graphs, because a launch in a graph cannot be captured.
const SurveyedShape& shapeToCapture(const SurveyedKernel& kernel) {
    const auto isDirect = [](const SurveyedShape& each) { return each.times.launches > each.times.graph_launches; };
    const auto found = std::ranges::find_if(kernel.shapes, isDirect);
    return found != kernel.shapes.end() ? *found : kernel.shapes.front();
}

std::vector<RowsModel::Cell> surveyCells(const SurveyedKernel& kernel, const Function& named, const ProgramRun& run) {
    const LaunchTimes& times = kernel.times;
    const double share = run.total_us() > 0 ? times.total_us / run.total_us() : 0;
    const auto launches = static_cast<std::int64_t>(times.launches);
    RowsModel::Cell count{toQt(format_grouped(launches)), static_cast<double>(launches)};
    if (times.graph_launches > 0)
        count.help = ProgramPanel::tr("%1 of these launches came from CUDA graphs").arg(times.graph_launches);
    return {{.text = toQt(named.label), .help = toQt(named.display_name)},
            {QString::number(100 * share, 'f', 1) + '%', share, share},
            {toQt(format_time(times.total_us)), times.total_us},
            count,
            {toQt(format_time(times.median_us)), times.median_us},
            {QString::number(kernel.registers), kernel.registers},
            {.text = toQt(shapes_text(kernel)), .quiet = true, .isText = true}};
}

}  // namespace

ProgramPanel::ProgramPanel(LiveProgram& program, const Machine& machine, Requests& requests)
    : Panel("program", tr("Program")),
      program_(program),
      machine_(machine),
      requests_(requests),
      rows_(new RowsModel({tr("Kernel"), tr("Share of the time"), tr("Total"), tr("Launches"), tr("Median"),
                           tr("Registers"), tr("Shape")},
                          /*textColumns=*/1, this)),
      output_(new QPlainTextEdit) {
    subject_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    header()->addWidget(subject_, 1);
    auto* sorted = new SortedRows(RowsModel::sortRole, this);
    sorted->setSourceModel(rows_);
    sorted->showIn(*table_);
    table_->setItemDelegate(new BarDelegate(table_));
    table_->horizontalHeader()->setStretchLastSection(true);
    table_->setContextMenuPolicy(Qt::CustomContextMenu);

    auto* content = new QSplitter;
    content->addWidget(table_);
    content->addWidget(makeOutcomeSide());
    content->setChildrenCollapsible(false);
    content->setSizes({6300, 3700});
    content->setFocusProxy(table_);
    setContent(content);

    connect(table_, &QAbstractItemView::clicked, this, &ProgramPanel::captureRow);
    connect(table_, &QAbstractItemView::activated, this, &ProgramPanel::captureRow);
    connect(table_, &QWidget::customContextMenuRequested, this, &ProgramPanel::offerShapes);
    connect(&program_, &LiveProgram::surveyChanged, this, &ProgramPanel::fillTable);
    connect(&program_, &LiveProgram::changed, this, &ProgramPanel::refresh);
    connect(&program_, &LiveProgram::started, output_, &QPlainTextEdit::clear);
    connect(&program_, &LiveProgram::printed, this, [this](const QString& text) {
        output_->moveCursor(QTextCursor::End);
        QString lines = text;
        lines.replace("\r\n", "\n").replace('\r', '\n');
        output_->insertPlainText(toQt(printable(lines.toStdString())));
        // Only whole lines are ever dropped, so a line that never ends is broken.
        constexpr int longestLine = 10'000;
        if (output_->textCursor().positionInBlock() > longestLine) output_->insertPlainText("\n");
    });
    refresh();
}

QWidget* ProgramPanel::makeOutcomeSide() {
    constexpr int mostLinesOfOutput = 2000;
    auto* lines = new QWidget;
    lines->setObjectName("programOutcome");
    outcome_ = new QVBoxLayout(lines);
    outcome_->setContentsMargins(10, 6, 10, 6);
    outcome_->setSpacing(4);
    outcome_->setAlignment(Qt::AlignTop);
    auto* scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setAccessibleName(tr("Results of the run"));
    scroll->setWidgetResizable(true);
    scroll->setWidget(lines);
    output_->setAccessibleName(tr("What the program printed"));
    output_->setPlaceholderText(tr("What the program prints appears here."));
    output_->setReadOnly(true);
    output_->setFrameShape(QFrame::NoFrame);
    output_->setFont(Appearance::fixedFont());
    output_->setLineWrapMode(QPlainTextEdit::NoWrap);
    output_->setMaximumBlockCount(mostLinesOfOutput);
    output_->setMinimumHeight(2 * output_->fontMetrics().height());

    auto* side = new QSplitter(Qt::Vertical);
    side->addWidget(scroll);
    side->addWidget(output_);
    side->setSizes({7500, 2500});
    return side;
}

void ProgramPanel::addControls(const QList<QAction*>& actions) {
    for (QAction* action : actions) header()->addWidget(buttonShownWhileEnabled(action));
}

void ProgramPanel::fillTable() {
    std::vector<std::vector<RowsModel::Cell>> cells;
    if (const auto& run = program_.run()) {
        const std::vector<Function> named = named_kernels(*run);
        for (std::size_t i = 0; i < named.size(); ++i) cells.push_back(surveyCells(run->kernels[i], named[i], *run));
    }
    rows_->setRows(std::move(cells));
    // A library's names are so long that they would push the bars out of sight.
    constexpr int widestName = 380;
    table_->resizeColumnsToContents();
    table_->setColumnWidth(0, std::min(table_->columnWidth(0), widestName));
}

const SurveyedKernel* ProgramPanel::kernelAt(const QModelIndex& index) const {
    if (!index.isValid() || !program_.run()) return nullptr;
    const int row = static_cast<const SortedRows*>(table_->model())->mapToSource(index).row();
    return &program_.run()->kernels.at(static_cast<std::size_t>(row));
}

void ProgramPanel::captureRow(const QModelIndex& index) {
    if (const SurveyedKernel* kernel = kernelAt(index)) program_.capture(*kernel, shapeToCapture(*kernel).shape);
}

void ProgramPanel::offerShapes(const QPoint& place) {
    constexpr std::size_t mostShapes = 20;
    const SurveyedKernel* kernel = kernelAt(table_->indexAt(place));
    if (kernel == nullptr || program_.isRunning()) return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const SurveyedShape& each : std::span(kernel->shapes).first(std::min(mostShapes, kernel->shapes.size()))) {
        const QString text =
            tr("Capture with %1\t%2").arg(toQt(launch_shape_text(each.shape)), toQt(format_time(each.times.total_us)));
        menu->addAction(text, this, [this, chosen = *kernel, shape = each.shape] { program_.capture(chosen, shape); });
    }
    if (kernel->shapes.size() > mostShapes)
        menu->addAction(tr("and %1 more, which take less time").arg(kernel->shapes.size() - mostShapes))
            ->setEnabled(false);
    menu->popup(table_->viewport()->mapToGlobal(place));
}

Offer ProgramPanel::remedyFor(const Error& error) const {
    if (error.kind == ErrorKind::capture_too_large)
        return {tr("Capture it anyway"), [this] { program_.captureWhateverTheSize(); }};
    if (error.kind == ErrorKind::missing_cupti && machine_.gpuChoice().connection.is_local() &&
        machine_.usableGpu() != nullptr) {
        const QString release = toQt(before(machine_.usableGpu()->driver_cuda, ".")) + ".0";
        return {tr("Install CUPTI"), [this, release] { emit requests_.installRequested(release, cupti_package); }};
    }
    if (error.kind == ErrorKind::missing_gpu)
        return {tr("GPU connections\u2026"), [this] { emit requests_.connectionsRequested(); }};
    return {};
}

void ProgramPanel::addOutcomeLine(const QString& text, Tone tone) {
    auto* line = new Label(tone, text);
    line->setWordWrap(true);
    // A long path has no place to break, and must not widen the panel.
    line->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    line->setTextInteractionFlags(Qt::TextSelectableByMouse);
    outcome_->addWidget(line);
}

void ProgramPanel::showOutcome() {
    while (const QLayoutItem* item = outcome_->takeAt(0)) {
        // The widget is deleted later, because it may be the button whose click is being handled.
        item->widget()->hide();
        item->widget()->deleteLater();
        delete item;
    }
    std::vector<Remark> remarks;
    if (program_.isRunning()) {
        addOutcomeLine(program_.step() + QChar(0x2026), Tone::bright);
    } else if (const auto& error = program_.error()) {
        addOutcomeLine(sentence(error->message) + '.', Tone::error);
        if (const Offer remedy = remedyFor(*error); remedy.act) {
            auto* button = new QPushButton(remedy.text);
            connect(button, &QPushButton::clicked, this, remedy.act);
            outcome_->addWidget(button, 0, Qt::AlignLeft);
        }
    } else if (const auto& captured = program_.captured()) {
        addOutcomeLine(toQt(capture_headline(captured->outcome)), Tone::bright);
        remarks = capture_remarks(*captured);
    } else if (const auto& swapped = program_.swapped()) {
        addOutcomeLine(toQt(swap_headline(*swapped)), Tone::bright);
        if (swapped->error) addOutcomeLine(sentence(swapped->error->message) + '.', Tone::error);
        remarks = swap_remarks(*swapped);
    } else if (const auto& run = program_.run()) {
        addOutcomeLine(toQt(survey_headline(*run)), run->has_failed() ? Tone::warning : Tone::bright);
        for (const std::string& note : run->notes) remarks.push_back({Severity::warning, note});
        if (!run->kernels.empty())
            addOutcomeLine(tr("Click a kernel to open it with its real arguments and data. Warpbench runs the program "
                              "again to capture one launch."),
                           Tone::muted);
    }
    for (const Remark& remark : remarks) addOutcomeLine(toQt(remark.text), toneOfRemark(remark.severity));
}

void ProgramPanel::refresh() {
    subject_->setText(toQt(join_shell_words(program_.program().command)));
    if (program_.program().command.empty()) {
        showEmpty(tr("No program has been run"),
                  tr("Run any CUDA program, unchanged, to see how much time each kernel takes. You can then capture a "
                     "kernel with its data, edit it, and swap it back into the program."),
                  {tr("Run a program\u2026"), [this] { emit requests_.programRequested(); }});
        return;
    }
    showOutcome();
    showContent();
}

}  // namespace warpbench::gui
