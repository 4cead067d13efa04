#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"
#include "parse/binary/cubin.hpp"
#include "parse/listing/ptx_listing.hpp"
#include "parse/listing/sass_listing.hpp"
#include "parse/listing/tokens.hpp"
#include "parse/nvcc/diagnostics.hpp"
#include "parse/nvcc/resource_report.hpp"
#include "parse/source/includes.hpp"

#include <rapidcheck.h>

namespace warpbench::test {
namespace {

constexpr std::string_view report = R"(ptxas info    : 33 bytes gmem
ptxas info    : Function properties for _Z5firstv
    64 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Compiling entry function 'k' for 'sm_90'
ptxas info    : Function properties for k
    8 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 24 registers, used 1 barriers, 72 bytes cumulative stack size, 256 bytes smem, 360 bytes cmem[0]
ptxas info    : Compile time = 3.701 ms
ptxas info    : Function properties for _Z3fibi
    24 bytes stack frame, 20 bytes spill stores, 28 bytes spill loads
)";

constexpr std::string_view messages = R"log(In file included from a.h:3,
                 from k (1): x.cu:7:
b.h:2:5: warning: #warning careful [-Wcpp]
    2 | #warning careful
      |  ^~~~~~~
k (1): x.cu(4): warning #177-D: variable "a" was declared but never referenced
  __attribute__((global)) void k(float* o){ int a = 1; }
                                                ^

Remark: The warnings can be suppressed with "-diag-suppress <warning-number>"

t.h(3): error: expression must have class type
  template<class T> T f(T x){ return x.y; }
                                     ^
          detected during instantiation of "T f(T) [with T=int]" at line 9 of k.cu

1 error detected in the compilation of "k.cu".
ptxas /tmp/k.ptx, line 23; error   : Not a name of any known instruction: 'foo'
ptxas fatal   : Ptx assembly aborted due to errors
ptxas info    : Used 8 registers
nvcc warning : Support for offline compilation
)log";

constexpr std::string_view ptx = R"(.extern .func (.param .b32 r) vprintf
(
	.param .b64 p
)
;
/* .entry hidden() {
*/
.visible .entry k(
	.param .u64 k_param_0
)
{
	.loc	1 8 2
	.loc	2 4 7, function_name $L__info_string3, inlined_at 1 8 2
	.loc	2 3 7, function_name $L__info_string4, inlined_at 2 4 7
	{ // a brace in a comment }
	ld.global.v2.f32 	{%f1, %f2}, [%rd1];
	}
$L__BB0_2:
	.loc	1 0 2
	ret;
}
	.file	1 "/a/k.cu"
	.file	2 "/a/h.cuh"
)";

constexpr std::string_view sass = R"(	.section	.text.k,"ax",@progbits
	.sectionflags	@"SHF_BARRIERS=4"
k:
.text.k:
	//## File "/a/h.cuh", line 3 inlined at "/a/k.cu", line 8
	//## File "/a/k.cu", line 8
        /*0008*/         {         MOV R4, c[0x0][0x140] ;
        /*0010*/                   S2R R2, SR_TID.X         }
$__internal_0_$slow:
        /*0018*/              @!P0 NOP ;
.L_x_0:
        /*0028*/                   BRA `(.L_x_0);
        /*0030*/                   NOP;
.L_x_1:
)";

TEST(ResourceReport, KeepsDeviceFunctionsApartFromKernels) {
    const auto parsed = parse_resource_report(report);
    ASSERT_EQ(parsed.kernels.size(), 1);
    const Resources& kernel = parsed.kernels[0].resources;
    EXPECT_EQ(kernel.registers, 24);
    EXPECT_EQ(kernel.stack_bytes, 8);
    EXPECT_EQ(kernel.cumulative_stack_bytes, 72);
    EXPECT_EQ(kernel.spill_store_bytes, 0);
    EXPECT_EQ(kernel.static_shared_bytes, 256);
    EXPECT_EQ(kernel.barriers, 1);
    ASSERT_EQ(parsed.functions.size(), 2);
    EXPECT_EQ(parsed.functions[0].resources.stack_bytes, 64);
    EXPECT_EQ(parsed.functions[1].resources.spill_load_bytes, 28);
    EXPECT_EQ(parsed.functions[1].resources.registers, std::nullopt);
    EXPECT_EQ(parsed.global_data_bytes, 33);
}

TEST(Diagnostics, AllFourToolsAreRead) {
    const auto parsed = parse_diagnostics(messages);
    ASSERT_EQ(parsed.size(), 5);
    EXPECT_EQ(parsed[0].diagnostic, (Diagnostic{Severity::warning, "#warning careful [-Wcpp]", "b.h", 2, 5}));
    EXPECT_EQ(parsed[0].trace.at(1).file, "k (1): x.cu");
    EXPECT_EQ(parsed[1].diagnostic.file, "k (1): x.cu");
    EXPECT_EQ(column_in_source(parsed[1], "__global__ void k(float* o){ int a = 1; } // a"), 34);
    EXPECT_EQ(column_in_source(parsed[1], "MAKE_KERNEL(k)"), 0);
    EXPECT_EQ(parsed[2].trace.at(0).line, 9);
    EXPECT_THAT(parsed[2].diagnostic.detail, testing::StartsWith("detected during"));
    EXPECT_EQ(parsed[3].diagnostic,
              (Diagnostic{Severity::error, "Not a name of any known instruction: 'foo'", "/tmp/k.ptx", 23}));
    EXPECT_EQ(parsed[4].diagnostic, (Diagnostic{Severity::warning, "Support for offline compilation"}));
}

TEST(PtxListing, FollowsInliningToTheOutermostCall) {
    const Listing listing = parse_ptx_listing(ptx);
    ASSERT_EQ(listing.sections.size(), 1);
    const auto& section = listing.sections[0];
    EXPECT_EQ(section.name, "k");
    const auto rows = listing.rows_from(section, {0, 8});
    ASSERT_EQ(rows.size(), 1);
    const ListingRow& load = section.rows[rows[0]];
    EXPECT_EQ(load.text, "    ld.global.v2.f32 {%f1, %f2}, [%rd1];");
    EXPECT_EQ(load.address, 16);
    EXPECT_EQ(listing.origins[load.origin], (Origin{{1, 3}, {1, 4}, {0, 8}}));
    EXPECT_EQ(section.rows.back().text, "}");
}

TEST(SassListing, ReadsPairsOriginsAndPadding) {
    using Kind = ListingRow::Kind;
    const Listing listing = parse_sass_listing(sass);
    std::vector<std::tuple<Kind, std::string, int>> rows;
    for (const auto& row : listing.sections.at(0).rows) rows.emplace_back(row.kind, row.text, listing.line_in(row, 1));
    EXPECT_EQ(rows, (decltype(rows){{Kind::label, "k:", 0},
                                    {Kind::instruction, "{ MOV R4, c[0x0][0x140]", 8},
                                    {Kind::instruction, "S2R R2, SR_TID.X }", 8},
                                    {Kind::label, "$__internal_0_$slow:", 0},
                                    {Kind::instruction, "@!P0 NOP", 0},
                                    {Kind::label, ".L_x_0:", 0},
                                    {Kind::padding, "BRA `(.L_x_0)", 0},
                                    {Kind::padding, "NOP", 0}}));
}

