"""What can hold the machine, and the report of its doing so."""

from dataclasses import dataclass
from enum import Enum, auto
from os import PathLike, fspath
from typing import TYPE_CHECKING, TypeAlias

from vga.arithmetic import whole
from vga.debug.tracing.authors import CallSite
from vga.machine.memory.memory_map import EXTENDED, LINEAR_BUFFER, MEMORY_MAP, ROM

if TYPE_CHECKING:
    from vga.x86.addressing import CodePlace


@dataclass(frozen=True)
class AtFrame:
    """Holds as the frame's retrace begins."""

    frame: int

    def __str__(self) -> str:
        return f"frame {self.frame}"


@dataclass(frozen=True)
class OnPixel:
    """Holds after a write to the video memory that a logical pixel is read from."""

    x: int
    y: int

    def is_within(self, size: tuple[int, int]) -> bool:
        """Whether a picture of this width and height has the pixel."""
        return self.x < size[0] and self.y < size[1]

    def __str__(self) -> str:
        return f"pixel ({self.x}, {self.y})"


@dataclass(frozen=True)
class OnMemory:
    """Holds after a write to any of some physical addresses."""

    addresses: range

    def __str__(self) -> str:
        first, last = self.addresses[0], self.addresses[-1]
        return f"address {first:05X}h" if first == last else f"addresses {first:05X}h-{last:05X}h"


@dataclass(frozen=True)
class OnBuffer:
    """Holds after a write to one byte of an allocated buffer."""

    number: int  # in order of allocation, from 1
    offset: int

    def __str__(self) -> str:
        return f"buffer {self.number}, byte {self.offset}"


@dataclass(frozen=True)
class OnPort:
    """Holds after a write to an I/O port."""

    port: int

    def __str__(self) -> str:
        return f"port {self.port:X}h"


@dataclass(frozen=True)
class OnDac:
    """Holds after the third byte of a DAC entry is written."""

    entry: int

    def __str__(self) -> str:
        return f"DAC entry {self.entry}"


@dataclass(frozen=True)
class OnInstruction:
    """Holds a binary before it runs the instruction at an address."""

    segment: int | None  # None for the one that the program starts in
    offset: int

    def address(self, code_segment: int | None) -> int | None:
        """The linear address in real mode; None if it is in the program's own segment, and that is not known yet."""
        segment = code_segment if self.segment is None else self.segment
        return None if segment is None else 16 * segment + self.offset

    def is_at(self, place: "CodePlace", code_segment: int | None) -> bool:
        """In real mode any segment will do that gives the same address. A bare offset is in any 32-bit code too."""
        if not place.is_protected:
            return self.offset <= 0xFFFF and self.address(code_segment) == 16 * place.cs + place.ip
        return self.offset == place.ip and (place.is_32_bit if self.segment is None else self.segment == place.cs)

    def __str__(self) -> str:
        return f"ip {self.offset:04X}h" if self.segment is None else f"ip {self.segment:04X}:{self.offset:04X}"


@dataclass(frozen=True)
class OnLine:
    """Holds a binary before it runs a line of its source."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"line {self.file}:{self.line}"


class Next(Enum):
    """What a step of a binary holds before."""

    INSTRUCTION = auto()
    LINE = auto()


OnCode: TypeAlias = OnInstruction | OnLine
Breakpoint: TypeAlias = AtFrame | OnPixel | OnMemory | OnBuffer | OnPort | OnDac | OnCode
"""What `Session.break_at` returns, and `Session.breakpoints` lists."""


@dataclass(frozen=True)
class Hit(CallSite):
    """Why a session stopped before the end of its step, and at which line of the program."""

    breakpoint: Breakpoint | None
    """The breakpoint that was met; None if it was only a step, such as `step_write`, that stopped here."""
    access: str
    """What happened, in words, such as "wrote 3Fh to port 3C9h"."""

    def __str__(self) -> str:
        reason = f"break on {self.breakpoint}: " if self.breakpoint else ""
        return f"{reason}{self.access} at {self.source}\n    {self.source.text}"


def breakpoint_on(
    frame: int | None = None,
    pixel: tuple[int, int] | None = None,
    address: int | range | None = None,
    port: int | None = None,
    dac: int | None = None,
    ip: int | tuple[int, int] | None = None,
    line: tuple[str | PathLike[str], int] | None = None,
) -> Breakpoint:
    """The breakpoint for the one argument that is given. Raises ValueError if it is out of range."""
    if sum(given is not None for given in (frame, pixel, address, port, dac, ip, line)) != 1:
        raise ValueError("give one of frame, pixel, address, port, dac, ip and line")
    if line is not None:
        if not (isinstance(line, tuple | list) and len(line) == 2):
            raise TypeError(f'a line is a file and a number, as in line=("CUBE.C", 110), not {line!r}')
        return OnLine(fspath(line[0]), _within("a line", line[1], 1 << 32))
    if frame is not None:
        return AtFrame(_within("a frame", frame, 1 << 40))
    if pixel is not None:
        x, y = pixel
        return OnPixel(_within("x", x, 4096), _within("y", y, 4096))
    if port is not None:
        return OnPort(_within("a port", port, 0x10000))
    if dac is not None:
        return OnDac(_within("a DAC entry", dac, 256))
    if ip is not None:
        segment, offset = ip if isinstance(ip, tuple | list) else (None, ip)
        segment = None if segment is None else _within("a segment", segment, 0x10000)
        return OnInstruction(segment, _within("an offset", offset, 1 << 32))
    assert address is not None
    addresses = address if isinstance(address, range) else range(address, address + 1)
    room = LINEAR_BUFFER if addresses.start in LINEAR_BUFFER else range(EXTENDED.stop)
    if not addresses or addresses.step != 1 or addresses.start < 0 or addresses.stop > room.stop:
        raise ValueError(
            "addresses run upwards within the 16 MiB or the linear buffer, such as range(0xA0000, 0xA0140)"
        )
    if MEMORY_MAP.kind_at(addresses.start) == ROM:
        raise ValueError(f"{addresses.start:X}h is in ROM, which is never written")
    return OnMemory(addresses)


def _within(role: str, value: int, end: int) -> int:
    if not 0 <= whole(value, role) < end:
        raise ValueError(f"{role} is from 0 to {end - 1}, not {value}")
    return int(value)
