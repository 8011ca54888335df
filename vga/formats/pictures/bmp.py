"""Windows and OS/2 BMP. SDL decodes the indexed kinds, since Pillow misreads RLE4 and some grey palettes."""

from vga.formats.libraries import decode_with_pillow, indices_with_sdl, rgb_over_black
from vga.formats.raster import Raster, triples
from vga.formats.reading import FormatError, check_size, take, unpack

_FILE_HEADER_SIZE = 14
_OS2_HEADER_SIZE = 12
_INFO_HEADER_SIZES = (_OS2_HEADER_SIZE, 40, 52, 56, 64, 108, 124)
_BI_RGB, _BI_RLE8, _BI_RLE4, _BI_BITFIELDS = range(4)
_DEPTHS = {_BI_RGB: (1, 4, 8, 16, 24, 32), _BI_RLE8: (8,), _BI_RLE4: (4,), _BI_BITFIELDS: (16, 32)}


def matches(data: bytes) -> bool:
    """Two letters are too little to tell a BMP from a dump or a palette, so the header's size must be a known one."""
    return data.startswith(b"BM") and (len(data) < 18 or int.from_bytes(data[14:18], "little") in _INFO_HEADER_SIZES)


def decode(data: bytes) -> Raster:
    pixels_at, header_size = unpack("<II", data, 10, "the BMP header")
    if header_size == _OS2_HEADER_SIZE:
        width, height, bits = unpack("<HH2xH", data, 18, "the BMP header")
        compression, colours_used, entry_size = _BI_RGB, 0, 3
    else:
        width, height, bits, compression, colours_used = unpack("<ii2xHI12xI", data, 18, "the BMP header")
        height, entry_size = abs(height), 4  # a negative height means that the top row comes first
    check_size(width, height)
    if bits not in _DEPTHS.get(compression, ()):
        raise FormatError(f"a BMP of {bits} bits a pixel with compression {compression} is not supported")
    palette_at = _FILE_HEADER_SIZE + header_size
    if pixels_at < palette_at:
        raise FormatError("the BMP is damaged: its pixels begin inside its header")
    if compression not in (_BI_RLE8, _BI_RLE4):
        take(data, pixels_at, (width * bits + 31) // 32 * 4 * height, "the pixels")

    if bits > 8:
        return Raster(rgb_over_black(decode_with_pillow(data, "BMP")))
    palette = triples(data[palette_at:pixels_at], entry_size)[: min(colours_used or 256, 1 << bits), ::-1]
    if not len(palette):
        raise FormatError("the BMP is damaged or truncated: it has no palette")
    return Raster(indices_with_sdl(data), palette)
