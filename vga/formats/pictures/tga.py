"""Truevision TGA. Pillow expands the runs; its own reader lacks 15-bit colour and takes unused bits for alpha."""

import struct

import numpy as np

from vga.arrays import Bytes
from vga.card.colours import widened
from vga.formats.libraries import expand_targa_runs
from vga.formats.raster import Raster, grey_ramp
from vga.formats.reading import FormatError, check_size, take

_HEADER = struct.Struct("<3BHHB4H2B")
_MAPPED, _TRUE_COLOUR, _GREY, _RUN_LENGTH = 1, 2, 3, 8
_COLOUR_DEPTHS = (15, 16, 24, 32)
_DEPTHS = {_MAPPED: (8,), _TRUE_COLOUR: _COLOUR_DEPTHS, _GREY: (8, 16)}
_ALPHA_BITS, _RIGHT_TO_LEFT, _TOP_DOWN, _INTERLEAVED = 0x0F, 0x10, 0x20, 0xC0  # in the image descriptor
_FOOTER_SIGNATURE, _FOOTER_SIZE = b"TRUEVISION-XFILE.\0", 26
_ATTRIBUTES_TYPE, _STRAIGHT_ALPHA = 494, b"\3"  # in the extension area
_RAW_SIZES = (768, 64000)  # of a palette and a screen dump


def matches(data: bytes) -> bool:
    """There is no signature, so every field of the header must make sense."""
    if len(data) < _HEADER.size:
        return False
    _, has_map, kind, first, entries, entry_bits, left, _, width, height, bits, descriptor = _HEADER.unpack_from(data)
    kind &= ~_RUN_LENGTH
    if bits not in _DEPTHS.get(kind, ()) or descriptor & _INTERLEAVED or not width or not height:
        return False
    if len(data) in _RAW_SIZES and (left or max(width, height) > 2048):
        return False
    if has_map == 1:
        return bool(entry_bits in _COLOUR_DEPTHS and entries and first + entries <= 256)
    return bool(not has_map and kind != _MAPPED and not first and entry_bits in (0, *_COLOUR_DEPTHS))


def decode(data: bytes) -> Raster:
    """Colour-mapped, true-colour or grey, with or without runs."""
    id_size, has_map, kind, first, entries, entry_bits, *_, width, height, bits, descriptor = _HEADER.unpack_from(data)
    check_size(width, height)
    entry_size, pixel_size = (entry_bits + 7) // 8, (bits + 7) // 8
    colour_map = take(data, _HEADER.size + id_size, has_map * entries * entry_size, "the colour map")
    start = _HEADER.size + id_size + len(colour_map)
    if kind & _RUN_LENGTH:
        flat = expand_targa_runs(data[start:], width * height, pixel_size)
    else:
        flat = np.frombuffer(take(data, start, width * height * pixel_size, "the pixels"), np.uint8)
    pixels = flat.reshape(height, width, pixel_size)
    pixels = pixels[:: 1 if descriptor & _TOP_DOWN else -1, :: -1 if descriptor & _RIGHT_TO_LEFT else 1]

    kind &= ~_RUN_LENGTH
    if kind == _MAPPED:
        if pixels.min() < first:
            raise FormatError(f"the TGA is damaged: it uses index {pixels.min()}, and its colours begin at {first}")
        palette = _rgb8(np.frombuffer(colour_map, np.uint8).reshape(entries, entry_size))
        return Raster(pixels[..., 0], np.pad(palette, ((first, 0), (0, 0))))
    colours = pixels[..., :1] if kind == _GREY else _rgb8(pixels)
    if pixel_size > colours.shape[2] and descriptor & _ALPHA_BITS and _is_alpha(data, pixels[..., -1]):
        colours = ((colours * pixels[..., -1:].astype(np.uint16) + 127) // 255).astype(np.uint8)  # over black
    return Raster(colours[..., 0], grey_ramp(256)) if kind == _GREY else Raster(colours)


def _rgb8(stored: Bytes) -> Bytes:
    """From bytes of blue, green and red, or from words with five bits of each and blue lowest."""
    if stored.shape[-1] > 2:
        return stored[..., 2::-1]
    low, high = stored[..., 0], stored[..., 1]
    rgb5 = np.stack([high >> 2, high << 3 | low >> 5, low], axis=-1) & 31
    return widened(rgb5.astype(np.uint8), 5)


def _is_alpha(data: bytes, channel: Bytes) -> bool:
    """A version 2 file says what the last channel holds. In an older one, all zeros mean that it is unused."""
    if data.endswith(_FOOTER_SIGNATURE) and (extension := int.from_bytes(data[-_FOOTER_SIZE:][:4], "little")):
        return take(data, extension + _ATTRIBUTES_TYPE, 1, "the extension area") == _STRAIGHT_ALPHA
    return bool(channel.any())
