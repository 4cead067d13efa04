#include "app/cli/cli.hpp"
#include "harness/cmake_project.hpp"

namespace warpbench::test {
namespace {

/// Debian's nvidia-cuda-toolkit, laid out under the sandbox with the parts of CUDA 12.4. A script in usr/bin starts the
/// real nvcc, whose profile names no include folder: the headers are among the system's.
class DebianToolkit : public CliSandbox<> {
protected:
    DebianToolkit() {
        const Toolkit parts = toolkit("12.4");
        const fs::path libraries = usr / "lib/x86_64-linux-gnu";
        write_script(usr / "bin/nvcc", fmt::format("exec {}/bin/nvcc \"$@\"", own.string()));
        write_script(own / "bin/gcc",
                     fmt::format("exec {} -idirafter {}/include \"$@\"", host_gcc(parts).string(), usr.string()));
        copy_nvcc(parts, own / "bin");
        fs::create_symlink(parts.cicc.path, own / "bin/cicc");
        fs::create_symlink(parts.cicc.path.parent_path().parent_path() / "libdevice", own / "libdevice");
        write(own / "bin/nvcc.profile", fmt::format("NVVMIR_LIBRARY_DIR = {0}/libdevice\nPATH += {0}/bin:\n"
                                                    "LIBRARIES =+ $(_SPACE_) -L{1}/stubs -L{1}\n",
                                                    own.string(), libraries.string()));
        fs::create_symlink(parts.ptxas.path, usr / "bin/ptxas");
        for (const Tool& tool : {parts.nvdisasm.value(), parts.cuobjdump.value()})
            write_script(usr / "bin" / tool.name, fmt::format("exec '{}' \"$@\"", tool.path.string()));
        fs::create_symlink(parts.headers.path, usr / "include");
        must(make_folder(libraries));
        fs::create_symlink(parts.headers.path / "../lib/libcudadevrt.a", libraries / "libcudadevrt.a");
        set_variable("PATH", (usr / "bin").string() + ':' + outside.at("PATH"));
        set_variable("WARPBENCH_TOOLKITS", usr);
    }

    const fs::path usr = root / "usr";
    const fs::path own = usr / "lib/nvidia-cuda-toolkit";
};

TEST_F(DebianToolkit, IsWholeAndItsHeadersAreNotForeign) {
    const json found = cli_json({"toolkits"}).at("toolkits").at(0);
    EXPECT_EQ((json{found["root"], found["nvdisasm"], found["tools"]["headers"]["version"]}),
              (json{own, usr / "bin/nvdisasm", "12.4"}));
    write("k.cu", "#include <cuda_fp16.h>\n__global__ void k(half* p) { *p = 1; }\n");
    // The system's folder, which every build searches, is named here because it is not the real /usr/include.
    const auto built = cli({"build", "k.cu", "--flags=-I" + (usr / "include").string()});
    EXPECT_TRUE(built.ok());
    EXPECT_EQ(built.errors, "");
}

TEST_F(DebianToolkit, IsChosenByADatabaseThatNamesItsScript) {
    write("k.cu", "__global__ void k() {}\n");
    write("compile_commands.json",
          json::array({{{"directory", work}, {"file", "k.cu"}, {"command", (usr / "bin/nvcc").string() + " -c k.cu"}}})
              .dump());
    set_variable("WARPBENCH_TOOLKITS", fmt::format("{}:{}:{}", toolkit().root.string(), own.string(), usr.string()));
    EXPECT_EQ(cli_json({"build", "k.cu"})["toolkit"], "12.4");

    set_variable("WARPBENCH_TOOLKITS", toolkit().root);
    EXPECT_THAT(cli({"build", "k.cu", "--emit", "ptx"}).errors, HasSubstr("add its folder to use it"));
    cli_json({"toolkits", "add", usr});
    EXPECT_EQ(cli_json({"build", "k.cu"})["toolkit"], "12.4");
}

TEST_F(DebianToolkit, LinksTheDeviceRuntime) {
    use_fake_gpu();
    write("k.cu", "__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }\n");
    write("k.warpbench.toml", "[launch.only]\nkernel = 'parent'\ngrid = 1\nblock = 1\n");
    EXPECT_EQ(cli_json({"run", "k.cu", "--flags=-rdc=true"})["measurements"].at(0)["linked"], true);
}

/// A stand-in GPU of any target, with CUDA 13.0 as the default and 12.4 beside it.
class OtherGpus : public CliSandbox<> {
protected:
    OtherGpus() {
        use_fake_gpu();
        write("k.cu", "__global__ void k() {}\n");
        write("k.warpbench.toml", "[launch.only]\nkernel = 'k'\ngrid = 1\nblock = 1\n");
    }

    json how_it_runs(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), "run");
        const json report = cli_json(arguments);
        const json& measured = report.at("measurements").at(0);
        return {measured["arch"], measured["loaded_as"]};
    }

    json gpu_check() const {
        const json checks = cli_json({"doctor"}).at("checks");
        return *std::ranges::find_if(checks, [](const json& check) { return check["id"] == "gpu"; });
    }

    const std::string with_ptx = "-gencode=arch=compute_80,code=[sm_80,compute_80]";
    const std::string hopper_only = "-gencode=arch=compute_90a,code=sm_90a";
};

