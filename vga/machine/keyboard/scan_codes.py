"""The bytes that a 101-key keyboard sends for its keys, and the controller's translation of them."""

from collections.abc import Set

from vga.machine.keyboard.keys import KEYS, Key

PREFIX, PAUSE_PREFIX, BREAK = 0xE0, 0xE1, 0x80
SET_2_BREAK = 0xF0  # in set 2 this comes before a code, where set 1 sets the code's top bit

SHIFTS = KEYS["shift"], KEYS["rshift"]
CTRLS = KEYS["ctrl"], KEYS["rctrl"]
ALTS = KEYS["alt"], KEYS["ralt"]
PAUSE = bytes.fromhex("E1 1D 45 E1 9D C5")  # Ctrl with Num Lock, down and up, which paused the 84-key keyboard
CTRL_BREAK = bytes.fromhex("E0 46 E0 C6")

# The 8042's table from set 2 to set 1. Higher bytes pass as they are.
_TRANSLATION = bytes.fromhex(
    "FF 43 41 3F 3D 3B 3C 58 64 44 42 40 3E 0F 29 59  65 38 2A 70 1D 10 02 5A 66 71 2C 1F 1E 11 03 5B"
    "67 2E 2D 20 12 05 04 5C 68 39 2F 21 14 13 06 5D  69 31 30 23 22 15 07 5E 6A 72 32 24 16 08 09 5F"
    "6B 33 25 17 18 0B 0A 60 6C 34 35 26 27 19 0C 61  6D 73 28 74 1A 0D 62 6E 3A 36 1C 1B 75 2B 63 76"
    "55 56 77 78 79 7A 0E 7B 7C 4F 7D 4B 47 7E 7F 6F  52 53 50 4C 4D 48 01 45 57 4E 51 4A 37 49 46 54"
    "80 81 82 41 54"
)


def translated(byte: int) -> int:
    """What the controller makes of a byte from the keyboard."""
    return _TRANSLATION[byte] if byte < len(_TRANSLATION) else byte


def in_set_2(byte: int) -> bytes:
    """The one or two bytes of set 2 that stand for a byte of set 1."""
    if byte in (PREFIX, PAUSE_PREFIX):
        return bytes([byte])
    code = _TRANSLATION.rindex(byte & ~BREAK)  # two codes give F7 and two SysRq: the keys send the higher
    return bytes([SET_2_BREAK, code] if byte & BREAK else [code])


def key_codes(key: Key, down: bool) -> bytes:
    """A key's make or break code in set 1, with its prefix."""
    code = key.code if down else key.code | BREAK
    return bytes([PREFIX, code] if key.extended else [code])


def false_shifts(key: Key, down: bool, held: Set[Key], num_lock: bool) -> bytes:
    """The shift codes that come before a grey key's make code, or after its break code.

    A grey key shares its code with a key of the 84-key keyboard. These put software that ignores E0h into the shift
    state in which that older key means the same.
    """
    shifts = [shift for shift in SHIFTS if shift in held]
    is_cursor_key = key.extended and KEYS["home"].code <= key.code <= KEYS["delete"].code
    if key.name == "printscreen":
        needs_shift = not shifts and held.isdisjoint(CTRLS)
    elif is_cursor_key and num_lock:
        needs_shift = not shifts
    elif is_cursor_key or key.name == "kp/":  # these need no shift, so any that is held is lifted
        return b"".join(key_codes(shift._replace(extended=True), not down) for shift in shifts)
    else:
        needs_shift = False
    return key_codes(KEYS["shift"]._replace(extended=True), down) if needs_shift else b""
