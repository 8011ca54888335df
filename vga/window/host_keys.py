"""From the host's keys to the PC's."""

import sys

import pygame

from vga.codepage import encode
from vga.machine.keyboard.keys import KEYS, SHIFTED, Key, key_named

MODIFIERS = {KEYS[name] for name in ("shift", "rshift", "ctrl", "rctrl", "alt", "ralt", "capslock", "numlock")}
LOCK_KEYS = {KEYS["capslock"], KEYS["numlock"]}

# SDL's scan codes are the usage numbers of the USB keyboard, which go by position. `_` skips one.
_USB_ORDER = (
    "_ _ _ _ a b c d e f g h i j k l m n o p q r s t u v w x y z 1 2 3 4 5 6 7 8 9 0 "
    r"enter escape backspace tab space - = [ ] \ \ ; ' ` , . / capslock f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 "
    "printscreen scrolllock pause insert home pageup delete end pagedown right left down up "
    "numlock kp/ kp* kp- kp+ kpenter kp1 kp2 kp3 kp4 kp5 kp6 kp7 kp8 kp9 kp0 kp. other"
)
_BY_POSITION = {
    code: KEYS[name]
    for first, names in ((0, _USB_ORDER), (154, "printscreen"), (224, "ctrl shift alt _ rctrl rshift ralt"))
    for code, name in enumerate(names.split(), first)
    if name != "_"
}
_SCANCODE_KEYS = 1 << 30  # SDL's keycode for a key that types nothing is its scan code with this bit
_CONTROLS = {8: "backspace", 9: "tab", 13: "enter", 27: "escape", 32: "space", 127: "delete"}


def pc_key(event: pygame.Event) -> Key | None:
    """The PC's key for a key of the host. Letters go by what they type, so `a` is the key marked A on AZERTY too.

    A key that the PC has no name for goes by its position.
    """
    if event.key & _SCANCODE_KEYS:
        return _BY_POSITION.get(event.key ^ _SCANCODE_KEYS)
    return KEYS.get(_CONTROLS.get(event.key) or chr(event.key)) or _BY_POSITION.get(event.scancode)


def typed_character(event: pygame.Event) -> int:
    """What the host's layout made of the key, in code page 437; 0 leaves it to the BIOS."""
    text = event.unicode
    if len(text) != 1 or not text.isprintable():
        return 0
    if event.key & _SCANCODE_KEYS and text != ",":
        return 0  # the keypad goes by the PC's Num Lock and Shift; a layout can only make its point a comma
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_ALT) and not _is_alt_gr(event):
        return 0
    code = encode(text)
    is_missing = code == b"?" and text != "?"  # from the code page
    return 0 if is_missing else code[0]


def _is_alt_gr(event: pygame.Event) -> bool:
    """SDL reports AltGr as the right Alt, so it is known only by its effect: the key types another character."""
    if event.key & _SCANCODE_KEYS or not event.mod & (pygame.KMOD_RALT | pygame.KMOD_MODE):
        return False
    own = chr(event.key)
    shifted = SHIFTED.get(own) if event.mod & pygame.KMOD_SHIFT else None
    return event.unicode not in (own, own.upper(), shifted)


def lock_states(modifiers: int) -> set[Key]:
    """The host's Num Lock and Caps Lock, each as the name that sets it on the PC."""
    # A Mac has no Num Lock and its keypad types digits, so there the lock begins on, and the Clear key turns it off.
    num_lock = bool(modifiers & pygame.KMOD_NUM) != (sys.platform == "darwin")
    return {
        key_named("numlock-on" if num_lock else "numlock-off"),
        key_named("capslock-on" if modifiers & pygame.KMOD_CAPS else "capslock-off"),
    }
