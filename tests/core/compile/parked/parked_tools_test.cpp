#include "compile/parked/parked_tools.hpp"

#include "compile/listings.hpp"
#include "compile/parked/preamble.hpp"
#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"

#include <cstring>
#include <fstream>
#include <random>
#include <thread>

namespace warpbench::test {
namespace {

using namespace std::chrono_literals;

std::string text_of(std::span<const Diagnostic> diagnostics) {
    std::string text;
    for (const Diagnostic& each : diagnostics) {
        text += fmt::format("{}:{}:{} from {}: {}: {}\n{}\n", each.file, each.line, each.column, each.source_line,
                            to_string(each.severity), each.message, each.detail);
    }
    return text;
}

/// A line for each row, with its origin.
std::string text_of(const Listing& listing) {
    std::string text;
    for (const ListingSection& section : listing.sections) {
        for (const ListingRow& row : section.rows) {
            text += fmt::format("{} {} {:x} {} {:x} {:x}", section.name, static_cast<int>(row.kind), row.address,
                                trim(before(row.text, "(*")), row.encoding[0], row.encoding[1]);
            for (const auto& [file, line] : listing.origins[row.origin])
                text += fmt::format(" {}:{}", listing.files[file], line);
            text += '\n';
        }
    }
    return text;
}

enum class Served : std::uint8_t { neither, preprocessor, front_end, both };

class Parked : public Sandbox, public testing::WithParamInterface<const char*> {
protected:
    /// Builds both ways, requires the same result, and says which steps the parked tools served.
    Served build(const std::string& text) {
        // A header that was written in the tick of the clock in which a tool starts is not trusted.
        std::this_thread::sleep_for(30ms);
        snapshot.text = text;
        const ParkedTools::Uses& uses = options.parked_tools->uses();
        const int preprocessed = uses.preprocessor;
        const int translated = uses.front_end;
        const int assembled = uses.assembler;
        last = must(compile(kit, snapshot, config, options));
        if (uses.assembler == assembled) ++plainly_assembled;
        const Build plain = must(compile(kit, snapshot, config, {.cache = std::nullopt}));
        SCOPED_TRACE(text);
        EXPECT_TRUE(last.cubin == plain.cubin) << "the machine code or the line table differs";
        EXPECT_EQ(last.ptx, plain.ptx);
        EXPECT_EQ(last.kernels, plain.kernels);
        EXPECT_EQ(last.functions, plain.functions);
        EXPECT_EQ(last.templates, plain.templates);
        EXPECT_EQ(last.user_headers, plain.user_headers);
        EXPECT_EQ(text_of(last.diagnostics), text_of(plain.diagnostics));
        return static_cast<Served>((uses.preprocessor - preprocessed) + (2 * (uses.front_end - translated)));
    }

    static std::string kernel(std::string_view value) {
        return fmt::format("__global__ void k(int* p) {{ *p = {}; }}\n", value);
    }

    /// The processes of this test with `name` in their command.
    std::vector<pid_t> tools(std::string_view name = "") const {
        std::vector<pid_t> found;
        for (const auto& [pid, command] : processes_by_id()) {
            if (contains(before(command, " "), name)) found.push_back(pid);
        }
        return found;
    }

