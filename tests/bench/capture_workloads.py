"""PyTorch programs for capture_bench.py. The argument chooses one."""

import statistics
import sys
import time

import torch
import torch.nn.functional as F


def random(*shape, dtype=torch.float32):
    # Values are made on the host, so that the only kernels are those of the operation.
    return torch.randn(*shape).to(dtype).cuda()


def attention(backend):
    q, k, v = (random(4, 8, 1024, 64, dtype=torch.bfloat16) for _ in range(3))
    with torch.nn.attention.sdpa_kernel(backend):
        return F.scaled_dot_product_attention(q, k, v)


def convolution(dtype):
    images, filters = random(16, 64, 56, 56, dtype=dtype), random(128, 64, 3, 3, dtype=dtype)
    return F.conv2d(images, filters, padding=1)


def triton_kernels(which):
    import triton
    import triton.language as tl

    @triton.jit
    def triton_scale(source, target, factor, BLOCK: tl.constexpr):
        at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.store(target + at, factor * tl.load(source + at))

    @triton.jit
    def triton_product(a, b, c, N: tl.constexpr, TILE: tl.constexpr):
        rows = tl.program_id(0) * TILE + tl.arange(0, TILE)
        columns = tl.program_id(1) * TILE + tl.arange(0, TILE)
        total = tl.zeros((TILE, TILE), tl.float32)
        for start in range(0, N, TILE):
            inner = start + tl.arange(0, TILE)
            total += tl.dot(tl.load(a + rows[:, None] * N + inner), tl.load(b + inner[:, None] * N + columns))
        tl.store(c + rows[:, None] * N + columns, total.to(tl.float16))

    a, b, c = (random(1024, 1024, dtype=torch.float16) for _ in range(3))
    if which == "product":
        triton_product[(16, 16)](a, b, c, 1024, 64)
    else:
        # Two variants of one name, of which the second is captured.
        triton_scale[(4096,)](a, b, 2.0, 256)
        triton_scale[(1024,)](a, c, 3.0, 1024)


def foreach():
    tensors = [random(300_000) for _ in range(12)]
    torch._foreach_mul_(tensors, 1.5)


def training():
    """Prints the median time of a step in seconds, for a batch that the host's launches limit and one that the GPU does."""
    torch.manual_seed(0)
    layer = torch.nn.TransformerEncoderLayer(1024, 16, 4096, batch_first=True)
    model = torch.nn.TransformerEncoder(layer, 4).cuda().bfloat16()
    optimiser = torch.optim.AdamW(model.parameters())
    steps = 60
    for sequences in (16, 64):
        batch = random(sequences, 512, 1024, dtype=torch.bfloat16)
        times = []
        for _ in range(steps):
            start = time.perf_counter()
            optimiser.zero_grad()
            model(batch).square().mean().backward()
            optimiser.step()
            torch.cuda.synchronize()
            times.append(time.perf_counter() - start)
        print("step", sequences, statistics.median(times[steps // 4:]))


def repeated():
    """Launches kernels from a few microseconds to a millisecond long, whose times can be held against a profiler's."""
    small, large = random(64, 1024), random(8192, 4096)
    square = random(4096, 4096, dtype=torch.bfloat16)
    for _ in range(6):
        for operation in (small.relu, lambda: large.softmax(-1), large.tanh, lambda: large.sum(1), lambda: square @ square):
            operation()
            torch.cuda.synchronize()


def profiled():
    values = random(1024, 1024)
    values.relu()
    with torch.profiler.profile():
        values.tanh()
    values.sigmoid()


Backend = torch.nn.attention.SDPBackend
WORKLOADS = {
    "softmax": lambda: random(4096, 1024).softmax(-1),
    "layer_norm": lambda: F.layer_norm(random(4096, 1024, dtype=torch.bfloat16), (1024,)),
    "gelu": lambda: F.gelu(random(4096, 4096, dtype=torch.float16)),
    "sum": lambda: random(4096, 4096).sum(),
    "sort": lambda: random(64, 2048).sort(),
    "embedding": lambda: F.embedding(torch.randint(5000, (8192,)).cuda(), random(5000, 512)),
    "index_add": lambda: random(64, 256).index_add_(0, torch.randint(64, (8192,)).cuda(), random(8192, 256)),
    "foreach": foreach,
    "flash_attention": lambda: attention(Backend.FLASH_ATTENTION),
    "gemm_bf16": lambda: random(2048, 2048, dtype=torch.bfloat16) @ random(2048, 2048, dtype=torch.bfloat16),
    "gemm_f32": lambda: random(1024, 1024) @ random(1024, 1024),
    "gemv": lambda: random(4096, 4096) @ random(4096),
    "cudnn_attention": lambda: attention(Backend.CUDNN_ATTENTION),
    "cudnn_conv_f16": lambda: convolution(torch.float16),
    "cudnn_conv_f32": lambda: convolution(torch.float32),
    "triton_scale": lambda: triton_kernels("scale"),
    "triton_product": lambda: triton_kernels("product"),
    "large_tanh": lambda: random(8192, 4096).tanh(),
    "training": training,
    "repeated": repeated,
    "profiled": profiled,
}

for name in sys.argv[1:]:
    WORKLOADS[name]()
torch.cuda.synchronize()
