#include "app/cli/cli.hpp"
#include "support/text.hpp"

namespace warpbench::test {
namespace {

class CliTemplates : public CliSandbox<> {
protected:
    CliTemplates() {
        write("k.cu", R"(#include <cuda_fp16.h>
namespace n {
template <typename T, unsigned BM, int BK, bool PAD = false, int WORDS = BM * (BK + PAD)>
__global__ void tile(T* out, T scale) {
    static_assert(BK != 3, "BK must not be 3");
    __shared__ int words[WORDS];
    words[threadIdx.x * (BK + PAD)] = threadIdx.x;
    __syncthreads();
    out[blockIdx.x * BM + threadIdx.x] = words[BM - 1 - threadIdx.x] > 1 ? scale : T();
}
}
)");
        write("k.warpbench.toml", project);
    }

    json sweep(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"sweep", "k.cu"});
        return cli_json(std::move(arguments)).at("points");
    }

    std::string refusal(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"sweep", "k.cu"});
        return cli_error(std::move(arguments), 2);
    }

    const std::string project = R"toml(instances = ["n::tile<float, 64, 8>"]

[params]
N = 1024
BYTES = "4 * N"

[launch.l]
kernel = "tile"
grid = "cdiv(N, BM)"
block = "BM"
dynamic_shared = "BK * sizeof(T)"
args = [{ buffer = "T", count = "N", output = true }, { type = "T", value = 2 }]
)toml";
};

TEST_F(CliTemplates, OneLaunchFollowsEveryInstanceAndItsTypes) {
    use_fake_gpu();
    set_variable("FAKE_CUDA_PARAMS", "8,2");
    const json run = cli_json({"run", "k.cu", "--kernel", "tile<half, 128, 4>", "--samples", "1"});
    EXPECT_THAT(fake_gpu_log(), testing::Contains(testing::EndsWith("<<<8,1,1 128,1,1 8>>> buffer:2048 0x4000")));
    EXPECT_EQ(run["kernels"].at(0)["template"],
              (json{{"T", "float"}, {"BM", "64u"}, {"BK", "8"}, {"PAD", "false"}, {"WORDS", "512"}}));
    EXPECT_EQ(cli_json({"build", "k.cu"})["kernels"][0]["occupancy"]["block"], 64);
    EXPECT_EQ(cli_json({"trace", "k.cu"})["traces"][0]["grid"][0], 16);

    write("k.warpbench.toml", replace_all(project, "buffer = \"T\"", "buffer = \"U\""));
    EXPECT_THAT(cli_error({"run", "k.cu"}, 2), HasSubstr("the type 'U' is neither a template parameter of n::tile<"));
}

TEST_F(CliTemplates, AProjectsParameterKeepsItsMeaningAndSoCannotHideASweptOne) {
    write("k.warpbench.toml", replace_all(project, "N = 1024", "N = 1024\nBM = 32"));
    EXPECT_EQ(cli_json({"build", "k.cu"})["kernels"][0]["occupancy"]["block"], 32);
    EXPECT_THAT(refusal({"--template", "BM=32,64"}), HasSubstr("launch 'l' would ignore the template's BM"));
}

TEST_F(CliTemplates, AComparisonNamesTheParameterThatChanged) {
    const std::vector<std::string> arguments{
        "compare", "k.cu", "--kernel", "tile<float, 64, 16>", "--b-kernel", "tile<float, 64, 8, 0, 1024>"};
    const json report = cli_json(arguments);
    EXPECT_EQ(report["changes"][0]["template"], (json{{"BK", {{"a", "16"}, {"b", "8"}}}}));
    EXPECT_EQ(report["b"]["label"], "n::tile with BK=8");
    EXPECT_THAT(cli(arguments).output, HasSubstr("BK 16 to 8"));
}

