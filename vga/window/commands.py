"""The window's own keys."""

from enum import Enum
from typing import NamedTuple

import pygame


class Binding(NamedTuple):
    """The keys of one command, and its line in the help."""

    keys: str  # as the help shows them
    chord: str  # with Ctrl, or Cmd, for laptops whose top row is media keys
    help: str


class Command(Binding, Enum):
    PAUSE = "F5, Pause", "p", "hold retrace, or run on"
    FRAME = "F8", "n", "next frame (hold to repeat)"
    BACK = "Shift+F8", "b", "back a frame (hold to rewind)"
    LINE = "F7", "l", "next scan line"
    WRITE = "F6", "e", "next write"
    INSTRUCTION = "Shift+F6", "j", "next instruction of a binary"
    SOURCE = "Shift+F7", "u", "next line of a binary's source"
    INSPECT = "F9", "i", "inspector"
    FULLSCREEN = "F11, Alt+Enter", "f", "full screen"
    SCREENSHOT = "F12", "s", "save a PNG"
    ALL_KEYS = "Scroll Lock", "g", "give the program these keys too"
    CAPTURE = "", "m", "capture the mouse, or free it"
    TRACE = "", "t", "start or stop tracing"
    HELP = "F1", "k", "this list"


INSPECTOR_HELP = [
    ("click", "Ctrl+arrows", "blame a pixel; move in a panel"),
    ("", "with Shift", "move eight at a time"),
    ("right click", "Ctrl+D", "set or clear a breakpoint there"),
    ("", "Ctrl+X", "clear all breakpoints"),
    ("", "Ctrl+1 to 7", "choose a panel"),
    ("wheel", "Ctrl+Tab", "next page; Ctrl+PgUp, PgDn too"),
]

# How many times a second each command repeats while its key is held.
REPEATING = {
    **dict.fromkeys((Command.FRAME, Command.INSTRUCTION, Command.SOURCE), 30),
    **dict.fromkeys((Command.BACK, Command.LINE, Command.WRITE), 70),
}
_BY_KEY = {
    pygame.K_F1: Command.HELP,
    pygame.K_F5: Command.PAUSE,
    pygame.K_PAUSE: Command.PAUSE,
    pygame.K_F6: Command.WRITE,
    pygame.K_F7: Command.LINE,
    pygame.K_F8: Command.FRAME,
    pygame.K_F9: Command.INSPECT,
    pygame.K_F11: Command.FULLSCREEN,
    pygame.K_F12: Command.SCREENSHOT,
    pygame.K_SCROLLLOCK: Command.ALL_KEYS,
}
_WITH_SHIFT = {Command.FRAME: Command.BACK, Command.WRITE: Command.INSTRUCTION, Command.LINE: Command.SOURCE}
_BY_CHORD = {command.chord: command for command in Command}


def is_chord(modifiers: int) -> bool:
    """Whether Ctrl or Cmd is down. Ctrl with Alt does not count, as that is how Windows reports AltGr."""
    return bool(modifiers & (pygame.KMOD_CTRL | pygame.KMOD_GUI)) and not modifiers & pygame.KMOD_ALT


def command_for(keycode: int, name: str | None, modifiers: int) -> Command | None:
    """The window's command for a key, if it has one. `name` is the PC's name for the key."""
    if keycode in (pygame.K_RETURN, pygame.K_KP_ENTER) and modifiers & pygame.KMOD_ALT:
        return Command.FULLSCREEN
    if keycode == pygame.K_PAUSE and modifiers & pygame.KMOD_CTRL:
        return None  # Ctrl-Break is the program's
    command = _BY_KEY.get(keycode) or (_BY_CHORD.get(name or "") if is_chord(modifiers) else None)
    return _WITH_SHIFT.get(command, command) if command and modifiers & pygame.KMOD_SHIFT else command
