"""Names for the numpy arrays that pass between modules, and the DAC's colour depth."""

import mmap
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Bytes: TypeAlias = NDArray[np.uint8]
Words: TypeAlias = NDArray[np.uint32]
Indices: TypeAlias = NDArray[np.intp]
Tags: TypeAlias = NDArray[np.int64]  # who wrote each byte; only vga.debug looks inside
Cells: TypeAlias = mmap.mmap | bytearray


def untouched_bytes(size: int) -> mmap.mmap:
    """Zeros that cost nothing: the system makes each page of them when it is first written."""
    return mmap.mmap(-1, size, access=mmap.ACCESS_COPY)


def rgb8_from_rgb6(rgb6: Bytes) -> Bytes:
    """Repeat the top bits at the bottom, so that 63 becomes 255 and `>> 2` undoes it."""
    return (rgb6 << 2 | rgb6 >> 4).astype(np.uint8, copy=False)
