#include "app/gui/window_driver.hpp"
#include "harness/cmake_project.hpp"
#include "harness/toolkits.hpp"
#include "panels/listing/listing_help.hpp"

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <algorithm>

namespace warpbench::test {
namespace {

constexpr std::string_view scalingSource = R"(struct Shape { int rows; float gain; };
__global__ void scale(const float* in, float* out, Shape shape) {
    __shared__ float tile[256];
    tile[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
    __syncthreads();
    out[threadIdx.x * shape.rows] = tile[255 - threadIdx.x] * shape.gain;
}
)";

class NamesInListings : public Window {
protected:
    NamesInListings() { countsLiveRegisters = true; }

    ListingView& sass() { return panels().sass->view(); }
    ListingView& ptx() { return panels().ptx->view(); }

    static std::size_t rowWith(const ListingView& view, std::string_view part) {
        const auto rows = view.content().rows();
        const auto found =
            std::ranges::find_if(rows, [part](const ListingRow& row) { return contains(row.text, part); });
        if (found == rows.end()) throw std::runtime_error("no row has " + std::string(part));
        return static_cast<std::size_t>(found - rows.begin());
    }
    static QString namesAt(const ListingView& view, std::string_view part) {
        return view.content().namesReadBy(view.content().rows()[rowWith(view, part)]);
    }
    /// Returns the tooltip over a column of a row's text.
    static std::string helpAt(const ListingView& view, std::size_t row, qsizetype column) {
        const ListingLayout& layout = view.rowLayout();
        const qreal x = layout.textX(view.content(), view.content().rows()[row]) +
                        ((static_cast<qreal>(column) + 0.5) * layout.charWidth);
        return listingHelp(view.content(), row, layout.hit(view.content(), row, x)).toStdString();
    }
    bool isAtThePeak() {
        const ListingContent& content = sass().content();
        if (!content.pressure || sass().currentRow() < 0) return false;
        const auto instruction = content.outline()->instruction_on(static_cast<std::size_t>(sass().currentRow()));
        return instruction && content.pressure->live.at(*instruction) == content.pressure->peak;
    }
};

TEST_F(NamesInListings, TheSassNamesParametersOnEachTargetAndCopiesOnlyItsOwnText) {
    launch(write("k.cu", scalingSource));
    EXPECT_EQ(namesAt(sass(), "c[0x0][0x218]"), "out");
    const std::size_t row = rowWith(sass(), "c[0x0][0x218]");
    const std::string own = sass().content().rows()[row].text;
    EXPECT_THAT(helpAt(sass(), row, std::ssize(own) + ListingLayout::remarkGap), HasSubstr("This reads out,"));

    press("Ctrl+2");
    press("Ctrl+F");
    type("out");
    EXPECT_EQ(named<QLabel>("Matches").text(), "1 of 1");
    press("Esc");
    press("Ctrl+C");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), testing::EndsWith(own + '\n'));

    pick("Target", "sm_80");
    settle();
    EXPECT_EQ(namesAt(sass(), "c[0x0][0x168]"), "out");
    EXPECT_EQ(namesAt(sass(), "c[0x0][0x174]"), "shape.gain");
    EXPECT_EQ(namesAt(sass(), "c[0x0][0x0]"), "blockDim.x");
    pick("Target", "sm_120");
    settle();
    EXPECT_EQ(namesAt(sass(), "c[0x0][0x388]"), "out");

    editor().replaceContents(replace_all(text(), "out", "result"));
    settle();
    EXPECT_EQ(namesAt(sass(), "c[0x0][0x388]"), "result");
}

TEST_F(NamesInListings, ACompiledFileAndPtxHaveOnlyTheNumbersOfParameters) {
    const Build build = build_text(work / "k.cu", scalingSource);
    run_tool(toolkit().nvcc.path, {"-c", "-arch=sm_90", write("k.cu", scalingSource)}, work);
    for (const fs::path& file : {work / "k.o", write("k.cubin", build.cubin), write("other.ptx", build.ptx)}) {
        launch(file);
        EXPECT_EQ(namesAt(sass(), "c[0x0][0x218]"), "param 1") << file;
    }
}

