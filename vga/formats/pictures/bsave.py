"""BASIC's BSAVE: a block of memory after a header of FDh, segment, offset and length."""

from typing import NamedTuple

from vga.formats.reading import take, unpack

_HEADER_SIZE = 7
_OF_VIDEO_MEMORY = (b"\xfd\x00\xa0\0\0", b"\xfd\x00\xb8\0\0")
_PALETTE_LENGTHS = (768, 1024, 1536)
_RAW_SCREEN_SIZE = 64000
_RECORD_SIZE = 128  # early BASICs and file transfers pad a file to a multiple of this


class BsaveHeader(NamedTuple):
    """What a BSAVE's header says."""

    segment: int
    offset: int
    length: int

    def __str__(self) -> str:
        return f"a BSAVE of {self.length} bytes from {self.segment:04X}:{self.offset:04X}"


def matches(data: bytes) -> bool:
    """The signature is only one byte, so the address or the length must fit too."""
    if data.startswith(_OF_VIDEO_MEMORY):
        return True
    if not data.startswith(b"\xfd") or len(data) < _HEADER_SIZE or len(data) == _RAW_SCREEN_SIZE:
        return False
    _, offset, length = block(data)
    if len(data) < _HEADER_SIZE + length:
        return offset == 0 and length in _PALETTE_LENGTHS
    tail = data[_HEADER_SIZE + length :]
    if tail in (b"", b"\x1a", data[:_HEADER_SIZE] + b"\x1a"):  # GW-BASIC adds Ctrl-Z, and BASICA the header too
        return True
    return len(data) % _RECORD_SIZE == 0 and len(tail) <= _RECORD_SIZE and (tail[0] == 0x1A or not any(tail))


def block(data: bytes) -> BsaveHeader:
    """Read the header."""
    return BsaveHeader(*unpack("<xHHH", data, 0, "the BSAVE header"))


def memory(data: bytes) -> bytes:
    """The bytes that were saved."""
    return take(data, _HEADER_SIZE, block(data).length, "the saved memory")
