"""PNG: pictures, screenshots and baselines."""

import zlib
from collections.abc import Container, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from vga.card.colours import ColourTable
from vga.formats.libraries import decode_with_pillow, rgb_over_black
from vga.formats.raster import Raster, Still, grey_ramp, padded, triples
from vga.formats.reading import FilePath, FormatError, check_size, contents, take, unpack
from vga.formats.shape import true_colour
from vga.formats.writing import Draft, unused_names

if TYPE_CHECKING:
    from PIL import Image

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_CHANNELS_BY_COLOUR_TYPE = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}


def write_png(file: BinaryIO, still: Still) -> None:
    """Write the exact indices and all 256 palette entries, or RGB where the picture has no single palette."""
    image_of(still).save(file, "PNG")


def save_png(path: FilePath, still: Still, inputs: Container[Path] = ()) -> None:
    """As `write_png`, to a `Draft`."""
    with Draft(path, inputs) as file:
        write_png(file, still)


def load_png(path: FilePath) -> Still:
    """Read what `save_png` wrote. A true-colour file has no palette, and its `pixels` are all zero."""
    with contents(path) as data:
        if not matches(data):
            raise FormatError("it is not a PNG file")
        pixels, palette, _ = decode(data)
    return true_colour(pixels) if palette is None else Still.indexed(pixels, ColourTable.of(padded(palette, 256), 8))


def image_of(still: Still) -> "Image.Image":
    """Indexed where the picture has one palette, and RGB otherwise."""
    from PIL import Image

    if still.palette is None:
        return Image.fromarray(still.rgb)
    image = Image.fromarray(still.pixels)
    image.putpalette(padded(still.palette.rgb8, 256).tobytes())
    return image


def matches(data: bytes) -> bool:
    """Half the signature is enough, so that `decode` can report a file whose line ends were changed."""
    return data.startswith(SIGNATURE[:4])


def decode(data: bytes) -> Raster:
    _check_whole(data)
    image = decode_with_pillow(data, "PNG")
    if image.mode == "P":
        palette = triples(next((body for name, body in chunks(data) if name == b"PLTE"), b""))
        if not 1 <= len(palette) <= 256:
            raise FormatError(f"the PNG is indexed, but its palette has {len(palette)} entries")
        return Raster(np.array(image), palette)
    if image.mode == "1":
        return Raster((np.array(image.convert("L")) >> 7).astype(np.uint8), grey_ramp(2))
    if image.mode == "L":
        return Raster(np.array(image), grey_ramp(256))
    if image.mode == "I;16":  # converting would clip the levels at 255 instead of scaling them
        return Raster((np.array(image) >> 8).astype(np.uint8), grey_ramp(256))
    return Raster(rgb_over_black(image))


def chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each chunk's name and body, as far as IEND."""
    offset, name = len(SIGNATURE), b""
    while name != b"IEND":
        size, name = unpack(">I4s", data, offset, "the PNG's chunks")
        body = take(data, offset + 8, size, "a chunk")
        if unpack(">I", data, offset + 8 + size, "a chunk") != (zlib.crc32(body, zlib.crc32(name)),):
            raise FormatError(f"the PNG is damaged: the chunk at byte {offset} fails its checksum")
        yield name, body
        offset += 12 + size


def compressed_pixels(data: bytes) -> bytes:
    """The zlib stream that the IDAT chunks hold between them."""
    return b"".join(body for name, body in chunks(data) if name == b"IDAT")


def _check_whole(data: bytes) -> None:
    """Pillow skips the checksums of the pixels, and leaves the last rows black if their stream ends early."""
    if take(data, 0, len(SIGNATURE), "the PNG signature") != SIGNATURE:
        raise FormatError("the PNG is damaged: its line ends were changed, as if it were text")
    headers = [body for name, body in chunks(data) if name == b"IHDR"]
    if len(headers) != 1:
        raise FormatError(f"the PNG is damaged: it has {len(headers)} IHDR chunks")
    width, height, bits, colour_type = unpack(">IIBB", headers[0], 0, "the IHDR chunk")
    check_size(width, height)
    if bits > 16 or colour_type not in _CHANNELS_BY_COLOUR_TYPE:
        raise FormatError(f"the PNG is damaged: there is no colour type {colour_type} of {bits} bits")
    # A row is a filter byte and the pixels. Interlacing only adds to this.
    size = height * (1 + (width * bits * _CHANNELS_BY_COLOUR_TYPE[colour_type] + 7) // 8)
    try:
        found = len(zlib.decompressobj().decompress(compressed_pixels(data), size))
    except zlib.error as error:
        raise FormatError(f"the PNG's pixels are damaged ({error})") from error
    if found < size:
        raise FormatError("the PNG is truncated: its pixels end before its last row")


def save_png_under_new_name(name: str, frame: int, still: Still) -> Path:
    """Save as NAME-FRAME.png in the current folder, or under a like name if that is taken. Returns the path."""
    path = next(unused_names(Path(f"{name}-{frame:05}.png")))
    save_png(path, still)
    return path
