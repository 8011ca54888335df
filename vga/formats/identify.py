"""Tells formats apart by their content."""

import re
import struct
import zlib
from collections.abc import Callable

from vga.formats.pictures import animator, bmp, gif, lbm, pcx, png, tga
from vga.formats.raster import Raster

_PICTURE_FORMATS = (
    (png.matches, png.decode),
    (gif.matches, gif.decode),
    (lbm.matches, lbm.decode),
    (bmp.matches, bmp.decode),
    (pcx.matches, pcx.decode),
    (animator.is_cel, animator.decode_cel),
    (animator.is_flic, animator.decode_flic),
    (tga.matches, tga.decode),  # last, since it has no signature
)

# Each is long enough that no palette or screen dump begins with it by chance.
_FOREIGN_SIGNATURES = {
    "a JPEG picture": rb"\xff\xd8\xff[\xe0\xe1\xe2\xee\xdb]",
    "a TIFF picture": rb"II\*\0|MM\0\*",
    "a Photoshop picture": rb"8BPS\0",
    "an Animator Pro PIC": rb"....\0\x95.{12}[\x01\x08]\0{45}",
    "a Deluxe Paint animation": rb"LPF .{12}ANIM",
    "XBin text art": rb"XBIN\x1a",
    "a RIFF file, such as WAV or WebP": rb"RIFF....[A-Z][A-Za-z0-9 ]{3}",
    "an IFF file of another kind": rb"FORM....[A-Z0-9 ]{4}",
    "a ZIP archive": rb"PK\x03\x04|PK\x05\x06",
    "an archive": rb"Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|BZh[1-9]1AY|..-lh[0-7]-",
    "a WAD archive": rb"[IP]WAD..\0\0",
    "a PDF document": rb"%PDF-",
    "a program": rb"\x7fELF",
    "a sound file": rb"Creative Voice|MThd\0\0|OggS\0",
    "a font of Borland's BGI": rb"PK\x08\x08",
    "an Adobe swatch file": rb"ASEF",
}
_ANSI_SEQUENCE = re.compile(rb"\x1b\[[0-9;=?]{0,20}[A-Za-z]")
_SAUCE_SIZE = 128  # the record that ends a piece of text art


def picture_decoder(data: bytes) -> Callable[[bytes], Raster] | None:
    """The decoder for a picture that has a header."""
    return next((decode for matches, decode in _PICTURE_FORMATS if matches(data)), None)


def foreign_kind(data: bytes) -> str | None:
    """What a file is, if it is one of the kinds that get mistaken for a palette or a picture."""
    for kind, signature in _FOREIGN_SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return kind
    if data[-_SAUCE_SIZE:].startswith(b"SAUCE00") or len(_ANSI_SEQUENCE.findall(data[:4096])) >= 2:
        return "ANSI text art"
    if _is_dos_program(data):
        return "a program"
    return "a gzip archive" if _is_gzip(data) else None


def _is_dos_program(data: bytes) -> bool:
    """Two letters are too little, so the size that the header gives, in pages of 512 bytes, must fit too."""
    if not data.startswith(b"MZ") or len(data) < 28:
        return False
    in_last_page, pages = struct.unpack_from("<HH", data, 2)
    return bool(in_last_page < 512 and 0 < (pages - 1) * 512 + (in_last_page or 512) <= len(data))


def _is_gzip(data: bytes) -> bool:
    if not data.startswith(b"\x1f\x8b\x08"):
        return False
    try:
        return bool(zlib.decompressobj(wbits=31).decompress(data[:4096], 4096))
    except zlib.error:
        return False
