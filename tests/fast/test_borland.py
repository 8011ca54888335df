"""BGI's putpixel and getpixel, compiled as a routine's helpers."""

from functools import partial

import numpy as np
import pytest

import vga
from traffic import everything
from vga import borland
from vga.port.pc import PC


def sprinkle(g, seen):
    for turn in range(1200):
        x, y = turn * 23 % 345 - 23, turn % 13 - 1
        g.putpixel(x, y, turn)
        g.PutPixel(x + 0.5, np.uint8(turn % 200), np.bool_(turn & 1))
        g.putpixel(g.getmaxx() // 3, g.GetMaxY() // 4, np.int64(2**53 + g.getmaxcolor() - 2 * (turn & 1)))
        seen.append(g.getpixel(x, y) + g.GetPixel(-x, 65536 + y))


def through_plot(g, seen):
    """With the way that every other shape is drawn."""
    canvas = g._canvas()
    canvas.put = lambda x, y, colour: canvas.plot([(x, y)], colour & g.getmaxcolor())
    sprinkle(g, seen)


def main(pc, draw, driver, mode, seen):
    g = borland.Graphics(pc)
    g.initgraph(driver, mode)
    g.setviewport(0, 1, 300, 150, 1)
    draw(g, seen)


@pytest.mark.parametrize(("driver", "mode"), [(borland.VGA, borland.VGAHI), (borland.CGA, 1), (borland.MCGA, 5)])
def test_the_bytes_time_and_blame_are_python_s(driver, mode):
    results = []
    for draw in (sprinkle, vga.fast(sprinkle), through_plot):
        session = vga.start(partial(main, draw=draw, driver=driver, mode=mode, seen=(seen := [])), trace=True)
        session.step(2)
        results.append((seen, *everything(session)))
    assert results[0] == results[1]
    assert results[0][:2] == results[2][:2]


def test_few_pixels_reach_python(monkeypatch):
    g = borland.Graphics(pc := vga.PC())
    g.initgraph(borland.VGA, borland.VGAHI)
    writes, outpw = [], pc._ports.outpw
    monkeypatch.setattr(pc._ports, "outpw", lambda *given: writes.append(outpw(*given)))
    vga.fast(sprinkle)(g, [])
    assert len(writes) < 200  # of some 20,000


def test_a_method_that_the_program_has_replaced_is_the_one_called():
    class Counting(borland.Graphics):
        def putpixel(self, x, y, color):
            calls.append("class")

    @vga.fast
    def twice(g):
        for _ in range(2):
            g.PutPixel(1, 2, 3)
            g.putpixel = lambda x, y, color: calls.append("instance")

    calls = []
    twice(Counting(PC()))
    assert calls == ["class", "instance"]
