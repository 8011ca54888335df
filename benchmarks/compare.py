"""A comparison beside its two sides run apart, and its memory."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import vga
from benchmarks.headless import peak_bytes
from benchmarks.measure import Row, ratio
from programs import chap3c

_CUBE = Path(__file__).parents[2] / "shared" / "dos" / "cubes" / "CHAP3C.COM"
_PICTURES = 300


def cubes() -> Iterator[Row]:
    name = f"comparing {_PICTURES} pictures of chap3c / running both"
    if not _CUBE.exists():
        yield Row(name, "needs ../shared")
        return
    original = vga.binary(_CUBE)

    def apart() -> None:
        for program in (original, chap3c.main):
            session = vga.start(program)
            for _ in range(_PICTURES):
                session.step()

    def together(pictures: int) -> None:
        assert vga.compare(original, chap3c.main, pictures=pictures).matched == pictures

    yield ratio(name, partial(together, _PICTURES), apart, 2.5, rounds=5)

    def spoilt(pc: vga.PC) -> None:
        def tick() -> None:
            if pc.time > 0.9 * _PICTURES / 70:
                pc.outp(0x3C8, 0)
                pc.outsb(0x3C9, b"\x3f\0\0")

        pc.setvect(0x1C, tick)
        chap3c.main(pc)

    def different() -> None:
        assert vga.compare(original, spoilt, pictures=_PICTURES).same is False

    yield ratio("a difference after nine tenths of them / none", different, partial(together, _PICTURES), 2, rounds=5)
    low, high = (peak_bytes(partial(together, pictures)) for pictures in (_PICTURES, 10 * _PICTURES))
    yield Row(f"peak memory, {10 * _PICTURES} pictures / {_PICTURES}", f"{high / 1e6:.1f} MB", high / low, 1.1)