TEST_F(CliTemplates, ParametersAreAxesAndTheOthersStayAsInTheInstanceInUse) {
    const json points = sweep({"--template", "BK=2,3,32", "--template", "PAD=false,true", "--where", "BM * BK >= 192"});
    EXPECT_EQ(column(points, "/instance"), (json{"n::tile<float, 64u, 3, false>", "n::tile<float, 64u, 3, true>",
                                                 "n::tile<float, 64u, 32, false>", "n::tile<float, 64u, 32, true>"}));
    EXPECT_THAT(points[0]["reason"].dump(), HasSubstr("BK must not be 3"));
    // The default of WORDS follows BK and PAD.
    EXPECT_EQ(column(points, "/kernels/0/static_shared_bytes"), (json{nullptr, nullptr, 8192, 8448}));
    EXPECT_EQ(points[2]["kernels"][0]["dynamic_shared_bytes"], 128);
    // Each of 32 warps stores with a conflict of 32 ways or of none, and loads once.
    EXPECT_EQ(column(points, "/kernels/0/trace/wavefronts"), (json{nullptr, nullptr, 32 * 33, 32 * 2}));
    EXPECT_FALSE(sweep({"--template", "BK=2", "--no-trace"})[0]["kernels"][0].contains("trace"));
}

TEST_F(CliTemplates, TypesAreAxesWhoseOutputsAreNotHeldAgainstEachOther) {
    use_fake_gpu();
    const json points = sweep({"--run", "--template", "T=half,float,double", "--template", "BK=4,8", "--where",
                               "sizeof(T) * BK <= 16 or T == double && BK == 8"});
    EXPECT_EQ(column(points, "/template/T"), (json{"half", "half", "float", "double"}));
    EXPECT_EQ(column(points, "/kernels/0/dynamic_shared_bytes"), (json{8, 16, 16, 64}));
    EXPECT_EQ(column(points, "/measurements/0/unchecked"), (json{nullptr, nullptr, nullptr, nullptr}));
    EXPECT_EQ(column(points, "/measurements/0/differs_from"), (json{"", "", "", ""}));
}

TEST_F(CliTemplates, AnInstanceMayNameASweptMacro) {
    use_fake_gpu();
    const json named = sweep({"--run", "--kernel", "tile<float, X, 2>", "--define", "X=32,128"});
    EXPECT_EQ(column(named, "/kernels/0/block"), (json{32, 128}));
    EXPECT_EQ(column(named, "/status"), (json{"ok", "ok"}));

    write("k.warpbench.toml", replace_all(project, "kernel = \"tile\"", "kernel = \"tile<float, X, 2>\""));
    EXPECT_EQ(column(sweep({"--run", "--define", "X=32,128"}), "/measurements/0/shape"),
              (json{"grid 32, block 32, 8 B dynamic shared, BYTES=4096 N=1024 X=32",
                    "grid 8, block 128, 8 B dynamic shared, BYTES=4096 N=1024 X=128"}));
}

TEST_F(CliTemplates, ConditionsSeeEveryAxisAndDoNotDependOnTheirOrder) {
    const json sized = sweep({"--param", "N=256,1024", "--block", "32,8x8", "--maxrregcount", "32,none", "--where",
                              "BYTES > 2048", "--where", "block_y == 1 || maxrregcount < 64"});
    EXPECT_EQ(column(sized, "/at/block"), (json{"32", "8x8", "32"}));
    EXPECT_EQ(column(sized, "/params/N"), (json{1024, 1024, 1024}));
    EXPECT_EQ(sweep({"--define", "A=0,2", "--where", "4 % A == 0", "--where", "A > 0"}).size(), 1);
    EXPECT_THAT(refusal({"--define", "A=0,2", "--where", "4 % A == 0"}), HasSubstr("division by zero"));
}

TEST_F(CliTemplates, WordsAreOnlyComparedAndDefaultsFollowWhatTheyAreMadeOf) {
    write("k.cu", R"(namespace n { enum class Mode { a, ab }; constexpr int work = 4; }
template <typename T, n::Mode M, int A, int B = A, int C = A / n::work, int D = 2 * A> __global__ void k() {}
template __global__ void k<int, n::Mode::a, 8, 8, 2, 5>();
)");
    write("k.warpbench.toml", "");
    const json points = sweep({"--no-trace", "--template", "T=unsigned,unsigned char", "--template",
                               "M=n::Mode::a,n::Mode::ab", "--template", "A=16", "--template", "A=32", "--where",
                               "T == unsigned char and M != n::Mode::a && A * B > 256"});
    EXPECT_EQ(column(points, "/kernels/0/short_name"), json::array({"k<unsigned char, (n::Mode)1, 32, 32, 8, 5>"}));
    EXPECT_THAT(refusal({"--template", "A=2,n::work", "--where", "A >= 16"}),
                HasSubstr("A can be n::work, whose numeric value is not known"));
    EXPECT_THAT(refusal({"--template", "T=int,n::Mode", "--where", "sizeof(T) <= 4"}),
                HasSubstr("'T' is not a scalar or vector type"));
}

