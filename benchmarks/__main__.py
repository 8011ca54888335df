"""Prints each row as it is measured, and exits non-zero if any misses its target."""

import argparse
import os
import platform
import sys
from collections.abc import Callable, Iterator

from benchmarks import borland, compare, corners, dos_polling, dosbox, fast, headless, windowed, x86
from benchmarks.measure import Row


def main() -> int:
    groups: dict[str, Callable[[], Iterator[Row]]] = {
        "store": headless.store,
        "dosbox": dosbox.against_dosbox,
        "scan-out": headless.scan_out,
        "cube": headless.cube,
        "fast": fast.compiled,
        "plain": fast.plain_traced,
        "borland": borland.frame,
        "start": headless.start,
        "growth": headless.growth,
        "x86": x86.against_real_time,
        "x86-polling": dos_polling.against_real_time,
        "corners": corners.against_real_time,
        "x86-dosbox": x86.against_dosbox,
        "x86-start": x86.start,
        "compare": compare.cubes,
        "window": lambda: windowed.in_a_window(options.seconds),
    }
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument("--only", nargs="+", choices=groups, default=list(groups))
    parser.add_argument("--seconds", type=float, default=30, help="for each run in a window (default 30)")
    options = parser.parse_args()

    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every start that is timed would compile all its modules
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    missed = False
    for group in options.only:
        for row in groups[group]():
            print(row, flush=True)
            missed |= row.missed
    return missed


if __name__ == "__main__":
    sys.exit(main())
