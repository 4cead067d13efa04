#include "subjects.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

namespace warpbench::bench {
namespace {

constexpr std::string_view seed = "// Edited\n#define SEED 1000\n";

/// @ stands for the kernel's number.
constexpr std::string_view productHeader = R"(#pragma once

#include <cassert>
#include <cstdio>
#include <cublas_v2.h>

template <int BM, int BN, int BK, int TM, int TN>
__global__ void product_@(int n, float alpha, const float* a, const float* b, float* c) {
    constexpr int threads = BM * BN / (TM * TN);
    __shared__ float tile_a[BK][BM];
    __shared__ float tile_b[BK][BN];
    const int row = threadIdx.x / (BN / TN) * TM;
    const int column = threadIdx.x % (BN / TN) * TN;
    a += blockIdx.y * BM * n;
    b += blockIdx.x * BN;
    float sums[TM][TN] = {};
    for (int start = 0; start < n; start += BK) {
        for (int i = 0; i < BM * BK; i += threads) {
            const int at = i + threadIdx.x;
            tile_a[at % BK][at / BK] = a[at / BK * n + start + at % BK];
        }
        for (int i = 0; i < BK * BN; i += threads) {
            const int at = i + threadIdx.x;
            tile_b[at / BN][at % BN] = b[(start + at / BN) * n + at % BN];
        }
        __syncthreads();
        for (int k = 0; k < BK; ++k) {
            for (int y = 0; y < TM; ++y) {
                for (int x = 0; x < TN; ++x) sums[y][x] += tile_a[k][row + y] * tile_b[k][column + x];
            }
        }
        __syncthreads();
    }
    c += (blockIdx.y * BM + row) * n + blockIdx.x * BN + column;
    for (int y = 0; y < TM; ++y) {
        for (int x = 0; x < TN; ++x) c[y * n + x] = alpha * sums[y][x] + 1;
    }
}
)";

/// @ stands for the launches.
constexpr std::string_view productsHostCode = R"(#include <fstream>
#include <iomanip>
#include <iostream>
#include <vector>
#include <array>

void run(int which, int n, const float* a, const float* b, float* c) {
@}

int main(int, char** argv) {
    const int n = 4096;
    std::vector<float> values(n * n, 1.0f);
    float* matrices[3];
    for (float*& matrix : matrices) {
        cudaMalloc(&matrix, values.size() * sizeof(float));
        cudaMemcpy(matrix, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
    }
    cublasHandle_t handle;
    cublasCreate(&handle);
    run(std::stoi(argv[1]), n, matrices[0], matrices[1], matrices[2]);
    std::ofstream("products.log") << std::setw(8) << values[0] << '\n';
    std::cout << "done" << std::endl;
}
)";

}  // namespace

Subject matrixProducts() {
    constexpr int kernels = 16;
    constexpr int edited = 6;
    constexpr std::array<std::pair<int, int>, 4> tiles{{{2, 2}, {4, 4}, {4, 8}, {8, 8}}};
    Subject subject{.editedHeader = fmt::format("product_{}.cuh", edited), .kernel = fmt::format("product_{}", edited)};
    std::string launches;
    for (int i = 0; i < kernels; ++i) {
        const std::string name = fmt::format("product_{}.cuh", i);
        const auto [rows, columns] = tiles.at(static_cast<std::size_t>(i) % tiles.size());
        subject.headers[name] = replace_all(productHeader, "@", std::to_string(i));
        subject.text += fmt::format("#include \"{}\"\n", name);
        launches += fmt::format(
            "    if (which == {0}) product_{0}<{1}, {2}, 8, {3}, {4}><<<dim3(n / {2}, n / {1}), 256>>>(n, 1, a, b, "
            "c);\n",
            i, 16 * rows, 16 * columns, rows, columns);
    }
    std::string& header = subject.headers.at(subject.editedHeader);
    header = std::string(seed) + replace_all(header, "sums[y][x] + 1;", "sums[y][x] + SEED;");
    subject.text += replace_all(productsHostCode, "@", launches);
    return subject;
}

std::string gemvLadder() {
    return std::string(seed) +
           replace_all(read_file(SOURCE_FOLDER "/kernels/gemv.cu").value(), "float sum = 0.0f", "float sum = SEED");
}

std::string simpleGemv() {
    return std::string(before(gemvLadder(), "// The rest of the ladder"));
}

std::string cubReduction() {
    return fmt::format("// A block reduction\n#include <cub/cub.cuh>\n{}{}", seed, R"(
__global__ void total(const float* in, float* out) {
    using Reduce = cub::BlockReduce<float, 256>;
    __shared__ Reduce::TempStorage storage;
    const float sum = Reduce(storage).Sum(in[blockIdx.x * 256 + threadIdx.x] * SEED);
    if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
)");
}

std::string longKernel(int thousands) {
    // In callees, which are listed with their kernel, because ptxas would take many minutes for one such function.
    std::string text = std::string(seed) + R"(
#define TEN(code) code code code code code code code code code code
#define STEP(i) if (in[i] > x) asm volatile(TEN(TEN("fma.rn.f32 %0, %0, %1, %1;\n")) : "+f"(x) : "f"(y));
)";
    std::string calls;
    for (int part = 0; part < thousands; ++part) {
        text += fmt::format("__device__ __noinline__ float part_{}(const float* in, float x, float y) {{\n", part);
        for (int step = 0; step < 10; ++step) text += fmt::format("    STEP({})\n", (10 * part) + step);
        text += "    return x;\n}\n";
        calls += fmt::format("    x = part_{}(in, x, y);\n", part);
    }
    return text + "__global__ void chain(const float* in, float* out, float y) {\n    float x = threadIdx.x * SEED;\n" +
           calls + "    *out = x;\n}\n";
}

std::string manyKernels(int count) {
    std::string text(seed);
    for (int i = 0; i < count; ++i) {
        text += fmt::format(
            "__global__ void scale_{0}(float* p, int n) {{\n"
            "    for (int i = threadIdx.x; i < n; i += blockDim.x) p[i] = p[i] * SEED + {0}.5;\n}}\n",
            i);
    }
    return text;
}

}  // namespace warpbench::bench
