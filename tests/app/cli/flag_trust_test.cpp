#include "app/cli/cli.hpp"

namespace warpbench::test {
namespace {

class CliFlagTrust : public CliSandbox<> {
protected:
    std::string error_with(std::string_view flags) const {
        write("k.warpbench.toml", fmt::format("version = 1\n[config.default]\nflags = [{}]\n", flags));
        return cli_error({"build", write("k.cu", "__global__ void k() {}\n"), "--arch", "sm_90"}, 2);
    }
};

TEST_F(CliFlagTrust, AHostMacroThatNamesAResponseFileNeedsTrust) {
    write("options", "X -fplugin=./absent.so\n");
    for (const char* option : {"-D@options", "-U,@options", "-D,@options"})
        EXPECT_THAT(error_with(fmt::format("'-Xcompiler', '{}'", option)), HasSubstr("--trust")) << option;
}

TEST_F(CliFlagTrust, AFlagCannotBorrowAnothersValue) {
    EXPECT_THAT(error_with("'-Iinc', '-Xcompiler', '-WWARPBENCH_VALUE_0'"), HasSubstr("which Warpbench reserves"));
}

}  // namespace
}  // namespace warpbench::test
