#include "app/cli/cli.hpp"
#include "compile/flags/flag_table.hpp"
#include "harness/cmake_project.hpp"
#include "support/shell_words.hpp"

namespace warpbench::test {
namespace {

/// A kernel with N integers of shared memory, in a project whose commands run in a build folder.
class DatabaseSandbox : public CliSandbox<> {
protected:
    DatabaseSandbox() { must(make_folder(build_folder)); }

    void write_commands(std::initializer_list<std::string> commands) const {
        json entries = json::array();
        for (const std::string& command : commands)
            entries.push_back({{"directory", build_folder}, {"file", "../k.cu"}, {"command", command + " ../k.cu"}});
        write(build_folder / "compile_commands.json", entries.dump());
    }

    int integers(std::vector<std::string> options = {}) const {
        options.insert(options.begin(), {"build", source});
        return cli_json(options).at("kernels").at(0).at("static_shared_bytes").get<int>() / 4;
    }

    std::string messages(std::vector<std::string> options = {}) const {
        options.insert(options.begin(), {"build", source, "--emit", "ptx"});
        return cli(options).errors;
    }

    const fs::path build_folder = work / "my project/build";
    const std::string kernel =
        "__global__ void k(int* p) { __shared__ int s[N]; s[*p] = 1; __syncthreads(); *p = s[1]; }\n";
    const std::string source = write("my project/k.cu", kernel);
};

using DatabaseEntries = DatabaseSandbox;

TEST_F(DatabaseEntries, EachTargetIsBuiltWithItsOwn) {
    write_commands({"nvcc -DN=8 -arch=sm_80 -c", "nvcc -DN=512 -arch=sm_90 -c"});
    EXPECT_EQ(integers({"--arch", "sm_90"}), 512);
    EXPECT_EQ(integers({"--arch", "sm_80"}), 8);
    // A target with no entry takes the nearest.
    EXPECT_EQ(integers({"--arch", "sm_86"}), 8);
    EXPECT_EQ(integers({"--flags=-arch=sm_90a"}), 512);

    for (std::vector<std::string> check : {std::vector<std::string>{}, {"--arch", "80,90"}}) {
        check.insert(check.begin(), {"check", source, "--budget", "shared=1024"});
        const json failures = cli_json(check, 1).at("failures");
        ASSERT_EQ(failures.size(), 1);
        EXPECT_EQ((json{failures[0]["arch"], failures[0]["value"]}), (json{"sm_90", 2048}));
    }
    const json points = cli_json({"sweep", source, "--arch", "80,90"}).at("points");
    EXPECT_EQ((json{points[0]["kernels"][0]["static_shared_bytes"], points[1]["kernels"][0]["static_shared_bytes"]}),
              (json{32, 2048}));
    EXPECT_EQ(points[0]["config_flags"], "-DN=8 -arch=sm_80");

    use_fake_gpu();
    set_variable("FAKE_CUDA_ARCH", "80");
    EXPECT_EQ(integers(), 8);
}

TEST_F(DatabaseEntries, EachHasItsOwnToolkit) {
    write_commands({toolkit("12.4").nvcc.path.string() + " -DN=8 -arch=sm_70",
                    toolkit().nvcc.path.string() + " -DN=16 -arch=sm_100"});
    const json report = cli_json({"check", source, "--budget", "shared=1024"});
    EXPECT_EQ(report["targets"], json({"sm_70", "sm_100"}));
}

TEST_F(DatabaseEntries, ThoseThatDifferInMacrosAreOfferedAndRepeatsAreNot) {
    write_commands({"nvcc -O3 -DN=8 -o a.o", "nvcc -O3 -DN=8 -o b.o", "gcc -E -DN=1", "nvcc -O3 -DN=16"});
    EXPECT_THAT(messages(), testing::AllOf(HasSubstr("has 2 entries for k.cu, and this is entry 1"),
                                           HasSubstr("--database-entry N"), HasSubstr("    2: -DN=16\n")));
    const json second = cli_json({"build", source, "--database-entry", "2"});
    EXPECT_EQ(second["kernels"][0]["static_shared_bytes"], 64);
    EXPECT_EQ(second["compile_commands"]["entry_number"], 2);
    EXPECT_EQ(second["compile_commands"]["entries"], json({"-DN=8", "-DN=16"}));
    const json pair = cli_json({"compare", source, "--b-database-entry", "2", "--no-causes"})["pairs"].at(0);
    EXPECT_EQ((json{pair["a"]["static_shared_bytes"], pair["b"]["static_shared_bytes"]}), (json{32, 64}));
    EXPECT_THAT(cli_error({"build", source, "--database-entry", "3"}, 2), HasSubstr("no entry 3"));

    write_commands({"nvcc -DN=8", "nvcc -optf gone.rsp"});
    EXPECT_THAT(messages(), HasSubstr("warning: one of the file's entries is left out"));
}

TEST_F(DatabaseEntries, EachThatMayBeBuiltNeedsTrust) {
    write_script(build_folder / "g++", fmt::format("touch '{}/ran'\nexec g++ \"$@\"", work.string()));
    write_commands({"nvcc -DN=8 -arch=sm_90", "nvcc -DN=16 -arch=sm_80 -ccbin ./g++"});
    EXPECT_EQ(integers({"--arch", "sm_90"}), 8);
    EXPECT_THAT(cli_error({"check", source, "--budget", "shared=1024"}, 2), HasSubstr("untrusted"));
    EXPECT_EQ(cli_json({"sweep", source, "--arch", "80,90"})["points"][0]["status"], "untrusted");
    EXPECT_FALSE(is_file(work / "ran"));
    EXPECT_EQ(integers({"--arch", "sm_90", "--trust"}), 8);
    EXPECT_THAT(messages({"--arch", "sm_80"}), Not(HasSubstr("trust")));
}

TEST_F(DatabaseEntries, ATargetThatTheToolkitLacksIsNamedAndAnotherToolkitBuildsIt) {
    write_commands({"nvcc -DN=8 -gencode=arch=compute_70,code=sm_70 -gencode=arch=compute_86,code=sm_86"});
    EXPECT_THAT(messages(), HasSubstr("CUDA 13.0 has no sm_70, so that target is left out\n    CUDA 12.4 has sm_70"));
    write_commands({"nvcc -DN=8 -arch=sm_70"});
    EXPECT_THAT(messages(), HasSubstr("CUDA 13.0 has no sm_70"));
    EXPECT_EQ(cli_json({"build", source, "--toolkit", "12.4"})["arch"], "sm_70");
}

using DatabaseFlags = DatabaseSandbox;

TEST_F(DatabaseFlags, WhatNvccBuildsIsBuiltAndNeedsNoTrust) {
    write(source, "#if __has_include(\"size.h\")\n#include \"size.h\"\n#endif\n" + kernel);
    write(build_folder / "gen/size.h", "#define N 8\n");
    write(build_folder / "other/size.h", "#define N 16\n");
    const std::string forward = "-forward-unknown-to-host-compiler ";
    for (const std::string& flags : {
             forward + "-isystemgen --param=ssp-buffer-size=4 -static-libstdc++ -static-libgcc -no-pie -pthread "
                       "-fstack-clash-protection -Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=2 -O2 -no-canonical-prefixes "
                       "-fno-plt",
             forward + "-iquotegen -faligned-new -ggdb3 -march=x86-64 -Wl,-z,now",
             std::string("--brief-diagnostics true -Xcompiler -isystem,gen -Xcompiler --param,ssp-buffer-size=4 -pg"),
             std::string("-Iother -Xcompiler=-I -Xcompiler=gen -Xcompiler -MMD,-MF,k.d"),
             std::string("-Xcompiler -idirafter,gen -Xcudafe --diag_suppress=177,--diag_suppress=550 "
                         "--compiler-options \"'-fPIC'\" -Xptxas -dlcm,ca,--suppress-stack-size-warning"),
             std::string("-Xcompiler -imacros,other/size.h"),
             std::string("-DN=16 -Xcompiler -D,N=8"),
         }) {
        SCOPED_TRACE(flags);
        auto words = must(split_shell_words(flags + " -arch=sm_90 -cubin -o k.cubin ../k.cu"));
        run_tool(toolkit().nvcc.path, words, build_folder);
        write_commands({"nvcc " + flags + " -arch=sm_90 -c"});
        const json pairs = cli_json({"compare", source, build_folder / "k.cubin", "--no-causes"}).at("pairs");
        EXPECT_EQ(pairs.at(0)["code_verdict"], "identical");
    }
}

TEST_F(DatabaseFlags, AnUnknownOptionIsLeftToNvccOnceItIsTrusted) {
    write_commands({"nvcc -forward-unknown-to-host-compiler -DN=8 --no-warnings -c"});
    EXPECT_THAT(cli_error({"build", source}, 2), HasSubstr("untrusted"));
    EXPECT_EQ(integers({"--trust"}), 8);
}

TEST_F(DatabaseFlags, EveryOptionInTheHelpOfNvccIsKnown) {
    for (const char* release : {"12.4", "13.0"}) {
        const std::string help = run_tool(toolkit(release).nvcc.path, {"--help"}, work);
        int options = 0;
        for (const auto line : split_lines(help)) {
            const auto name = before(line, " ");
            const bool only_informs = name == "--help" || name == "--version" || name.starts_with("--list-");
            if (!name.starts_with("--") || only_informs || !contains(line, "(-")) continue;
            ++options;
            const FlagSyntax* syntax = find_flag_syntax(name);
            ASSERT_NE(syntax, nullptr) << name;
            // The help does not show the values of these two.
            if (name == "--dependency-output" || name == "--qpp-config") continue;
            EXPECT_EQ(syntax->value == FlagSyntax::none, trim(after(line, " ")).starts_with("(-")) << name;
        }
        EXPECT_GT(options, 100);
    }
}

TEST_F(DatabaseFlags, ThoseOfClangAreTranslated) {
    write(source, "static_assert(__cplusplus == STANDARD);\n" + kernel);
    write(build_folder / "pch.hxx", "constexpr int N = 8;\n");
    write(build_folder / "first.rsp", "-std=c++20 -DSTANDARD=202002 -DN=8\n");
    write_commands({"clang++ @first.rsp -x cuda -c"});
    EXPECT_EQ(integers(), 8);
    for (const char* flags : {
             "-std=gnu++2a -DSTANDARD=202002 -Xclang -include-pch -Xclang pch.hxx.pch -Xclang -include -Xclang pch.hxx",
             "--std=c++1y --define-macro=STANDARD=201402 -include-pch pch.hxx.gch --offload-arch=sm_80,gfx90a",
             "-std=c++2b -Wp,-DSTANDARD=202002,-DN=8 -include-pch gone.pch -Xarch_host -DN=1 -idirafter gen",
         }) {
        write_commands({fmt::format("clang++ -x cuda {} -c", flags)});
        EXPECT_EQ(integers(), 8) << flags;
    }
}

using NoDatabase = DatabaseSandbox;

TEST_F(NoDatabase, IsMentionedOnlyWhereThereIsABuildSystem) {
    write(source, "#define N 8\n" + kernel);
    EXPECT_EQ(messages(), "");

    const fs::path makefile = write("Makefile", "k.o: k.cu\n\tnvcc --use_fast_math -c k.cu\n");
    EXPECT_EQ(messages(), fmt::format("note: no compile_commands.json was found, so the flags of {} are not used. Make "
                                      "one with `bear -- make -B`\n",
                                      makefile.string()));
    write("my project/CMakeLists.txt", "project(k CUDA)\n");
    EXPECT_THAT(messages(), HasSubstr("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"));
    EXPECT_EQ(messages({"--compile-commands", "none"}), "");

    write(build_folder / "compile_commands.json",
          R"([{"directory": ".", "file": "old.cu", "command": "nvcc old.cu"}])");
    EXPECT_THAT(messages(), HasSubstr("compile_commands.json has no entry for k.cu"));
    write("my project/k.warpbench.toml", "[config.default]\nflags = '--use_fast_math'\n");
    EXPECT_EQ(messages(), "");
}

}  // namespace
}  // namespace warpbench::test
