#include "app/gui/window_driver.hpp"
#include "widgets/theme.hpp"

#include <Qsci/qscilexercpp.h>

#include <QApplication>
#include <QCheckBox>
#include <QDialog>
#include <QLineEdit>
#include <QSpinBox>

namespace warpbench::test {
namespace {

TEST_F(Window, TheEditorIndentsAndComments) {
    launch(write("k.cu", ""));
    type("void f(a,\nb) {\nif (a) {\nx;\n}\n}");
    EXPECT_EQ(text(), "void f(a,\n       b) {\n    if (a) {\n        x;\n    }\n}");
    editor().setSelection(2, 0, 5, 0);
    press("Ctrl+/");
    EXPECT_EQ(text(), "void f(a,\n       b) {\n    // if (a) {\n    //     x;\n    // }\n}");
    press("Ctrl+/");
    EXPECT_THAT(text(), Not(HasSubstr("/")));
}

TEST_F(Window, BracketsCloseAndTypingTheClosersAddsNoMore) {
    launch(write("k.cu", ""));
    type("void f(int a[2");
    EXPECT_EQ(text(), "void f(int a[2])");
    type("]) {\ng(");
    EXPECT_EQ(text(), "void f(int a[2]) {\n    g()\n}");
    press("Backspace");
    type("[0] = h(\"(\", '{'); // (\n}");
    EXPECT_EQ(text(), "void f(int a[2]) {\n    g[0] = h(\"(\", '{'); // (\n}");

    editor().setSelection(1, 4, 1, 8);
    type("(");
    EXPECT_THAT(text(), HasSubstr("    (g[0]) = h"));
    goInto("h(");
    type("(");
    EXPECT_THAT(text(), HasSubstr("= (h(")) << "nothing is closed before a name";
}

TEST_F(Window, TypingOverASelectionFasterThanItIsPaintedClosesOnce) {
    launch(write("k.cu", "old"));
    press("Ctrl+A");
    editor().viewport()->repaint();
    type("#include \"tile.cuh\"");
    EXPECT_EQ(text(), "#include \"tile.cuh\"");
}

TEST_F(Window, TypingAWholeExampleGivesItsCode) {
    const auto withoutBlanks = [](std::string code) {
        std::erase_if(code, is_space);
        return code;
    };
    const std::string example = must(read_file(source_path("kernels/gemv.cu")));
    launch(write("k.cu", ""));
    for (const auto line : split_lines(example)) type(toQt(trim(line)) + '\n');
    EXPECT_EQ(withoutBlanks(text()), withoutBlanks(example));
}

TEST_F(Window, UndoTakesBackAWordAtATime) {
    launch(write("k.cu", "float x; {"));
    editor().setSelection(0, 0, 0, 5);
    type("double");
    press("End");
    type("\nint count(");
    std::vector<std::string> steps;
    while (editor().isUndoAvailable()) {
        press("Ctrl+Z");
        steps.push_back(document().source.snapshot().text);
    }
    EXPECT_THAT(steps, ElementsAre("double x; {\n    int count", "double x; {\n    int", "double x; {\n    ",
                                   "double x; {", "float x; {"));
    press("Ctrl+Shift+Z");
    EXPECT_EQ(text(), "double x; {");
}

TEST_F(Window, LinesMoveAndDuplicateAndTheSelectedWordIsLit) {
    launch(write("k.cu", "int a;\r\nint ab;\r\nint c = a;"));
    press("Ctrl+End");
    press("Alt+Up");
    press("Ctrl+D");
    EXPECT_EQ(document().source.snapshot().text, "int a;\r\nint c = a;\r\nint c = a;\r\nint ab;");
    press("Alt+Down");
    press("Ctrl+Z");
    press("Ctrl+Z");
    EXPECT_EQ(text(), "int a;\r\nint c = a;\r\nint ab;");

    editor().setSelection(0, 4, 0, 5);
    const auto isLit = [this](std::string_view part) {
        editor().viewport()->repaint();
        return editor().send(Sci::SCI_INDICATORVALUEAT, CodeEditor::sameWord, static_cast<long>(text().rfind(part))) !=
               0;
    };
    EXPECT_TRUE(isLit("a;"));
    EXPECT_FALSE(isLit("ab;"));
    press("Right");
    EXPECT_FALSE(isLit("a;"));
}

TEST_F(Window, AMovedLineKeepsItsCursorAndEndsACompletion) {
    launch(write("k.cu", "int other;\nint j;\n"));
    goInto(";\nint j");
    type(" = thr");
    ASSERT_THAT(completions(), Not(IsEmpty()));
    press("Alt+Down");
    EXPECT_THAT(completions(), IsEmpty());
    type("ee");
    EXPECT_EQ(text(), "int j;\nint other = three;\n");
}

TEST_F(Window, ABraceOnItsOwnLineStandsUnderItsStatement) {
    launch(write("k.cu", ""));
    type("if (a)\n{\nfor (;;)\nf();\ng();\n}");
    EXPECT_EQ(text(), "if (a)\n{\n    for (;;)\n        f();\n    g();\n}");
}

TEST_F(Window, IndentationFollowsTheFileOrElseThePreferences) {
    const auto indentAfter = [this](const char* name, const std::string& start) {
        window->files().open(pathText(write(name, start)));
        editor().setFocus();
        press("Ctrl+End");
        type("void g() {\n");
        return editor().lineBeforeCaret();
    };
    launch();
    EXPECT_EQ(indentAfter("two.cu", "/*\n * A note.\n */\nvoid f() {\n  h(1,\n    2);\n}\n"), "  ");
    EXPECT_EQ(indentAfter("tab.cu", "void f() {\n\th(1,\n  2);\n}\n"), "\t");
    EXPECT_EQ(indentAfter("none.cu", ""), "    ");

    press("Ctrl+,");
    named<QSpinBox>("Tab width").setValue(3);
    named<QSpinBox>("Size in points").setValue(13);
    clickButton("Close &brackets and quotes");
    clickButton("Close");
    launch();
    EXPECT_EQ(indentAfter("three.cu", ""), "   ");
    EXPECT_EQ(text(), "void g() {\n   ");
    EXPECT_EQ(Appearance::instance().codeFont().pointSize(), 13);
}

TEST_F(Window, TheEditorHighlightsFoldsCompletesAndZooms) {
    launch();
    editor().recolor();
    const auto styleOf = [this](const char* word) {
        return editor().send(Sci::SCI_GETSTYLEAT, static_cast<long>(text().find(word)));
    };
    EXPECT_EQ(styleOf("__global__"), QsciLexerCPP::Keyword);
    EXPECT_EQ(styleOf("threadIdx"), QsciLexerCPP::GlobalClass);

    press("Ctrl+Shift+M");
    EXPECT_EQ(editor().send(Sci::SCI_GETLINEVISIBLE, 13), 0);
    fillIn("14", [] { press("Ctrl+G"); });
    EXPECT_EQ(editor().currentLine(), 14);
    EXPECT_EQ(editor().send(Sci::SCI_GETLINEVISIBLE, 13), 1);

    type("__shfl_d");
    press("Esc");
    press("Ctrl+Space");
    QTest::keyClick(&editor(), Qt::Key_Tab);
    EXPECT_THAT(text(), HasSubstr("__shfl_down_sync"));

    const int heights = editor().textHeight(0) + panels().sass->view().rowHeight();
    press("Ctrl+=");
    press("Ctrl+=");
    EXPECT_GE(editor().textHeight(0) + panels().sass->view().rowHeight(), heights + 2);
}

TEST_F(Window, EnterEndsTheLineUnlessACompletionWasChosen) {
    launch(write("k.cu", "int column;\n"));
    press("Ctrl+End");
    type("// each col");
    EXPECT_THAT(completions(), IsEmpty());
    type("\nint col\ncol");
    ASSERT_THAT(completions(), ElementsAre("column"));
    QTest::keyClick(&editor(), Qt::Key_Down);
    type("\n");
    EXPECT_EQ(text(), "int column;\n// each col\nint col\ncolumn");
}

TEST_F(Window, AMissedMenuKeyTypesNothing) {
    launch(write("k.cu", ""));
    QTest::keyClick(&editor(), 'w', Qt::AltModifier);
    QTest::keyClick(&editor(), '@', Qt::GroupSwitchModifier);
    EXPECT_EQ(text(), "@");
}

TEST_F(Window, TheCaretNeverHidesInAFoldAndOtherFieldsKeepTheirKeys) {
    launch(write("k.cu", "void f() {\n    int a;\n}"));
    editor().recolor();
    press("Ctrl+Shift+M");
    press("Ctrl+End");
    waitUntil([this] { return editor().send(Sci::SCI_GETLINEVISIBLE, 2) == 1; });
    press("Ctrl+L");
    press("Ctrl+/");
    EXPECT_FALSE(window->isWindowModified());
}

TEST_F(Window, MatchesAreFoundOnceAndFollowEdits) {
    launch(write("k.cu", "aa x"));
    press("Ctrl+H");
    clickButton(".*");
    type("ab?|y");
    named<QLineEdit>("Replace with").setText("b");
    clickButton("Replace all");
    EXPECT_EQ(text(), "bb x");
    QApplication::processEvents();
    EXPECT_EQ(named<QLabel>("Matches").text(), "Replaced 2");
    goToEndOf("x");
    type("yy");
    waitUntil([this] { return named<QLabel>("Matches").text() == "1 of 2"; });
    press("Esc");
    EXPECT_TRUE(window->editorPane().findBar().isHidden());
}

TEST_F(Window, FindAndReplace) {
    launch(write("k.cu", "int ab, Ab, abc; // \u00E9 ab\n"));
    press("Ctrl+H");
    type("ab");
    EXPECT_EQ(named<QLabel>("Matches").text(), "1 of 4");
    press("Shift+F3");
    EXPECT_EQ(named<QLabel>("Matches").text(), "4 of 4");
    clickButton("Aa");
    clickButton("W");
    named<QLineEdit>("Replace with").setFocus();
    type("abab\n");
    EXPECT_EQ(text(), "int ab, Ab, abc; // \u00E9 abab\n");

    clickButton("W");
    clickButton(".*");
    named<QLineEdit>("Find").setText("(a)(b)");
    named<QLineEdit>("Replace with").setText("\\2\\1");
    clickButton("Replace all");
    EXPECT_EQ(document().source.snapshot().text, "int ba, Ab, bac; // \u00E9 baba\n");
    editor().undo();
    EXPECT_EQ(text(), "int ab, Ab, abc; // \u00E9 abab\n");
}

TEST_F(Window, ReplacingInAReadOnlyFileSaysThatItIsOne) {
    launch(write("k.cu", ""));
    must(document().source.openHeader(write("theirs.h", "aa"), SourceFile::Access::read));
    press("Ctrl+H");
    type("a");
    clickButton("Replace all");
    EXPECT_EQ(named<QLabel>("Matches").text(), "Read-only");
    EXPECT_EQ(text(), "aa");
}

}  // namespace
}  // namespace warpbench::test
