"""The keys of a US keyboard, by name, with their scan codes in set 1."""

from typing import NamedTuple

from vga.codepage import encode


class Key(NamedTuple):
    name: str
    code: int
    extended: bool = False  # E0h comes first


class LockState(NamedTuple):
    """Num Lock or Caps Lock as the host has it."""

    led: int  # its bit in the keyboard's lights
    on: bool


def _row(first_code: int, names: str, extended: bool = False) -> list[Key]:
    """`_` in place of a name skips a code."""
    return [Key(name, code, extended) for code, name in enumerate(names.split(), first_code) if name != "_"]


KEYS = {
    key.name: key
    for key in (
        *_row(0x01, "escape 1 2 3 4 5 6 7 8 9 0 - = backspace"),
        *_row(0x0F, "tab q w e r t y u i o p [ ] enter"),
        *_row(0x1D, "ctrl a s d f g h j k l ; ' `"),
        *_row(0x2A, r"shift \ z x c v b n m , . / rshift kp* alt space capslock"),
        *_row(0x3B, "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 numlock scrolllock"),
        *_row(0x47, "kp7 kp8 kp9 kp- kp4 kp5 kp6 kp+ kp1 kp2 kp3 kp0 kp. sysrq _ other f11 f12"),
        *_row(0x1C, "kpenter rctrl", extended=True),
        *_row(0x35, "kp/ _ printscreen ralt", extended=True),
        *_row(0x46, "pause home up pageup _ left _ right _ end down pagedown insert delete", extended=True),
    )
}
NUM_LOCK_LED, CAPS_LOCK_LED = 0x02, 0x04
# Names that are pressed like keys, in an input log too, but set a lock outright and send no scan code.
LOCK_STATES = {
    Key(f"{lock}-{'on' if on else 'off'}", KEYS[lock].code): LockState(led, on)
    for lock, led in (("numlock", NUM_LOCK_LED), ("capslock", CAPS_LOCK_LED))
    for on in (False, True)
}
_BY_NAME = KEYS | {key.name: key for key in LOCK_STATES}
SHIFTED = dict(zip("1234567890-=[];'`\\,./", '!@#$%^&*()_+{}:"~|<>?', strict=True))
SHIFTED |= {letter: letter.upper() for letter in "abcdefghijklmnopqrstuvwxyz"}
CONTROL_CHARACTERS = {"escape": "\x1b", "backspace": "\b", "tab": "\t", "enter": "\r", "space": " "}
_UNSHIFTED = {shifted: plain for plain, shifted in SHIFTED.items()}
_ALIASES = {
    **{character: name for name, character in CONTROL_CHARACTERS.items()},
    **{"\n": "enter", "esc": "escape", "return": "enter", "del": "delete", "ins": "insert", "control": "ctrl"},
    **{"pgup": "pageup", "pgdn": "pagedown", "break": "pause", "prtsc": "printscreen"},
    **{side + name: name for name in ("shift", "ctrl", "alt") for side in ("l", "left")},
    **{"right" + name: "r" + name for name in ("shift", "ctrl", "alt")},
}


def key_named(name: str) -> Key:
    """The key with this name or alias, in any case. Raises ValueError, with a suggestion, if there is none."""
    if key := _BY_NAME.get(name):
        return key
    if not isinstance(name, str):
        raise TypeError(f"a key goes by its name, such as 'a' or 'escape', not by {name!r}")
    plain = name.lower() if len(name) == 1 else name.lower().replace(" ", "").replace("_", "")
    if key := _BY_NAME.get(_ALIASES.get(plain, plain)):
        return key
    if name in _UNSHIFTED:
        raise ValueError(f"there is no key {name!r}: it is 'shift' with {_UNSHIFTED[name]!r}, and type() presses both")
    from difflib import get_close_matches  # slow to import

    guesses = get_close_matches(plain, _BY_NAME, n=1) or ["a", "right", "escape", "f1"]
    raise ValueError(f"there is no key {name!r}; try {', '.join(map(repr, guesses))}")


def key_typing(character: str) -> tuple[Key, bool]:
    """The key for a character, and whether it needs shift. What a US keyboard lacks is on the key `other`."""
    if character in _UNSHIFTED:
        return KEYS[_UNSHIFTED[character]], True
    if key := KEYS.get(_ALIASES.get(character, character)):
        return key, False
    if encode(character) == b"?":
        raise ValueError(f"{character!r} cannot be typed: it is not in code page 437")
    return KEYS["other"], False
