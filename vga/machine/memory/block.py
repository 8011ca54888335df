"""A stretch of ordinary memory, as observers see it. It is apart from `Ram` so that they need not import the bus."""

import weakref

from vga.arrays import Bytes, Cells


class Block:
    """The machine's cells, or one allocated buffer."""

    def __init__(self, cells: Cells, size: int) -> None:
        self.cells, self.size = memoryview(cells), size  # slice assignment is quicker on a memoryview
        self.exposed = False  # a numpy view was handed out, so bytes may change with no report
        self.silent_views: list[weakref.ref[Bytes]] = []  # views made while there was no tracer
        self.notes: object = None  # a tracer's record of who wrote each byte
