"""The two formats of a program's file. As in DOS, the content tells them apart, and not the name."""

import struct
from dataclasses import dataclass

from vga.dos.errors import BAD_FORMAT, INSUFFICIENT_MEMORY

PSP_SIZE = 0x100
LONGEST_COM, _LONGEST_PLAIN_OVERLAY = 0xFFFF - PSP_SIZE, 0xFFFE
LONGEST_READ = 2 << 20  # more than the largest header and a megabyte of code; overlays and data may follow
_HEADER = struct.Struct("<2s12H")
_SIGNATURES = (b"MZ", b"ZM")
_PAGE = 512
_NEW_HEADER_POINTER = 0x3C
_LARGEST_STUB = 4096  # a guess: a larger DOS part of an NE file is a program in its own right
_WINDOWS = "is a Windows or OS/2 program; only DOS programs run"
_OTHER_FILES = {
    b"PK\x03\x04": "a ZIP archive",
    b"\x7fELF": "a Linux program",
    b"version https://git-lfs": "a Git LFS pointer",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
}


class Unloadable(Exception):
    """The message says why, and follows the file's name. `code` is the error that function 4Bh gives."""

    def __init__(self, reason: str, code: int = BAD_FORMAT) -> None:
        super().__init__(reason)
        self.code = code


class WindowsProgram(Unloadable):
    """DOS would run only its stub, which says that the program needs Windows."""


@dataclass(frozen=True)
class Executable:
    """A program's file, taken apart. Segments count from the start of `image`, and sizes are in paragraphs."""

    image: bytes
    is_com: bool = True
    relocations: tuple[int, ...] = ()  # where the words are that hold a segment
    least_extra: int = 0
    most_extra: int = 0xFFFF
    entry: tuple[int, int] = (-PSP_SIZE // 16, PSP_SIZE)
    stack: tuple[int, int] = (-PSP_SIZE // 16, 0xFFFE)
    size: int = 0  # of the memory that the image is given


def read_executable(data: bytes) -> Executable:
    """Like `take_apart`, but also raises Unloadable for a file that DOS would load and that could not work."""
    if data[:2] in _SIGNATURES:
        _refuse_other_systems(data)
    for signature, kind in _OTHER_FILES.items():
        if data[:64].lstrip().lower().startswith(signature.lower()):
            raise Unloadable(f"is {kind}, and not a DOS program")
    return take_apart(data)


def take_apart(data: bytes, is_overlay: bool = False) -> Executable:
    """Raises Unloadable only for a file that DOS cannot load."""
    if not data:
        raise Unloadable("is empty")
    if data[:2] in _SIGNATURES and len(data) >= _HEADER.size:
        return _read_mz(data)
    if len(data) > (_LONGEST_PLAIN_OVERLAY if is_overlay else LONGEST_COM):
        reason = f"is damaged, or is no program: it has no MZ header, and is over a .COM's {LONGEST_COM} bytes"
        raise Unloadable(reason, INSUFFICIENT_MEMORY)
    return Executable(data, size=(len(data) + 2 + 15) // 16)  # the stack starts with one word on it


def image_bounds(data: bytes) -> tuple[int, int]:
    """Where a file's image begins and ends, by its header if it has one."""
    if data[:2] not in _SIGNATURES or len(data) < _HEADER.size:
        return 0, len(data)
    _, last_page, pages, _, paragraphs, *_ = _HEADER.unpack_from(data)
    return 16 * paragraphs, _PAGE * (pages & 0x7FF) - -last_page % _PAGE


def _read_mz(data: bytes) -> Executable:
    _, _, pages, count, paragraphs, least, most, ss, sp, _, ip, cs, table = _HEADER.unpack_from(data)
    pages &= 0x7FF  # DOS ignores what lies beyond a megabyte
    start, end = image_bounds(data)
    if len(data) <= _PAGE * (pages - 1):  # DOS never looks at the last page's length, so any part of that page will do
        raise Unloadable(f"is damaged: its header promises {end} bytes, and it has {len(data)}")
    image = data[start : _PAGE * pages]  # DOS reads whole pages
    if not image:
        raise Unloadable("is damaged: its header leaves no room for any code")
    if count and table + 4 * count > len(data):
        raise Unloadable("is damaged: its table of relocations runs past its end")
    places = (16 * segment + offset for offset, segment in struct.iter_unpack("<HH", data[table : table + 4 * count]))
    size = _PAGE * pages // 16 - paragraphs
    return Executable(image, False, tuple(places), least, most, (cs, ip), (ss, sp), size)


def _refuse_other_systems(data: bytes) -> None:
    if len(data) < _HEADER.size:
        raise Unloadable(f"is damaged: it ends within its header, after {len(data)} bytes")
    (start, end), relocation_table = image_bounds(data), _HEADER.unpack_from(data)[-1]
    is_stub = end - start < _LARGEST_STUB
    new_header = int.from_bytes(data[_NEW_HEADER_POINTER : _NEW_HEADER_POINTER + 4], "little")
    signature = data[new_header : new_header + 4]
    has_pointer = relocation_table >= _NEW_HEADER_POINTER + 4
    is_new = signature == b"PE\0\0" or (has_pointer and signature.startswith(b"NE"))
    if is_new and is_stub and b"RTM.EXE" not in data[:_LARGEST_STUB].upper():  # that is Borland's extender
        raise WindowsProgram(_WINDOWS)
