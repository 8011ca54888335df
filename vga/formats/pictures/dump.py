"""Copies of the mode 13h screen, which have no palette: raw, or saved by BASIC's BSAVE."""

import re

import numpy as np

from vga.formats.pictures import bsave
from vga.formats.raster import Raster
from vga.formats.reading import FormatError

SCREEN_BYTES = 64000
_OTHER_SIZES = ((320, 240), (320, 400), (320, 480), (360, 480), (640, 480), (800, 600), (1024, 768))
_OTHER_SCREENS = {
    4000: "a text screen",
    **dict.fromkeys((16000, 16192, 16384), "a CGA screen"),
    **{width * height: f"a {width}×{height} screen" for width, height in _OTHER_SIZES},
}
_TEXT = re.compile(rb"(?:[\t -~]{0,400}\r?\n){100}[\t\r\n -~]*\x1a?")


def other_screen(data: bytes) -> str | None:
    """The screen of another mode whose dump would be as long as this file."""
    return _OTHER_SCREENS.get(len(data))


def of_memory(data: bytes) -> Raster:
    """The screen that these bytes begin with."""
    if _TEXT.fullmatch(data) and len(set(data)) > 16 and b" " in data:
        raise FormatError("it has the size of a screen dump, but it is lines of text")
    return Raster(np.frombuffer(data, np.uint8, SCREEN_BYTES).reshape(200, 320))


def of_bsave(data: bytes) -> Raster:
    """The screen in a BSAVE. One that holds anything else is refused, with a guess at what that is."""
    block = bsave.block(data)
    from_the_screen = block[:2] == (0xA000, 0)
    # Elsewhere than A000:0000, a longer block is probably a GET array, whose pixels do not come first.
    if block.length == SCREEN_BYTES or (block.length > SCREEN_BYTES and from_the_screen):
        return of_memory(bsave.memory(data))
    if from_the_screen:
        kind = "a part of one, or a plane of a 16-colour mode"
    elif 0xB000 <= block.segment < 0xC000:
        kind = "a CGA or text screen"
    else:
        kind = "an array, such as a GET sprite or a palette"
    raise FormatError(f"{block} is not a mode 13h screen: it is {kind}")
