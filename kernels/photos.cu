// A whole program, to take a kernel out of. It brightens a batch of photos, blurs them and adds up their pixels.
//
//     nvcc -arch=native -lineinfo photos.cu -o photos
//     warpbench-cli survey -- ./photos
//
// A number as its argument makes it wait for that many seconds first, as a real program takes time to load its data.

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

struct Album {
    float* const* photos;  // Each photo is an allocation of its own.
    int side;
};

__constant__ float weights[3][3];

__global__ void brighten(Album album, float gain) {
    float* photo = album.photos[blockIdx.y];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < album.side * album.side) photo[i] = fminf(1.0f, gain * photo[i]);
}

__global__ void blur(Album album, float* blurred) {
    // The threads of a warp go down a column, so each reads a sector of its own. Exchange x and y in these two lines.
    const int y = blockIdx.x * blockDim.x + threadIdx.x;
    const int x = blockIdx.y * blockDim.y + threadIdx.y;
    const int side = album.side;
    if (x >= side || y >= side) return;

    const float* photo = album.photos[blockIdx.z];
    float sum = 0;
    for (int dy = 0; dy < 3; ++dy) {
        for (int dx = 0; dx < 3; ++dx) {
            const int row = min(max(y + dy - 1, 0), side - 1);
            const int column = min(max(x + dx - 1, 0), side - 1);
            sum += weights[dy][dx] * photo[row * side + column];
        }
    }
    blurred[(blockIdx.z * side + y) * side + x] = sum;
}

__global__ void add_up(const float* pixels, int count, unsigned long long* total) {
    unsigned sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        sum += static_cast<unsigned>(255 * pixels[i]);
    atomicAdd(total, sum);
}

void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(1);
}

template <class T>
T* on_gpu(const std::vector<T>& values) {
    T* copy = nullptr;
    check(cudaMalloc(&copy, values.size() * sizeof(T)));
    check(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return copy;
}

int main(int argc, char** argv) {
    constexpr int count = 8;
    constexpr int side = 1024;
    if (argc > 1) std::this_thread::sleep_for(std::chrono::seconds(std::atoi(argv[1])));

    std::vector<float*> photos;
    std::vector<float> pixels(side * side);
    for (int photo = 0; photo < count; ++photo) {
        for (int i = 0; i < side * side; ++i) pixels[i] = ((i / side * 7 + i % side * 13 + photo * 29) % 256) / 512.0f;
        photos.push_back(on_gpu(pixels));
    }
    const Album album{on_gpu(photos), side};
    float* blurred = on_gpu(std::vector<float>(count * side * side));
    unsigned long long* total = on_gpu(std::vector<unsigned long long>(1));
    const float gauss[3][3] = {{0.0625f, 0.125f, 0.0625f}, {0.125f, 0.25f, 0.125f}, {0.0625f, 0.125f, 0.0625f}};
    check(cudaMemcpyToSymbol(weights, gauss, sizeof gauss));

    for (int step = 0; step < 20; ++step) {
        brighten<<<dim3(side * side / 256, count), 256>>>(album, 1.02f);
        blur<<<dim3(side / 32, side / 8, count), dim3(32, 8)>>>(album, blurred);
        add_up<<<256, 256>>>(blurred, count * side * side, total);
    }
    check(cudaGetLastError());
    unsigned long long sum = 0;
    check(cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost));
    std::printf("The pixels add up to %llu.\n", sum);
}
