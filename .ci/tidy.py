"""Usage: tidy.py BUILD_FOLDER

Runs clang-tidy on every source of a finished build, a unit at a time, since most of its time goes on the headers.
"""

import bisect
import re
import subprocess
import sys
from pathlib import Path

from units import ROOT, on_every_core, stamp_of, units_of

TIDY = "clang-tidy-22"
RULES = ROOT / ".clang-tidy"
# Any change of a macro makes the check for repeated includes forget those of the file before.
SEPARATOR = "\n#define WARPBENCH_NEXT_FILE\n#undef WARPBENCH_NEXT_FILE\n"


def join_sources(unit, path):
    """Writes the unit's sources into one file, and returns the line on which each starts.

    They are copied and not included, because some checks look only at the main file.
    """
    texts = [source.read_text() + SEPARATOR for source in unit.sources]
    path.write_text("".join(texts))
    starts = [1]
    for text in texts[:-1]:
        starts.append(starts[-1] + text.count("\n"))
    return starts


def passes(unit, folder):
    joined = folder / f"{unit.name}.cpp"
    starts = join_sources(unit, joined)
    beside = sorted({f"-iquote{source.parent}" for source in unit.sources})
    command = [TIDY, "--quiet", f"--config-file={RULES}", joined, "--", *unit.flags, *beside]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 0:
        return True

    def true_place(match):
        line = int(match[1])
        index = bisect.bisect_right(starts, line) - 1
        return f"{unit.sources[index]}:{line - starts[index] + 1}"

    print(re.sub(re.escape(str(joined)) + r":(\d+)", true_place, result.stdout or result.stderr), flush=True)
    return False


def main():
    build = Path(sys.argv[1]).resolve()
    folder = build / "tidy"
    folder.mkdir(exist_ok=True)
    units = units_of(build)
    stamps = {unit.name: stamp_of(unit, TIDY, [RULES, Path(__file__)]) for unit in units}
    due = [unit for unit in units if not stamps[unit.name].exists()]
    # The largest go first, so that no core is left alone with one of them at the end.
    due.sort(key=lambda unit: -sum(source.stat().st_size for source in unit.sources))

    failures = 0
    for unit, passed in zip(due, on_every_core(lambda unit: passes(unit, folder), due)):
        if passed:
            stamps[unit.name].touch()
        else:
            failures += 1
    checked = sum(len(unit.sources) for unit in due)
    unchanged = sum(len(unit.sources) for unit in units) - checked
    print(f"clang-tidy: {checked} files checked, {unchanged} unchanged, {failures} units with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
