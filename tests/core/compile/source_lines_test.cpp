#include "compile/listings.hpp"
#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"

namespace warpbench::test {
namespace {

using SourceLines = Sandbox;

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

}  // namespace
}  // namespace warpbench::test
