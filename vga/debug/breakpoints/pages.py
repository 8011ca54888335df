"""The pages of video memory that a program flips between, learnt from the start addresses that it shows."""

from vga.arrays import untouched_bytes
from vga.card.card import Card
from vga.card.extension import MEMORY_SIZE
from vga.card.scan import Scan

_MOST_PAGES = 32


class Pages:
    """The pages shown since the last mode set, so that a pixel's breakpoint can watch it on each.

    A page that scrolls is known by its latest start address.
    """

    def __init__(self, card: Card) -> None:
        self._card = card
        self.forget()

    def forget(self) -> None:
        """Start afresh, as at a mode set."""
        self.shown = 0  # the start address
        self._starts = [0]
        self._first_picture = self._card.scanner.number
        self.written = untouched_bytes(MEMORY_SIZE + 4)

    @property
    def has_shown_a_picture(self) -> bool:
        """Whether the beam has finished a picture since `forget`."""
        return self._card.scanner.number > self._first_picture

    def flip_to(self, start: int) -> bool:
        """Note a new start address. Returns whether it is of a page that has not been shown before."""
        others = [known for known in self._starts if not self._is_same_page(known, start)]
        is_new = len(others) == len(self._starts)
        self.shown, self._starts = start, [*others[-_MOST_PAGES:], start]
        return is_new

    def note_write(self, offset: int, count: int, hit_address: int | None) -> None:
        """Remember that these addresses were written, in case they turn out to be a new page's.

        `hit_address` has hit a breakpoint already, and is left out so that it does not hit again at the flip.
        """
        first = offset & -self._card.route.spread
        self.written[first : offset + count] = b"\1" * (offset + count - first)
        if hit_address is not None:
            self.written[hit_address] = 0

    def was_written(self, address: int) -> bool:
        return bool(self.written[address])

    def scans(self) -> list[Scan]:
        """Each page as the registers would show it now, with the page at the CRTC's start address."""
        starts = {*self._starts, self._card.units.crtc.start_address}
        return [self._card.scanner.forecast(start_address=start) for start in starts]

    def _is_same_page(self, one: int, other: int) -> bool:
        """Whether the two pictures overlap by more than half, both across and down."""
        crtc = self._card.units.crtc
        reach, shown = crtc.extension.reach, crtc.displayed_characters * crtc.extension.words_per_character
        pitch, distance = crtc.row_pitch or 1, min((one - other) % reach, (other - one) % reach)
        lines = min(crtc.displayed_lines, crtc.line_compare + 1)
        rows = lines // (crtc.maximum_scan_line + 1) // (2 if crtc.double_scan else 1)
        down, across = divmod(distance, pitch)
        is_wider_than_shown = pitch > shown
        apart = min(across, pitch - across) if is_wider_than_shown else 0
        return 2 * down < max(rows, 1) and 2 * apart < shown
