"""What the checks of a finished build share: its units of compilation, and the memory of those that have passed."""

import concurrent.futures
import dataclasses
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "warpbench-ci"


@dataclasses.dataclass
class Unit:
    """The project's files that one run of the compiler was given."""

    name: str
    sources: list[Path]
    flags: list[str]  # Only those that clang needs to read the files: the standard, macros and include folders.
    inputs: list[Path]  # Every file that the compiler read.


def inputs_by_object(build):
    listing = subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True)
    inputs = {}
    for block in listing.strip().split("\n\n"):
        head, *files = block.split("\n")
        inputs[head.split(": #deps")[0]] = [build / file.strip() for file in files]
    return inputs


def flags_for_clang(words):
    flags = []
    for word, following in zip(words, [*words[1:], ""]):
        if word == "-isystem":
            flags.append(word + following)
        elif word.startswith(("-std=", "-D", "-I", "-fPI", "-fno-exceptions")):
            flags.append(word)
    # The compiler's own warnings are the build's job, and clang's differ from GCC's.
    return [*flags, "-w"]


def units_of(build):
    inputs = inputs_by_object(build)
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        sources = [file]
        if file.parent.name == "Unity":
            sources = [Path(name) for name in re.findall(r'#include "(.*)"', file.read_text())]
        sources = [source for source in sources if not source.is_relative_to(build)]
        if not sources:
            continue
        words = shlex.split(entry["command"])
        output = words[words.index("-o") + 1]
        units.append(Unit(output.replace("/", "_"), sources, flags_for_clang(words), inputs[output]))

    built = {source for unit in units for source in unit.sources}
    for folder in "app", "core", "tests":
        for source in (ROOT / folder).rglob("*.cpp"):
            if source not in built and "fixtures" not in source.parts:
                raise SystemExit(f"{source} is not part of the build, so it would go unchecked")
    return units


@functools.cache
def content_hash(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def stamp_of(unit, tool, rules):
    """The file that exists once the unit has passed `tool` with the same contents, headers, flags and `rules`."""
    hashes = [f"{file} {content_hash(file)}" for file in [*rules, Path(__file__), *unit.inputs] if file.suffix != ".cxx"]
    text = "\n".join([version_of(tool), *unit.flags, *hashes])
    # The checkout's own path is left out, so that another clone can use the result.
    PASSED.mkdir(parents=True, exist_ok=True)
    return PASSED / hashlib.sha256(text.replace(str(ROOT), "").encode()).hexdigest()


@functools.cache
def version_of(tool):
    return tool + subprocess.check_output([tool, "--version"], text=True).strip().split("\n")[0]


def on_every_core(function, items):
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(function, items))
