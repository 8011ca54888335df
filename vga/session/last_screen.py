"""What a screenshot and a dump are of, once the program has ended.

Programs tidy up as they leave: they clear the screen, fade it out or set a mode. Whoever asked for a screenshot wants
what was there before that.
"""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from vga.arrays import Words
from vga.card.card import Card
from vga.card.colours import ColourTable
from vga.card.scan import Scan
from vga.card.scanout import ScanOut
from vga.card.units import Units
from vga.debug.moment import TracedPicture
from vga.debug.tracing.authors import Authors
from vga.debug.vram import VRAM_SIZE

_VISIBLE_IN_TEXT = 0x70DF  # of a cell: a background colour, or any character but NUL and space
_LONGEST_FADE_STEP = 35  # pictures; a palette that stays longer than this is not part of a fade


class LastScreen(NamedTuple):
    """What a screenshot and a dump are made from."""

    picture: TracedPicture
    memory: bytes  # a packed mode's 2 MiB, the 64000 bytes at A000h with chain-4 on, or else the four planes in turn

    @classmethod
    def of(cls, picture: TracedPicture, units: Units, words: Words | None = None) -> Self:
        """`words` stands in for the card's video memory."""
        words = units.memory.words if words is None else words
        words = np.ascontiguousarray(words[units.extension.words_in_use])
        if units.extension.pixel_bits:
            return cls(picture, words.tobytes())
        if units.sequencer.chain_4:
            return cls(picture, words[::4].tobytes()[:VRAM_SIZE])
        return cls(picture, words.view(np.uint8).reshape(-1, 4).T.tobytes())


def has_content(scan: Scan) -> bool:
    """Whether the beam showed anything but cleared memory. This makes no pixels, so it can be asked of every frame."""
    for band in scan.bands:
        look, words = band.look, band.words
        if look.screen_off or not look.dac_indices.lstrip(look.dac_indices[:1]):  # every value has one colour
            continue
        if look.text:
            words = words & np.uint32(_VISIBLE_IN_TEXT)
        if words.item(len(words) // 2, look.characters // 2) or np.count_nonzero(words):  # the middle is a quick test
            return True
    return False


def is_blank(picture: ScanOut) -> bool:
    """Whether a picture is all black, or is of cleared memory with no colour bars drawn on it."""
    scan = picture.scan
    if not scan.colour_changes and not ((scan.look.direct or any(scan.colours.levels)) and has_content(scan)):
        return True
    colours, _ = picture.coloured
    if has_content(scan):
        return not colours.any()
    return bool((colours[:, -1] == colours[0, -1]).all())  # at the right edge, away from a cleared screen's cursor


class ScreenKeeper:
    """Remembers the last screen that was not blank. In the frame loop it only keeps scans that exist anyway."""

    def __init__(self, card: Card, authors: Authors) -> None:
        self._card, self._authors = card, authors
        self._from_earlier_mode: LastScreen | None = None
        self._begin_mode()

    def _begin_mode(self) -> None:
        self._latest: Scan | None = None
        self._previous: Scan | None = None
        self._with_content: Scan | None = None
        self._before_fade: Scan | None = None  # the last scan with content before the latest fade began
        self._darkened_at: int | None = None  # the number of the picture in which the fade last advanced
        self._colours = ColourTable(b"", 8)  # the DAC at the end of the latest picture

    def note(self, scan: Scan) -> None:
        """The beam has finished a picture."""
        self._follow_palette()
        self._previous, self._latest = self._latest, scan
        if has_content(scan):
            self._with_content = scan

    def leave_mode(self) -> None:
        """A mode set is about to clear the screen."""
        self._from_earlier_mode = self.last_real_screen()
        self._begin_mode()

    @property
    def has_picture(self) -> bool:
        """Whether the beam has finished a picture since the mode was set."""
        return self._latest is not None

    def last_real_screen(self) -> LastScreen | None:
        """The present screen or, if that is blank, the last one that was not. None if all have been blank."""
        units = self._card.units
        present = TracedPicture(self._present_scan(), None, self._authors)
        if not is_blank(present):
            return LastScreen.of(present, units)
        # The last step of a fade may have come after the last picture.
        is_fading = self._continues_fade and units.dac.colours().brightness < self._colours.brightness
        for scan in (self._before_fade if is_fading else None, self._with_content, self._before_fade):
            if scan and not is_blank(picture := TracedPicture(scan, None, self._authors)):
                reach = max(units.extension.reach, *(band.walk.addressing.reach for band in scan.bands))
                words = units.memory.words[:reach].copy()
                for band in scan.bands:  # undo any clearing, from what the beam read
                    words[band.addresses] = band.words
                return LastScreen.of(picture, units, words)
        return self._from_earlier_mode

    @property
    def _continues_fade(self) -> bool:
        return self._darkened_at is not None and self._card.scanner.number - self._darkened_at <= _LONGEST_FADE_STEP

    def _follow_palette(self) -> None:
        colours = self._card.units.dac.colours()
        if colours == self._colours:
            return
        is_darker = colours.brightness < self._colours.brightness
        if is_darker and not self._continues_fade:
            self._before_fade = self._with_content
        self._colours, self._darkened_at = colours, self._card.scanner.number if is_darker else None

    def _present_scan(self) -> Scan:
        """The last whole picture if that is up to date, and otherwise what the card would show now."""
        latest, forecast = self._latest, self._card.scanner.forecast()
        if latest is None:
            return forecast
        # A forecast cannot show raster effects. Changes in only one picture met the beam by chance.
        if _has_raster_effects(latest) and self._previous and _has_raster_effects(self._previous):
            return latest
        # The beam's own picture is preferred because it has the mouse pointer, and the phase of the blinking.
        seen, due = ScanOut(replace(latest, number=forecast.number, pointer=None)), ScanOut(forecast)
        return latest if np.array_equal(seen.pixels, due.pixels) and np.array_equal(seen.rgb, due.rgb) else forecast


def _has_raster_effects(scan: Scan) -> bool:
    """Whether colours or registers changed while the beam was in the picture."""
    settings = {(band.look, addressing) for band in scan.bands for addressing in band.walk.addressings}
    return len(settings) > 1 or any(change.line < scan.lines for change in scan.colour_changes)