    Toolkit kit = toolkit(GetParam());
    Snapshot snapshot{work / "k.cu", ""};
    Config config;
    CompileOptions options{.cache = std::nullopt, .parked_tools = make_parked_tools()};
    Build last;
    int plainly_assembled = 0;  ///< with the builds that did not get that far
};

INSTANTIATE_TEST_SUITE_P(Cuda, Parked, testing::Values("12.4", "13.0"),
                         [](const auto& info) { return replace_all(info.param, ".", "_"); });

TEST_P(Parked, SeededEditsGiveWhatPlainCompilationGives) {
    write("once.cuh", "#pragma once\n__device__ int from_once() { return __COUNTER__; }\n#define SAVED 3\n");
    write("later.cuh", "#pragma once\n#include \"once.cuh\"\n__device__ int from_later() { return __LINE__; }\n");
    config.flags = {"-std=c++20"};
    const std::string start =
        "// A comment\n#include <cassert>\n/* over\n   lines */ #include <cstdio>\n#include \"once.cuh\"\n";
    // @ is a number that no other line has.
    const std::vector<std::string> lines{
        "__global__ void counter@(int* p) { *p = __COUNTER__ + from_once() + __LINE__; }",
        R"(#pragma push_macro("SAVED")
           #undef SAVED
           #define SAVED @
           __global__ void pushed@(int* p) { *p = SAVED; }
           #pragma pop_macro("SAVED")
           __global__ void popped@(int* p) { *p = SAVED; })",
        "#include \"once.cuh\"",
        "#include \"later.cuh\"\n__global__ void later@(int* p) { *p = from_later(); }",
        "__global__ void asserts@(int* p) { assert(*p > @); printf(\"%s\", __FILE__); }",
        "static __device__ int unused@() { int never; return @; }",
        "namespace { __global__ void hidden@(float* p) { *p /= @; } }\nvoid run@() { hidden@<<<1, 1>>>(nullptr); }",
        R"(template <class T> concept Small@ = sizeof(T) < 8;
           template <Small@ T> __global__ void small@(T* p) { *p = @; }
           template __global__ void small@(int*);)",
        "#if __has_include(\"later.cuh\")\n__constant__ int table@[2] = {@, 1};\n#endif" + std::string(12, '\n'),
        "__global__ void shares@(int* p) { __shared__ int s[@]; s[*p] = 1; *p = [&] { return s[p[1]]; }(); }"};

    std::mt19937 random(static_cast<unsigned>(release_numbers(kit.version).first));
    auto order = lines;
    std::ranges::shuffle(order, random);
    std::vector<std::string> body{kernel("0")};
    for (int edit = 1; edit <= 16; ++edit) {
        const auto anywhere = [&] { return body.begin() + 1 + static_cast<std::ptrdiff_t>(random() % body.size()); };
        if (const auto gone = anywhere(); edit > std::ssize(lines) && gone != body.end()) body.erase(gone);
        body.insert(anywhere(),
                    replace_all(order[static_cast<std::size_t>(edit) % order.size()], "@", std::to_string(edit)));
        EXPECT_EQ(build(start + join(body, "\n")), Served::both);
        EXPECT_TRUE(last.ok()) << text_of(last.diagnostics);
        if (edit % 4 != 0) continue;
        // As in the middle of typing.
        std::string broken = start + join(body, "\n");
        broken.insert(broken.rfind("__global__", start.size() + (random() % broken.size())), "int x = y + ");
        EXPECT_EQ(build(broken), Served::both);
        EXPECT_FALSE(last.ok());
    }
    EXPECT_EQ(tools("cicc").size(), 1);
    EXPECT_EQ(plainly_assembled, 4);
}

TEST_P(Parked, WarningsAboutUnusedFunctionsAndFromHeadersAreKept) {
    write("warns.cuh", "#warning from the header\n__device__ void f() { int idle; }\n");
    for (const char* value : {"1", "2"}) {
        EXPECT_EQ(build("#include \"warns.cuh\"\nstatic __device__ void unused() {}\n" + kernel(value)), Served::both);
        EXPECT_EQ(count(last.diagnostics, Severity::warning), 3) << text_of(last.diagnostics);
    }
}

TEST_P(Parked, PtxasSaysTheSameOfSpillsOfBadAssemblyAndOfAPtxSource) {
    config.flags = {"-maxrregcount=16", "-Xptxas=-warn-spills"};
    build(must(read_file(source_path("tests/fixtures/kernels/register_tile.cu"))));
    EXPECT_GT(last.kernels.at(0).resources.spill_store_bytes, 0);
    const std::string ptx = last.ptx;
    build("__global__ void k() {\n    asm(\"nonsense;\");\n}\n");
    EXPECT_EQ(last.diagnostics.back().line, 2) << text_of(last.diagnostics);
    snapshot.path = work / "k.ptx";
    build(ptx);
    build(replace_all(ptx, "ret;", "nonsense;"));
    EXPECT_FALSE(last.ok());
    EXPECT_EQ(plainly_assembled, 0);
}

