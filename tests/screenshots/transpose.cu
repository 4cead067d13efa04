constexpr int TILE = 32;
constexpr int ROWS = 8;
constexpr int N = 2048;

__global__ void transpose(const float* in, float* out, int n) {
    __shared__ float tile[TILE][TILE];
    const int x = blockIdx.x * TILE;
    const int y = blockIdx.y * TILE;

    for (int step = 0; step < TILE; step += ROWS) {
        const int r = step + threadIdx.y;
        float value = in[(y + r) * n + x + threadIdx.x];
        tile[r][threadIdx.x] = value;
    }
    __syncthreads();
    for (int step = 0; step < TILE; step += ROWS) {
        const int r = step + threadIdx.y;
        float value = tile[threadIdx.x][r];
        out[(x + r) * n + y + threadIdx.x] = value;
    }
}

void run(const float* in, float* out) {
    const dim3 grid(N / TILE, N / TILE);
    transpose<<<grid, dim3(TILE, ROWS)>>>(in, out, N);
}
