"""The three kinds of `Drawing`. Each works out what it did to the screen only if the judge asks."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from vga.arrays import Indices, Words
from vga.card.colours import ColourTable
from vga.compare.judging.record import NO_NUMBERS, PLANES, Changes, Numbers
from vga.compare.recording.layout import Arrangement, Hashes, ScreenLayout, Values, layout_for, shades_of
from vga.machine.tape import COLOUR, COPIED

_SIZE_OF_A_STRETCH, _WORDS_IN_A_WRITE = 16, 11  # sizes are in writes that would take as many bytes


@lru_cache(8)
def _dac_shades(colours: ColourTable) -> Hashes:
    return shades_of(colours.words)


class Snapshot(NamedTuple):
    """The card at one moment."""

    arrangement: Arrangement
    colours: ColourTable
    memory: Words

    @property
    def size(self) -> int:
        return len(self.memory) // _WORDS_IN_A_WRITE

    @property
    def layout(self) -> ScreenLayout:
        return layout_for(self.arrangement)

    @property
    def palette(self) -> Hashes:
        return _dac_shades(self.colours)[self.layout.entries]

    @property
    def picture(self) -> int:
        return self.layout.picture(self.memory, self.palette)


class NoWrites:
    """Also a raster frame, of which only the picture counts."""

    size, is_one_pass = _SIZE_OF_A_STRETCH, False

    def __init__(self, picture: int | None = None) -> None:
        self._picture = picture

    def __len__(self) -> int:
        return int(self._picture is not None)

    def first_showing(self, picture: int, writes: slice) -> int | None:
        return 1 if picture == self._picture else None

    def changes(self, writes: slice) -> Changes:
        return Changes()

    def written(self, writes: slice, is_copy: bool | None = None) -> Numbers:
        return NO_NUMBERS


class Rearrangement(NoWrites):
    """Registers change the whole picture at once, as in a page flip or a mode set. A flip counts as a copy."""

    is_one_pass = True

    def __init__(self, before: Snapshot, after: Snapshot, picture: int | None, is_flip: bool) -> None:
        super().__init__(picture)
        self._before, self._after, self._is_flip = before, after, is_flip
        self.size = before.size + after.size

    def __len__(self) -> int:
        return 1

    def changes(self, writes: slice) -> Changes:
        (pixels, values, shades), (new_pixels, new_values, new_shades) = map(_on_show, (self._before, self._after))
        layout, new_layout = self._before.layout, self._after.layout
        if layout.planes != new_layout.planes or not np.array_equal(pixels, new_pixels):
            gone, come = shades != 0, new_shades != 0
            wiped = _by_plane(layout, pixels[gone], values[gone], 0 * values[gone])
            return _joined(wiped, _by_plane(new_layout, new_pixels[come], 0 * new_values[come], new_values[come]))
        differs = shades != new_shades
        palette, new_palette = self._before.palette, self._after.palette
        terms = layout.terms(values[differs & (values == new_values)])
        kept = np.concatenate([part.astype(np.intp) for part, _ in terms])
        recoloured = np.unique(kept[palette[kept] != new_palette[kept]]).astype(np.int64)
        colours = Changes(-PLANES * (257 + recoloured), new_palette[recoloured].view(np.int64))
        return _joined(_by_plane(layout, pixels[differs], values[differs], new_values[differs]), colours)

    def written(self, writes: slice, is_copy: bool | None = None) -> Numbers:
        return self._after.layout.pixels if is_copy and self._is_flip else NO_NUMBERS


class _Run(NamedTuple):
    """The effect of some consecutive writes, all to memory or all to the DAC. The fields go by change."""

    at: Indices  # the number of the write
    gains: Hashes  # to the picture's hash
    places: Indices  # slots, or DAC entries
    old: Values | None  # None for the DAC
    new: Values | Hashes


class TapedWrites:
    """`entries` are from the tape. They begin with `picture` on the screen, and end with the card as `after` is."""

    def __init__(self, entries: Words, picture: int, after: Snapshot) -> None:
        self._entries, self._picture, self._layout = entries, picture, after.layout
        self._changed = np.flatnonzero(entries[1] != entries[2])
        self._effective = entries if len(self._changed) == entries.shape[1] else entries.take(self._changed, axis=1)
        self._is_colour = self._effective[0] & COLOUR != 0
        self.has_colours = bool(self._is_colour.any())
        # Only a change of colour needs to know what is on the screen.
        self._after = after._replace(memory=after.memory.copy() if self.has_colours else after.memory[:0])
        self.count_of_changes = len(self._changed)
        changed_bytes = int(np.count_nonzero((self._effective[1] ^ self._effective[2]).view(np.uint8)))
        self.size = _SIZE_OF_A_STRETCH + len(self) + changed_bytes + self.has_colours * after.size

    def __len__(self) -> int:
        return int(self._entries.shape[1])

    @cached_property
    def is_one_pass(self) -> bool:
        """So it is if the writes only go up through memory, and up through the palette."""
        parts = [self._effective]
        if self.has_colours:
            parts = [self._effective[:, self._is_colour], self._effective[:, ~self._is_colour]]
        for addresses, _, _, masks in parts:
            step = np.diff((addresses & COLOUR - 1).view(np.int32))
            if not ((step > 0) | (step == 0) & (masks[1:] & -masks[1:] > masks[:-1])).all():
                return False
        return self.count_of_changes > 0

    @property
    def last_picture(self) -> int:
        return self._picture + sum(int(run.gains.sum()) for run in self._runs) & (1 << 64) - 1

    def first_showing(self, picture: int, writes: slice) -> int | None:
        at, pictures = self._passes
        found = at[(pictures == np.uint64(picture)) & (at >= writes.start)]
        return int(found[0]) + 1 if len(found) else None

    def changes(self, writes: slice) -> Changes:
        parts, layout = [], self._layout
        for run in self._runs:
            part = slice(*np.searchsorted(run.at, writes.indices(len(self))[:2]))
            if run.old is None:
                parts.append(Changes(-PLANES * (1 + run.places[part]), run.new[part].view(np.int64)))
            else:
                parts.append(_by_plane(layout, layout.pixels[run.places[part]], run.old[part], run.new[part]))
        return _joined(*parts)

    def written(self, writes: slice, is_copy: bool | None = None) -> Numbers:
        addresses, _, _, masks = self._entries[:, writes]
        wanted = addresses & COLOUR == 0
        if is_copy is not None:
            wanted &= (addresses & COPIED != 0) == is_copy
        which, slots = self._layout.slots(addresses[wanted] & COLOUR - 1)
        words, dots = np.nonzero(self._layout.values(masks[wanted][which]))
        return self._layout.pixels.take(slots[words] + dots)

    @cached_property
    def _passes(self) -> tuple[Indices, Hashes]:
        """Each write that changes the picture, and the picture after it."""
        at = np.concatenate([NO_NUMBERS, *(run.at for run in self._runs)])
        gains = np.concatenate([np.zeros(0, np.uint64), *(run.gains for run in self._runs)])
        at, gains = at[gains != 0], gains[gains != 0]
        is_last = np.diff(at, append=-1) != 0
        return at[is_last], (gains.cumsum() + np.uint64(self._picture))[is_last]

    @cached_property
    def _runs(self) -> list[_Run]:
        layout, is_colour, runs = self._layout, self._is_colour, []
        if not self.has_colours:
            return [self._pixel_run(slice(None), self._after.palette)] if self.count_of_changes else []
        addresses, old, new, _ = self._effective
        addresses = addresses & COLOUR - 1
        memory, dac = self._after.memory.copy(), _dac_shades(self._after.colours).copy()
        memory[addresses[~is_colour][::-1]] = old[~is_colour][::-1]  # backwards, so that the first write is undone last
        dac[addresses[is_colour][::-1]] = self._shades_of(old[is_colour][::-1])
        values = layout.shown(memory)
        ends = [*np.flatnonzero(np.diff(is_colour)) + 1, len(is_colour)]
        for part in map(slice, [0, *ends], ends):
            if not is_colour[part.start]:
                runs.append(run := self._pixel_run(part, dac[layout.entries], values))
                continue
            weights = np.zeros(256, np.uint64)  # of the pixels that show each DAC entry
            for shown, share in layout.terms(values):
                np.add.at(weights, layout.entries[shown], layout.weights * share)
            entries, shades = addresses[part].astype(np.intp), self._shades_of(new[part])
            gains = weights[entries] * (shades - self._shades_of(old[part]))
            run = _Run(self._changed[part], gains, entries, None, shades)
            runs.append(_Run(run.at[gains != 0], gains[gains != 0], entries[gains != 0], None, shades[gains != 0]))
            dac[entries] = shades
        return runs

    def _pixel_run(self, part: slice, palette: Hashes, shown: Values | None = None) -> _Run:
        """Also brings `shown` up to date."""
        layout, (addresses, old_words, new_words, _) = self._layout, self._effective[:, part]
        which, slots = layout.slots(addresses & COLOUR - 1)
        old, new = layout.values(old_words[which]), layout.values(new_words[which])
        changed = np.flatnonzero(old != new)
        words, dots = np.divmod(changed, old.shape[1])
        old, new, slots = old.ravel()[changed], new.ravel()[changed], slots[words] + dots
        if shown is not None:
            shown[slots] = new
        gains = layout.weights[slots] * (layout.shades(new, palette) - layout.shades(old, palette))
        run = _Run(self._changed[part][which[words]], gains, slots, old, new)
        # Whether a cell's code or its attribute changes first decides which of the two changes a colour.
        return run if layout.is_text or gains.all() else _Run(*(field[gains != 0] for field in run))  # type: ignore[index]

    def _shades_of(self, colours: Words) -> Hashes:
        levels = np.ascontiguousarray(colours).view(np.uint8).reshape(-1, 4)[:, :3]
        return shades_of(ColourTable(levels.tobytes(), self._after.colours.bits).words)


def _on_show(snapshot: Snapshot) -> tuple[Numbers, Values, Hashes]:
    """Each pixel's number, value and shade."""
    layout = snapshot.layout
    slots = np.flatnonzero(layout.weights)
    values = layout.shown(snapshot.memory)[slots]
    return layout.pixels[slots], values, layout.shades(values, snapshot.palette)


def _by_plane(layout: ScreenLayout, pixels: Numbers, old: Values, new: Values | Hashes) -> Changes:
    parts = []
    for plane, mask in enumerate(layout.planes):
        changed = np.flatnonzero((old ^ new) & mask)
        parts.append(Changes(PLANES * pixels[changed] + plane, (new[changed] & mask).astype(np.int64)))
    return _joined(*parts)


def _joined(*parts: Changes) -> Changes:
    return parts[0] if len(parts) == 1 else Changes(*map(np.concatenate, zip(Changes(), *parts, strict=True)))