TEST_P(Parked, WhatAnIncludedFileCouldTellIsPreprocessedPlainly) {
    for (const char* line : {"#warning here\n", "#pragma once\n", "int level = __INCLUDE_LEVEL__;\n",
                             "bool timed = sizeof __TIME__;\n", "#include_next <cstdio>\n"})
        EXPECT_EQ(build(kernel("1") + line), Served::front_end) << line;
    EXPECT_EQ(build("#line 50\n#include <cstdio>\n" + kernel("__LINE__")), Served::front_end);
    EXPECT_EQ(build("#if 0\n#include <cstdio>\n" + kernel("1") + "#endif\n" + kernel("2")), Served::front_end);
    for (const char* line : {"#include \"missing.h\"\n", "#if 1\n", "#endif\n", "/* open"}) {
        EXPECT_EQ(build(kernel("1") + line), Served::neither) << line;
        EXPECT_FALSE(last.ok());
    }
}

TEST_P(Parked, GuardsFlagsAndOddPathsAreServed) {
    snapshot.path = write("a b/$é `x`.cuh", "");
    snapshot.instances = {"t<2>"};
    const std::string source =
        "#ifndef GUARD\r\n#define GUARD\r\n#ifdef NO\n#include <none>\n#else\n#include <cstdint>\n#endif\n"
        "template <int N> __global__ void t(int* p) { *p = N + VALUE; }\n#endif";
    for (const char* flag : {"-O3", "-G", "-rdc=true", "--use_fast_math"}) {
        config = {.flags = {flag}, .defines = {{"VALUE", std::to_string(std::strlen(flag))}}};
        EXPECT_EQ(build(source), Served::both) << flag;
        EXPECT_EQ(last.kernels.size(), 1);
    }
}

TEST_P(Parked, ItFollowsEditsAmongTheIncludesAndHeadersOnDisk) {
    const fs::path header = write("inc/value.h", "#define VALUE 1111\n");
    config.flags = {"-Iinc"};
    const std::string source = "#include \"value.h\"\n" + kernel("VALUE");
    const auto gives = [&](const std::string& text, const char* value) {
        EXPECT_EQ(build(text), Served::both);
        EXPECT_THAT(last.ptx, HasSubstr(value));
    };
    gives(source, "1111");
    const auto parked = tools();
    gives(source + "\n", "1111");
    EXPECT_EQ(tools(), parked);

    const auto time = fs::last_write_time(header);
    std::ofstream(header) << "#define VALUE 2222\n";
    fs::last_write_time(header, time);
    gives(source, "2222");
    write("value.h", "#define VALUE 3333\n");
    gives(source, "3333");
    fs::remove(work / "value.h");
    gives(source, "2222");
    gives("#include <cuda_fp16.h>\n#define VALUE 4444\n" + kernel("VALUE"), "4444");
}

TEST_P(Parked, EditsOfAnUnsavedHeaderKeepCiccParkedBeforeIt) {
    const fs::path header = write("k.cuh", "");
    std::vector<pid_t> parked;
    for (const char* value : {"1", "2", "3", "4"}) {
        parked = tools("cicc");
        snapshot.headers[header].text = "#include <cstdio>\n" + kernel(value);
        EXPECT_EQ(build("#include \"k.cuh\"\n"), Served::both);
    }
    EXPECT_EQ(tools("cicc"), parked);
}

TEST_P(Parked, ThePreprocessorWaitsAtAnUnsavedHeaderUnlessItsInodeDoesNotTellIt) {
    const fs::path value = write("inc/value.h", "#pragma once\n#define VALUE 1111\n");
    const fs::path later = write("later.cuh", "#include <value.h>\n");
    fs::create_symlink(value, work / "link.h");
    config.flags = {"-Iinc"};
    const std::string source = "#include <cstdio>\n#include \"link.h\"\nint first;\n#include \"later.cuh\"\n";
    const auto gives = [&](const char* number) {
        snapshot.headers[value].text = fmt::format("#pragma once\n#define VALUE {}\n", number);
        snapshot.headers[later].text = "#include <value.h>\n" + kernel("VALUE");
        const Served served = build(source);
        EXPECT_THAT(last.ptx, HasSubstr(number));
        return served;
    };
    EXPECT_EQ(gives("2222"), Served::both);
    const auto parked = tools("cc1plus");
    EXPECT_EQ(gives("3333"), Served::both);
    EXPECT_EQ(tools("cc1plus"), parked);
    EXPECT_TRUE(headers_are_unchanged(last));

    // An editor saves by putting a new file in the old one's place.
    fs::rename(write("inc/new.h", "#define VALUE 9999\n"), value);
    EXPECT_EQ(gives("4444"), Served::both);
    fs::create_hard_link(value, work / "twin.h");
    EXPECT_EQ(gives("5555"), Served::front_end);
}

