#pragma once

#include "launch_form/argument_row.hpp"
#include "support/error.hpp"

#include <QWidget>

class QPushButton;

namespace warpbench::gui {

/// The fields of one launch.
class LaunchForm : public QWidget {
    Q_OBJECT

public:
    LaunchForm(const LaunchDraft& draft, Signature signature, std::vector<Variable> variables, bool isRelocatable);

    /// Returns what has been entered. It fails only for text that cannot be stored at all.
    Result<LaunchDraft> draft() const;

signals:
    void changed();

private:
    QLayout* makeFields(const LaunchDraft& draft, bool isRelocatable);
    void addSymbol(const ArgumentSpec& spec);
    void hideRows(int first, int end);
    void offerVariables();
    ArgumentSpec proposeSymbol(const Variable& variable) const;
    Result<std::optional<Tolerance>> tolerance() const;

    LaunchSpec original_;
    Signature signature_;
    std::vector<Variable> variables_;
    QLineEdit* name_ = nullptr;
    QLineEdit* parameters_ = nullptr;
    QLineEdit* grid_ = nullptr;
    QLineEdit* block_ = nullptr;
    QLineEdit* cluster_ = nullptr;
    QLineEdit* shared_ = nullptr;
    QLineEdit* bytes_ = nullptr;
    QLineEdit* flops_ = nullptr;
    QLineEdit* seed_ = nullptr;
    QLineEdit* tolerance_ = nullptr;
    QLineEdit* link_ = nullptr;
    QCheckBox* cooperative_;
    QGridLayout* rows_;
    QPushButton* addSymbol_;
    std::vector<ArgumentRow*> arguments_;
    std::vector<ArgumentRow*> symbols_;
};

}  // namespace warpbench::gui
