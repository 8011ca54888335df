"""The fill, wait and copy loop, against the same loop in DOSBox 0.74. DOSBox also emulates a CPU, which we do not."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import vga
from benchmarks.measure import Row, seconds
from benchmarks.screen import virtual_screen

_NAME = "fill, vsync, copy: frames a second / DOSBox's"
_FRAMES = 8000
_ROUNDS = 5  # fresh starts for each side, whose speed varies by a tenth from one to the next
# Fast-forwarded, DOSBox is quickest with few cycles to spend on polling, and slower once the loop overruns a frame.
_CYCLES = (1500, 2000, 2300, 2500, 3000)
CONFIG = """
[render]
frameskip=10
scaler=none
[cpu]
core={core}
cycles=fixed {cycles}
[mixer]
nosound=true
[autoexec]
mount c .
c:
LOOP.COM
exit
"""


def _loop(pc: vga.PC) -> None:
    pc.int10(ax=0x13)
    back = pc.alloc(64000)
    for frame in range(10**9):
        back.fill(frame)
        pc.vsync()
        pc.a000[:] = back


def seconds_between_marks(folder: Path) -> float:
    """The program in DOSBox marks its own start and end, by making these files."""
    return (folder / "DONE").stat().st_mtime - (folder / "BEGUN").stat().st_mtime


def _dosbox_rate(folder: Path, display: str, cycles: int) -> float:
    environment = os.environ | {"DISPLAY": display, "SDL_AUDIODRIVER": "dummy"}
    (folder / "loop.conf").write_text(CONFIG.format(core="dynamic", cycles=cycles))
    begun, done = folder / "BEGUN", folder / "DONE"
    begun.unlink(missing_ok=True)
    done.unlink(missing_ok=True)

    def xdotool(words: str) -> None:
        subprocess.run(["xdotool", *words.split()], env=environment, check=True)

    with subprocess.Popen(
        ["dosbox", "-conf", "loop.conf"],
        cwd=folder,
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as dosbox:
        time.sleep(2)
        # Alt+F12 fast-forwards while F12 is held.
        xdotool("mousemove 100 100 keydown alt keydown F12 keyup alt key space")
        give_up_at = time.perf_counter() + 30
        while not done.exists() and time.perf_counter() < give_up_at:
            time.sleep(0.1)
        xdotool("keyup F12")
        dosbox.kill()
    if not done.exists():
        raise RuntimeError("DOSBox did not take the keys that fast-forward it")
    return _FRAMES / seconds_between_marks(folder)


def against_dosbox() -> Iterator[Row]:
    if not all(map(shutil.which, ("dosbox", "nasm", "Xvfb", "xdotool"))):
        yield Row(_NAME, "needs dosbox, nasm, Xvfb and xdotool")
        return
    with tempfile.TemporaryDirectory() as name, virtual_screen() as display:
        folder = Path(name)
        subprocess.run(
            ["nasm", f"-DFRAMES={_FRAMES}", Path(__file__).with_name("loop.asm"), "-o", folder / "LOOP.COM"], check=True
        )
        cycles = max(_CYCLES, key=partial(_dosbox_rate, folder, display))
        theirs = max(_dosbox_rate(folder, display, cycles) for _ in range(_ROUNDS))
    ours = _FRAMES / min(seconds(partial(vga.start(_loop).step, _FRAMES)) for _ in range(_ROUNDS))
    detail = f"{ours:.0f} against {theirs:.0f}, fast-forwarded at {cycles} cycles; DOSBox also emulates a CPU"
    yield Row(_NAME, detail, ours / theirs, 3, at_least=True)
