"""What the machine tells those who watch it. They change no byte and no timing."""

from array import array
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from vga.arrays import Bytes, Cells, Indices, Tags, Words
from vga.card.look import Look
from vga.card.route import Route
from vga.card.scan import Scan
from vga.card.walk import Strides
from vga.machine.memory.block import Block

# The part of a tag's layout that compiled code needs; `vga.debug.tracing.authors` has the whole.
SITE_SHIFT, TRAIL_MASK, UNKNOWN_ORIGIN = 16, 0xFFFF, 1
PIXEL_SLOT = 4  # of an address's eight tags, the first that is for a pixel of direct colour


class BulkWritePart(NamedTuple):
    """From `offset` on, a bulk write landed when the beam had read `lines` of picture number `picture`."""

    offset: int
    picture: int
    lines: int


@dataclass(eq=False, repr=False)  # each generated method slows start-up
class BulkWrite:
    """A bulk write that the beam may have caught half done."""

    began_at: int
    first_address: int
    before: Words
    parts: list[BulkWritePart]
    may_tear: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Ledger:
    """What a tracer keeps of video memory and the ports, laid open for compiled code to write in."""

    video_tags: Tags
    latched_tags: Tags  # the eight tags of the word in the latches
    dac_tags: Tags
    layout: int
    log: "array[int]"  # this, `dac_overwrites` and `rewritten` are of the picture under way
    dac_overwrites: list[tuple[int, int, int]]
    rewritten: bool = False
    loads_seen: int = -1  # `VideoMemory.loads` at the last write: if it has moved on, the latches were loaded
    frame_bits: int = 0  # the frame's number, shifted to its place in a tag
    # Writes that could hit a breakpoint are left to the machine:
    watches_all: bool = False
    watches_ports: bool = False
    watched: Bytes | None = None  # 1 for each such offset of video memory
    written: Cells | None = None  # with `watched`, each other offset that is written is set to 1 here


class Checker(Protocol):
    """Is told only of accesses that look like mistakes, which is cheap enough to be always on."""

    def dac_value_too_big(self, value: int) -> None:
        """A value above 63 was written to port 3C9h."""

    def display_switched_off(self, was_on: bool) -> None:
        """An index with bit 5 clear was written to port 3C0h."""

    def colour_after_read_index(self) -> None:
        """A colour was written after an index to port 3C7h, where 3C8h was probably meant."""

    def latches_smeared(self, count: int) -> None:
        """A bulk write's data was ignored, and the latches were stored in each byte."""

    def unmapped_write(self, address: int) -> None:
        """A write to A0000h-BFFFFh fell outside the card's aperture."""

    def offset_past_bank(self, offset: int) -> None:
        """In a VESA mode and its first bank, a port reached into A000h with an offset that wrapped."""

    def overrun(self, offset: int, size: int) -> None:
        """A write went past a buffer's size."""

    def unknown_port(self, port: int) -> None: ...
    def unknown_service(self, call: str) -> None: ...
    def missing_font(self, name: str, path: str, damaged: bool) -> None:
        """Borland's library wanted glyphs from a file that is not in `initgraph`'s path, or is there but damaged."""

    def bulk_written(self, write: BulkWrite) -> None:
        """A bulk write that may have torn the picture has ended."""

    def picture_ended(self, scan: Scan) -> None: ...


class WriteObserver(Protocol):
    """A tracer: it is told of every write, and keeps a tag for each byte that says who wrote it.

    A write to the card or a port may come in parts, and `access_done` follows the last. For a write that is one half of
    a copy, `copied` has the source bytes' tags, and the observer may change that array. Methods named `…ing` are called
    before the bytes change, and `…written` after.
    """

    def port_written(self, port: int, value: int) -> None: ...
    def video_writing(self, route: Route, offset: int, data: bytes, copied: Tags | None) -> None: ...
    def video_copying(self, route: Route, to: int, source: int, count: int) -> None: ...
    def video_rewriting(self, route: Route, offsets: Indices, values: Words) -> bool:
        """Each of these planar offsets is about to be read and then written. False asks to be told byte by byte."""

    def video_tags(self, route: Route, offset: int, count: int) -> Tags: ...
    def ram_written(self, ram: Block, address: int, data: bytes, copied: Tags | None) -> None: ...
    def view_written(self, ram: Block, view: NDArray[Any], index: Any) -> None:
        """`view[index]` was written, where `view` is a numpy view of `ram`."""

    def ram_tags(self, ram: Block, address: int, count: int) -> Tags: ...
    def shown_tags(self, addresses: Indices, strides: Strides, look: Look) -> Tags:
        """The tags of the words that the scanner is fetching."""

    def begin_direct_stores(self) -> bool:
        """Whether `storing_directly` will do for the stores that follow, until `DirectAccess` closes."""

    def storing_directly(self, offset: int, left: int) -> None:
        """A byte goes to A000h in plain chain-4. `left` is the clock's."""

    def buffer_written(self, ram: Block, offset: int, data: bytes) -> None:
        """As `buffer_stored`, for a slice."""

    def buffer_stored(self, ram: Block, offset: int, value: int) -> None:
        """`ram_written`, for one byte that a buffer's `__setitem__` stored."""

    def here(self) -> int:
        """The site of the access under way."""

    def ledger(self) -> Ledger:
        """The ledger is valid until the bus's generation changes, and `watched` until the next access in Python."""

    def ram_ledger(self, ram: Block) -> tuple[Tags, memoryview] | None:
        """A block's tags, and its bytes as they were tagged: a write sets both. None if it could hit a breakpoint."""

    def memory_ledger(self, ram: Block) -> tuple[Tags, memoryview, list[range]]:
        """`ram_ledger` for the machine's own RAM, with the addresses at which a write is left to the machine."""

    def longer_trail(self, trail: int, site: int) -> int:
        """The trail of a byte once that site has copied it."""

    def access_done(self) -> None: ...
    def picture_ended(self, scan: Scan) -> None: ...
