#include "inspect/constant_names.hpp"

#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"
#include "inspect/inspection.hpp"

#include <map>
#include <set>

namespace warpbench::test {
namespace {

using NamesByKernel = std::map<std::string, std::set<std::string>>;
using testing::Contains;

class NamesOfConstants : public Sandbox {
protected:
    /// Returns all the names that the SASS of each kernel gets, by the kernel's short name.
    NamesByKernel names_in(std::string_view source, const Config& config, std::string_view release = "13.0") const {
        const auto build = std::make_shared<const Build>(build_text(work / "k.cu", source, config, release));
        const Inspection inspection = must(inspect(toolkit(release), build, nullptr, {}));
        NamesByKernel found;
        for (const Function& kernel : build->kernels) {
            const ConstantNames names(*build, kernel.name, kernel.module, ListingLanguage::sass);
            std::set<std::string>& of_kernel = found[kernel.short_name];
            for (const ListingRow& row : inspection.sass->code_of(kernel)->section->rows) {
                const std::string read = names.read_by(row.text);
                for (const auto name : split(read, ',')) {
                    if (!name.empty()) of_kernel.emplace(trim(name));
                }
            }
        }
        return found;
    }
};

/// Each kernel reads one thing and stores it in a variable, so any other name in its code is a wrong one.
constexpr std::string_view one_read_each = R"(
__device__ int sink;
struct Inner { short low, high; };
struct Shape { char tag; int rows; Inner inner; float scale[3]; double weight; };
#define READS(name, value) __global__ void name(char c, short s, int n, Shape shape, float4 v) { sink = value; }
READS(block_x, blockDim.x) READS(block_y, blockDim.y) READS(block_z, blockDim.z)
READS(grid_x, gridDim.x) READS(grid_y, gridDim.y) READS(grid_z, gridDim.z)
READS(byte, c) READS(half_word, s) READS(word, n) READS(member, shape.rows) READS(nested, shape.inner.high)
READS(element, __float_as_int(shape.scale[1])) READS(upper_word, __double2hiint(shape.weight))
READS(lane, __float_as_int(v.z))
)";

TEST_F(NamesOfConstants, EachTargetGivesTheNameOfWhatTheSourceReads) {
    const NamesByKernel expected{{"block_x", {"blockDim.x"}},
                                 {"block_y", {"blockDim.y"}},
                                 {"block_z", {"blockDim.z"}},
                                 {"grid_x", {"gridDim.x"}},
                                 {"grid_y", {"gridDim.y"}},
                                 {"grid_z", {"gridDim.z"}},
                                 {"byte", {"c"}},
                                 {"half_word", {"s"}},
                                 {"word", {"n"}},
                                 {"member", {"shape.rows"}},
                                 {"nested", {"shape.inner.high"}},
                                 {"element", {"shape.scale+4"}},
                                 {"upper_word", {"shape.weight+4"}},
                                 {"lane", {"v.z"}}};
    for (const int number : {50, 61, 70, 75, 80, 89, 90, 100, 103, 110, 120, 121}) {
        EXPECT_EQ(names_in(one_read_each, {.target = Target{number}}, number < 75 ? "12.4" : "13.0"), expected)
            << "sm_" << number;
    }
}

TEST_F(NamesOfConstants, LargeParametersAreFoundWhereTheCubinPutsThem) {
    const auto names = names_in(R"(
struct Table { float v[1500]; };
__global__ void k(float* out, const __grid_constant__ Table table, int n) { *out = table.v[n] + table.v[3]; }
)",
                                {.target = Target{75}});
    EXPECT_THAT(names.at("k"), testing::IsSupersetOf({"out", "table.v+12", "n"}));
    EXPECT_THAT(names.at("k"), Not(Contains("table.v")));
}

TEST_F(NamesOfConstants, WhatTheSourceLeavesInDoubtGetsANumberOrAnOffset) {
    const auto names = names_in(R"(
__device__ int sink;
template <class T> __global__ void special(T first, int second) { sink = second; }
template <> __global__ void special<int>(int second, int first) { sink = first; }
struct Base { int a; };
struct Derived : Base { int b; };
__global__ void inherits(Derived d) { sink = d.b; }
__global__ void wide(unsigned __int128 big) { sink = int(big); }
__global__ void overload(int number) { sink = number; }
__global__ void overload(float real) { sink = __float_as_int(real); }
)",
                                {});
    EXPECT_THAT(names.at("special<int>"), ElementsAre("param 1"));
    EXPECT_THAT(names.at("inherits"), ElementsAre("d+4"));
    EXPECT_THAT(names.at("wide"), ElementsAre("param 0"));
    EXPECT_THAT(names.at("overload"), ElementsAre("number", "real"));
}

}  // namespace
}  // namespace warpbench::test
