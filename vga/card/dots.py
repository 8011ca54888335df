"""From fetched bytes to rows of DAC indices: the shift registers, the character generator and panning."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vga.arrays import Bytes, Indices, Pixels, Words
from vga.card.graphics import Shift
from vga.card.look import Look, TextStyle
from vga.card.scan import Band

# Eight dots are handled as the eight bytes of one uint64, leftmost first in memory.
_Octets = NDArray[np.uint64]
_EVERY_DOT = np.uint64(0x0101010101010101)
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
# Tables by a byte's value: its dots as one plane's bit; its dots as FFh or 0; its four CGA pixels of two bits.
_DOTS_OF_PLANE = [_BITS.view(np.uint64).ravel() << np.uint64(plane) for plane in range(4)]
_GLYPH_MASKS = _DOTS_OF_PLANE[0] * np.uint64(0xFF)
_PAIRS = np.ascontiguousarray(_BITS[:, 0::2] << 1 | _BITS[:, 1::2]).view(np.uint32).ravel()
_UNCHANGED = bytes(range(256))
_CURSOR_PERIOD, _BLINK_PERIOD = 16, 32  # frames


def draw(bands: Sequence[Band], picture_number: int) -> tuple[Pixels, Indices]:
    """Draw bands that share one `Look`. Returns (rows of pixels, the row that each of their scan lines shows)."""
    look = bands[0].look
    words = _joined([band.words for band in bands])
    planes = words.view(np.uint8).reshape(*words.shape, 4)
    first_rows = np.cumsum([0] + [len(band.words) for band in bands[:-1]])
    row_of_line = _joined([band.row_of_line + first for band, first in zip(bands, first_rows, strict=True)])
    below_split = _joined([band.walk.below_split[band.rows] for band in bands])

    if look.text:
        values = _text(bands, look.text, planes, row_of_line, picture_number)
        below_split, row_of_line = below_split[row_of_line], np.arange(len(row_of_line))
    elif look.direct:
        values = pixel_values(look, words).reshape(len(words), -1)
    elif look.eight_bit and look.shift == Shift.BYTES and look.character_dots == 8:
        values = planes.reshape(len(planes), -1)  # splitting the bytes and pairing the halves would change nothing
    else:
        values = _paired(_graphics(look, planes), look)

    rows = values[:, look.panning : look.panning + look.width]
    if look.panning and look.split_holds_still:
        rows = np.where(below_split[:, None], values[:, : look.width], rows)
    if look.dac_indices != _UNCHANGED and (look.eight_bit or not look.text):
        rows = np.frombuffer(rows.tobytes().translate(look.dac_indices), np.uint8).reshape(rows.shape)
    return rows, row_of_line


def pixel_values(look: Look, words: Words) -> Pixels:
    """In graphics, a row for each word with its pixels' values, before the attribute controller's palette."""
    if direct := look.direct:
        values: Pixels = np.ascontiguousarray(words).reshape(-1, 1).view(np.min_scalar_type(direct.white))
        return values if look.pixel_bits == 16 else values & direct.white
    planes = np.ascontiguousarray(words).view(np.uint8).reshape(-1, 1, 4)
    if look.eight_bit and look.shift == Shift.BYTES:
        return planes[:, 0]
    return _paired(_graphics(look, planes), look)


def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _paired(dots: Bytes, look: Look) -> Bytes:
    """Flatten rows × characters × dots into rows of pixels. In 256 colours, each pair of 4-bit dots makes a pixel."""
    dots = dots.reshape(len(dots), math.prod(dots.shape[1:]))
    if not look.eight_bit:
        return dots
    even = dots.shape[1] & ~1
    return (dots[:, 0:even:2] << 4 | dots[:, 1:even:2]).astype(np.uint8)


def _graphics(look: Look, planes: Bytes) -> Bytes:
    """The shift registers: rows × characters × four planes' bytes become rows × characters × 4-bit dots."""
    if look.shift == Shift.PLANAR:
        octets = _DOTS_OF_PLANE[0].take(planes[..., 0], mode="wrap")
        for plane in (1, 2, 3):
            octets |= _DOTS_OF_PLANE[plane].take(planes[..., plane], mode="wrap")
        dots = octets.view(np.uint8)
    elif look.shift == Shift.INTERLEAVED:
        dots = (_PAIRS.take(planes[..., :2]) | _PAIRS.take(planes[..., 2:]) << 2).view(np.uint8)
    else:
        dots = np.stack([planes >> 4, planes & 0x0F], axis=-1)
    dots = dots.reshape(*planes.shape[:2], 8)
    if look.character_dots == 9:  # no manual defines a ninth dot in graphics; 0 is a guess
        return np.pad(dots, ((0, 0), (0, 0), (0, 1)))
    return dots


def _text(bands: Sequence[Band], style: TextStyle, planes: Bytes, row_of_line: Indices, picture_number: int) -> Bytes:
    """The character generator: a row of pixels for each scan line. Except in 256 colours, they are DAC indices."""
    look = bands[0].look
    characters, attributes = planes[..., 0], planes[..., 1]
    scans = _joined([band.walk.row_scans[band.lines] for band in bands])
    glyphs = (attributes & 0x08).astype(np.intp) << 10 | characters.astype(np.intp) << 5
    bits = np.frombuffer(bands[0].fonts, np.uint8).take(glyphs[row_of_line] + scans[:, None], mode="wrap")
    repeats_eighth_dot = (characters & 0xE0 == 0xC0) & style.line_graphics
    ninth = bits & repeats_eighth_dot[row_of_line]

    for line in np.flatnonzero(scans == style.underline_scan):
        underlined = attributes[row_of_line[line]] & 0x77 == 0x01
        bits[line, underlined], ninth[line, underlined] = 0xFF, 1
    if style.blink and picture_number % _BLINK_PERIOD >= _BLINK_PERIOD // 2:
        showing = (attributes < 0x80)[row_of_line]
        bits *= showing
        ninth *= showing
    if picture_number % _CURSOR_PERIOD < _CURSOR_PERIOD // 2:
        row_starts = _joined([band.walk.row_starts[band.rows] for band in bands])
        columns = (style.cursor_location - row_starts[row_of_line]) & 0xFFFF
        in_cursor = (scans >= style.cursor_scans.start) & (scans < style.cursor_scans.stop)
        lines = np.flatnonzero(in_cursor & (columns < bits.shape[1]))
        bits[lines, columns[lines]], ninth[lines, columns[lines]] = 0xFF, 1

    colours = np.frombuffer(_UNCHANGED if look.eight_bit else look.dac_indices, np.uint8)
    background = colours.take(attributes >> 4 & (0x07 if style.blink else 0x0F))
    contrast = colours.take(attributes & 0x0F) ^ background  # XOR with this turns the background into the foreground
    octets: _Octets = _GLYPH_MASKS.take(bits, mode="wrap")
    octets &= (contrast * _EVERY_DOT)[row_of_line]
    octets ^= (background * _EVERY_DOT)[row_of_line]
    if look.character_dots == 8:
        return _paired(octets.view(np.uint8), look)
    cells = np.empty(bits.shape, [("eight", np.uint64), ("ninth", np.uint8)])
    cells["eight"], cells["ninth"] = octets, background[row_of_line] ^ contrast[row_of_line] * ninth
    return _paired(cells.view(np.uint8), look)
