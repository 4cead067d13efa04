# shellcheck shell=bash
# Shared by run.sh, test.sh, package.sh and .ci/run, which source it. Each function does nothing when its work is done.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
bin=$root/build/bin

build_packages=(
    g++ cmake ninja-build pkg-config ca-certificates
    libfmt-dev libexpected-dev libxxhash-dev libelf-dev libdw-dev nlohmann-json3-dev libtomlplusplus-dev libcli11-dev
    libutfcpp-dev libiberty-dev
    qt6-base-dev qt6-charts-dev qt6-svg-dev libqt6opengl6-dev libgl-dev qt6-qpa-plugins libqscintilla2-qt6-dev
    fonts-inter fonts-hack lowdown
    libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev
)
# shellcheck disable=SC2034 # The scripts that source this file use it.
packaging_packages=(dpkg-dev file)

say() { printf 'warpbench: %s\n' "$*" >&2; }

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        say "this is not a Debian system, so nothing is installed. It needs the equivalents of: $*"
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    local as_root=()
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "there is no sudo. As root, run: apt-get install ${missing[*]}"
            exit 3
        fi
        as_root=(sudo)
    fi
    say "installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build TARGET.... An existing build folder keeps its settings, unless WARPBENCH_PRESET names a preset.
build() {
    install_packages "${build_packages[@]}"
    if [[ -n ${WARPBENCH_PRESET:-} || ! -f $root/build/build.ninja ]]; then
        say "configuring and building; on two cores the programs take 4 to 6 minutes, and the tests 2 more"
        cmake -S "$root" -B "$root/build" --preset "${WARPBENCH_PRESET:-default}" --log-level=WARNING >&2
    fi
    cmake --build "$root/build" --parallel "$(nproc)" --target "$@" >&2
}

# install_cuda RELEASE: fetches what is missing of it; "" means the default toolkit. Fails after saying what to install.
install_cuda() {
    local outcome
    outcome=$("$bin/warpbench-cli" toolkits install ${1:+"$1"}) || return
    [[ $outcome == *"complete already"* ]] || say "$outcome"
}
