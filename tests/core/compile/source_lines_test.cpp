#include "compile/listings.hpp"
#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"

#include <future>

namespace warpbench::test {
namespace {

class SourceLines : public Sandbox {
protected:
    /// Returns the toolkit with a script called `name` for its nvdisasm, which adds a byte to `runs` each time it runs.
    Toolkit counting_runs_of_nvdisasm(Toolkit tools, const fs::path& runs, const std::string& name) const {
        fs::path& nvdisasm = tools.nvdisasm.value().path;
        nvdisasm = write_script(name, fmt::format("echo >> '{}'; exec '{}' \"$@\"", runs.string(), nvdisasm.string()));
        return tools;
    }
};

TEST_F(SourceLines, CallsThatFollowEachOtherIntoOneLineKeepTheirOwnLines) {
    const std::string source = R"(__device__ void put(volatile int* p) { *p = 0; }
__global__ void k(volatile int* p) {
    put(p);
    put(p + 7);
}
)";
    for (const auto& [release, number] : {std::pair("13.0", 90), std::pair("13.0", 120), std::pair("12.4", 61)}) {
        const Build build = build_text(work / "calls.cu", source, {.target = {number}}, release);
        const Listing sass = sass_listing(must(disassemble(toolkit(release), build, Encodings::shown, {})), build);
        std::vector<int> callers;
        for (const ListingRow& row : sass.sections.at(0).rows) {
            if (row.text.starts_with("STG")) callers.push_back(sass.origins.at(row.origin).back().line);
        }
        EXPECT_THAT(callers, ElementsAre(3, 4)) << number;
    }
}

TEST_F(SourceLines, AnEditThatOnlyMovesLinesIsNotDisassembledAgainAndHasItsNewLines) {
    for (const int number : {80, 90, 120}) {
        const std::string_view release = number == 80 ? "12.4" : "13.0";
        const fs::path runs = write("runs", "");
        const Toolkit counting = counting_runs_of_nvdisasm(toolkit(release), runs, fmt::format("nvdisasm{}", number));
        const auto line_of_the_store = [&](std::string_view start, int value) {
            const std::string text = fmt::format("{}__global__ void k(int* p) {{\n    *p = {};\n}}\n", start, value);
            const Build build = build_text(work / "k.cu", text, {.target = {number}}, release);
            const Listing sass = must(disassembled_listing(counting, build, {}));
            for (const ListingRow& row : sass.sections.at(0).rows) {
                if (row.text.starts_with("STG")) return sass.origins.at(row.origin).back().line;
            }
            return 0;
        };
        EXPECT_EQ(line_of_the_store("", 5), 2);
        EXPECT_EQ(line_of_the_store("// A comment.\n\n", 5), 4);
        EXPECT_EQ(must(read_file(runs)).size(), 1U) << number;
        EXPECT_EQ(line_of_the_store("", 6), 2);
        EXPECT_EQ(must(read_file(runs)).size(), 2U) << number;
    }
}

TEST_F(SourceLines, TwoThreadsThatWantOneDisassemblyShareIt) {
    const fs::path runs = write("runs", "");
    const Toolkit counting = counting_runs_of_nvdisasm(toolkit("13.0"), runs, "nvdisasm");
    const Build build = build_text(work / "k.cu", "__global__ void k(int* p) { *p = 5; }\n", {.target = {90}}, "13.0");
    const auto disassembly = [&] { return must(disassemble(counting, build, Encodings::shown, {})); };
    auto other = std::async(std::launch::async, disassembly);
    const std::string text = disassembly();
    EXPECT_THAT(text, testing::HasSubstr("STG"));
    EXPECT_EQ(other.get(), text);
    EXPECT_EQ(must(read_file(runs)).size(), 1U);
}

}  // namespace
}  // namespace warpbench::test
