"""The bytes that tests assert on."""

from typing import Any

import numpy as np

from vga.arrays import Tags
from vga.card.extension import MEMORY_SIZE
from vga.debug.tracing.authors import Authors, Blame

VRAM_SIZE = 64000
ARRAY_ADVICE = "vram is bytes: compare it with array.tobytes(), or use np.frombuffer(vram, np.uint8)"
_LONG = 64  # bytes; the repr of a shorter slice is of use


class MemoryBytes(bytes):
    """Bytes that refuse to be compared with an array or a list, to which plain bytes are silently unequal."""

    def __getitem__(self, index: Any) -> Any:
        part = bytes.__getitem__(self, index)
        return part if isinstance(part, int) else MemoryBytes(part)

    def __eq__(self, other: object) -> bool:
        __tracebackhide__ = True
        _refuse_numbers(other)
        return bytes.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        __tracebackhide__ = True
        _refuse_numbers(other)
        return bytes.__ne__(self, other)

    __hash__ = bytes.__hash__
    __array_ufunc__ = None  # so that an array on the left comes here too, and cannot be ordered against these

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        __tracebackhide__ = True
        if function in (np.array_equal, np.array_equiv) and len(args) >= 2:
            return args[0] == args[1]
        raise TypeError(f"np.{function.__name__} would take bytes as one string: use np.frombuffer(vram, np.uint8)")

    def __reduce__(self) -> tuple[type[bytes], tuple[bytes]]:
        return bytes, (bytes(memoryview(self)),)  # blame holds code objects, which cannot be pickled


class Vram(MemoryBytes):
    """The 64000 bytes at A000:0000, the linear buffer, or a slice of either: `bytes` that also know who wrote them.

    Comparing them with an array or a list raises TypeError. The repr is short, as pytest takes minutes over long ones.
    """

    frame: int
    """The frame at which the bytes were read."""
    first = 0
    """The offset at which a slice begins."""
    row_bytes: int
    """The distance from one row of pixels to the next, in bytes."""
    pixels_per_byte: int
    """How many pixels of a row one offset spans: 1 in mode 13h, 4 in mode X, 8 in 16 colours."""
    bytes_per_pixel = 1
    """More than 1 in direct colour."""
    bank_start = 0
    """Where in video memory the offset 0 lies, in a VESA mode."""
    name = "vram"
    """Which it is: "vram" or "linear" bytes."""
    tags: Tags | None
    """Each byte's writer, packed for `blame`; None if they are not known."""
    authors: Authors
    """What `blame` unpacks them with."""

    def blame(self, index: int) -> Blame | None:
        """Who wrote a byte, as of this frame, however far the session has gone since. None if that is not known."""
        return None if self.tags is None else self.authors.blame(int(self.tags[self.first + index % len(self)]))

    def __getitem__(self, index: Any) -> Any:
        part = bytes.__getitem__(self, index)
        if isinstance(part, int):
            return part
        if not part or index.step not in (None, 1):
            return MemoryBytes(part)
        sliced = Vram(part)
        sliced.__dict__.update(self.__dict__, first=self.first + index.indices(len(self))[0])
        return sliced

    def __repr__(self) -> str:
        if len(self) <= _LONG:
            return bytes.__repr__(self)
        is_whole = len(self) == (VRAM_SIZE if self.name == "vram" else MEMORY_SIZE)
        bounds = "" if is_whole else f"[{self.first}:{self.first + len(self)}]"
        return f"<{self.name}{bounds} of frame {self.frame}>"

    __str__ = __repr__


def _refuse_numbers(other: object) -> None:
    __tracebackhide__ = True
    if isinstance(other, np.ndarray):
        raise TypeError(ARRAY_ADVICE)
    if isinstance(other, list | tuple | range):
        raise TypeError(f"bytes never equal a {type(other).__name__}: compare with bytes(...)")
