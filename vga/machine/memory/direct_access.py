"""The short cut from `pc.a000[offset]` to the planes."""

from vga.ticks import NEVER


class DirectAccess:
    """Says for how long a load or store at A000h may go straight to the planes, with none of the card's logic.

    The invariant: while `clock.left` stays above `floor`, the card is in plain chain-4 at A0000h, no alarm rings, and
    no scan line begins that has not been fetched. An ordinary access opens it when it finds that to be so. Whatever
    could make it untrue closes it: a write to the card's ports, a mode set, a new deadline, new observers.

    It is kept as a bound on the clock's countdown, and not as a time, so that one comparison covers the alarms too.
    With a tracer it opens `traced_floor` instead, which says the same, and that the tracer must hear of each store.
    """

    __slots__ = ("floor", "traced_floor")

    def __init__(self) -> None:
        self.close()

    def open(self, until: int, deadline: int, traced: bool) -> None:
        """Allow direct access until tick `until`, or the clock's `deadline` if that is sooner."""
        floor = max(0, deadline - until)
        self.floor, self.traced_floor = (NEVER, floor) if traced else (floor, NEVER)

    def close(self) -> None:
        """Send the next access through the card's logic."""
        self.floor = self.traced_floor = NEVER
