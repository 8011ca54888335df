"""Saves a palette in any of the formats that `load_palette` reads."""

import io
import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from vga.arrays import Bytes
from vga.card.colours import widened
from vga.formats.palettes.palette import as_palette, decode_palette
from vga.formats.raster import padded
from vga.formats.reading import FilePath, FormatError
from vga.formats.writing import Draft

_BSAVE_SEGMENT = 0x8000  # any that is not video memory: BLOAD is told where the array is
_SWATCH = 16  # pixels on a side, and swatches in a row


def _rgb8(rgb6: Bytes) -> bytes:
    return widened(rgb6, 6).tobytes()


def _with_fourth_byte(colours: Bytes) -> bytes:
    return np.pad(colours, ((0, 0), (0, 1))).tobytes()


def _text(header: list[str], line: str, rgb6: Bytes, line_end: str) -> bytes:
    lines = [line.format(*colour, index=index) for index, colour in enumerate(widened(rgb6, 6).tolist())]
    return line_end.join([*header, *lines, ""]).encode()


def _riff(rgb6: Bytes) -> bytes:
    data = struct.pack("<HH", 0x300, len(rgb6)) + _with_fourth_byte(widened(rgb6, 6))
    return struct.pack("<4sI8sI", b"RIFF", 12 + len(data), b"PAL data", len(data)) + data


def _qbasic_array(rgb6: Bytes) -> Bytes:
    """The palette of SCREEN 12 or of SCREEN 13."""
    return padded(rgb6, 16 if len(rgb6) <= 16 else 256)


def _bsave(memory: bytes) -> bytes:
    return struct.pack("<BHHH", 0xFD, _BSAVE_SEGMENT, 0, len(memory)) + memory


def _swatches(rgb6: Bytes) -> bytes:
    from PIL import Image

    indices = np.arange(len(rgb6), dtype=np.uint8)
    grid = np.pad(indices, (0, -len(indices) % _SWATCH)).reshape(-1, _SWATCH)
    image = Image.fromarray(grid.repeat(_SWATCH, 0).repeat(_SWATCH, 1))
    image.putpalette(_rgb8(rgb6))
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


_ENCODERS: dict[str, Callable[[Bytes], bytes]] = {
    "raw": lambda rgb6: rgb6.tobytes(),
    "raw8": _rgb8,
    "jasc": lambda rgb6: _text(["JASC-PAL", "0100", str(len(rgb6))], "{} {} {}", rgb6, "\r\n"),
    "riff": _riff,
    "act": lambda rgb6: _rgb8(padded(rgb6, 256)) + struct.pack(">HH", len(rgb6), 0xFFFF),  # none is transparent
    "animator": lambda rgb6: padded(rgb6, 256).tobytes(),
    "animator-pro": lambda rgb6: struct.pack("<IHH", 8 + rgb6.size, 0xB123, 0) + _rgb8(rgb6),
    "gimp": lambda rgb6: _text(["GIMP Palette", "#"], "{:3} {:3} {:3}\tIndex {index}", rgb6, "\n"),
    "fractint": lambda rgb6: _text([], "{:3} {:3} {:3}", rgb6, "\r\n"),
    "hex": lambda rgb6: _text([], "{:02x}{:02x}{:02x}", rgb6, "\n"),
    "qbasic": lambda rgb6: _bsave(_with_fourth_byte(_qbasic_array(rgb6))),
    "qbasic-integers": lambda rgb6: _bsave(_qbasic_array(rgb6).astype("<i2").tobytes()),
    "png": _swatches,
}
_FORMAT_OF_SUFFIX = {
    ".pal": "raw",
    ".act": "act",
    ".col": "animator",
    ".gpl": "gimp",
    ".map": "fractint",
    ".hex": "hex",
    ".bsv": "qbasic",
    ".png": "png",
}


def save_palette(path: FilePath, palette: ArrayLike | FilePath, format: str | None = None) -> None:
    """Write a palette (n×3 of 6-bit values, such as `session.dac`; a name; or a path) in the format of the extension.

    That is .pal (raw 6-bit), .act, .col, .gpl, .map, .hex, .bsv or .png. `format` names one whatever the extension:
    "raw", "raw8", "jasc", "riff", "act", "animator", "animator-pro", "gimp", "fractint", "hex", "qbasic",
    "qbasic-integers" or "png". The file is replaced whole or not at all.

    Raises ValueError for an unknown format, and for one with no header in which these colours would be misread.
    """
    format = format or _FORMAT_OF_SUFFIX.get(Path(path).suffix.lower())
    if format not in _ENCODERS:
        suffixes = " ".join(_FORMAT_OF_SUFFIX)
        problem = f"there is no format {format!r}" if format else f"the name ends in none of {suffixes}"
        raise ValueError(f"{path}: {problem}; pass one of these as format: {', '.join(_ENCODERS)}")
    rgb6 = as_palette(palette)
    data = _ENCODERS[format](rgb6)
    # A dark Fractint map is never misread: `load_palette` asks for its depth.
    if not _reads_back(data, rgb6, depth=8 if format == "fractint" else None):
        raise ValueError(
            f"{path}: a {format} file does not say what it holds, and these colours would be misread; "
            'use a format that does, such as format="jasc"'
        )
    with Draft(path) as file:
        file.write(data)


def _reads_back(data: bytes, rgb6: Bytes, depth: int | None) -> bool:
    try:
        read = decode_palette(data, depth)
    except FormatError:
        return False
    return np.array_equal(read, padded(rgb6, len(read)))