TEST_P(Parked, CiccIsParkedAfterAllTheHeadersAgainOnceEditsAreBackInTheSource) {
    const std::string start = "#include <cstdio>\n";
    for (const char* above : {"", "\n", "\n\n"}) build(above + start + kernel("1"));
    const auto early = tools("cicc");
    build("\n\n" + start + kernel("2"));
    const auto late = tools("cicc");
    EXPECT_NE(late, early);
    build("\n\n" + start + kernel("3"));
    EXPECT_EQ(tools("cicc"), late);
}

TEST_P(Parked, ItSeesFoldersThatAppearAndHeadersThatGoOrAreMended) {
    config.flags = {"-Igen", "-Iinc"};
    write("inc/v.h", "#define V 1111\n");
    const std::string late_include = "int a;\n#include \"v.h\"\n" + kernel("V");
    build(late_include);
    write("gen/v.h", "#define V 2222\n");
    EXPECT_EQ(build(late_include), Served::both);
    EXPECT_THAT(last.ptx, HasSubstr("2222"));

    const std::string asks = "#if __has_include(\"t.h\")\n#define V 3333\n#endif\n#include <cstdio>\n" + kernel("V");
    write("t.h", "");
    build(asks + "#warning so that nothing is confirmed\n");
    fs::remove(work / "t.h");
    EXPECT_EQ(build(asks), Served::both);
    EXPECT_FALSE(last.ok());

    const std::string by_macro = "#define NAME \"u.h\"\n#include NAME\n" + kernel("1");
    write("u.h", "#if 1\n");
    EXPECT_EQ(build(by_macro), Served::neither);
    write("u.h", "");
    EXPECT_EQ(build(by_macro), Served::both);
}

TEST_P(Parked, AKilledToolIsReplaced) {
    build(kernel("0"));
    for (const char* name : {"cicc", "cc1plus", "gcc", "ptxas"}) {
        ASSERT_EQ(tools(name).size(), contains(name, "gcc") ? 2 : 1);
        ::kill(tools(name).front(), SIGKILL);
        build(kernel("1"));
        EXPECT_EQ(build(kernel("2")), Served::both) << name;
    }
}

TEST_P(Parked, IdleToolsUseNoCpuAndOutliveTheTimeLimit) {
    options.limits.time = 20s;
    build(kernel("1"));
    prepare_for_edits(kit, last, options);
    const auto activity = [this] {
        std::string nanoseconds;
        std::this_thread::sleep_for(1s);
        for (const pid_t pid : tools()) nanoseconds += read_stream(fmt::format("/proc/{}/schedstat", pid));
        return nanoseconds;
    };
    const std::string before = activity();
    EXPECT_EQ(split_lines(before).size(), 5);
    std::this_thread::sleep_for(options.limits.time);
    EXPECT_EQ(activity(), before);
    EXPECT_EQ(build(kernel("2")), Served::both);
}

TEST_P(Parked, NothingIsLeftOfItEvenAfterSigkill) {
    build(kernel("1"));
    options.parked_tools = make_parked_tools();
    EXPECT_TRUE(eventually([this] { return processes().empty(); }));
    EXPECT_THAT(temporary_files(), IsEmpty());

    const auto park_and_die = [this] {
        prepare_for_edits(kit, last, options);
        if (tools().size() == 5) ::kill(::getpid(), SIGKILL);
    };
    EXPECT_EXIT(park_and_die(), testing::KilledBySignal(SIGKILL), "");
    EXPECT_TRUE(eventually([this] { return processes().empty(); })) << join(processes(), "\n");
}

