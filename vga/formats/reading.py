"""What every reader shares: the size limits, and errors that name the file."""

import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from vga.inputs import note_loaded

FilePath: TypeAlias = str | os.PathLike[str]

MAX_BYTES = 32 << 20
MAX_PIXELS = 4096 * 4096


class FormatError(ValueError):
    """A file that cannot be read. The message names the file and the cause."""


@contextmanager
def contents(path: FilePath) -> Iterator[bytes]:
    """Give the file's bytes, and put its name before the cause in any FormatError that the block raises."""
    note_loaded(path)
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        if not data:
            raise FormatError("the file is empty")
        if len(data) > MAX_BYTES:
            raise FormatError(f"the file is larger than the limit of {MAX_BYTES >> 20} MiB")
        yield data
    except FormatError as error:
        raise FormatError(f"{os.fspath(path)}: {error}") from error.__cause__


def check_size(width: int, height: int) -> None:
    if width <= 0 or height <= 0:
        raise FormatError(f"the header gives an impossible size, {width}×{height}")
    if width * height > MAX_PIXELS:
        raise FormatError(f"{width}×{height} is more than the limit of {MAX_PIXELS:,} pixels")


def take(data: bytes, offset: int, count: int, part: str) -> bytes:
    """A slice that must be whole. `part` names it for the error."""
    if offset + count > len(data):
        raise FormatError(f"the file is truncated: it ends before the end of {part}")
    return data[offset : offset + count]


def unpack(layout: str, data: bytes, offset: int, part: str) -> tuple[Any, ...]:
    """`struct.unpack` at an offset, with the error of `take` if the file is too short."""
    return struct.unpack(layout, take(data, offset, struct.calcsize(layout), part))
