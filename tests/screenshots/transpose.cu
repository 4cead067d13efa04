// Transposes a square matrix through a tile in shared memory.
constexpr int TILE = 32;
constexpr int ROWS = 8;
constexpr int N = 2048;

__global__ void transpose(const float* in, float* out, int n) {
    __shared__ float tile[TILE][TILE];
    const int left = blockIdx.x * TILE;
    const int top = blockIdx.y * TILE;

    for (int step = 0; step < TILE; step += ROWS) {
        const int r = step + threadIdx.y;
        const float value = in[(top + r) * n + left + threadIdx.x];
        tile[r][threadIdx.x] = value;
    }
    __syncthreads();
    for (int step = 0; step < TILE; step += ROWS) {
        const int r = step + threadIdx.y;
        const float value = tile[threadIdx.x][r];
        out[(left + r) * n + top + threadIdx.x] = value;
    }
}

void run(const float* in, float* out) {
    const dim3 grid(N / TILE, N / TILE);
    transpose<<<grid, dim3(TILE, ROWS)>>>(in, out, N);
}
