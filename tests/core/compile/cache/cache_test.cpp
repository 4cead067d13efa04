#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"
#include "support/hash.hpp"

namespace warpbench::test {
namespace {

class Cache : public Sandbox {
protected:
    Cache() { write("include/value.h", "#define VALUE 1111\n"); }

    Build build() const { return must(compile(tools, snapshot, config)); }

    /// Checks that what was just changed is a miss, and is then cached itself.
    Build expect_miss() const {
        Build fresh = build();
        EXPECT_FALSE(fresh.from_cache);
        // A header written in the very tick that the compile starts in is not trusted, so the second try may be the one
        // kept.
        EXPECT_TRUE(build().from_cache || build().from_cache);
        return fresh;
    }

    Toolkit tools = toolkit();
    Snapshot snapshot{work / "k.cu",
                      "#include \"value.h\"\n__global__ void k(int* out) { int unused; *out = VALUE; }\n"};
    Config config{.flags = {"-Iinclude"}};
};

TEST_F(Cache, AHitEqualsTheBuildItself) {
    const Build fresh = expect_miss();
    const Build hit = build();
    EXPECT_TRUE(hit.from_cache && hit.cubin == fresh.cubin && hit.ptx == fresh.ptx);
    EXPECT_EQ(hit.kernels, fresh.kernels);
    EXPECT_EQ(hit.tools, fresh.tools);
    EXPECT_EQ(hit.diagnostics.size(), 1);
    EXPECT_EQ(hit.diagnostics, fresh.diagnostics);

    const std::string original = std::exchange(snapshot.text, snapshot.text + "// edited\n");
    expect_miss();
    snapshot.text = original;
    EXPECT_TRUE(build().from_cache);
}

TEST_F(Cache, AChangedHeaderIsAMissEvenWithItsOldSizeAndTime) {
    expect_miss();
    const auto time = fs::last_write_time(work / "include/value.h");
    fs::last_write_time(write("include/value.h", "#define VALUE 2222\n"), time);
    EXPECT_THAT(expect_miss().ptx, HasSubstr("2222"));
}

TEST_F(Cache, ANewHeaderThatHidesAnotherIsAMiss) {
    expect_miss();
    write("value.h", "#define VALUE 3333\n");
    EXPECT_THAT(expect_miss().ptx, HasSubstr("3333"));
}

TEST_F(Cache, HidingIsNoticedHoweverTheHeaderWasNamed) {
    snapshot.text = "#define NAME <value.h>\n#include NAME\n__global__ void k(int* out) { *out = VALUE; }\n";
    config.flags = {"-isystem", "include", "-Ifirst"};
    set_variable("CPATH", work / "second");
    expect_miss();
    write("second/value.h", "#define VALUE 2222\n");
    EXPECT_THAT(expect_miss().ptx, HasSubstr("2222"));
    write("first/value.h", "#define VALUE 3333\n");
    EXPECT_THAT(expect_miss().ptx, HasSubstr("3333"));
}

TEST_F(Cache, EveryPartOfTheConfigIsInTheKey) {
    expect_miss();
    config.flags.emplace_back("-G");
    expect_miss();
    config.defines.emplace("A", "1");
    expect_miss();
    config.target = {80};
    expect_miss();
    write("extra.rsp", "-DB=1");
    config.flags.emplace_back("-optf=extra.rsp");
    expect_miss();
    write("extra.rsp", "-DB=2");
    expect_miss();
}

TEST_F(Cache, AnNvccVariableIsAMissAndIsMentioned) {
    expect_miss();
    set_variable("NVCC_APPEND_FLAGS", "-w");
    EXPECT_THAT(expect_miss().diagnostics,
                ElementsAre(Diagnostic{Severity::note, "NVCC_APPEND_FLAGS adds these flags: -w"}));
    set_variable("NVCC_CCBIN", "g++");
    expect_miss();
}

TEST_F(Cache, AReplacedToolIsAMiss) {
    tools = must(choose_toolkit({}, link_toolkit(toolkit("12.4"), work / "toolkit").string()));
    expect_miss();
    fs::remove(work / "toolkit/bin/ptxas");
    fs::create_symlink(toolkit().ptxas.path, work / "toolkit/bin/ptxas");
    expect_miss();
}

TEST_F(Cache, ADamagedEntryIsAMiss) {
    const Build fresh = expect_miss();
    const fs::path entry = list_folder(list_folder(DiskCache().folder()).at(0)).at(0);
    std::string flipped = must(read_file(entry));
    flipped[flipped.size() / 2] ^= 1;
    for (const std::string& damaged : {flipped, flipped.substr(0, 100), std::string()}) {
        write(entry, damaged);
        EXPECT_TRUE(expect_miss().cubin == fresh.cubin);
    }
}

TEST_F(Cache, CodeThatReadsTheClockIsNotKept) {
    snapshot.text += "__device__ char built[] = __TIME__;\n";
    build();
    EXPECT_FALSE(build().from_cache);
}

TEST_F(Cache, AFolderThatCannotBeMadeOnlyCostsTime) {
    set_variable("XDG_CACHE_HOME", write("a_file", ""));
    EXPECT_TRUE(build().ok());
}

TEST_F(Cache, StaysWithinItsCapacity) {
    const DiskCache cache(work / "small", 64 * 1024ULL);
    // Entries are compressed, so these must not repeat themselves.
    std::string bytes;
    for (int i = 0; i < 60; ++i) bytes += hash_of(std::to_string(i));
    for (int i = 0; i < 400; ++i) cache.store(hash_of(std::to_string(i)), bytes);
    std::uintmax_t total = 0;
    for (const auto& entry : fs::recursive_directory_iterator(cache.folder()))
        total += entry.is_regular_file() ? entry.file_size() : 0;
    EXPECT_LE(total, 64 * 1024);
    EXPECT_GT(total, 32 * 1024);
}

}  // namespace
}  // namespace warpbench::test
