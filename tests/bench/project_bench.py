#!/usr/bin/env python3
"""Times build, check and compare on a generated CMake project, against a serial loop of nvcc.

usage: project_bench.py WARPBENCH_CLI [--files 200] [--toolkit 13.0] [--generate FOLDER]

It needs cmake and git, and no GPU. Each run has a cache of its own. With --generate it only writes the project.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

REPEATS = 5

COMMON = """#pragma once
__device__ inline float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}
"""

# Each source has ten kernels: four plain ones, and six instances of a template.
SOURCE = """#include "common.cuh"
#include "group{group}.cuh"

__global__ void axpy{n}(int count, float a, const float* __restrict__ x, float* __restrict__ y) {{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        y[i] = activate{group}(a * x[i] + y[i] + {n}.0f);
}}

__global__ void __launch_bounds__(256) sum{n}(int count, const float* __restrict__ x, float* total) {{
    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < count; i += gridDim.x * 256) sum += x[i] * {n}.5f;
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}}

__global__ void transpose{n}(int size, const float* __restrict__ in, float* __restrict__ out) {{
    __shared__ float tile[32][33];
    for (int row = threadIdx.y; row < 32; row += 8)
        tile[row][threadIdx.x] = in[(blockIdx.y * 32 + row) * size + blockIdx.x * 32 + threadIdx.x];
    __syncthreads();
    for (int row = threadIdx.y; row < 32; row += 8)
        out[(blockIdx.x * 32 + row) * size + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][row];
}}

__global__ void stencil{n}(int count, const float* __restrict__ x, float* __restrict__ y) {{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i + 1 < count) y[i] = 0.25f * x[i - 1] + {n}.5f * x[i] + 0.25f * x[i + 1];
}}

