"""Everything about one pixel."""

from typing import NamedTuple

import numpy as np

from vga.arrays import Bytes
from vga.card.graphics import Shift
from vga.card.scan import Spot
from vga.codepage import decode
from vga.debug.moment import Moment, TracedPicture
from vga.debug.tracing.authors import Blame
from vga.debug.tracing.video_tags import slots_at


class PixelReport(NamedTuple):
    x: int
    y: int
    line: int
    address: str
    plane: str
    entry: int  # in direct colour, the packed value
    colour: str
    blame: Blame | None
    is_direct: bool


def pixel_report(moment: Moment, picture: TracedPicture, x: int, y: int) -> PixelReport:
    spot, entry = picture.scan.spot(x, y), int(picture.pixels[y, x])
    direct = picture.scan.look.direct
    red, green, blue = direct.levels(entry) if direct else picture.scan.colour_at(spot.line, entry)
    tops = direct.levels(direct.white) if direct else [picture.scan.colours.top_level]
    colour = (
        f"red {red}, green {green}, blue {blue} (of {'/'.join(map(str, tops if len(set(tops)) > 1 else tops[:1]))})"
    )
    return PixelReport(x, y, spot.line, *place_of(moment, spot), entry, colour, picture.blame(x, y), bool(direct))


def place_of(moment: Moment, spot: Spot) -> tuple[str, str]:
    """The address at which the CPU would now reach a pixel, and its place in the planes."""
    look, route = spot.band.look, moment.units.route()
    plane = 0
    if look.text:
        character, attribute = int(spot.band.words[spot.row, spot.column] & 0xFFFF).to_bytes(2, "little")
        where = f"0 holds {character:02X}h '{decode(bytes([character]))}', 1 holds {attribute:02X}h"
    elif look.direct:
        where = f"{(plane := spot.dot // 2)}-{slots_at(spot)[-1]}"
    elif look.shift == Shift.BYTES:
        where = str(plane := spot.dot // 2)
    elif look.shift == Shift.INTERLEAVED:
        plane, high_bit = spot.dot // 4, 7 - 2 * (spot.dot % 4)
        where = f"{plane}, bits {high_bit}-{high_bit - 1}"
    else:
        where = f"0-3, bit {7 - spot.dot}"
    offset = spot.address + plane % route.spread
    bank = f"bank {offset >> 16}, " * route.is_extended
    return f"{bank}{route.base >> 4:04X}:{offset & 0xFFFF:04X} ({offset})", where


def magnified(picture: TracedPicture, x: int, y: int, radius: int) -> Bytes:
    """The colours around a pixel, black beyond the picture's edge."""
    top, left = y - radius, x - radius
    part = picture.rgb[max(top, 0) : y + radius + 1, max(left, 0) : x + radius + 1]
    square = np.zeros((2 * radius + 1, 2 * radius + 1, 3), np.uint8)
    square[max(-top, 0) :, max(-left, 0) :][: part.shape[0], : part.shape[1]] = part
    return square
