#!/usr/bin/env bash
# Usage: packaging/test.sh [CTEST_OPTION...]
# Installs what is missing, builds Warpbench, and runs every test.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

explain_missing_installer
install_packages "${build_packages[@]}" "${packaging_packages[@]}" xvfb xauth xdotool make openssh-server \
    openssh-client desktop-file-utils weston
install_clangd
build all
install_cuda 12.4
install_cuda 13.0
# A test holds what the injected library declares against CUPTI's own headers.
"$bin/warpbench-cli" toolkits install 12.4 --package cuda-cupti-dev >/dev/null
say "running the tests; all of them take 15 to 30 minutes on two cores"
# One more than there are cores, because some tests spend their time waiting.
exec ctest --test-dir "$root/build" --output-on-failure --no-tests=error --timeout 600 --parallel "$(($(nproc) + 1))" "$@"
