struct Bins {
    float lowest;
    float width;
    int count;
    __device__ int of(float value) const { return min(max(int((value - lowest) / width), 0), count - 1); }
};

__global__ void histogram(const float* values, Bins bins, int* counts, int* largest) {
#if __CUDA_ARCH__ >= 700
    const float value = __ldcs(&values[blockIdx.x * blockDim.x + threadIdx.x]);
#else
    const float value = values[blockIdx.x * blockDim.x + threadIdx.x];
#endif
    const int bin = bins.of(value);
    atomicAdd(&counts[bin], 1);
}
