"""Binaries: their speed against real time and against DOSBox 0.74's interpreter, and how long they take to start."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import vga
from benchmarks import dosbox
from benchmarks.measure import Row, ratio, seconds, times_real_time

_LOOPS = {
    "pixels": "a per-pixel loop",
    "rewriting": "self-modifying code",
    "x87": "x87 for each pixel",
    "ports": "a port write a pixel",
    "retrace": "polling 3DAh",
    "key": "polling INT 16h",
}
_ROUNDS = 3
# The source, its definitions, the screens that it draws, the instructions in each, and the target against DOSBox
_RACES = {
    "a per-pixel loop": ("x86", ["-DLOOP=pixels"], 400, 640_000, 0.85),
    "a 32-bit loop": ("x86_32", [], 300, 786_000, 0.8),
    "a 32-bit loop, paged": ("x86_32", ["-DPAGING"], 300, 786_000, 0.8),
    "a 32-bit loop, x87": ("x86_32", ["-DX87"], 100, 1_234_000, 0.5),
}
# With more cycles than any host can give, DOSBox runs flat out and spends next to nothing on its picture.
_CONFIG = dosbox.CONFIG.format(core="normal", cycles=1_000_000)


@contextmanager
def _assembled(name: str, *definitions: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "LOOP.COM"), Path(__file__).with_name(f"{name}.asm")
        subprocess.run(["nasm", *definitions, source, "-o", program], check=True)
        yield program


def against_real_time() -> Iterator[Row]:
    if not shutil.which("nasm"):
        yield Row("x86 / real time", "needs nasm")
        return
    for loop, words in _LOOPS.items():
        with _assembled("x86", f"-DLOOP={loop}") as program:
            for trace, target in ((False, 1.5), (True, 1)):
                with vga.start(vga.binary(program), trace=trace) as session:
                    speed = times_real_time(session, 70, _ROUNDS)
                name = f"x86, {words}{', traced' * trace}"
                yield Row(name, "emulated time / real time, at 20 MIPS", speed, target, at_least=True)


def _seconds_in_dosbox(folder: Path) -> float:
    (folder / "loop.conf").write_text(_CONFIG)
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    command, quiet = ["dosbox", "-conf", "loop.conf"], subprocess.DEVNULL
    subprocess.run(command, cwd=folder, env=environment, stdout=quiet, stderr=quiet, check=True, timeout=120)
    return dosbox.seconds_between_marks(folder)


def _seconds_here(program: Path) -> float:
    with vga.start(vga.binary(program)) as session:
        return seconds(partial(session.run_until, lambda session: session.finished, 10_000))


def against_dosbox() -> Iterator[Row]:
    if not (shutil.which("nasm") and shutil.which("dosbox")):
        yield Row("x86 / DOSBox's interpreter", "needs dosbox and nasm")
        return
    for words, (source, definitions, screens, instructions, target) in _RACES.items():
        with _assembled(source, *definitions, f"-DFRAMES={screens}") as program:
            rounds = [(_seconds_here(program), _seconds_in_dosbox(program.parent)) for _ in range(_ROUNDS)]
        ours, theirs = (screens * instructions / min(times) / 1e6 for times in zip(*rounds, strict=True))
        detail = f"{ours:.0f} against {theirs:.0f} million instructions a second"
        yield Row(f"x86, {words} / DOSBox's interpreter", detail, ours / theirs, target, at_least=True)


def start() -> Iterator[Row]:
    if not shutil.which("nasm"):
        yield Row("x86, start", "needs nasm")
        return
    with _assembled("x86", "-DLOOP=retrace") as program, tempfile.TemporaryDirectory() as empty_cache:

        def python(*arguments: str) -> None:
            subprocess.run([sys.executable, *arguments], env=os.environ | {"NUMBA_CACHE_DIR": empty_cache}, check=True)

        first_frame = partial(python, "-m", "vga", str(program), "--headless", "--frames", "1")
        yield Row("x86, first start", "with the CPU to compile", seconds(first_frame), 60, unit="s")
        numpy = partial(python, "-c", "import numpy")
        yield ratio("x86, start to first frame / import numpy", first_frame, numpy, 8, rounds=9)
