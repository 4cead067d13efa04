#include "launch_form/form_text.hpp"

#include "support/text.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QLineEdit>

namespace warpbench::gui {

std::string textIn(const QLineEdit& field) {
    return field.text().trimmed().toStdString();
}

std::vector<std::string> listIn(const QLineEdit& field) {
    return split_list(textIn(field));
}

QString listText(const std::vector<std::string>& items) {
    return toQt(join(items, ", "));
}

QLineEdit* codeField(const QString& name, const QString& placeholder) {
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText(placeholder);
    field->setFont(Appearance::fixedFont());
    return field;
}

}  // namespace warpbench::gui