TEST(Tokens, HaveTheirRoles) {
    const auto with_role = [](std::string_view line, ListingLanguage language, TokenRole role) {
        std::vector<std::string_view> texts;
        for (const auto& token : tokenize(line, language)) {
            if (token.role == role) texts.push_back(token.text);
        }
        return texts;
    };
    const char* line = "@!P0 FFMA.FTZ R2, UR4.reuse, -1.5e-07, RZ, PT";
    EXPECT_THAT(with_role(line, ListingLanguage::sass, TokenRole::opcode), ElementsAre("FFMA"));
    EXPECT_THAT(with_role(line, ListingLanguage::sass, TokenRole::reg), ElementsAre("R2", "UR4", "RZ"));
    EXPECT_THAT(with_role(line, ListingLanguage::sass, TokenRole::predicate), ElementsAre("@!P0", "PT"));
    EXPECT_THAT(with_role(line, ListingLanguage::sass, TokenRole::number), ElementsAre("1.5e-07"));
    EXPECT_THAT(with_role("mov.u32 %r1, %tid.x;", ListingLanguage::ptx, TokenRole::special_register),
                ElementsAre("%tid"));
}

TEST(Includes, AreFoundInTextAndInLineMarkers) {
    const auto names = include_names("#include <a.h>\n// include \"no.h\"\n  # if __has_include(\"b.h\")\n");
    ASSERT_EQ(names.size(), 2);
    EXPECT_EQ(std::tie(names[1].name, names[1].quoted, names[1].line), std::tuple("b.h", true, 3));
    EXPECT_THAT(entered_files("# 0 \"<built-in>\" 1\n# 1 \"a b.h\" 1 3\n# 9 \"k.cu\" 2\n"), ElementsAre("a b.h"));
}

/// Real text with some of it cut out, moved and overwritten.
std::string mangled(std::string_view original) {
    std::string text(original);
    for (int edits = *rc::gen::inRange(1, 12); edits > 0 && !text.empty(); --edits) {
        const auto place = rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size()));
        const std::size_t at = *place;
        const std::string moved = text.substr(*place, *rc::gen::inRange<std::size_t>(0, 40));
        text.replace(at, *rc::gen::inRange<std::size_t>(0, 40),
                     *rc::gen::arbitrary<bool>() ? moved : *rc::gen::arbitrary<std::string>());
    }
    return text;
}

TEST(Parsers, StayConsistentOnDamagedText) {
    EXPECT_TRUE(rc::check([] {
        RC_ASSERT(parse_resource_report(mangled(report)).kernels.size() <= 12U);
        for (const auto& raw : parse_diagnostics(mangled(messages))) {
            RC_ASSERT(column_in_source(raw, "int a = x.y;") <= 12);
            RC_ASSERT(printable(raw.diagnostic.message) == raw.diagnostic.message);
        }
        for (const Listing& listing : {parse_ptx_listing(mangled(ptx)), parse_sass_listing(mangled(sass))}) {
            for (const auto& section : listing.sections) {
                for (const auto& row : section.rows) {
                    for (const auto& line : listing.origins.at(row.origin)) RC_ASSERT(line.file < listing.files.size());
                    std::string joined;
                    for (const auto& token : tokenize(row.text, listing.language)) joined += token.text;
                    RC_ASSERT(joined == row.text);
                }
            }
        }
    }));
}

using Cubins = Sandbox;

TEST_F(Cubins, ACutOneIsRefused) {
    const std::string cubin = build_file(source_path("tests/fixtures/simple/gemv.cu")).cubin;
    EXPECT_EQ(must(read_cubin(cubin, {90})).functions.size(), 1);
    for (std::size_t length = 0; length < cubin.size() / 2; length += 97) {
        EXPECT_THAT(error_of(read_cubin(cubin.substr(0, length), {90})), HasSubstr("not a cubin")) << length;
    }
}

}  // namespace
}  // namespace warpbench::test