TEST_F(OtherGpus, ANewerOneGetsTheTargetThatItCanRun) {
    run_tool(toolkit().nvcc.path, {with_ptx, hopper_only, "-gencode=arch=compute_89,code=sm_89", "-fatbin", "k.cu"},
             work);
    const std::string flags = fmt::format("--flags={} {}", with_ptx, hopper_only);
    set_variable("FAKE_CUDA_ARCH", "100");
    EXPECT_EQ(how_it_runs({"k.cu", flags}), json({"sm_80", "ptx_jit"}));
    EXPECT_EQ(how_it_runs({"k.fatbin"}), json({"sm_80", "ptx_jit"}));
    set_variable("FAKE_CUDA_ARCH", "90");
    EXPECT_EQ(how_it_runs({"k.cu", flags}), json({"sm_90a", "cubin"}));
}

TEST_F(OtherGpus, NoTargetIsAdvisedThatWouldBeRefused) {
    run_tool(toolkit().nvcc.path, {hopper_only, "-fatbin", "k.cu"}, work);
    set_variable("FAKE_CUDA_ARCH", "120");
    EXPECT_THAT(cli_error({"run", "k.cu", "--arch", "90a"}, 3), testing::EndsWith("; build for sm_120"));
    EXPECT_THAT(cli_error({"run", "k.cu", "--arch", "90a", "--toolkit", "12.4"}, 3),
                testing::EndsWith("CUDA 12.4 has no sm_120. CUDA 13.0 has sm_120: choose it with --toolkit 13.0"));
    EXPECT_THAT(cli_error({"run", "k.fatbin"}, 3), HasSubstr("compile the file's source again"));
}

TEST_F(OtherGpus, AnOlderOneGetsTheToolkitThatHasItsTarget) {
    set_variable("FAKE_CUDA_ARCH", "70");
    EXPECT_EQ(how_it_runs({"k.cu"}), json({"sm_70", "cubin"}));
    EXPECT_EQ(how_it_runs({"k.cu", "--arch", "70"}), json({"sm_70", "cubin"}));
    EXPECT_THAT(cli({"build", "k.cu"}).errors, HasSubstr("CUDA 12.4 is used, because the default, CUDA 13.0, cannot"));
    EXPECT_THAT(cli_error({"run", "k.cu", "--toolkit", "13.0"}, 3), HasSubstr("--toolkit 12.4"));
    // A check gives the same answer on every machine.
    EXPECT_THAT(cli_error({"check", "k.cu", "--arch", "70", "--budget", "spills=0"}, 2), HasSubstr("--toolkit 12.4"));

    const json with_both = gpu_check();
    EXPECT_EQ(with_both["status"], "warning");
    EXPECT_THAT(with_both["message"].get<std::string>(), HasSubstr("are built with CUDA 12.4 for sm_70"));
    set_variable("WARPBENCH_TOOLKITS", toolkit().root);
    const json alone = gpu_check();
    EXPECT_EQ(alone["status"], "missing");
    EXPECT_THAT(alone["message"].get<std::string>(), HasSubstr("toolkits install 12.9"));
}

using OtherToolkits = CliSandbox<>;

TEST_F(OtherToolkits, OneThatBuildsAFailingFileIsOffered) {
    write("old.cu", "__global__ void k() {}\nvoid run() { k<<<1, 32>>>(); cudaThreadSynchronize(); }\n");
    const auto failed = cli({"build", "old.cu"});
    EXPECT_EQ(failed.status.code, 1);
    EXPECT_THAT(failed.errors, HasSubstr("note: CUDA 12.4 builds this: choose it with --toolkit 12.4\n"));
    // CUDA 12.4 cannot take its place for a target that it lacks.
    EXPECT_THAT(cli({"build", "old.cu", "--arch", "sm_100"}).errors, Not(HasSubstr("builds this")));

    write("wrong.cu", "__global__ void k() { nothing(); }\n");
    EXPECT_THAT(cli({"build", "wrong.cu"}).errors, Not(HasSubstr("builds this")));
    write("k.cu", "__global__ void k() {}\n");
    EXPECT_THAT(
        cli_error({"build", "k.cu", "--toolkit", "12.4", "--flags=-Ofc=max -static-global-template-stub=true"}, 2),
        HasSubstr("CUDA 13.0 builds this"));
}

TEST_F(OtherToolkits, EachPackageWhoseHeadersAreForeignIsNamed) {
    write("other/cuda_runtime_api.h", "#define CUDART_VERSION 13000\n");
    write("other/cusparse.h", "too_new x;\n");
    write("other/nccl.h", "");
    write("both.cu", "#include <cusparse.h>\n#include <nccl.h>\n");
    const auto packages = [this] {
        std::vector<std::string> names;
        const json report = cli_json({"build", "both.cu", "--toolkit", "12.4", "--flags=-Iother"}, 1);
        for (const json& diagnostic : report.at("diagnostics")) {
            if (diagnostic["severity"] == "warning") names.push_back(diagnostic["package"]);
        }
        return names;
    };
    EXPECT_THAT(packages(), ElementsAre("libcusparse-dev", "nccl"));
    write("other/cusparse.h", "#error too new\n");
    EXPECT_THAT(packages(), ElementsAre("libcusparse-dev"));
}

}  // namespace
}  // namespace warpbench::test
