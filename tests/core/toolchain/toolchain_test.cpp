#include "harness/installer.hpp"
#include "harness/toolkits.hpp"
#include "toolchain/install.hpp"
#include "toolchain/known_toolkits.hpp"
#include "user/settings.hpp"

#include <algorithm>

namespace warpbench::test {
namespace {

using testing::Contains;
using Toolkits = Sandbox;

ToolkitSet find_in(const std::vector<fs::path>& folders) {
    return find_toolkits(folders);
}

TEST_F(Toolkits, StateTheirVersionsAndTargets) {
    const Toolkit old = toolkit("12.4");
    EXPECT_EQ(release_of(old.cicc.version), "12.4");
    EXPECT_EQ(old.headers.version, "12.4");
    EXPECT_THAT(old.warnings, IsEmpty());
    EXPECT_TRUE(old.supports({50}) && old.supports({90, 'a'}) && !old.supports({100}));
    EXPECT_TRUE(toolkit().supports({100, 'f'}) && !toolkit().supports({70}));
}

TEST_F(Toolkits, AreLookedForInEveryPromisedPlace) {
    ::unsetenv("WARPBENCH_TOOLKITS");
    write_script("on_path/bin/nvcc", "");
    set_variable("PATH", (work / "on_path/bin").string() + ":/usr/bin");
    set_variable("CUDA_HOME", "/home_var");
    set_variable("CUDA_PATH", "/path_var");
    set_variable("CONDA_PREFIX", "/active");
    write(root / "home/.conda/environments.txt", "/registered\n");
    write(root / "home/micromamba/envs/named/x", "");
    write(own_toolkits_folder() / "12.6/x", "");
    const auto candidates = toolkit_candidates(std::vector<fs::path>{"/added"});
    EXPECT_EQ(candidates.front(), work / "on_path");
    EXPECT_THAT(candidates, testing::IsSupersetOf(std::vector<fs::path>{
                                "/home_var", "/path_var", "/active", "/registered", root / "home/micromamba/envs/named",
                                own_toolkits_folder() / "12.6", "/added"}));
    if (is_folder("/usr/local/cuda")) {
        EXPECT_THAT(candidates, Contains("/usr/local/cuda"));
    }
}

TEST_F(Toolkits, ALinkOrAWrapperIsTheSameToolkit) {
    const Toolkit real = toolkit("12.4");
    write_script("wrapper/bin/nvcc", fmt::format("exec '{}' \"$@\"", real.nvcc.path.string()));
    fs::create_symlink(real.root, work / "link");
    const auto set = find_in({work / "wrapper", work / "link", real.root});
    ASSERT_EQ(set.toolkits.size(), 1);
    EXPECT_EQ(set.toolkits[0].root, real.root);
}

TEST_F(Toolkits, AMixedOneWarnsInEveryBuild) {
    const auto mixed = link_toolkit(toolkit("12.4"), work / "mixed");
    fs::remove(mixed / "bin/ptxas");
    fs::create_symlink(toolkit().ptxas.path, mixed / "bin/ptxas");
    const auto found = must(choose_toolkit({}, mixed.string()));
    const auto build = must(compile(found, {work / "k.cu", "__global__ void k() {}"}, {}));
    ASSERT_EQ(build.diagnostics.size(), 1);
    EXPECT_THAT(build.diagnostics[0].message, testing::ContainsRegex("mixes versions: nvcc is 12.4.* ptxas 13.0"));
    EXPECT_THAT(build.tools, Contains(toolkit().ptxas));
    EXPECT_EQ(must(plan_install({.toolkits = {found}, .disassemblers = {}, .problems = {}}, "12.4")).scope,
              InstallScope::whole_toolkit);
}

TEST_F(Toolkits, AreRememberedUntilOneOfTheirFilesChanges) {
    fs::remove_all(cache_folder() / "toolkits");
    const fs::path folder = link_toolkit(toolkit(), work / "cuda");
    EXPECT_FALSE(recall_toolkit(folder));
    const Toolkit first = must(identify_toolkit(folder, {}));
    EXPECT_EQ(recall_toolkit(folder).value().targets, first.targets);
    EXPECT_EQ(recall_toolkit(folder).value().cicc.path, first.cicc.path);

    fs::remove(folder / "bin/ptxas");
    fs::create_symlink(toolkit("12.4").ptxas.path, folder / "bin/ptxas");
    for (int time = 0; time < 2; ++time)
        EXPECT_THAT(must(identify_toolkit(folder, {})).warnings, ElementsAre(HasSubstr("ptxas 12.4")));

    const fs::path record = list_folder(cache_folder() / "toolkits").at(0);
    must(write_file(record, replace_all(must(read_file(record)), "sm_90 ", "")));
    EXPECT_EQ(must(identify_toolkit(folder, {})).targets, first.targets);
}

TEST_F(Toolkits, BorrowOnlyAMatchingDisassembler) {
    const auto bare = link_toolkit(toolkit(), work / "bare");
    const auto folder_of = [](const Toolkit& t) { return t.nvdisasm->path.parent_path().parent_path(); };
    EXPECT_EQ(find_in({bare, folder_of(toolkit("12.4"))}).toolkits.at(0).nvdisasm, std::nullopt);
    EXPECT_EQ(find_in({bare, folder_of(toolkit("12.4")), folder_of(toolkit())}).toolkits.at(0).nvdisasm,
              toolkit().nvdisasm);
}

TEST_F(Toolkits, ABrokenOneIsPassedOverWithItsReason) {
    write_script("broken/bin/nvcc", "exit 1");
    write_script("old/bin/nvcc", "echo 'Cuda compilation tools, release 11.8, V11.8.89'");
    const auto set = find_in({work / "broken", work / "old"});
    EXPECT_THAT(set.problems, ElementsAre(HasSubstr("does not state a version"), HasSubstr("CUDA 11.8")));
    EXPECT_THAT(error_of(choose_toolkit(set, "12.4")),
                HasSubstr("missing_toolkit: CUDA 12.4 was not found. Install it with"));
}

TEST_F(Toolkits, WithoutAHostCompilerTheAdviceIsToInstallThat) {
    const fs::path root = toolkit().root;
    set_variable("PATH", work.string());
    EXPECT_EQ(error_of(choose_toolkit(find_in({root}), "")),
              "missing_toolkit: nvcc needs g++, and none is on PATH. Install g++");
}

using Install = InstallerSandbox;

TEST_F(Install, FetchesOnlyWhatIsMissing) {
    EXPECT_EQ(must(plan_install(installed_toolkits(), "12.4")).scope, InstallScope::nothing);
    const auto plan = must(plan_install(find_toolkits(Settings{}), ""));
    ASSERT_EQ(plan.describe(), "nvdisasm and cuobjdump for CUDA 13.0");
    use_installer(Installer::works);
    std::vector<std::string> steps;
    must(install(plan, [&](std::string_view step) { steps.emplace_back(step); }, {}));
    EXPECT_THAT(steps, Contains("Linking cuda-nvdisasm"));
    EXPECT_THAT(
        must(read_file(work / "arguments")),
        testing::EndsWith("--override-channels -c conda-forge cuda-version=13.0 cuda-nvdisasm cuda-cuobjdump\n"));
    EXPECT_THAT(list_folder(own_toolkits_folder()), ElementsAre(plan.folder()));
    EXPECT_EQ(find_toolkits(Settings{}).toolkits.at(0).nvdisasm->path, plan.folder() / "bin/nvdisasm");
}

TEST_F(Install, LeavesNothingWhenItFailsOrIsCancelled) {
    const InstallPlan plan{"13.0", InstallScope::disassemblers};
    use_installer(Installer::fails);
    EXPECT_THAT(error_of(install(plan, [](std::string_view) {}, {})), HasSubstr("no such package"));
    use_installer(Installer::hangs);
    const std::stop_source stop;
    const auto cancel = [&stop](std::string_view step) {
        std::ignore = step.starts_with("Linking") && stop.request_stop();
    };
    EXPECT_EQ(error_of(install(plan, cancel, stop.get_token())), "cancelled: cancelled");
    // The stand-in makes no nvcc, so this one fails its check.
    use_installer(Installer::works);
    EXPECT_THAT(error_of(install({"13.0", InstallScope::whole_toolkit}, [](std::string_view) {}, {})),
                HasSubstr("no bin/nvcc"));
    EXPECT_THAT(list_folder(own_toolkits_folder()), IsEmpty());
}

TEST_F(Install, AToolkitThatRefusesTheSystemsCompilerGetsOneOfItsOwn) {
    const std::string gcc = find_program("gcc").value();
    const Toolkit real = toolkit();
    const fs::path package = link_toolkit(real, work / "package");
    for (const Tool& tool : {*real.nvdisasm, *real.cuobjdump})
        fs::create_symlink(tool.path, package / "bin" / tool.name);
    write_script("system/gcc", fmt::format(R"(exec '{}' -w -U__GNUC__ -D__GNUC__=99 "$@")", gcc));
    write_script("system/micromamba",
                 fmt::format(R"(if [ "$1" = create ]; then cp -a '{}' "$4"; else ln -s '{}' "$4/bin"; fi)",
                             package.string(), gcc));
    set_variable("PATH", (work / "system").string() + ':' + outside.at("PATH"));

    const InstallPlan plan{"13.0", InstallScope::whole_toolkit};
    std::vector<std::string> steps;
    must(install(plan, [&](std::string_view step) { steps.emplace_back(step); }, {}));
    EXPECT_THAT(steps, Contains(HasSubstr("gets GCC 12 for itself")));
    const Toolkit installed = must(identify_toolkit(plan.folder(), {}));
    const Build build =
        must(compile(installed, {work / "k.cu", "__global__ void k() {}"}, {}, {.cache = std::nullopt}));
    EXPECT_EQ(build.kernels.size(), 1);
}

TEST_F(Install, SaysWhatToGetWhenThereIsNoConda) {
    set_variable("PATH", work);
    EXPECT_THAT(
        error_of(install({"12.4", InstallScope::whole_toolkit}, [](std::string_view) {}, {})),
        testing::ContainsRegex("missing_installer: .*micromamba, mamba or conda.*cuda-version=12.4 .*cuda-nvcc-impl"));
    for (const char* release : {"latest", "12", "11.8", "../x", "12.4.1"}) {
        EXPECT_THAT(error_of(plan_install({}, release)), HasSubstr("bad_input")) << release;
    }
}

}  // namespace
}  // namespace warpbench::test
