#pragma once

#include <QString>
#include <string>
#include <vector>

class QLineEdit;

namespace warpbench::gui {

/// Returns the items of a field, split at the commas that are not inside parentheses.
std::vector<std::string> listIn(const QLineEdit& field);
std::string textIn(const QLineEdit& field);
QString listText(const std::vector<std::string>& items);

/// Makes a field for expressions, in the font of code. `name` is its accessible name.
QLineEdit* codeField(const QString& name, const QString& placeholder = {});

}  // namespace warpbench::gui
