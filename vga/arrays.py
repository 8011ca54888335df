"""Names for the numpy arrays that pass between modules."""

import mmap
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bytes: TypeAlias = NDArray[np.uint8]
Words: TypeAlias = NDArray[np.uint32]
Indices: TypeAlias = NDArray[np.intp]
Tags: TypeAlias = NDArray[np.int64]  # who wrote each byte; only vga.debug looks inside
Cells: TypeAlias = mmap.mmap | bytearray
Pixels: TypeAlias = NDArray[Any]  # DAC indices as bytes or, in direct colour, packed values of 16 or 32 bits


def untouched_bytes(size: int) -> mmap.mmap:
    """Zeros that cost nothing: the system makes each page of them when it is first written."""
    return mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