template <int Width>
__global__ void filter{n}(int count, const float* __restrict__ x, const float* __restrict__ w, float* __restrict__ y) {{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i + Width > count) return;
    float sum = 0;
#pragma unroll
    for (int k = 0; k < Width; ++k) sum += x[i + k] * w[k];
    y[i] = activate{group}(sum);
}}
"""

INSTANCE = "template __global__ void filter{n}<{width}>(int, const float*, const float*, float*);\n"

CMAKE = """cmake_minimum_required(VERSION 3.25)
project(generated CUDA)
file(GLOB_RECURSE sources src/*.cu)
add_library(kernels STATIC ${sources})
target_include_directories(kernels PRIVATE include)
"""


def run(words, folder, environment=None):
    return subprocess.run(words, cwd=folder, env=environment, check=True, capture_output=True, text=True).stdout


def generate(root, files, nvcc):
    (root / "include").mkdir(parents=True)
    (root / "include/common.cuh").write_text(COMMON)
    for n in range(files):
        group = n // 10
        header = f"#pragma once\n__device__ inline float activate{group}(float x) {{ return fmaxf(x, {group}.0f); }}\n"
        (root / f"include/group{group}.cuh").write_text(header)
        (root / f"src/group{group}").mkdir(parents=True, exist_ok=True)
        instances = "".join(INSTANCE.format(n=n, width=width) for width in (3, 5, 7, 9, 15, 31))
        (root / f"src/group{group}/file{n}.cu").write_text(SOURCE.format(n=n, group=group) + instances)
    (root / "CMakeLists.txt").write_text(CMAKE)
    (root / ".gitignore").write_text("build/\n")
    # A toolkit that Warpbench installs cannot link a program, so CMake is told about it and does not try.
    told = ["COMPILER_WORKS=ON", "COMPILER_FORCED=ON", f"COMPILER={nvcc}", "ARCHITECTURES=90"]
    options = ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_BUILD_TYPE=Release"]
    run(["cmake", "-B", "build", *options, *(f"-DCMAKE_CUDA_{each}" for each in told)], root)
    run(["git", "init", "-q", "-b", "main"], root)
    run(["git", "add", "."], root)
    run(["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.org", "commit", "-qm", "Generate"], root)


def seconds_of(work):
    start = time.monotonic()
    work()
    return time.monotonic() - start


def compile_with_nvcc(entry, cubin):
    """Runs a database's command, for a cubin in place of an object."""
    words = shlex.split(entry["command"])
    words[words.index("-c")] = "-cubin"
    words[words.index("-o") + 1] = str(cubin)
    # nvcc makes no cubin when it is also asked for PTX.
    run([word.replace("code=[compute_90,sm_90]", "code=sm_90") for word in words], entry["directory"])


def measure_cli(words, folder, environment):
    """Returns the wall time, and the processor time and peak memory of Warpbench itself, without the compilers."""
    start = time.monotonic()
    process = subprocess.Popen(words, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    peak_kib = 0
    # The process is not collected yet, so that /proc still has its own times.
    while os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG) is None:
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                peak_kib = int(line.split()[1])
        time.sleep(0.01)
    wall = time.monotonic() - start
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    if process.wait() != 0:
        raise SystemExit(f"{shlex.join(words)} exited with {process.returncode}")
    own = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return {"wall": wall, "own": own, "MiB": peak_kib / 1024}


def medians(runs):
    return {key: statistics.median(each[key] for each in runs) for key in runs[0]}


def measure_project(cli, toolkit, files, scratch):
    root = scratch / f"project{files}"
    generate(root, files, toolkit["nvcc"])
    environment = {**os.environ, "XDG_CACHE_HOME": str(scratch / f"cache{files}")}
    entries = json.loads((root / "build/compile_commands.json").read_text())
    cubin = scratch / "out.cubin"
    check = [cli, "check", ".", "--toolkit", toolkit["root"], "--budget", "spills=0"]
    compare = [cli, "compare", ".", "--toolkit", toolkit["root"], "--rev", "main", "--no-causes"]

    loop = seconds_of(lambda: [compile_with_nvcc(entry, cubin) for entry in entries])
    cold = measure_cli(check, root, environment)
    warm = medians([measure_cli(check, root, environment) for _ in range(REPEATS)])

    # Each run gets an edit of its own, to a source of its own, so that neither side has been disassembled before.
    compares = []
    for entry in entries[:REPEATS]:
        source = Path(entry["file"])
        text = source.read_text()
        source.write_text(text.replace("0.25f", "0.125f"))
        tools = seconds_of(lambda: compile_with_nvcc(entry, cubin))
        tools += seconds_of(lambda: run([toolkit["nvdisasm"], "-c", str(cubin)], root))
        compares.append({**measure_cli(compare, root, environment), "tools": tools})
        source.write_text(text)
    compared = medians(compares)

    print(f"{files} files, {files * 10} kernels: a serial loop of nvcc takes {loop:.1f} s")
    for title, result, against in (("cold check", cold, loop), ("check again", warm, loop),
                                   ("compare --rev", compared, compared["tools"])):
        print(f"  {title:14} {result['wall']:7.2f} s = {result['wall'] / against:.3f} of {against:.2f} s;"
              f" own time {result['own']:.2f} s, own memory {result['MiB']:.0f} MiB", flush=True)
    return {"cold check": cold, "check again": warm, "compare --rev": compared}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cli", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("--files", type=int, default=200)
    parser.add_argument("--toolkit", default="13.0")
    parser.add_argument("--generate", type=Path)
    options = parser.parse_args()
    toolkits = json.loads(run([options.cli, "toolkits", "--json"], "."))["toolkits"]
    toolkit = next(each for each in toolkits if each["version"] == options.toolkit)
    if options.generate:
        generate(options.generate.resolve(), options.files, toolkit["nvcc"])
        return

    with tempfile.TemporaryDirectory() as scratch:
        small = measure_project(options.cli, toolkit, options.files // 10, Path(scratch))
        large = measure_project(options.cli, toolkit, options.files, Path(scratch))
    print("Against the project of a tenth of the size")
    for title, result in large.items():
        print(f"  {title:14} own time {result['own'] / small[title]['own']:.1f} times,"
              f" own memory {result['MiB'] / small[title]['MiB']:.1f} times")


if __name__ == "__main__":
    main()
