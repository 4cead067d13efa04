#!/usr/bin/env python3
"""Usage: capture_bench.py WARPBENCH_CLI [replays] [cost] [times] [large] [edit]

Measures what docs/programs.md states. It needs a GPU, nvcc, ncu, and a Python with PyTorch and Triton. `edit` also needs
warpbench-capture-edit-bench beside WARPBENCH_CLI.
"""

import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLI = str(Path(sys.argv[1]).resolve())
TORCH = [sys.executable, str(ROOT / "tests/bench/capture_workloads.py")]
OWN_LAUNCHES = {
    "variables": "add_with_variables", "pool": "add", "range": "double_range", "list": "walk_nodes",
    "atomics": "sum_in_any_order", "cooperative": "reverse_together", "shared": "through_shared",
}
TORCH_LAUNCHES = {
    "softmax": ["*oft?ax*"], "layer_norm": ["*layer_norm*"], "gelu": ["*elementwise*"], "sum": ["*reduce*"],
    "sort": ["*Sort*"], "embedding": ["*gather*"], "index_add": ["*index*", "--type", "f32"], "foreach": ["*multi_tensor*"],
    "flash_attention": ["*flash*"], "gemm_bf16": ["nvjet*"], "gemm_f32": ["*gemm*"], "gemv": ["*gemv*"],
    "cudnn_attention": ["*sdpa*"], "cudnn_conv_f16": ["*fprop*"], "cudnn_conv_f32": ["*fprop*"],
    "triton_scale": ["triton_scale", "--skip", "1"], "triton_product": ["triton_product"],
    "large_tanh": ["*elementwise*"],
}


def warpbench(command, *arguments, environment=None):
    """Returns the JSON and what the program printed."""
    done = subprocess.run([CLI, command, "--json", *arguments], capture_output=True, text=True, env=environment)
    return json.loads(done.stdout), done.stderr


def seconds(action):
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


def compile_program(source, name):
    subprocess.run(["nvcc", "-arch=native", "-lineinfo", source, "-o", name], check=True)


def replays():
    jobs = [("photos", ["blur"], ["./photos"])]
    jobs += [(case, [kernel], ["./cases", case]) for case, kernel in OWN_LAUNCHES.items()]
    jobs += [(name, kernel, TORCH + [name]) for name, kernel in TORCH_LAUNCHES.items()]

    def capture(job):
        name, kernel, program = job
        # One tensor then lies in several mappings.
        more = {"PYTORCH_ALLOC_CONF": "expandable_segments:True"} if name == "large_tanh" else {}
        report, _ = warpbench("capture", "--kernel", *kernel, "-o", f"{name}.wbcap", "--", *program, environment=os.environ | more)
        verdict = report.get("replay", "refused")
        detail = report.get("display_name", "")[:60]
        if "error" in report:
            detail += " " + (report["remarks"][0] if "remarks" in report else report["error"])["message"]
        changed = sum(buffer["changed"] for buffer in report.get("buffers", []))
        print(f"{name:16} {verdict:16} {report.get('bytes', 0) / 2**20:7.1f} MiB, {changed} changed  {detail}", flush=True)
        return verdict

    with ThreadPoolExecutor(9) as pool:
        verdicts = list(pool.map(capture, jobs))
    print({verdict: verdicts.count(verdict) for verdict in set(verdicts)}, "of", len(jobs))


def step_times(printed):
    """Returns the milliseconds of a step by the size of its batch."""
    rows = (line.split() for line in printed.splitlines() if line.startswith("step "))
    return {int(sequences): round(1000 * float(taken), 2) for _, sequences, taken in rows}


def cost():
    plain, watched = [], []
    for _ in range(4):
        plain.append(step_times(subprocess.run(TORCH + ["training"], capture_output=True, text=True, check=True).stdout))
        report, printed = warpbench("survey", "--", *TORCH, "training")
        watched.append(step_times(printed))
        print(f"plain {plain[-1]}, surveyed {watched[-1]}", flush=True)
    print(f"a step has {sum(kernel['launches'] for kernel in report['kernels']) // 120} launches")
    for sequences in plain[0]:
        without, with_survey = (statistics.median(run[sequences] for run in runs) for runs in (plain, watched))
        print(f"{sequences} sequences: {without:.2f} ms plain, {with_survey:.2f} ms surveyed, {100 * (with_survey / without - 1):+.2f}%")


