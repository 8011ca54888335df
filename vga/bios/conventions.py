"""What each service does with the interrupt flag, from IBM's listings of the AT's BIOS."""

_SYSTEM, _KEYBOARD, _MOUSE = 0x15, 0x16, 0x33


def lets_interrupts_in(vector: int) -> bool:
    """Every service of the BIOS begins with `sti`. That the mouse driver does not is a guess."""
    return vector != _MOUSE


def leaves_interrupts_on(vector: int, function: int) -> bool:
    """Whether a function returns a flag by `retf 2`, which drops the caller's flags where `iret` would restore them.

    INT 1Ah does so only in the AT's later BIOSes. It keeps the caller's flag here, as in the first and in DOSBox.
    """
    if vector == _SYSTEM:
        return function not in (0x88, 0x91)
    return vector == _KEYBOARD and function in (0x01, 0x11)
