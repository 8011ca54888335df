"""The mouse pointer, laid over the picture as a hardware cursor is, so that video memory never holds it."""

import numpy as np

from vga.arrays import Pixels
from vga.card.look import Look
from vga.card.pointer_shapes import MousePointer
from vga.card.scan import Band, Scan

_ARROW_ROWS = (
    "..",
    ".#.",
    ".##.",
    ".###.",
    ".####.",
    ".#####.",
    ".######.",
    ".#######.",
    ".####....",
    ".#..##.",
    "... .##.",
    "    .##.",
    "     ..",
)
_ARROW = np.array([list(row.ljust(9)) for row in _ARROW_ROWS])


def draw_graphics_pointer(lines: Pixels, look: Look, pointer: MousePointer) -> None:
    """Change scan lines of pixels. The screen mask clears to colour 0, and the cursor mask XORs with 15, or white."""
    left, top = pointer.x, pointer.y
    if shape := pointer.graphics:
        left, top = left - shape.hot_x, top - shape.hot_y
        bits = np.unpackbits(np.frombuffer(shape.masks, "<u2").astype(">u2").view(np.uint8))
        masks = bits.reshape(2, 16, 16) == 1
    else:
        masks = np.array([_ARROW == " ", _ARROW == "#"])
    masks, top = masks.repeat(look.lines_per_pixel, axis=1), top * look.lines_per_pixel
    masks, left, top = masks[:, max(-top, 0) :, max(-left, 0) :], max(left, 0), max(top, 0)
    under = lines[top : top + masks.shape[1], left : left + masks.shape[2]]
    kept, flipped = masks[:, : under.shape[0], : under.shape[1]]
    if direct := look.direct:
        under[:] = under * kept ^ flipped * direct.white
        return

    colours = np.frombuffer(look.dac_indices, np.uint8)[: 256 if look.eight_bit else 16]
    opposite = np.arange(256, dtype=np.uint8)
    opposite[colours] = colours[np.arange(len(colours)) ^ 15]
    under[:] = np.where(kept, np.where(flipped, opposite[under], under), np.where(flipped, colours[15], colours[0]))


def with_text_pointer(scan: Scan, pointer: MousePointer) -> list[Band]:
    """The bands as they would be had the driver changed the cell under the pointer, or put the CRTC's cursor there."""
    width, height = scan.size
    spot = scan.spot(min(pointer.x, width - 1), min(pointer.y, height - 1))
    hardware, first, second = pointer.text
    location = int(spot.band.walk.row_starts[spot.band.rows][spot.row]) + spot.column

    def changed(band: Band) -> Band:
        if not band.look.text:
            return band
        if hardware:
            style = band.look.text._replace(cursor_location=location, cursor_scans=range(first, second + 1))
            return band._replace(look=band.look._replace(text=style))
        masked = band.words & np.uint32(0xFFFF0000 | first) ^ np.uint32(second)
        return band._replace(words=np.where(band.addresses == spot.address, masked, band.words))

    return [changed(band) for band in scan.bands]
