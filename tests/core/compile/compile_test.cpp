#include "compile/listings.hpp"
#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"
#include "names/kernel_lookup.hpp"
#include "project/source.hpp"
#include "support/shell_words.hpp"

#include <algorithm>

namespace warpbench::test {
namespace {

using Compile = Sandbox;

constexpr std::string_view stores_value = "__global__ void k(int* out) { *out = VALUE; }\n";

fs::path fixture(std::string_view name) {
    return source_path("tests/fixtures/kernels") / name;
}

Config with_flags(std::string_view flags) {
    return {.flags = must(split_shell_words(flags))};
}

const Function& kernel_of(const Build& build, std::string_view name) {
    return *must(find_kernel(build.kernels, name));
}

TEST_F(Compile, CasesHaveTheirKnownFigures) {
    const auto figures = [](std::string_view name, std::string_view flags, std::string_view release = "13.0") {
        return build_file(fixture(name), with_flags(flags), release).kernels.at(0).resources;
    };
    EXPECT_EQ(figures("register_tile.cu", "").registers, 168);
    const Resources capped = figures("register_tile.cu", "-maxrregcount 128");
    EXPECT_EQ(std::tie(capped.stack_bytes, capped.spill_store_bytes, capped.spill_load_bytes),
              std::tuple(192, 528, 360));
    EXPECT_EQ(figures("indexed_array.cu", "").stack_bytes, 64);
    EXPECT_EQ(figures("normalize.cu", "--use_fast_math").registers, 10);
    EXPECT_EQ(figures("toolkit_registers.cu", "", "12.4").registers, 38);
    EXPECT_EQ(figures("toolkit_registers.cu", "").registers, 32);
    EXPECT_EQ(figures("toolkit_spills.cu", "-maxrregcount=40", "12.4").spill_load_bytes, 16);
}

TEST_F(Compile, ADeviceFunctionIsNeverChargedToItsKernel) {
    for (const auto& [release, target] : {std::pair{"12.4", 61}, {"12.4", 90}, {"13.0", 90}, {"13.0", 120}}) {
        SCOPED_TRACE(fmt::format("{} sm_{}", release, target));
        const Build build = build_file(fixture("calls.cu"), {.target = {target}}, release);
        const Resources& inlines = kernel_of(build, "inlines").resources;
        EXPECT_EQ(std::tie(inlines.static_shared_bytes, inlines.barriers), std::tuple(256, 4));
        EXPECT_THAT(kernel_of(build, "inlines").parameter_bytes, ElementsAre(8, 1, 8));
        EXPECT_EQ(build.constant_data_bytes, 64);
        EXPECT_EQ(build.kernels.at(2).short_name, "hidden<float, 8>");

        const Function& caller = kernel_of(build, "recurses");
        const Function& callee = build.functions.at(0);
        EXPECT_EQ(callee.inside, "recurses");
        EXPECT_GT(callee.resources.spill_store_bytes, 0);
        EXPECT_EQ(std::tie(caller.resources.spill_store_bytes, caller.resources.stack_bytes), std::tuple(0, 0));
        const Listing sass = sass_listing(must(disassemble(toolkit(release), build, Encodings::shown, {})), build);
        const auto& rows = sass.section_of(caller)->rows;
        const auto copy = std::ranges::find(rows, "$recurses$_Z9fibonaccii:", &ListingRow::text);
        EXPECT_EQ(caller.resources.instructions,
                  std::ranges::count(rows.begin(), copy, ListingRow::Kind::instruction, &ListingRow::kind));
        EXPECT_EQ(callee.resources.instructions,
                  std::ranges::count(copy, rows.end(), ListingRow::Kind::instruction, &ListingRow::kind));
    }
}

TEST_F(Compile, UnsavedTextGivesTheCubinOfTheSavedFile) {
    copy("tests/fixtures/kernels/calls.cuh");
    const auto path = copy("tests/fixtures/kernels/calls.cu");
    for (const char* release : {"12.4", "13.0"}) {
        const Build build = build_file(path, with_flags("-D 'UNUSED=a\\,b' --maxrregcount 40 -Xptxas -O2"), release);
        ASSERT_TRUE(must(run_command({"/bin/sh", {"-c", build.nvcc_command}})).ok()) << build.nvcc_command;
        EXPECT_TRUE(build.cubin == must(read_file(work / "calls.cubin"))) << release;
    }
    const std::string text = must(read_file(path));
    const auto names = [](const Build& build) { return build.kernels.at(2).name; };
    const auto saved_name = names(build_file(path));
    write("calls.cu", "this is not what is being typed");
    EXPECT_EQ(names(build_text(path, text)), saved_name);
}

TEST_F(Compile, AHeaderOfAnotherFolderDoesNotSeeTheSourcesSiblings) {
    write("src/value.h", "#define VALUE 1111\n");
    write("lib/api.h", "#include \"value.h\"\n");
    write("config/value.h", "#define VALUE 2222\n");
    const Build build = build_text(work / "src/k.cu", "#include <api.h>\n" + std::string(stores_value),
                                   with_flags("-I../lib -I ../config"));
    EXPECT_THAT(build.ptx, HasSubstr("2222"));
}

TEST_F(Compile, InlinedCodeLeadsBackToTheUsersLine) {
    const Build build = build_file(fixture("calls.cu"));
    for (const Listing& listing : {ptx_listing(build.ptx, build.snapshot),
                                   sass_listing(must(disassemble(toolkit(), build, Encodings::shown, {})), build)}) {
        const auto source = listing.file_index(build.snapshot.path.string()).value();
        const auto header = listing.file_index(fixture("calls.cuh").string()).value();
        const ListingSection& section = *listing.section_of(kernel_of(build, "inlines"));
        const ListingRow& square = section.rows.at(listing.rows_from(section, {header, 4}).at(0));
        EXPECT_THAT(to_lower(square.text), HasSubstr("mul"));
        EXPECT_EQ(listing.origins[square.origin], (Origin{{header, 4}, {header, 8}, {source, 14}}));
    }
}

TEST_F(Compile, HeadersAndPtxFilesCompileToo) {
    const Build header = build_text(work / "k.CUH", "#pragma once\n__global__ void k(int* out) { *out = 5; }");
    EXPECT_THAT(header.diagnostics, IsEmpty());
    const Build ptx = build_text(work / "k.ptx", header.ptx);
    EXPECT_EQ(ptx.kernels, header.kernels);
    const Listing sass = sass_listing(must(disassemble(toolkit(), ptx, Encodings::shown, {})), ptx);
    const auto store =
        std::ranges::find_if(sass.sections.at(0).rows, [](const auto& row) { return row.text.starts_with("STG"); });
    const int line = sass.line_in(*store, sass.file_index((work / "k.ptx").string()).value());
    EXPECT_THAT(std::string(split_lines(header.ptx).at(static_cast<std::size_t>(line - 1))), HasSubstr("st.global"));

    const Diagnostic error =
        build_text(work / "k.ptx", replace_all(header.ptx, "st.global", "ts.global")).diagnostics.at(0);
    EXPECT_EQ(std::tie(error.file, error.line), std::tuple((work / "k.ptx").string(), line));
    EXPECT_TRUE(build_text(work / "empty.cu", "").ok());
}

TEST_F(Compile, AnOlderVirtualTargetIsHonoured) {
    for (const char* flags : {"-gencode arch=compute_80,code=[sm_90,compute_80] -gencode arch=compute_75,code=sm_75",
                              "-arch=compute_80 -code=sm_90 -t4"}) {
        const Build build = build_text(work / "k.cu", "static_assert(__CUDA_ARCH__ == 800);", with_flags(flags));
        EXPECT_TRUE(build.ok()) << flags;
        EXPECT_THAT(build.nvcc_command, HasSubstr("-cubin -gencode=arch=compute_80,code=sm_90 "));
    }
}

TEST_F(Compile, AHeaderMayBeIncludedBackIntoItself) {
    write("all.cuh", "#pragma once\n#include \"k.cuh\"\n");
    const std::string text = "#pragma once\n#include \"all.cuh\"\n__global__ void k() {}\n";
    EXPECT_THAT(build_file(write("k.cuh", text)).diagnostics, IsEmpty());
    const Build unsaved = build_text(work / "k.cuh", text + "__global__ void more() {}\n");
    EXPECT_THAT(unsaved.diagnostics, IsEmpty());
    EXPECT_EQ(unsaved.kernels.size(), 2);
}

TEST_F(Compile, TheHeadersOfAHostCompilerOutsideUsrAreNotTheUsers) {
    std::string source;
    Config config;
    for (const char* header : {"gcc-12/include/c++/12.3.0/a.h", "env/lib/gcc/x86_64-conda-linux-gnu/12.4.0/include/b.h",
                               "env/x86_64-conda-linux-gnu/sysroot/usr/include/c.h", "include/c++/mine.h"}) {
        const fs::path path = write(header, "// A header.\n");
        config.flags.push_back("-I" + path.parent_path().string());
        source += fmt::format("#include <{}>\n", path.filename().string());
    }
    const Build build = build_text(work / "k.cu", source + "__global__ void k() {}", config);
    ASSERT_TRUE(build.ok()) << build.first_error().message;
    EXPECT_THAT(build.user_headers, ElementsAre(work / "include/c++/mine.h"));
}

TEST_F(Compile, AFailedBuildStillKnowsItsNestedHeaders) {
    write("a.h", "#include \"b.h\"\n");
    write("b.h", "#include \"missing.h\"\n");
    set_variable("TMPDIR", work / "absent");
    EXPECT_EQ(must(identify_toolkit(toolkit().root)).targets, toolkit().targets);
    const Build failed = build_text(work / "k.cu", "#include \"a.h\"\n");
    EXPECT_THAT(failed.user_headers, ElementsAre(work / "a.h", work / "b.h"));
    EXPECT_THAT(failed.watched_paths, testing::Contains(work));
    EXPECT_TRUE(headers_are_unchanged(failed));
    write("missing.h", "");
    EXPECT_FALSE(headers_are_unchanged(failed));
}

TEST_F(Compile, NoUserTextReachesAShell) {
    const std::string attack = fmt::format("`touch {0}/ran`$(touch {0}/ran)", work.string());
    const fs::path folder = work / "a b,'\u00E9\\$(touch ran)`touch ran`";
    write(folder / "in,c/value.h", "#define VALUE (sizeof(TEXT) + sizeof(OTHER))\n");
    write(folder / "tmp/x", "");
    set_variable("TMPDIR", folder / "tmp");
    const Config config{.flags = {"-I", "in,c", "-DOTHER=\"" + attack + '"'},
                        .defines = {{"TEXT", "\"a,'b' " + attack + '"'}}};
    const fs::path path = folder / "-$(touch ran).cu";
    const Build build = build_text(path, "#include <value.h>\n" + std::string(stores_value), config);
    EXPECT_THAT(build.ptx, HasSubstr(std::to_string((2 * attack.size()) + 8)));
    EXPECT_TRUE(ptx_listing(build.ptx, build.snapshot).file_index(path.string()));

    for (const std::string& flag : {"-Xcompiler=" + attack, "-ccbin=" + attack, "-std=" + attack, "--new=" + attack}) {
        EXPECT_THAT(error_of(compile(toolkit(), {path, ""}, {.flags = {flag}})), HasSubstr("is refused")) << flag;
        set_variable("NVCC_APPEND_FLAGS", replace_all(flag, "=", "=\"") + '"');
        EXPECT_THAT(error_of(compile(toolkit(), {path, ""}, {})), HasSubstr("is refused")) << flag;
        set_variable("NVCC_APPEND_FLAGS", "");
    }
    EXPECT_THAT(error_of(compile(toolkit(), {work / "a\"b.cu", ""}, {})), HasSubstr("double quote"));
    EXPECT_FALSE(is_file(work / "ran") || is_file(folder / "ran"));
}

TEST_F(Compile, DiagnosticsLandOnTheUsersLines) {
    write("deep.cuh", "template <class T> __device__ T get(T x) {\n    return x.y;\n}\n#warning from the header\n");
    const Build build = build_text(work / "k.cu",
                                   "\n#include \"deep.cuh\"\n__global__ void k(int* o) { *o = oops; }\n__global__ void "
                                   "j(int* o) { *o = get(1); }\n");
    EXPECT_FALSE(build.ok());
    std::vector<std::tuple<Severity, std::string, int, int>> places;
    places.reserve(build.diagnostics.size());
    for (const auto& d : build.diagnostics)
        places.emplace_back(d.severity, fs::path(d.file).lexically_relative(work), d.line, d.source_line);
    EXPECT_EQ(places, (decltype(places){{Severity::warning, "deep.cuh", 4, 2},
                                        {Severity::error, "k.cu", 3, 3},
                                        {Severity::error, "deep.cuh", 2, 4}}));
    EXPECT_EQ(build.diagnostics.at(1).column, 34);

    const Diagnostic assembly =
        build_text(work / "k.cu", "__global__ void k() {\n    asm(\"nonsense;\");\n}\n").diagnostics.at(0);
    EXPECT_EQ(std::tie(assembly.file, assembly.line, assembly.detail),
              std::tuple((work / "k.cu").string(), 2, "in the PTX: nonsense;"));
}

TEST_F(Compile, AnUnusedFunctionIsWarnedOfAsByNvcc) {
    const Build build = build_text(work / "k.cu", "\nstatic __device__ void idle() {}\n__global__ void k() {}\n");
    ASSERT_EQ(build.diagnostics.size(), 1);
    EXPECT_EQ(build.diagnostics[0].message, "function \"idle\" was declared but never referenced");
    EXPECT_EQ(build.diagnostics[0].line, 2);
}

TEST_F(Compile, FlagsThatDoNotFitAreNamed) {
    const Snapshot empty{work / "k.cu", ""};
    const auto error = [&](std::string_view flags) { return error_of(compile(toolkit(), empty, with_flags(flags))); };
    EXPECT_THAT(error("--nonsense"), HasSubstr("bad_input: nvcc refuses these flags: Unknown option '--nonsense'"));
    EXPECT_THAT(error("-arch sm_80"), HasSubstr("the flags ask for sm_80 but the target is sm_90"));
    EXPECT_THAT(error("other.cu"), HasSubstr("'other.cu' is not an nvcc flag"));
    EXPECT_THAT(error("-maxrregcount"), HasSubstr("needs a value"));
    EXPECT_THAT(error_of(compile(toolkit(), empty, {.target = {61}})),
                HasSubstr("CUDA 13.0 cannot compile for sm_61; it has sm_75"));

    const Build build =
        build_text(empty.path, "", with_flags("-c -o out.o -ptx -MD -MF out.d -G -Werror all-warnings"));
    EXPECT_TRUE(build.ok());
    EXPECT_THAT(build.diagnostics.at(0).message,
                HasSubstr("left out, because Warpbench builds only a cubin for sm_90: -c -o=out.o -ptx"));
    EXPECT_THAT(list_folder(work), IsEmpty());
}

TEST_F(Compile, ARunawayStopsAtALimitAndLeavesNothing) {
    const Snapshot runaway{work / "k.cu", std::string(endless_source)};
    EXPECT_THAT(error_of(compile(toolkit(), runaway, {}, {.limits = {.time = std::chrono::seconds(1)}})),
                testing::ContainsRegex("compile_limit: .* compile time limit of 1 s"));
    EXPECT_THAT(error_of(compile(toolkit(), runaway, {}, {.limits = {.memory = 250 * mebibyte}})),
                HasSubstr("compile_limit: cicc ran out of memory; the limit is 250 MiB"));
    EXPECT_TRUE(eventually([this] { return processes().empty(); }));
    EXPECT_THAT(temporary_files(), IsEmpty());
}

}  // namespace
}  // namespace warpbench::test
