"""Every program in a real 960×720 window: its rate against the card's, and its share of a core."""

import json
import os
import runpy
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import Row
from benchmarks.screen import virtual_screen
from programs.__main__ import summaries
from vga.cli.outputs import Outputs
from vga.ticks import TICKS_PER_SECOND

_WARM_UP_SECONDS = 2
_STALL_SECONDS = 0.1  # a longer time with no frame, at the end of a run, counts against its rate
_ARGUMENTS = {
    "view": [str(Path(__file__).parent.parent / "tests" / "data" / "texture.bmp")],
    "texture": ["--no-square-pixels"],
}
# What a user does meanwhile: these programs do little until a key is held.
_HELD_KEYS = {"texture": "c"}


class _Run(NamedTuple):
    speed: float  # emulated time over real time, between one frame at each end of the run
    core: float
    traced: bool
    longest_gap: float  # seconds between two frames, which tells a stall of the host from a slow program

    def rate_row(self, name: str) -> Row:
        detail = f"{self.core:.0%} of a core, frames up to {1000 * self.longest_gap:.0f} ms apart"
        detail += "" if self.traced else ", tracing gave way"
        return Row(f"{name}: rate off the card's", detail, 100 * abs(self.speed - 1), 0.1, unit="%")


def in_a_window(duration: float) -> Iterator[Row]:
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        yield Row("programs in a window", "needs Xvfb and xdotool")
        return
    with virtual_screen() as display:
        for name in summaries():
            for extra in ([], ["--inspect"]):
                run = _measure(display, duration, name, extra)
                yield run.rate_row(" ".join([name, *extra]))
                if name == "chap3c" and not extra:
                    yield Row("chap3c: share of a core", "tracing and history on", 100 * run.core, 25, unit="%")
        yield _measure(display, duration, "benchmarks.svga", []).rate_row("800×600 in 16 bits")
        paused = _measure(display, duration, "chap3c", ["--paused"])
        yield Row("chap3c --paused: share of a core", "", 100 * paused.core, 2, unit="%")


def _measure(display: str, duration: float, name: str, extra: list[str]) -> _Run:
    environment = os.environ | {"DISPLAY": display}
    command = [sys.executable, "-m", __name__, str(duration), name, "--scale", "3", *_ARGUMENTS.get(name, []), *extra]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as program:
        if key := _HELD_KEYS.get(name):
            search = ["xdotool", "search", "--sync", "--onlyvisible", "--pid", str(program.pid)]
            window = subprocess.check_output(search, env=environment, text=True, timeout=30).strip()
            subprocess.run(["xdotool", "windowfocus", "--sync", window, "keydown", key], env=environment, check=True)
        run = _Run(*json.loads(program.communicate()[0]))
    if key:
        subprocess.run(["xdotool", "keyup", key], env=environment, check=True)
    return run


def _run_and_report(duration: float, name: str) -> None:
    """In the program's own process. Notes the wall clock as each frame is done."""
    frames: list[tuple[float, float, bool]] = []
    after_step = Outputs.after_step

    def noting(outputs: Outputs) -> None:
        controls = outputs._controls
        frames.append((time.perf_counter(), controls.frame_tick / TICKS_PER_SECOND, controls.tracing))
        after_step(outputs)

    def report() -> None:
        time.sleep(_WARM_UP_SECONDS)
        skipped, began, used = len(frames) - 1, time.perf_counter(), time.process_time()
        time.sleep(duration)
        timed, core = frames[skipped:], (time.process_time() - used) / (time.perf_counter() - began)
        first, last = timed[0], timed[-1]
        times = [*(frame[0] for frame in timed), time.perf_counter()]
        gap = max(later - earlier for earlier, later in pairwise(times))
        ended = times[-1] if times[-1] - last[0] > _STALL_SECONDS else last[0]
        print(json.dumps(_Run((last[1] - first[1]) / (ended - first[0] or 1), core, last[2], gap)), flush=True)
        os.kill(os.getpid(), signal.SIGTERM)

    Outputs.after_step = noting  # type: ignore[method-assign, assignment]
    threading.Thread(target=report, daemon=True).start()
    runpy.run_module(name if "." in name else f"programs.{name}", run_name="__main__")


if __name__ == "__main__":
    _run_and_report(float(sys.argv.pop(1)), sys.argv.pop(1))
