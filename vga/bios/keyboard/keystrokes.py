"""What a key puts in the BIOS's buffer: a scan code in the high byte and a character in the low."""

from vga.machine.keyboard.keys import SHIFTED, Key

RIGHT_SHIFT, LEFT_SHIFT, CTRL, ALT, SCROLL_LOCK, NUM_LOCK, CAPS_LOCK, INSERT = (1 << bit for bit in range(8))
GREY_KEY = 0xE0  # marks the keys that the 101-key keyboard added
_NEW_COMBINATION = 0xF0  # in place of a character, marks what typed nothing on the 84-key keyboard
_LAST_OLD_CODE = 0x84

_PLAIN, _WITH_SHIFT, _WITH_CTRL, _WITH_ALT = range(4)
_IRREGULAR: dict[str, tuple[int | None, ...]] = {  # plain, and with Shift, Ctrl and Alt
    "escape": (0x011B, 0x011B, 0x011B, 0x01F0),
    "backspace": (0x0E08, 0x0E08, 0x0E7F, 0x0EF0),
    "tab": (0x0F09, 0x0F00, 0x9400, 0xA500),
    "enter": (0x1C0D, 0x1C0D, 0x1C0A, 0x1CF0),
    "space": (0x3920, 0x3920, 0x3920, 0x3920),
    "other": (0x565C, 0x567C, None, None),
    "f11": (0x8500, 0x8700, 0x8900, 0x8B00),
    "f12": (0x8600, 0x8800, 0x8A00, 0x8C00),
    "printscreen": (None, None, 0x7200, None),
    "kpenter": (0xE00D, 0xE00D, 0xE00A, 0xA600),
    "kp/": (0xE02F, 0xE02F, 0x9500, 0xA400),
    "kp*": (0x372A, 0x372A, 0x9600, 0x37F0),
    "kp-": (0x4A2D, 0x4A2D, 0x8E00, 0x4AF0),
    "kp+": (0x4E2B, 0x4E2B, 0x9000, 0x4EF0),
}
_F1_TO_F10, _TOP_ROW, _KEYPAD = range(0x3B, 0x45), range(0x02, 0x0E), range(0x47, 0x54)
_KEYPAD_WITH_CTRL = bytes.fromhex("77 8D 84 8E 73 8F 74 90 75 91 76 92 93")
_SYMBOLS_WITH_CTRL = {"2": 0x00, "6": 0x1E, "-": 0x1F, "[": 0x1B, "\\": 0x1C, "]": 0x1D}


def keystroke(key: Key, flags: int) -> int | None:
    """The word that INT 9 stores for a key under these shift flags. None for a combination that types nothing."""
    code, name, shift = key.code, key.name, bool(flags & (LEFT_SHIFT | RIGHT_SHIFT))
    level = _WITH_ALT if flags & ALT else _WITH_CTRL if flags & CTRL else _WITH_SHIFT if shift else _PLAIN
    if name in _IRREGULAR:
        return _IRREGULAR[name][level]
    if code in _F1_TO_F10:
        return (code, code + 0x19, code + 0x23, code + 0x2D)[level] << 8
    if code in _KEYPAD:
        return _keypad(key, level, flags)
    if len(name) > 1:
        return None
    if level == _WITH_ALT:
        return (code + 0x76) << 8 if code in _TOP_ROW else code << 8 | (0 if name.isalpha() else _NEW_COMBINATION)
    if level == _WITH_CTRL:
        control = ord(name) & 0x1F if name.isalpha() else _SYMBOLS_WITH_CTRL.get(name)
        return None if control is None else code << 8 | control
    return code << 8 | ord(SHIFTED[name] if shift != bool(flags & CAPS_LOCK and name.isalpha()) else name)


def _keypad(key: Key, level: int, flags: int) -> int | None:
    """The keypad's digits and point, and the grey keys that share their codes."""
    grey = GREY_KEY if key.extended else 0
    if level == _WITH_ALT:
        restarts = key.name == "delete" and flags & CTRL
        return (key.code + 0x50) << 8 if grey and not restarts else None
    if level == _WITH_CTRL:
        return _KEYPAD_WITH_CTRL[key.code - _KEYPAD.start] << 8 | grey
    if not grey and types_digits(flags):
        return key.code << 8 | ord(key.name[-1])
    return key.code << 8 | (_NEW_COMBINATION if key.name == "kp5" else grey)


def types_digits(flags: int) -> bool:
    """Whether the keypad types digits: with Num Lock or with Shift, but not with both."""
    return bool(flags & (LEFT_SHIFT | RIGHT_SHIFT)) != bool(flags & NUM_LOCK)


def with_character(key: Key, character: int) -> int:
    """The keystroke for a character of the host's layout.

    Characters E0h and F0h get no scan code, because with one they would be taken for the BIOS's own marks.
    """
    return character if character in (GREY_KEY, _NEW_COMBINATION) else key.code << 8 | character


def for_new_functions(stored: int) -> int:
    """A stored keystroke as INT 16h AH=10h and 11h return it."""
    return stored & 0xFF00 if _is_new_combination(stored) else stored


def for_old_functions(stored: int) -> int | None:
    """A stored keystroke as AH=00h and 01h return it. None for what the 84-key keyboard could not type."""
    stroke = without_grey_mark(stored)
    return None if stroke >> 8 > _LAST_OLD_CODE or _is_new_combination(stored) else stroke


def without_grey_mark(stroke: int) -> int:
    """The keystroke that the same key of the 84-key keyboard would have given."""
    code, character = divmod(stroke, 256)
    if code == GREY_KEY:
        return (0x1C if character in b"\r\n" else 0x35) << 8 | character
    return code << 8 if character == GREY_KEY and code else stroke


def _is_new_combination(stored: int) -> bool:
    return stored & 0xFF == _NEW_COMBINATION and stored > 0xFF
