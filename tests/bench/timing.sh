#!/usr/bin/env bash
# Usage: tests/bench/timing.sh [FOLDER_OF_THE_PROGRAMS]
# It needs the benchmarks: cmake --build build --target tools
# The figures of docs/timing.md. Needs a GPU, ncu with the permission to read counters, PyTorch and Triton.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$here/../..
bin=${1:-$root/build/bin}

# against_ncu KERNEL FILE [OPTION...]: our cold median, and that of gpu__time_duration over 21 launches of the same
# cubin, before each of which ncu flushes L2 as well.
against_ncu() {
    local kernel=$1 ours theirs
    local run=("$bin/warpbench-cli" run --kernel "$@")
    ours=$("${run[@]}" --json | sed -n 's/.*"median_us": \([0-9.]*\).*/\1/p')
    theirs=$(ncu --clock-control none --target-processes all --kernel-name "$kernel" --launch-count 21 \
        --print-units base --metrics gpu__time_duration.sum "${run[@]}" --samples 30 |
        awk '/gpu__time_duration/ { gsub(",", "", $3); print $3 / 1000 }' | sort -g | sed -n 11p)
    awk -v name="$kernel" -v a="$ours" -v b="${theirs:?ncu gave no times}" \
        'BEGIN { printf "%-14s %10.2f us %10.2f us %+8.2f us %+7.2f%%\n", name, a, b, a - b, 100 * (a / b - 1) }'
}

"$bin/warpbench-cli" gpus
printf '%-14s %13s %13s %20s\n' "" Warpbench ncu difference
against_ncu saxpy "$here/timing_kernels.cu"
against_ncu add_to_pairs "$root/kernels/float2.cu"
against_ncu gemv "$root/kernels/gemv.cu"
against_ncu settle "$here/timing_kernels.cu" --define ROUNDS=1200000
against_ncu matmul "$here/timing_kernels.cu"

"$bin/warpbench-timing-bench" "$here/timing_kernels.cu"
python3 "$here/do_bench_wall_time.py"
