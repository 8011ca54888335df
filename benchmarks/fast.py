"""Per-pixel ports: compiled beside real time, and as plain Python with tracing beside without."""

from collections.abc import Callable, Iterator
from functools import partial
from types import FunctionType
from typing import NamedTuple, cast

import vga
from benchmarks import effects
from benchmarks.measure import Row, ratio, seconds, times_real_time
from programs import plasma, rotozoom, voxel
from vga.fast.decorator import running_plain
from vga.native.compiler import is_available


class _Port(NamedTuple):
    name: str
    main: Callable[[vga.PC], None]
    targets: tuple[float, float] = (3, 1.5)  # times real time, untraced and traced


def _effect(draw: effects.Draw, mode: int = 0x13, unchained: bool = False) -> Callable[[vga.PC], None]:
    return effects.looping(vga.fast(draw), mode, unchained)


_EFFECTS = (
    _Port("straight on A000h", _effect(effects.rings_straight)),
    _Port("the same in floats", _effect(effects.turning_in_floats)),
    _Port("from a numpy table", _effect(effects.from_a_numpy_table)),
    _Port("fire in place", _effect(effects.fire_in_place)),
    _Port("fire in a buffer", _effect(effects.fire_in_a_buffer)),
    _Port("a port write a pixel, Mode X", _effect(effects.pattern_in_mode_x, unchained=True), (1.5, 1)),
    _Port("a port write a pixel, mode 12h", _effect(effects.pattern_in_mode_12h, 0x12), (1.5, 1)),
)
_VESA_EFFECTS = (
    _Port("640×480 in 8 bits", _effect(effects.pattern_in_the_linear_buffer, 0x101), (2, 1)),
    _Port("640×480 in 16 bits", _effect(effects.pattern_in_16_bits, 0x111), (2, 1)),
)
_PROGRAMS = tuple(_Port(module.__name__, module.main) for module in (plasma, rotozoom, voxel))


def compiled() -> Iterator[Row]:
    if not is_available():
        yield Row("@vga.fast", "needs the `fast` extra")
        return
    for name, main, targets in (*_EFFECTS, *_VESA_EFFECTS, *_PROGRAMS):
        with running_plain(True):
            plain = _once_warm(vga.start(main), frames=3)
        for trace, target in zip((False, True), targets, strict=True):
            speed = _once_warm(vga.start(main, trace=trace), frames=70)
            yield Row(name + ", traced" * trace, "" if trace else f"{plain:.2f} × uncompiled", speed, target, True)
    yield _compiling()


def plain_traced() -> Iterator[Row]:
    with running_plain(True):
        for name, main, _ in _EFFECTS:
            traced, untraced = (partial(vga.start(main, trace=trace).step, 2) for trace in (True, False))
            yield ratio(f"uncompiled, {name}: traced / not", traced, untraced, 5, rounds=4, per=2)


def _once_warm(session: vga.Session, frames: int) -> float:
    session.step(2)
    return times_real_time(session, frames, rounds=3)


def _compiling() -> Row:
    from vga.fast.routine import Routine

    function = cast(FunctionType, vars(voxel.draw)["__wrapped__"])
    return Row("compiling voxel's draw", "", seconds(partial(Routine, function)), 1, unit="s")
