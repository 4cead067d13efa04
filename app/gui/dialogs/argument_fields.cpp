#include "dialogs/argument_fields.hpp"

#include "launch_form/form_text.hpp"
#include "parse/template_arguments.hpp"
#include "widgets/labels.hpp"
#include "widgets/strings.hpp"

#include <QGridLayout>
#include <QLineEdit>

namespace warpbench::gui {

ArgumentFields::ArgumentFields() : grid_(new QGridLayout(this)) {
    grid_->setContentsMargins(0, 0, 0, 0);
}

void ArgumentFields::makeFields(const KernelTemplate& kernel) {
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    fields_.clear();
    kernel_ = kernel;
    constexpr int columns = 4;
    for (int i = 0; const TemplateParameter& each : parameters_of(kernel)) {
        QLineEdit* field = codeField(tr("Value of %1").arg(toQt(each.name)),
                                     toQt(each.default_value.empty() ? each.kind : each.default_value));
        grid_->addWidget(new Label(Tone::bright, toQt(each.name)), i / columns, 2 * (i % columns), Qt::AlignRight);
        grid_->addWidget(field, i / columns, (2 * (i % columns)) + 1);
        fields_.push_back(field);
        connect(field, &QLineEdit::textEdited, this, [this] { emit edited(instance()); });
        ++i;
    }
}

void ArgumentFields::showInstance(const KernelTemplate& kernel, const std::string& instance) {
    if (kernel_ != kernel) makeFields(kernel);
    const auto arguments = instance == kernel.text() ? std::vector<TemplateArgument>() : arguments_of(instance, kernel);
    for (std::size_t i = 0; i < fields_.size(); ++i) {
        const bool isGiven = i < arguments.size() && arguments[i].value != arguments[i].name;
        fields_[i]->setText(isGiven ? toQt(arguments[i].value) : QString());
    }
}

QString ArgumentFields::instance() const {
    const std::vector<TemplateParameter> parameters = parameters_of(kernel_.value());
    std::vector<TemplateArgument> arguments;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const std::string value = textIn(*fields_[i]);
        const bool mayBeEmpty = parameters[i].is_pack || !parameters[i].default_value.empty();
        if (!value.empty() || !mayBeEmpty)
            arguments.push_back({parameters[i].name, value.empty() ? parameters[i].name : value});
    }
    return toQt(instance_with(arguments, kernel_.value()).value());
}

}  // namespace warpbench::gui
