#pragma once

#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexercustom.h>

#include <string>
#include <vector>

namespace warpbench::gui {

/// C++ with CUDA's qualifiers, types and built-ins, which it also offers for completion.
class CudaLexer : public QsciLexerCPP {
public:
    explicit CudaLexer(QObject* parent);

    /// Whether a style is that of a comment or a string.
    static bool isProse(int style);
    /// The keywords, types and commonest built-in names.
    static const std::vector<std::string>& words();

    const char* keywords(int set) const override;
    void refreshProperties() override;
    void applyTheme();
};

/// Colours a .ptx source as the PTX panel does.
class PtxLexer : public QsciLexerCustom {
public:
    using QsciLexerCustom::QsciLexerCustom;

    const char* language() const override { return "PTX"; }
    QString description(int style) const override;
    void styleText(int start, int end) override;
    void applyTheme();
};

}  // namespace warpbench::gui
