// Times one instance of the sgemm example beside cuBLAS, after checking it against cuBLAS's result.
// tune_bench.py compiles it with a file instance.h, which defines INSTANCE as the instance's template arguments.
#include "../../kernels/sgemm.cu"
#include "instance.h"

#include <cublas_v2.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

namespace {

constexpr int n = 4096;
constexpr size_t bytes = sizeof(float) * n * n;
constexpr int samples = 101;

void require(bool holds, const char* what) {
    if (holds) return;
    std::fprintf(stderr, "sgemm_bench: %s failed\n", what);
    std::exit(1);
}

float* random_matrix(std::mt19937& random) {
    std::vector<float> values(size_t{n} * n);
    std::uniform_real_distribution<float> uniform(-1, 1);
    for (float& value : values) value = uniform(random);
    float* matrix = nullptr;
    require(cudaMalloc(&matrix, bytes) == cudaSuccess, "allocating");
    require(cudaMemcpy(matrix, values.data(), bytes, cudaMemcpyHostToDevice) == cudaSuccess, "filling");
    return matrix;
}

std::vector<float> read_back(const float* matrix) {
    std::vector<float> values(size_t{n} * n);
    require(cudaMemcpy(values.data(), matrix, bytes, cudaMemcpyDeviceToHost) == cudaSuccess, "a launch");
    return values;
}

template <int BM, int BN, int BK, int TM, int TN, int LN, bool SNAKE>
void launch(const float* a, const float* b, float* c) {
    const auto kernel = sgemm<BM, BN, BK, TM, TN, LN, SNAKE>;
    constexpr int shared = 2 * BK * (BM + 4 + BN) * sizeof(float);
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared);
    kernel<<<dim3(n / BN, n / BM), BM * BN / (TM * TN), shared>>>(a, b, c, n);
}

template <class Work>
float milliseconds_of(const Work& work) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start);
    work();
    cudaEventRecord(end);
    require(cudaEventSynchronize(end) == cudaSuccess, "timing");
    float time = 0;
    cudaEventElapsedTime(&time, start, end);
    cudaEventDestroy(start);
    cudaEventDestroy(end);
    return time;
}

float median_of(std::vector<float> times) {
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

}  // namespace

int main() {
    std::mt19937 random;
    const float* a = random_matrix(random);
    const float* b = random_matrix(random);
    float* c = random_matrix(random);
    cublasHandle_t handle;
    require(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS, "starting cuBLAS");
    // In this mode, which is also the default, cuBLAS does not use TF32.
    cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH);

    const auto ours = [&] { launch<INSTANCE>(a, b, c); };
    // cuBLAS is column-major, and the transpose of A * B is that of B times that of A.
    const auto theirs = [&] {
        const float one = 1;
        const float zero = 0;
        const auto status = cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n, &zero, c, n);
        require(status == CUBLAS_STATUS_SUCCESS, "cublasSgemm");
    };
    ours();
    const std::vector<float> got = read_back(c);
    theirs();
    const std::vector<float> wanted = read_back(c);
    // The sums are about 20. TF32 would be off by a hundredth.
    for (size_t i = 0; i < got.size(); ++i) require(std::abs(got[i] - wanted[i]) < 2e-3F, "the comparison with cuBLAS");

    std::vector<float> our_times;
    std::vector<float> their_times;
    for (int i = 0; i < samples; ++i) {
        our_times.push_back(milliseconds_of(ours));
        their_times.push_back(milliseconds_of(theirs));
    }
    std::printf("the winner %.3f ms, cuBLAS %.3f ms: %.3f of its speed\n", median_of(our_times), median_of(their_times),
                median_of(their_times) / median_of(our_times));
}
