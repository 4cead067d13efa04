#!/usr/bin/env bash
# Usage: sudo tests/packaging/bare_root.sh RELEASE FOLDER [COMMAND]
# Makes FOLDER a bare root with only git, sudo and micromamba, and clones this checkout's HEAD into it. There a user who
# is not root runs COMMAND, or else the README's two commands. An existing root is reused, and its clone updated.
# RELEASE is bookworm (Debian 12), trixie (Debian 13) or noble (Ubuntu 24.04), which needs the package ubuntu-keyring.
set -euo pipefail
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
if (($# < 2 || $# > 3 || EUID != 0)); then
    sed -n '2,5s/^# //p' "${BASH_SOURCE[0]}" >&2
    exit 2
fi
release=$1
root=$(realpath -m "$2")
command=${3:-'packaging/run.sh && packaging/test.sh'}

if [[ ! -d $root/home/tester ]]; then
    bare=(--variant=minbase --include="git,sudo" --force-check-gpg)
    # The added sources are those that an installed system has too. Debian 12's linter comes from one of them.
    if [[ $release == noble ]]; then
        # One script serves every Ubuntu release, and an older debootstrap has no link to it under this name.
        debootstrap "${bare[@]}" --components=main,universe noble "$root" "" gutsy
        sed -i 'p; s/ noble / noble-updates /' "$root/etc/apt/sources.list"
    else
        debootstrap "${bare[@]}" "$release" "$root"
        sed -i "p; s/ $release /-security $release-security /" "$root/etc/apt/sources.list"
    fi
    install "$(command -v micromamba)" "$root/usr/local/bin/"
    # A network that signs its own certificates needs them in there too.
    cp -r /usr/local/share/ca-certificates "$root/usr/local/share/"
    cp /etc/hosts "$root/etc/"
    # Packages installed in there must not start their services on this machine.
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
    echo 'tester ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/tester"
    chroot "$root" useradd --create-home --shell /bin/bash --password '*' tester
fi

# The clone has the checkout's own path, so that messages and build files of both read the same.
rm -rf "$root/srv/warpbench.git"
git clone --quiet --bare --no-hardlinks "$checkout" "$root/srv/warpbench.git"
mkdir -p "$root$checkout"
chroot "$root" chown -R tester: /srv/warpbench.git "$checkout"

export root checkout command
# shellcheck disable=SC2016 # The inner shells expand these.
exec unshare --mount bash -euc '
    mount -t proc proc "$root/proc"
    mount --rbind /dev "$root/dev"
    # As Debian mounts it. Without the group, an sshd that is not root cannot give out a terminal.
    mount -t devpts -o gid=5,mode=620 devpts "$root/dev/pts"
    exec chroot --userspec=tester:tester "$root" env -i HOME=/home/tester USER=tester PATH=/usr/local/bin:/usr/bin:/bin \
        bash -euc "cd \"\$0\"
            [[ -d .git ]] || git clone --quiet file:///srv/warpbench.git .
            git fetch --quiet origin HEAD && git reset --quiet --hard FETCH_HEAD
            eval \"\$1\"" "$checkout" "$command"'