def times():
    report, _ = warpbench("survey", "--", *TORCH, "repeated")
    ncu = ["ncu", "--clock-control", "none", "--cache-control", "none", "--metrics", "gpu__time_duration.sum", "--csv",
           "--print-units", "base", "--print-kernel-base", "mangled"]
    lines = subprocess.run(ncu + TORCH + ["repeated"], capture_output=True, text=True, check=True).stdout.splitlines()
    profiled = {}
    for row in csv.DictReader(line for line in lines if line.startswith('"')):
        profiled.setdefault(row["Kernel Name"], []).append(float(row["Metric Value"].replace(",", "")) / 1000)
    for kernel in report["kernels"]:
        ours, theirs = kernel["median_us"], statistics.median(profiled[kernel["name"]])
        print(f"{ours:9.2f} us, ncu {theirs:9.2f} us, {ours - theirs:+6.2f} us, {100 * (ours / theirs - 1):+5.1f}%  {kernel['display_name'][:60]}")


def resident_mebibytes(root):
    """Adds up the resident memory of a process and all below it."""
    parents, pages = {}, {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = stat.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        parents[int(stat.parent.name)], pages[int(stat.parent.name)] = int(fields[1]), int(fields[21])
    family = {root}
    while more := {pid for pid, parent in parents.items() if parent in family} - family:
        family |= more
    return sum(pages.get(pid, 0) for pid in family) * os.sysconf("SC_PAGE_SIZE") / 2**20


def large():
    plain, _ = seconds(lambda: subprocess.run(["./cases", "large"], capture_output=True, check=True))
    start, peak = time.perf_counter(), 0
    with open("large.json", "w") as output:
        process = subprocess.Popen([CLI, "capture", "--json", "--kernel", "add", "-o", "large.wbcap", "--", "./cases", "large"], stdout=output)
        while process.poll() is None:
            peak = max(peak, resident_mebibytes(process.pid))
            time.sleep(0.02)
    report = json.loads(Path("large.json").read_text())
    print(f"{report['bytes'] / 2**30:.2f} GiB, {report['replay']}: the command took {time.perf_counter() - start:.1f} s, of which the",
          f"program {report['program']['seconds']:.1f} s ({plain:.1f} s by itself). At most {peak:.0f} MiB were resident in all",
          f"processes. The file has {os.path.getsize('large.wbcap') / 2**30:.2f} GiB")
    os.remove("large.wbcap")


def edit():
    warpbench("capture", "--kernel", "blur", "-o", "blur.wbcap", "--", "./photos")
    original = Path("photos.cu").read_text()
    mended = original.replace("int y = blockIdx.x", "int x = blockIdx.x").replace("int x = blockIdx.y", "int y = blockIdx.y")
    on_command_line = []
    for attempt in range(3):
        # Each edit is new to the cache.
        Path("photos.cu").write_text(mended.replace("float sum = 0;", f"float sum = 0; static_assert({attempt} < 9);"))
        taken, (report, _) = seconds(lambda: warpbench("compare", "photos.cu", "--capture", "blur.wbcap", "--run", "--l2", "cold", "--no-causes"))
        on_command_line.append(taken)
    timing = report["pairs"][0]["timing"]
    again, _ = seconds(lambda: (compile_program("photos.cu", "edited"), subprocess.run(["./edited", "10"], capture_output=True, check=True)))
    Path("photos.cu").write_text(original)
    print(f"building and running again takes {again:.2f} s; the edit's verdict is {timing['verdict']}, outputs {timing['outputs']['status']}")

    def show(place, taken):
        median = statistics.median(taken)
        print(f"edit to verdict {place}: {median:.2f} s ({min(taken):.2f} to {max(taken):.2f}), {again / median:.1f} times as fast", flush=True)

    show("on the command line", on_command_line)
    in_window = subprocess.run([Path(CLI).with_name("warpbench-capture-edit-bench"), "."], stdout=subprocess.PIPE, text=True, check=True)
    show("in the window", [float(line) for line in in_window.stdout.split()])


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    shutil.copy(ROOT / "kernels/photos.cu", ".")
    shutil.copy(ROOT / "tests/fixtures/programs/cases.cu", ".")
    with ThreadPoolExecutor() as compilers:
        list(compilers.map(compile_program, ["photos.cu", "cases.cu"], ["photos", "cases"]))
    for part in sys.argv[2:] or ["replays", "cost", "times", "large", "edit"]:
        {"replays": replays, "cost": cost, "times": times, "large": large, "edit": edit}[part]()
