#include "launch_form/argument_row.hpp"

#include "launch_form/form_text.hpp"
#include "widgets/icons.hpp"
#include "widgets/labels.hpp"
#include "widgets/strings.hpp"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QLineEdit>

namespace warpbench::gui {
namespace {

QComboBox* makeArgumentPicker(const QString& name, const QStringList& items, int current) {
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->addItems(items);
    box->setCurrentIndex(current);
    box->setMaxVisibleItems(static_cast<int>(scalar_type_names.size()));
    return box;
}

QString detailText(const ArgumentSpec& spec) {
    if (spec.kind == ArgumentSpec::Kind::value) return toQt(spec.repeat);
    if (spec.fill == Fill::random) return listText(spec.range);
    return toQt(spec.fill == Fill::file ? spec.file : spec.constant);
}

QString amountHint(const ArgumentSpec& spec) {
    if (spec.kind == ArgumentSpec::Kind::array) return ArgumentRow::tr("whole array");
    if (spec.is_memory() && spec.fill == Fill::file) return ArgumentRow::tr("as in the file");
    return {};
}

QString fillDetailHint(const ArgumentSpec& spec) {
    if (spec.fill == Fill::file) return ArgumentRow::tr("data.npy");
    if (spec.fill != Fill::random) return ArgumentRow::tr("value");
    if (is_floating(spec.type.scalar)) return "-1, 1";
    return spec.type.scalar == ScalarType::boolean ? "0, 2" : "0, 100";
}

}  // namespace

ArgumentRow::ArgumentRow(ArgumentSpec spec, const Declaration* declared, const Place& place, QObject* parent)
    : QObject(parent), original_(std::move(spec)) {
    QString title = toQt(original_.name.empty() && declared != nullptr ? declared->name : original_.name);
    if (title.isEmpty()) title = place.title;
    const int row = place.grid->rowCount();
    auto* caption = new Label(Tone::bright, title);
    caption->setIndent(14 * place.depth);
    auto* spelling = new ElidedLabel(Tone::muted, declared != nullptr ? toQt(declared->spelling) : QString());
    spelling->setMinimumWidth(std::min(spelling->sizeHint().width(), 170));
    place.grid->addWidget(caption, row, name);
    place.grid->addWidget(spelling, row, declaration);
    if (original_.kind != ArgumentSpec::Kind::structure) {
        addControls(place, title, row);
        return;
    }
    const bool corresponds = declared != nullptr && declared->members.size() == original_.fields.size();
    for (std::size_t i = 0; i < original_.fields.size(); ++i) {
        const Place below{place.grid, place.folder, tr("field %1").arg(i + 1), place.depth + 1};
        fields_.push_back(
            new ArgumentRow(original_.fields[i], corresponds ? &declared->members[i] : nullptr, below, this));
        connect(fields_.back(), &ArgumentRow::changed, this, &ArgumentRow::changed);
    }
}

void ArgumentRow::addControls(const Place& place, const QString& title, int row) {
    const auto called = [&title](const QString& what) { return tr("%1 of %2").arg(what, title); };
    QStringList kinds{tr("value"), tr("buffer")};
    if (place.isSymbol || original_.kind == ArgumentSpec::Kind::array) kinds << tr("array");
    QStringList types;
    for (const auto& each : ElementType::names()) types << toQt(each);
    if (!original_.type.parameter.empty()) types.prepend(toQt(original_.type.parameter));
    kind_ = makeArgumentPicker(called(tr("Kind")), kinds, static_cast<int>(original_.kind));
    kind_->setToolTip(
        tr("Choose buffer for a pointer, and Warpbench allocates its memory. Choose array for a variable that is "
           "itself an array."));
    type_ = makeArgumentPicker(called(tr("Type")), types, static_cast<int>(types.indexOf(toQt(original_.type.name()))));
    amount_ = codeField(called(tr("Value or count")));
    amount_->setText(original_.is_memory() ? toQt(original_.count) : listText(original_.values));
    fill_ = makeArgumentPicker(called(tr("Fill")),
                               {tr("none"), tr("zeros"), tr("random"), tr("ramp"), tr("constant"), tr(".npy file")},
                               static_cast<int>(original_.fill));
    fill_->setToolTip(
        tr("What the buffer holds before the launch. With \u201Cnone\u201D, it starts as zeros, and an output is "
           "checked for elements that the kernel never writes."));
    detail_ = codeField(called(tr("Detail")));
    detail_->setText(detailText(original_));
    browse_ = addBrowsing(*detail_, place.folder);
    output_ = new QCheckBox;
    output_->setAccessibleName(called(tr("Output")));
    output_->setChecked(original_.output);
    expect_ = codeField(called(tr("Expected file")));
    expect_->setText(toQt(original_.expect));
    addBrowsing(*expect_, place.folder);

    int column = kind;
    for (QWidget* control : std::initializer_list<QWidget*>{kind_, type_, amount_, fill_, detail_, output_, expect_}) {
        place.grid->addWidget(control, row, column, control == output_ ? Qt::AlignCenter : Qt::Alignment());
        ++column;
    }
    if (!original_.repeat.empty()) {
        auto* times = new Label(Tone::muted, tr("repeated"));
        place.grid->addWidget(times, row, fill, Qt::AlignRight);
        connect(kind_, &QComboBox::currentIndexChanged, times, [times](int index) { times->setVisible(index == 0); });
    }
    for (const QComboBox* box : {kind_, fill_})
        connect(box, &QComboBox::currentIndexChanged, detail_, &QLineEdit::clear);
    for (const QComboBox* box : {kind_, type_, fill_})
        connect(box, &QComboBox::currentIndexChanged, this, &ArgumentRow::changed);
    for (const QLineEdit* field : {amount_, detail_, expect_})
        connect(field, &QLineEdit::textChanged, this, &ArgumentRow::changed);
    connect(output_, &QCheckBox::toggled, this, &ArgumentRow::changed);
    connect(this, &ArgumentRow::changed, this, &ArgumentRow::showWhatApplies);
    showWhatApplies();
}

QAction* ArgumentRow::addBrowsing(QLineEdit& field, const fs::path& folder) {
    QAction* action = field.addAction(icon("open"), QLineEdit::TrailingPosition);
    action->setToolTip(tr("Choose a .npy file"));
    connect(action, &QAction::triggered, this, [&field, folder] {
        const fs::path path = toPath(
            QFileDialog::getOpenFileName(&field, tr("Choose an array"), pathText(folder), tr("NumPy arrays (*.npy)")));
        if (path.empty()) return;
        const fs::path relative = path.lexically_relative(folder);
        const bool isOutsideFolder = relative.string().starts_with("..");
        field.setText(pathText(isOutsideFolder ? path : relative));
    });
    return action;
}

void ArgumentRow::showWhatApplies() {
    const ArgumentSpec now = spec();
    const bool isMemory = now.is_memory();
    fill_->setVisible(isMemory);
    output_->setVisible(isMemory);
    expect_->setVisible(isMemory && (now.output || !now.expect.empty()));
    browse_->setVisible(isMemory && now.fill == Fill::file);
    amount_->setPlaceholderText(amountHint(now));
    showDetailField(now);
}

void ArgumentRow::showDetailField(const ArgumentSpec& now) {
    if (!now.is_memory()) {
        detail_->setVisible(!original_.repeat.empty());
        detail_->setPlaceholderText(tr("times"));
        detail_->setToolTip(tr("How many times the value is repeated"));
        return;
    }
    const bool isRandom = now.fill == Fill::random;
    detail_->setVisible(isRandom || now.fill == Fill::constant || now.fill == Fill::file);
    detail_->setPlaceholderText(fillDetailHint(now));
    detail_->setToolTip(
        isRandom ? tr("The range of the random values. It includes the first number, but not the second.") : QString());
}

ArgumentSpec ArgumentRow::spec() const {
    ArgumentSpec spec{
        .kind = original_.kind, .name = original_.name, .size = original_.size, .offset = original_.offset};
    for (const ArgumentRow* field : fields_) spec.fields.push_back(field->spec());
    if (spec.kind == ArgumentSpec::Kind::structure) return spec;
    spec.kind = static_cast<ArgumentSpec::Kind>(kind_->currentIndex());
    spec.type = ElementType::parse(type_->currentText().toStdString()).value_or(original_.type);
    if (spec.kind == ArgumentSpec::Kind::value) {
        spec.values = listIn(*amount_);
        spec.repeat = textIn(*detail_);
        return spec;
    }
    spec.count = textIn(*amount_);
    spec.fill = static_cast<Fill>(fill_->currentIndex());
    if (spec.fill == Fill::random) spec.range = listIn(*detail_);
    if (spec.fill == Fill::constant) spec.constant = textIn(*detail_);
    if (spec.fill == Fill::file) spec.file = textIn(*detail_);
    spec.output = output_->isChecked();
    spec.expect = textIn(*expect_);
    return spec;
}

}  // namespace warpbench::gui
