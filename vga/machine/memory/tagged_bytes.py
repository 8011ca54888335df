"""Lets blame follow bytes that a program reads and writes on, as in `a000.write(0, back.read(0, n))`."""

from vga.arrays import Tags
from vga.machine.bus import Bus


class TaggedBytes(bytes):
    """Bytes read while tracing, which remember who wrote them."""

    tags: Tags
    bus: Bus  # of the machine that they were read on

    def __reduce__(self) -> tuple[type[bytes], tuple[bytes]]:
        return bytes, (self[:],)


def tagged(data: bytes, tags: Tags | None, bus: Bus) -> bytes:
    """The data as `TaggedBytes`, or as it is if there are no tags."""
    if tags is None:
        return data
    result = TaggedBytes(data)
    result.tags, result.bus = tags, bus
    return result


def tags_on(data: object, bus: Bus) -> Tags | None:
    """A copy of what the bytes remember. Tags from another session's machine mean nothing on this one."""
    return data.tags.copy() if isinstance(data, TaggedBytes) and data.bus is bus and bus.tracer else None