TEST_P(Parked, ARunawayIsCancelledOrStoppedAndTheNextBuildWorks) {
    build(kernel("1"));
    const auto parked = tools();
    const Snapshot endless{snapshot.path, std::string(endless_source)};
    std::stop_source stop;
    const std::jthread canceller([&] {
        eventually([this] { return tools("cicc").size() == 2; });
        // Another build goes on beside it.
        EXPECT_EQ(must(compile(kit, {snapshot.path, kernel("2")}, config, options)).kernels.size(), 1);
        stop.request_stop();
    });
    EXPECT_THAT(error_of(compile(kit, endless, config, options, stop.get_token())), HasSubstr("cancelled"));
    EXPECT_THAT(error_of(compile(kit, endless, config, {{.time = 2s}, std::nullopt, options.parked_tools})),
                HasSubstr("stopped at the compile time limit"));
    EXPECT_TRUE(eventually([&] { return tools() == parked; }));
    EXPECT_EQ(build(kernel("3")), Served::both);
}

TEST_P(Parked, AToolThatCannotBeParkedIsRunPlainlyAndTheCheckSaysWhy) {
    EXPECT_EQ(error_of(check_parked_tools(kit, {})), "no error");
    const fs::path linked = link_toolkit(kit, work / "cuda");
    fs::remove(linked / "bin/gcc");
    write_script(linked / "bin/gcc", fmt::format("unset LD_PRELOAD\nexec {} \"$@\"", host_gcc(kit).string()));
    kit = must(choose_toolkit({}, linked.string()));
    EXPECT_EQ(build(kernel("1")), Served::front_end);
    EXPECT_THAT(error_of(check_parked_tools(kit, {})),
                HasSubstr("the preprocessor cannot be kept running between edits"));
}

TEST_P(Parked, ThePreviewHasTheRowsLabelsAndLinesOfTheDisassembly) {
    for (const char* target : {"75", "90a", kit.version == "12.4" ? "86" : "120"}) {
        config.target = *Target::parse(target);
        for (const char* file : {"kernels/gemv.cu", "kernels/math_flags.cu", "tests/fixtures/kernels/calls.cu",
                                 "tests/fixtures/kernels/sine.cu"}) {
            SCOPED_TRACE(fmt::format("{} for {}", file, target));
            const Build built = build_file(source_path(file), config, kit.version);
            if (contains(file, "gemv")) prepare_for_edits(kit, built, options);
            const auto preview = preview_sass(kit, built, options);
            ASSERT_TRUE(preview);
            EXPECT_EQ(text_of(*preview),
                      text_of(sass_listing(must(disassemble(kit, built, Encodings::shown, options)), built)));
        }
    }
}

TEST_P(Parked, ThereIsNoPreviewOfWhatRawCodeWouldMisstate) {
    build(kernel("1"));
    prepare_for_edits(kit, last, options);
    EXPECT_TRUE(preview_sass(kit, last, options));
    build(
        "__global__ void k(int* p) { asm volatile(\"{ t: .branchtargets a, b; brx.idx %0, t; a: trap; b: }\" :: "
        "\"r\"(*p)); }");
    ASSERT_THAT(must(disassemble(kit, last, Encodings::hidden, options)), HasSubstr("BRX"));
    EXPECT_FALSE(preview_sass(kit, last, options));
    config.flags = {"-rdc=true"};
    build(kernel("1"));
    EXPECT_FALSE(preview_sass(kit, last, options));
}

TEST(Preamble, EndsWithTheLastLeadingIncludeOrTheConditionalsAroundIt) {
    const auto marked = [](std::string source) {
        const auto preamble = parked::preamble_of(source);
        return source.insert(preamble.length, '|' + preamble.reopening + '|');
    };
    EXPECT_EQ(marked("int a;\n#include <a>\n"), "||int a;\n#include <a>\n");
    EXPECT_EQ(marked("#include <a> // /*\n#define N 1\n"), "#include <a> // /*\n||#define N 1\n");
    EXPECT_EQ(marked("#include \\\n\"/*\"\n/*\n#include <b>\n*/\n"), "#include \\\n\"/*\"\n||/*\n#include <b>\n*/\n");
    EXPECT_EQ(marked("#if A\n#include <a>\n#endif\n#if B\n#endif\n"), "#if A\n#include <a>\n#endif\n||#if B\n#endif\n");
    EXPECT_EQ(marked("#if A\n#else\n#include <a>\nint a;\n"), "#if A\n#else\n#include <a>\n|#if 0\n#else\n|int a;\n");
    EXPECT_EQ(marked("#endif\n#include <a>"), "||#endif\n#include <a>");
}

}  // namespace
}  // namespace warpbench::test
