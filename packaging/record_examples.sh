#!/usr/bin/env bash
# Usage: packaging/record_examples.sh [WARPBENCH_CLI]
# Runs every sweep of every example on this machine's GPU, profiles the simple and the tuned gemv, and adds all that to
# the results files. After a change to an example, delete its results files first, and run this on each GPU. Needs
# CUDA 12.4 and 13.0, and ncu.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cli=${1:-$root/build/bin/warpbench-cli}
fresh=$(mktemp --suffix=.json)
trap 'rm -f "$fresh"' EXIT

# The search of sgemm is from one GPU. With this much time it tries every point, and so gives the exhaustive best.
searched=$root/kernels/sgemm.tiles.results.json
[[ -f $searched ]] || "$cli" tune "$root/kernels/sgemm.cu" --budget-seconds 7200 -o "$searched"

for project in "$root"/kernels/*.warpbench.toml; do
    [[ $project != */sgemm.warpbench.toml ]] || continue
    while read -r sweep; do
        results=${project%.warpbench.toml}.$sweep.results.json
        earlier=()
        [[ ! -f $results ]] || earlier=("$results")
        "$cli" sweep "$project" --sweep "$sweep" --run -o "$fresh"
        "$cli" results "${earlier[@]}" "$fresh" -o "$results" >/dev/null
    done < <(sed -n 's/^\[sweep\.\(.*\)\]$/\1/p' "$project")
done

for launch in rows batched; do
    "$cli" profile "$root/kernels/gemv.cu" --launch $launch -o "$root/kernels/gemv.results.json"
done
