#include "app/gui/window_driver.hpp"
#include "compile/parked/parked_tools.hpp"

namespace warpbench::test {
namespace {

using WindowFootprint = Window;

// Nothing is typed, so each build is one that the window asked for because it saw the change.
TEST_F(WindowFootprint, TheFastPathFollowsFilesFoldersAndLinksThatTheSourceDoesNotName) {
    write("old/size.h", "#define SIZE 1\n");
    write("new/size.h", "#define SIZE 2\n");
    write("first/unused.h", "");
    write("flags.rsp", "-DTIMES=4");
    fs::create_directory_symlink("old", work / "system");
    write("k.warpbench.toml", "[config.default]\nflags = '-Imade/later -Ifirst -isystem system -optf flags.rsp'\n");
    launch(write("k.cu", R"(#include <cfloat>
#include <size.h>
#define ASKED "asked.h"
#if __has_include(ASKED)
#undef TIMES
#define TIMES 16
#endif
#ifndef MORE
#define MORE 0
#endif
__global__ void k(char* o) { __shared__ char s[SIZE * TIMES + MORE]; s[o[0]] = 1; *o = s[o[1]]; }
)"));
    ASSERT_EQ(label("static_shared_bytes"), "4 B");

    const auto expect_size_after = [this](const char* size, const std::function<void()>& change) {
        settle();
        const ParkedTools::Uses& uses = document().builds.parkedTools()->uses();
        const int translated = uses.front_end;
        change();
        waitUntil([&] { return label("static_shared_bytes") == size; });
        EXPECT_GT(uses.front_end, translated) << size;
    };
    expect_size_after("8 B", [this] {
        fs::create_directory_symlink("new", work / "next");
        fs::rename(work / "next", work / "system");
    });
    expect_size_after("12 B", [this] { write("new/size.h", "#define SIZE 3\n"); });
    expect_size_after("24 B", [this] { write("flags.rsp", "-DTIMES=8"); });
    expect_size_after("48 B", [this] { write("asked.h", ""); });
    expect_size_after("148 B", [this] { write("first/float.h", "#define MORE 100\n"); });
    expect_size_after("248 B", [this] { write("made/later/float.h", "#define MORE 200\n"); });

    // The parked preprocessor serves the next edit with what the folders hold now, and an undo comes from the cache.
    settle();
    const int preprocessed = document().builds.parkedTools()->uses().preprocessor;
    goToEndOf("s[o[1]]; }");
    type(" ");
    settle();
    EXPECT_GT(document().builds.parkedTools()->uses().preprocessor, preprocessed);
    EXPECT_EQ(label("static_shared_bytes"), "248 B");
    press("Ctrl+Z");
    settle();
    EXPECT_TRUE(document().builds.shown()->from_cache);
}

}  // namespace
}  // namespace warpbench::test
