"""Usage: alone.py BUILD_FOLDER

Checks that every source and header of a finished build compiles by itself. In a unity build, a file may get by on the
includes or the helpers of the file before it. It needs the package clang-22.
"""

import functools
import re
import subprocess
import sys
from pathlib import Path

from units import ROOT, on_every_core, stamp_of, units_of

CLANG = "clang++-22"
INCLUDE_FOLDERS = [ROOT / "core", ROOT / "app/gui", ROOT / "app/cli", ROOT / "tests"]

# Each of these groups of headers is precompiled. A file gets the first group that it includes in whole, directly or
# through the project's headers, so it is given nothing that it has not asked for. The list affects only the speed.
GROUPS = [
    ["app/gui/window_driver.hpp"],
    ["app/cli/cli.hpp"],
    ["harness/sandbox.hpp"],
    ["live/live_kernel.hpp", "QWidget"],
    ["live/live_build.hpp"],
    ["widgets/strings.hpp"],
    ["QWidget"],
    ["commands.hpp"],
    ["inspect/inspection.hpp"],
    ["model/build.hpp"],
    ["support/files.hpp"],
    ["support/error.hpp"],
]


@functools.cache
def direct_includes(file):
    return re.findall(r'^#include ["<](.*)[">]', file.read_text(), re.MULTILINE)


def all_includes(source):
    """The names that a source includes, itself or through headers of the project."""
    names = set()
    pending = [source]
    while pending:
        file = pending.pop()
        for name in set(direct_includes(file)) - names:
            names.add(name)
            found = [folder / name for folder in [file.parent, *INCLUDE_FOLDERS] if (folder / name).is_file()]
            pending += found[:1]
    return names


def own_header(source):
    """The header of the same name, if the source includes that first."""
    header = source.with_suffix(".hpp")
    first = [Path(name).name for name in direct_includes(source)[:1]]
    return header if first == [header.name] and header.is_file() else None


def files_of(unit):
    """Its sources, and those of its headers that no source of their own checks."""
    headers = {file.resolve() for file in unit.inputs if file.suffix == ".hpp"}
    headers = {header for header in headers if header.is_relative_to(ROOT)}
    checked = {own_header(source) for header in headers if (source := header.with_suffix(".cpp")).is_file()}
    return {*unit.sources, *(headers - checked)}


def group_for(source):
    # The group is read before the source's own header, so it must hold nothing that only the source includes.
    names = all_includes(own_header(source) or source)
    return next((index for index, group in enumerate(GROUPS) if names.issuperset(group)), None)


def compiles(arguments):
    result = subprocess.run([CLANG, *arguments], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stderr, flush=True)
    return result.returncode == 0


def main():
    build = Path(sys.argv[1]).resolve()
    folder = build / "alone"
    folder.mkdir(exist_ok=True)
    units = units_of(build)
    stamps = {unit.name: stamp_of(unit, CLANG, [Path(__file__)]) for unit in units}
    due = [unit for unit in units if not stamps[unit.name].exists()]
    sources = sorted({file for unit in due for file in files_of(unit)})

    # A precompiled header fits only the flags that it was made with, so every file gets those of all units.
    flags = {flag: None for unit in units for flag in unit.flags if not flag.startswith("-f")}
    flags = [*flags, *(f"-I{each}" for each in INCLUDE_FOLDERS), "-fPIC"]

    def precompile(index):
        header = folder / f"{index}.hpp"
        header.write_text("".join(f'#include "{name}"\n' for name in GROUPS[index]))
        return compiles([*flags, "-xc++-header", "-fpch-instantiate-templates", header, "-o", folder / f"{index}.pch"])

    def check(source):
        index = group_for(source)
        precompiled = [] if index is None else ["-include-pch", folder / f"{index}.pch"]
        return compiles([*flags, *precompiled, "-fsyntax-only", source])

    if not all(on_every_core(precompile, {group_for(source) for source in sources} - {None})):
        return 1
    failed = {source for source, passed in zip(sources, on_every_core(check, sources)) if not passed}
    for unit in due:
        if failed.isdisjoint(files_of(unit)):
            stamps[unit.name].touch()
    print(f"alone: {len(sources)} files checked, {len(failed)} that do not compile by themselves")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
