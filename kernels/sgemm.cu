// A tiled product of FP32 matrices, C = A * B. All three are N by N and row-major, and the tiles must divide N.
//
// Seven template parameters say how the work is shared out. No rule gives their best values, so `tune` searches for
// them. The launch in sgemm.warpbench.toml is written in terms of the parameters, and so it fits every instance.
#include <cuda_pipeline_primitives.h>

template <int BM, int BN,  // A block computes BM rows and BN columns of C.
          int BK,          // It holds BK columns of A and BK rows of B in shared memory at a time.
          int TM, int TN,  // A thread computes TM rows and TN columns, in squares of 4 by 4.
          int LN,          // So many of a warp's 32 lanes lie side by side along a row.
          bool SNAKE>      // Every other row is multiplied backwards, so that it starts with the last operand used.
__global__ void __launch_bounds__(BM * BN / (TM * TN), 1)
    sgemm(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int n) {
    constexpr int threads = BM * BN / (TM * TN);
    constexpr int LM = 32 / LN;
    static_assert(BM % (LM * TM) == 0 && BN % (LN * TN) == 0, "the warps must cover the block's tile");

    // The whole block copies this many rows of A or of B at once, four values a thread.
    constexpr int a_rows = threads * 4 / BK;
    constexpr int b_rows = threads * 4 / BN;
    static_assert(a_rows <= BM && b_rows >= 1 && b_rows <= BK, "every thread must have values to copy");

    // Shared memory has two stages: one is multiplied while the other is filled. A is stored transposed, so that a
    // thread reads four of its rows in one access, and is padded to spread the stores over the banks.
    constexpr int a_stride = BM + 4;
    constexpr int a_size = BK * a_stride;
    constexpr int stage_size = a_size + BK * BN;
    extern __shared__ __align__(16) float shared[];

    const int thread = threadIdx.x;
    const int warp = thread / 32;
    const int lane = thread % 32;
    constexpr int warps_across = BN / (LN * TN);
    const int row = warp / warps_across * LM * TM + lane / LN * 4;
    const int column = warp % warps_across * LN * TN + lane % LN * 4;

    const int a_row = thread / (BK / 4);
    const int a_column = thread % (BK / 4) * 4;
    const int b_row = thread / (BN / 4);
    const int b_column = thread % (BN / 4) * 4;
    a += size_t(blockIdx.y * BM + a_row) * n + a_column;
    b += size_t(b_row) * n + blockIdx.x * BN + b_column;

    // B goes straight into shared memory. A waits in registers, because it has to be transposed on the way.
    float4 next_a[BM / a_rows];
    auto start_copy = [&](float* stage) {
#pragma unroll
        for (int i = 0; i < BM / a_rows; ++i) next_a[i] = *(const float4*)(a + size_t(i) * a_rows * n);
#pragma unroll
        for (int i = 0; i < BK / b_rows; ++i)
            __pipeline_memcpy_async(stage + a_size + (b_row + i * b_rows) * BN + b_column, b + size_t(i) * b_rows * n, 16);
        a += BK;
        b += size_t(BK) * n;
    };
    auto finish_copy = [&](float* stage) {
#pragma unroll
        for (int i = 0; i < BM / a_rows; ++i) {
            float* to = stage + a_column * a_stride + a_row + i * a_rows;
            to[0] = next_a[i].x;
            to[a_stride] = next_a[i].y;
            to[2 * a_stride] = next_a[i].z;
            to[3 * a_stride] = next_a[i].w;
        }
    };

    // The registers have two stages as well, so that the loads for one step hide behind the products of the last.
    __align__(16) float from_a[2][TM];
    __align__(16) float from_b[2][TN];
    auto load_step = [&](const float* stage, int k) {
#pragma unroll
        for (int i = 0; i < TM; i += 4)
            *(float4*)&from_a[k % 2][i] = *(const float4*)(stage + k * a_stride + row + i * LM);
#pragma unroll
        for (int j = 0; j < TN; j += 4)
            *(float4*)&from_b[k % 2][j] = *(const float4*)(stage + a_size + k * BN + column + j * LN);
    };

    start_copy(shared);
    finish_copy(shared);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    load_step(shared, 0);

    float sum[TM][TN] = {};
    int read = 0;
    const int tiles = n / BK;
#pragma unroll 1
    for (int tile = 0; tile < tiles; ++tile) {
        const bool has_next = tile + 1 < tiles;
        const int write = stage_size - read;
#pragma unroll
        for (int k = 0; k < BK; ++k) {
            if (k == BK - 1) {
                if (has_next) finish_copy(shared + write);
                __pipeline_wait_prior(0);
                __syncthreads();
                read = write;
            }
            load_step(shared + read, (k + 1) % BK);
            if (k == 0) {
                if (has_next) start_copy(shared + write);
                __pipeline_commit();
            }
#pragma unroll
            for (int i = 0; i < TM; ++i) {
#pragma unroll
                for (int step = 0; step < TN; ++step) {
                    const int j = SNAKE && i % 2 == 1 ? TN - 1 - step : step;
                    sum[i][j] += from_a[k % 2][i] * from_b[k % 2][j];
                }
            }
        }
    }

    c += size_t(blockIdx.y * BM + row) * n + blockIdx.x * BN + column;
#pragma unroll
    for (int i = 0; i < TM; ++i) {
#pragma unroll
        for (int j = 0; j < TN; j += 4) {
            *(float4*)(c + size_t(i / 4 * 4 * LM + i % 4) * n + j * LN) =
                make_float4(sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]);
        }
    }
}
