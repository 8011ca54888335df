"""Says where two pictures, arrays or screens of bytes differ, and who drew the first difference."""

import textwrap

import numpy as np

from vga.arrays import Bytes, Indices
from vga.card.colours import narrowed
from vga.debug.likeness import Likeness
from vga.debug.origins import pixel_place
from vga.debug.session_array import SessionArray
from vga.debug.tracing.authors import Blame
from vga.debug.vram import Vram

_MOST_LISTED = 3  # without -vv, pytest cuts an explanation short after eight lines


def vram_report(vram: Vram, wanted: bytes) -> list[str]:
    """The lines that explain a failed `session.vram == wanted`."""
    shown = isinstance(wanted, Vram) or len(wanted) <= 16
    heading = f"{vram!r} == {wanted!r}" if shown else f"{vram!r} == <{len(wanted)} bytes>"
    if len(wanted) != len(vram):
        return [heading, f"{vram.name} has {len(vram)} bytes, and the other side has {len(wanted)}"]
    offsets = np.flatnonzero(np.frombuffer(vram, np.uint8) != np.frombuffer(wanted, np.uint8))
    ys, columns = np.divmod(vram.bank_start + vram.first + offsets, vram.row_bytes)
    xs = columns * vram.pixels_per_byte // vram.bytes_per_pixel
    thing = "pixel" if vram.pixels_per_byte == vram.bytes_per_pixel == 1 else "byte"
    lines = [f"{heading}: {_count_of(len(offsets), thing)}, {_extent(xs, ys, vram.pixels_per_byte)}"]
    for offset, x, y in zip(offsets[:_MOST_LISTED], xs, ys, strict=False):
        lines.append(f"({x}, {y}) offset {vram.first + offset}: got {vram[offset]}, wanted {wanted[offset]}")
    return lines + _who_drew(vram.blame(int(offsets[0])), vram.tags is not None)


def picture_report(heading: str, likeness: Likeness) -> list[str]:
    """The lines that explain how two pictures differ."""
    got, wanted, by_line = likeness.got, likeness.wanted, likeness.by_line
    if likeness.differing is None:
        sizes = f"the picture is {_size(got.pixels.shape)}, and should be {_size(wanted.shape)}"
        return [f"{heading}: {sizes}" + (", counting scan lines" if by_line else "")]
    ys, xs = np.nonzero(likeness.differing)
    lines = [f"{heading}: {_count_of(len(xs), 'pixel')}, {_extent(xs, ys, by_line=by_line)}"]
    if wanted.rgb is not None and np.array_equal(wanted.rgb, got.rgb):
        lines[0] += ", in index only"
    for x, y in zip(xs[: _MOST_LISTED - 1].tolist(), ys.tolist(), strict=False):
        is_direct, bits = bool(got.scan.look.direct), got.scan.colours.bits
        ours, theirs = (
            _colour(None if is_direct else side.pixels, side.rgb, x, y, 8 if is_direct else bits)
            for side in (got, wanted)
        )
        lines.append(f"{pixel_place(x, y, by_line)}: got {ours}, wanted {theirs}")
    x, y = int(xs[0]), int(ys[0])
    blame, index_is_wrong = got.blame(x, y), wanted.pixels is not None and wanted.pixels[y, x] != got.pixels[y, x]
    return lines + _who_drew(blame, got.trace is not None) + ([] if index_is_wrong else _who_coloured(blame))


def array_report(ours: SessionArray, op: str, other: object) -> list[str] | None:
    """Explain a failed comparison of `session.pixels` or the like; None if there is nothing to add to pytest's."""
    whole, wanted = ours.whole, np.asarray(other)
    if whole is None or whole.origin is None or wanted.dtype.kind not in "biuf" or not ours.ndim:
        return None
    origin, heading = whole.origin, f"{_name(ours)} {op} {_name(other)}"
    try:
        wanted = np.broadcast_to(wanted, ours.shape)
    except ValueError:
        return [f"{heading}: the shape is {ours.shape}, and the other side's is {wanted.shape}"]
    got = np.asarray(ours)
    indices = np.nonzero(got != wanted)
    if not len(indices[0]):
        return [f"{heading}: every {origin.thing} is the same"]

    # Positions are given in the whole array, of which `ours` may be a slice, and a colour's three values count once.
    axes = ours.indices_in(whole, indices)[: -1 if origin.coloured else None]
    _, firsts = np.unique(np.ravel_multi_index(axes, whole.shape[: len(axes)]), return_index=True)
    low, high = (origin.where(tuple(int(end(axis)) for axis in axes)) for end in (np.min, np.max))
    lines = [f"{heading}: {_count_of(len(firsts), origin.thing)}, within {low} to {high}"]
    whole_colours = origin.coloured and ours.shape[-1] == 3 and ours.strides[-1] == 1
    places = [tuple(int(axis[first]) for axis in axes) for first in firsts[:_MOST_LISTED]]
    for first, place in zip(firsts, places, strict=False):
        at = tuple(index[first] for index in indices)[: -1 if whole_colours else None]
        lines.append(f"{origin.where(place)}: got {_value(got[at])}, wanted {_value(wanted[at])}")
    blame = origin.blame(places[0])
    return lines + _who_drew(blame, origin.traced, origin.verb) + (_who_coloured(blame) if origin.coloured else [])


def _name(side: object) -> str:
    whole = side.whole if isinstance(side, SessionArray) else None
    if whole is not None and whole.origin:
        return f"<{'' if side is whole else 'part of '}{whole.origin.name} of frame {whole.origin.frame}>"
    array = np.asarray(side)
    return _value(array) if array.ndim < 2 and array.size <= 8 else f"<{'x'.join(map(str, array.shape))} array>"


def _value(value: Bytes) -> str:
    return str(tuple(value.tolist()) if value.ndim else value.item())


def _extent(xs: Indices, ys: Indices, pixels_wide: int = 1, by_line: bool = False) -> str:
    left, top, right, bottom = int(xs.min()), int(ys.min()), int(xs.max()) + pixels_wide - 1, int(ys.max())
    return f"within {pixel_place(left, top, by_line)} to {pixel_place(right, bottom, by_line)}"


def _count_of(number: int, thing: str) -> str:
    return f"1 {thing} differs" if number == 1 else f"{number} {thing}s differ"


def _size(shape: tuple[int, ...]) -> str:
    return f"{shape[1]}x{shape[0]}"


def _colour(pixels: Bytes | None, rgb: Bytes | None, x: int, y: int, bits: int) -> str:
    index = "" if pixels is None else f"index {pixels[y, x]}"
    return f"{index} {'' if rgb is None else _value(narrowed(rgb[y, x], bits))}".strip()


def _who_drew(blame: Blame | None, traced: bool, verb: str = "drawn") -> list[str]:
    if blame is None:
        return [f"no line is known to have {verb} the first" + ("" if traced else "; dos.start and trace=True find it")]
    verb = verb if blame.origin_known and not blame.loaded_from else blame.verb
    text = textwrap.shorten(blame.source.text, 100)
    return [f"the first was {verb} in frame {blame.frame} at {blame.source}", f"    {text}"]


def _who_coloured(blame: Blame | None) -> list[str]:
    return [f"its colour was set in frame {blame.dac.frame} at {blame.dac.source}"] if blame and blame.dac else []
