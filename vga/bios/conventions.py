"""What surrounds the work of each service: its price, the interrupt flag, and whether it is a poll.

The facts about the flag are from IBM's listings of the AT's BIOS.
"""

from vga.bios.call import EQUIPMENT, KEYBOARD, MEMORY_SIZE, MOUSE, SYSTEM, TIME_OF_DAY, VIDEO
from vga.machine.bus import SERVICE_TICKS
from vga.machine.pauses import Pause
from vga.ticks import MICROSECOND

_PRICES = {
    VIDEO: 21 * MICROSECOND,  # a guess at a real BIOS's own instructions
    **dict.fromkeys((EQUIPMENT, MEMORY_SIZE, SYSTEM), MICROSECOND),
    **dict.fromkeys((KEYBOARD, TIME_OF_DAY, MOUSE), SERVICE_TICKS),
}
_KEY_POLLS = {0x00: Pause.KEY_READ, 0x01: Pause.KEY_POLL, 0x02: Pause.KEY_POLL}  # and the same with 10h added
_MOUSE_POLLS = (0x03, 0x05, 0x06, 0x0B)  # the functions that report the buttons and movement


def price_ticks(vector: int, ax: int) -> int:
    """Besides the service's accesses. INT 9 calls INT 15h AH=4Fh and 85h, and the BIOS's handlers take no time."""
    return 0 if vector == SYSTEM and ax >> 8 in (0x4F, 0x85) else _PRICES[vector]


def pause_of(vector: int, ax: int) -> Pause | None:
    """The kind of poll that a call is, if it looks at the keyboard, the mouse or the time."""
    if vector == KEYBOARD:
        return _KEY_POLLS.get(ax >> 8 & ~0x10)
    if vector == TIME_OF_DAY:
        return Pause.TICKS
    return Pause.MOUSE_POLL if vector == MOUSE and ax in _MOUSE_POLLS else None


def leaves_interrupts_on(vector: int, ax: int) -> bool:
    """Whether a function returns a flag by `retf 2`, which drops the caller's flags where `iret` would restore them.

    INT 1Ah does so only in the AT's later BIOSes. It keeps the caller's flag here, as in the first and in DOSBox.
    """
    if vector == SYSTEM:
        return ax >> 8 not in (0x88, 0x91)
    return vector == KEYBOARD and ax >> 8 in (0x01, 0x11)
