#include "app/gui/window_driver.hpp"

#include <QComboBox>

namespace warpbench::test {
namespace {

class BuildChoices : public Window {
protected:
    std::string macro(const std::string& name) { return document().builds.shown()->options.macros.at(name); }

    std::string messages() {
        std::string all;
        for (const Diagnostic& diagnostic : document().builds.diagnostics()) all += diagnostic.message + '\n';
        return all;
    }

    const fs::path source = write("k.cu", "__global__ void k() {}\n");
};

TEST_F(BuildChoices, TheTargetAndTheDatabaseEntryFollowEachOther) {
    write("compile_commands.json", R"([{"directory": ".", "file": "k.cu", "command": "nvcc -DN=1 -arch=sm_80 k.cu"},
                                       {"directory": ".", "file": "k.cu", "command": "nvcc -DN=2 -arch=sm_90 k.cu"},
                                       {"directory": ".", "file": "k.cu", "command": "nvcc -DN=3 -arch=sm_90 k.cu"},
                                       {"directory": ".", "file": "k.cu", "command": "nvcc -DN=4 -arch=sm_70 k.cu"}])");
    launch(source);
    EXPECT_EQ(macro("N"), "2");
    EXPECT_THAT(messages(), HasSubstr("CUDA 13.0 has no sm_70"));
    pick("Target", "sm_80");
    settle();
    EXPECT_EQ(macro("N"), "1");

    pick("Entry of the compile database", "3: -DN=3 -arch=sm_90");
    settle();
    EXPECT_EQ(macro("N"), "3");
    EXPECT_EQ(named<QComboBox>("Target").currentText(), "sm_90");
    pick("Target", "sm_80");
    settle();
    EXPECT_EQ(macro("N"), "1");
}

TEST_F(BuildChoices, AMakefileWithoutADatabaseIsMentioned) {
    write("Makefile", "");
    launch(source);
    EXPECT_THAT(messages(), HasSubstr("no compile_commands.json was found"));
}

TEST_F(BuildChoices, AToolkitThatBuildsAFailingFileIsOffered) {
    launch(write("old.cu", "__global__ void k() {}\nvoid run() { cudaThreadSynchronize(); }\n"));
    ASSERT_TRUE(document().builds.hasFailed());
    waitUntil([this] { return hasButton("Use CUDA 12.4"); });
    clickButton("Use CUDA 12.4");
    settle();
    EXPECT_EQ(document().builds.shown()->toolkit_version, "12.4");
    EXPECT_FALSE(hasButton("Use CUDA 12.4"));
}

TEST_F(BuildChoices, EachPackageOfForeignHeadersIsOffered) {
    write("other/cuda_runtime_api.h", "#define CUDART_VERSION 11080\n");
    write("other/cusparse.h", "");
    write("other/nccl.h", "");
    write("both.warpbench.toml", "[config.default]\ntoolkit = '12.4'\nflags = '-Iother'\n");
    launch(write("both.cu", "#include <cusparse.h>\n#include <nccl.h>\n"));
    EXPECT_TRUE(hasButton("Install libcusparse-dev"));
    EXPECT_TRUE(hasButton("Install nccl"));
}

TEST_F(BuildChoices, AnOlderGpuGetsTheToolkitThatHasItsTarget) {
    use_fake_gpu();
    set_variable("FAKE_CUDA_ARCH", "70");
    launch(source);
    EXPECT_EQ(named<QComboBox>("Toolkit").currentText(), "CUDA 12.4");
    EXPECT_EQ(document().builds.shown()->config.target, Target{70});
}

}  // namespace
}  // namespace warpbench::test
