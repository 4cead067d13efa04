#!/usr/bin/env bash
# Usage: layers_test.sh
# Builds a small project with the real cmake/layers.cmake, and sees that a forbidden include fails its build.
set -euo pipefail
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
cd "$project"

mkdir -p lower/inner upper stubs
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(Layers CXX)
include("$checkout/cmake/layers.cmake")
include_directories(stubs)
warpbench_layer(lower)
warpbench_layer(upper USES lower)
END
# Every include below finds its file, so only the rule can fail the build.
touch lower/lower.hpp lower/inner/lower.cpp upper/upper.hpp stubs/QString
echo '#include "lower/lower.hpp"' >upper/upper.cpp
cmake -G Ninja -B build >/dev/null
cmake --build build >/dev/null

# refused INCLUDE MESSAGE
refused() {
    echo "#include $1" >lower/inner/lower.cpp
    if cmake --build build >log 2>&1; then
        echo "the build passed with #include $1" >&2
        return 1
    fi
    tr -s ' \n' ' ' <log | grep -qF "$2"
}
refused '"upper/upper.hpp"' "must not include"
refused '<QString>' "must not include"