TEST_F(NamesInListings, ThePtxShortensMangledNamesAndKeepsThemForTooltipsSearchAndCopy) {
    launch(write("k.cu", scalingSource));
    const std::string symbol = "_Z5scalePKfPf5Shape_param_1";
    const ListingContent& content = ptx().content();
    for (const ListingRow& row : content.rows())
        EXPECT_THAT(content.shownText(row).toStdString(), Not(HasSubstr("_Z")));
    const std::size_t load = rowWith(ptx(), '[' + symbol + ']');
    const QString shown = content.shownText(content.rows()[load]);
    EXPECT_THAT(shown.toStdString(), testing::EndsWith("[scale_param_1];"));
    EXPECT_EQ(content.namesReadBy(content.rows()[load]), "out");
    EXPECT_EQ(namesAt(ptx(), "_param_2+4]"), "shape.gain");
    EXPECT_THAT(helpAt(ptx(), load, shown.indexOf("param_1")),
                testing::AllOf(HasSubstr(symbol), HasSubstr("scale(float const*, float*, Shape)")));

    press("Ctrl+3");
    press("Ctrl+F");
    type("[scale_param_1]");
    EXPECT_EQ(named<QLabel>("Matches").text(), "1 of 1");
    press("Esc");
    press("Ctrl+C");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr(symbol));
}

TEST_F(NamesInListings, SymbolsThatWouldReadAlikeKeepWhatTellsThemApart) {
    launch(write("k.cu",
                 "__device__ __noinline__ float f(float x) { return x * x; }\n"
                 "__device__ __noinline__ float f(int x) { return x + 1; }\n"
                 "__global__ void k(float* x, int n) { *x = f(*x) + f(n); }\n"));
    const ListingContent& content = ptx().content();
    const auto shownWith = [&](std::string_view symbol) {
        return content.shownText(content.rows()[rowWith(ptx(), symbol)]).toStdString();
    };
    EXPECT_THAT(shownWith("_Z1ff"), HasSubstr("f(float)"));
    EXPECT_THAT(shownWith("_Z1fi"), HasSubstr("f(int)"));
}

TEST_F(NamesInListings, F7WaitsForTheBuildAndTheCountAndTheHeaderSaysSo) {
    launch(write("k.cu", scalingSource));
    goToEndOf("__syncthreads");
    type(" out[1] = in[2] * in[3];");
    press("F7");
    EXPECT_THAT(label("sassSummary"), HasSubstr("finding the peak of live registers"));
    EXPECT_EQ(sass().currentRow(), -1);
    settle();
    EXPECT_THAT(document().builds.shown()->snapshot.text, HasSubstr("in[3];"));
    EXPECT_TRUE(isAtThePeak());
    EXPECT_THAT(label("sassSummary"), testing::ContainsRegex("peak [0-9]+ live"));
}

TEST_F(NamesInListings, TypingCallsOffAnAwaitedPeakAndABlankLiveColumnIsExplained) {
    launch(write("k.cu", scalingSource));
    std::vector<std::string> whileUnknown;
    QObject::connect(&document().inspections, &LiveInspection::changed, window.get(), [&] {
        if (!sass().content().pressure) whileUnknown.push_back(label("sassSummary"));
    });
    goToEndOf("struct Shape");
    type(" ");
    press("F7");
    type("// on");
    settle();
    EXPECT_EQ(editor().currentLine(), 1);
    EXPECT_THAT(whileUnknown, testing::AllOf(Not(IsEmpty()), testing::Each(HasSubstr("counting live registers"))));
    window.reset();
}

TEST_F(NamesInListings, F7ShowsLiveRegistersThatWereHidden) {
    launch(write("k.cu", scalingSource));
    press("Ctrl+Shift+R");
    goToEndOf("__syncthreads");
    type(" out[1] = 2;");
    settle();
    ASSERT_FALSE(sass().columns().liveRegisters);
    press("F7");
    settle();
    EXPECT_TRUE(sass().columns().liveRegisters);
    EXPECT_TRUE(isAtThePeak());
}

}  // namespace
}  // namespace warpbench::test