TEST_F(CliTemplates, ASweepSaysWhenItCouldNotTrace) {
    EXPECT_THAT(cli({"sweep", "k.cu", "--template", "BK=2", "--toolkit", "12.4", "--arch", "70"}).output,
                HasSubstr("were not checked for races and overruns"));
}

TEST_F(CliTemplates, MistakesAreNamed) {
    EXPECT_THAT(refusal({"--template", "BN=1,2"}),
                testing::ContainsRegex("n::tile<typename T, .* has no parameter BN"));
    EXPECT_THAT(refusal({"--template", "BK=1;2"}), HasSubstr("'1;2' is not a template argument"));
    EXPECT_THAT(refusal({"--template", "BK=1,2", "--where", "bk > 1"}),
                HasSubstr("where: in \"bk > 1\": there is no parameter 'bk'"));
    EXPECT_THAT(refusal({"--template", "BK=1,2", "--where", "BK > 2"}),
                HasSubstr("no combination of the axes' values meets BK > 2"));
    EXPECT_THAT(refusal({"--template", "BK=1,2", "--kernel", "plain"}),
                HasSubstr("plain is not a kernel template; the file has n::tile"));
    std::vector<std::string> many;
    for (const char name : std::string_view("ABCDEFG"))
        many.insert(many.end(), {"--define", fmt::format("{}=0,1,2,3,4,5,6,7,8,9", name)});
    EXPECT_THAT(refusal(many), HasSubstr("10000000 combinations, and the limit is 2000000"));

    write("k.warpbench.toml", std::string(after(project, "\n")));
    EXPECT_THAT(refusal({"--template", "BK=1,2"}), HasSubstr("n::tile has no instance to take T and BM from"));
}

TEST_F(CliTemplates, ASweepOfParametersIsSavedAndItsOwnTableKeepsItsComments) {
    sweep({"--template", "BK=2,4", "--template", "T=int", "--where", "BK > 2", "--no-trace", "--save", "s"});
    EXPECT_EQ(
        must(read_file(work / "k.warpbench.toml")),
        project + "\n[sweep.s]\ntemplate = { BK = [2, 4], T = [\"int\"] }\nwhere = [\"BK > 2\"]\ntrace = false\n");
    EXPECT_EQ(column(sweep({}), "/instance"), json::array({"n::tile<int, 64u, 4, false>"}));

    const std::string own =
        project + "[sweep.s]\ntrace = false\n[sweep.s.template]\nPAD = [true] # mine\nBK = [2, 4]\n";
    write("k.warpbench.toml", own);
    sweep({"--sweep", "s", "--template", "BK=2,8", "--where", "BK > 2", "--save", "s"});
    EXPECT_EQ(must(read_file(work / "k.warpbench.toml")),
              replace_all(replace_all(own, "[2, 4]", "[2, 8]"), "false\n", "false\nwhere = [\"BK > 2\"]\n"));
}

TEST_F(CliTemplates, OperatorsAmongTheParametersAreNoBrackets) {
    write("operators.cu", R"(#include <type_traits>
template <int N = 1 << 8, std::enable_if_t<N >= 4, int> = 0, int M = 2>
__global__ void shifted(int* out) { *out = N * M; }
template <int N, std::enable_if_t<N < 64, int> = 0>
__global__ void bounded(int* out) { *out = N; }
)");
    const auto built = cli({"build", "operators.cu"});
    EXPECT_THAT(built.output + built.errors, testing::AllOf(HasSubstr("shifted"), HasSubstr("bounded")));
    const json points = cli_json({"sweep", "operators.cu", "--kernel", "shifted", "--template", "N=8,16"})["points"];
    EXPECT_EQ(column(points, "/status"), (json{"ok", "ok"}));
}

}  // namespace
}  // namespace warpbench::test
