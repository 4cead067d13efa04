# shellcheck shell=bash
# Shared by run.sh, test.sh, package.sh and .ci/run, which source it. Each function does nothing when its work is done.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
bin=$root/build/bin

build_packages=(
    g++ cmake ninja-build pkg-config ca-certificates git
    libfmt-dev libexpected-dev libxxhash-dev libelf-dev libdw-dev nlohmann-json3-dev libtomlplusplus-dev libcli11-dev
    libutfcpp-dev libiberty-dev liblz4-dev libzstd-dev
    qt6-base-dev qt6-charts-dev qt6-svg-dev libqt6opengl6-dev libgl-dev qt6-qpa-plugins libqscintilla2-qt6-dev
    fonts-inter fonts-hack lowdown
    libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev
)
# shellcheck disable=SC2034 # The scripts that source this file use it.
packaging_packages=(dpkg-dev file qt6-wayland)

say() { printf 'warpbench: %s\n' "$*" >&2; }

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        say "this is not a Debian system, so nothing is installed. It needs the equivalents of: $*"
        return
    fi
    # A name that is a package in one release may be provided by another package in the next.
    local installed package missing=()
    installed=$(dpkg-query -W -f='${db:Status-Status} ${Package} ${Provides}\n' | grep '^installed ' | tr ' ,' '\n')
    for package in "$@"; do
        grep -qxF "$package" <<<"$installed" || missing+=("$package")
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

# Release 22 is only in Debian's security archive, which not every system has among its sources.
install_clangd() {
    (install_packages clangd-22) || (install_packages clangd-19)
}

conda_installer() { type -P micromamba || type -P mamba || type -P conda; }

# The scripts call this first, so that nobody learns of the lack only after a long build.
explain_missing_installer() {
    conda_installer >/dev/null && return
    say "micromamba is not on PATH, and neither is mamba or conda. One of them fetches CUDA's tools from conda-forge."
    say "micromamba is a single program that needs no root. Get it as described here, put it on PATH, and start again:"
    say "  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
}

# install_sysroot: fetches what cmake/sysroot.cmake builds the runner against, and prints its folder. Fails after saying
# what is missing.
install_sysroot() {
    local gcc platform sysroot installer
    gcc=$("${CXX:-c++}" -dumpfullversion | cut -d. -f1,2)
    platform=linux-$(uname -m | sed s/x86_64/64/)
    sysroot=$root/build/sysroot-gcc-$gcc
    if [[ ! -d $sysroot ]]; then
        local packages=("sysroot_$platform=2.28" "libgcc-devel_$platform=$gcc" "libstdcxx-devel_$platform=$gcc")
        if ! installer=$(conda_installer); then
            say "a runner that starts on glibc 2.28 needs micromamba, mamba or conda on PATH, to install ${packages[*]}"
            return 3
        fi
        say "installing from conda-forge with ${installer##*/}: ${packages[*]}"
        # The folder gets its name only when it is whole.
        rm -rf "$sysroot.partial"
        mkdir -p "$root/build"
        "$installer" create -q -y -p "$sysroot.partial" --override-channels -c conda-forge "${packages[@]}" >&2 || return
        mv "$sysroot.partial" "$sysroot" || return
    fi
    echo "$sysroot"
}

# build TARGET.... An existing build folder keeps its settings, unless WARPBENCH_PRESET names a preset.
build() {
    install_packages "${build_packages[@]}"
    # The theme's icons need Qt's SVG plugins, which have a package of their own from Debian 13 on.
    if apt-cache show qt6-svg-plugins &>/dev/null; then install_packages qt6-svg-plugins; fi
    local sysroot
    if ! sysroot=$(install_sysroot); then
        # Whoever only wants the window can do without, but a package and the tests cannot.
        [[ -n ${sysroot_is_optional:-} ]] || exit 3
        say "going on without that, so the runner will need a glibc as new as this machine's"
    fi
    if [[ -n ${WARPBENCH_PRESET:-} || ! -f $root/build/build.ninja ]]; then
        say "configuring and building; on two cores the programs take 4 to 6 minutes, and the tests 2 more"
        cmake -S "$root" -B "$root/build" --preset "${WARPBENCH_PRESET:-default}" -DWARPBENCH_SYSROOT="$sysroot" \
            --log-level=WARNING >&2
    elif ! grep -qxF "WARPBENCH_SYSROOT:PATH=$sysroot" "$root/build/CMakeCache.txt"; then
        cmake -S "$root" -B "$root/build" -DWARPBENCH_SYSROOT="$sysroot" --log-level=WARNING >&2
    fi
    cmake --build "$root/build" --parallel "$(nproc)" --target "$@" >&2
}

# install_cuda RELEASE: fetches what is missing of it; "" means the default toolkit. Fails after saying what to install.
install_cuda() {
    local outcome
    outcome=$("$bin/warpbench-cli" toolkits install ${1:+"$1"}) || return
    [[ $outcome == *"complete already"* ]] || say "$outcome"
}
