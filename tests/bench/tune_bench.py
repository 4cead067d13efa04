#!/usr/bin/env python3
"""Tunes the sgemm example, and holds that against a loop of nvcc and `warpbench-cli run`, and its winner against cuBLAS.

usage: tune_bench.py WARPBENCH_CLI [--points 111] [--loop-points 8]

It needs a GPU, nvcc and cuBLAS. Nothing comes from the cache.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parent.parent / "kernels"


def output_of(*command):
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def seconds_for_each_in_a_loop(cli, points, work):
    """Compiles each instance with nvcc and times its cubin, with the example's launch."""
    launches = (EXAMPLE / "sgemm.warpbench.toml").read_text()
    (work / "one.warpbench.toml").write_text(re.sub(r"^(source|instances) = .*", "", launches, flags=re.M))
    start = time.monotonic()
    for point in points:
        (work / "one.cu").write_text(f'#include "{EXAMPLE / "sgemm.cu"}"\nvoid* used = (void*){point["instance"]};\n')
        output_of("nvcc", "-cubin", f"-arch={point['arch']}", work / "one.cu", "-o", work / "one.cubin")
        sizes = [f"--param={name}={point['template'][name]}" for name in ("BM", "BN", "BK", "TM", "TN")]
        output_of(cli, "run", work / "one.cubin", *sizes)
    return (time.monotonic() - start) / len(points)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cli")
    parser.add_argument("--points", type=int, default=111)
    parser.add_argument("--loop-points", type=int, default=8)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        os.environ["XDG_CACHE_HOME"] = str(work / "cache")
        start = time.monotonic()
        tuned = json.loads(output_of(options.cli, "tune", EXAMPLE / "sgemm.cu", "--json", "-o", work / "tuned.json",
                                     "--max-points", options.points, "--budget-seconds", 3600))
        seconds = time.monotonic() - start
        points = tuned["points"]
        best = tuned["best"]
        print(f"{best['gpu_name']}, {os.cpu_count()} cores: {best['instance']} wins")

        ours = seconds / len(points)
        loop = seconds_for_each_in_a_loop(options.cli, random.Random(0).sample(points, options.loop_points), work)
        print(f"tune, with its start and its proof: {len(points)} points in {seconds:.1f} s, {ours:.3f} s each")
        print(f"the loop: {loop:.3f} s each, of which tune takes {ours / loop:.3f}")

        (work / "instance.h").write_text(f"#define INSTANCE {best['instance'].partition('<')[2][:-1]}\n")
        output_of("nvcc", "-std=c++17", f"-arch={best['arch']}", f"-I{work}", HERE / "sgemm_bench.cu", "-lcublas", "-o",
                  work / "sgemm_bench")
        print(output_of(work / "sgemm_bench"), end="")


if __name__ == "__main__":
    main()
