"""The input log: keys and mouse by emulated time, as text. docs/testing.md defines the format."""

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from vga.formats.reading import MAX_BYTES, FilePath, FormatError
from vga.machine.bus import BYTES_PER_SECOND, LEAST_MIPS, MOST_MIPS
from vga.machine.input import MOST_MICKEYS, Event, MouseState, Press, Release, Strike, Timed
from vga.machine.keyboard.keys import key_named
from vga.machine.speed import Speed
from vga.ticks import TICKS_PER_SECOND

LOG_SIGNATURE = ["vga-sandbox", "input"]
SCRIPT_SIGNATURE = ["vga-sandbox", "compare-input"]  # of a comparison's saved input
_VERSION = 4  # version 3 has no "then" in its `mips` line, 2 has no such line, and 1 also lacks `motion` lines
_SECONDS_AFTER_NO_END, _FRAMES_PER_SECOND = 5, 70.086


class InputLog(NamedTuple):
    """A log as it was read. The bus and the CPU's speed are part of it because the program's timing depends on them."""

    bus: str
    events: list[Timed]
    last_frame: int | None  # None if the run was killed before it could say
    speed: Speed | None = None  # None for a Python program, and before version 3

    @property
    def frames_to_play(self) -> int:
        """As far as the logged run went or, if that is not known, five seconds of mode 13h past its last input."""
        if self.last_frame is not None:
            return self.last_frame
        last_tick = self.events[-1].tick if self.events else 0
        return math.ceil((last_tick / TICKS_PER_SECOND + _SECONDS_AFTER_NO_END) * _FRAMES_PER_SECOND)

    def is_over(self, frame: int, tick: int) -> bool:
        """Whether a run has got to the logged end, and has had all the input."""
        return frame >= (self.last_frame or 0) and not (self.events and tick <= self.events[-1].tick)


class InputLogWriter:
    """Writes each line at once, so that the log is whole wherever the run is killed."""

    def __init__(self, file: BinaryIO, bus: str, speed: Speed | None = None) -> None:
        self._file = file
        self._write(f"{' '.join(LOG_SIGNATURE)} {_VERSION}\nbus {bus}")
        if speed:
            self._write(f"mips {speed}")

    def add(self, timed: Timed) -> None:
        match timed.event:
            case Press(key, character):
                words = f"press {key.name} {character}" if character else f"press {key.name}"
            case Release(key):
                words = f"release {key.name}"
            case Strike(key, shifted, character):
                words = f"type {key.name} {character} {shifted:d}"
            case MouseState(x, y, buttons, is_motion):
                words = f"{'motion' if is_motion else 'mouse'} {x} {y} {buttons}"
        self._write(f"{timed.tick} {words}")

    def end(self, last_frame: int) -> None:
        self._write(f"end {last_frame}")

    def _write(self, line: str) -> None:
        self._file.write(f"{line}\n".encode())
        self._file.flush()


def worded_lines(path: FilePath, kind: str) -> list[tuple[int, list[str]]]:
    """Each line's number and its words in lower case, without comments and empty lines. `kind` is for errors."""
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise FormatError(f"{path}: {kind} may be at most {MAX_BYTES >> 20} MiB")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise FormatError(f"{path}: not UTF-8 text; if this is {kind}, save it as UTF-8") from None
    lines = [(number, line.partition("#")[0].lower().split()) for number, line in enumerate(text.splitlines(), 1)]
    return [(number, words) for number, words in lines if words]


def load_input_log(path: FilePath) -> InputLog:
    """Raises FormatError, with the line's number, for anything that is not as the format has it."""
    lines = worded_lines(path, "an input log")
    if lines and lines[0][1][:2] == SCRIPT_SIGNATURE:
        raise FormatError(
            f"{path}: this is a comparison's saved input, which goes by picture, and not the input log of a single "
            "run. Give it to `compare ORIGINAL PORT --replay FILE`"
        )
    if not lines or lines[0][1][:2] != LOG_SIGNATURE:
        raise FormatError(f"{path}: not an input log, which begins with '{' '.join(LOG_SIGNATURE)} {_VERSION}'")
    if lines[0][1][2:] not in ([str(version)] for version in range(1, _VERSION + 1)):
        raise FormatError(f"{path}: version {' '.join(lines[0][1][2:])!r} of the input log needs a newer vga-sandbox")

    bus, mips, last_frame, events = None, None, None, list[Timed]()
    for number, words in lines[1:]:
        try:
            match words:
                case _ if last_frame is not None:
                    raise ValueError("nothing may follow the 'end' line")
                case ["bus", name] if name in BYTES_PER_SECOND and bus is None:
                    bus = name
                case _ if bus is None:
                    raise ValueError("expected 'bus pci' or 'bus isa'")
                case ["mips", *_] if mips is not None or events:
                    raise ValueError("there may be one 'mips' line, right after the 'bus' line")
                case ["mips", first, "then", second]:
                    mips = Speed(_speed(first), _speed(second))
                case ["mips", *speed]:
                    mips = Speed.of(_speed(" ".join(speed)))
                case ["end", frame]:
                    last_frame = _number(frame, 1 << 40)
                case [tick, *rest]:
                    events.append(Timed(_number(tick, 1 << 63), _event(rest)))
                    if len(events) > 1 and events[-1].tick < events[-2].tick:
                        raise ValueError("the time goes backwards")
        except ValueError as error:
            raise FormatError(f"{path}, line {number}: {error}") from None
    if bus is None:
        raise FormatError(f"{path}: the log ends before its 'bus' line")
    return InputLog(bus, events, last_frame, mips)


def _event(words: Sequence[str]) -> Event:
    match words:
        case ["press", name]:
            return Press(key_named(name))
        case ["press", name, character]:
            return Press(key_named(name), _number(character, 256))
        case ["release", name]:
            return Release(key_named(name))
        case ["type", name, character, shifted]:
            return Strike(key_named(name), bool(_number(shifted, 2)), _number(character, 256))
        case ["mouse", x, y, buttons]:
            return MouseState(_number(x, 0x10000), _number(y, 0x10000), _number(buttons, 8))
        case ["motion", across, down, buttons]:
            return MouseState(_distance(across), _distance(down), _number(buttons, 8), is_motion=True)
    raise ValueError(
        "expected a time and then press KEY, release KEY, type KEY CODE SHIFT, mouse X Y BUTTONS "
        "or motion ACROSS DOWN BUTTONS"
    )


def _speed(word: str) -> float:
    with suppress(ValueError):
        if LEAST_MIPS <= float(word) <= MOST_MIPS:
            return float(word)
    raise ValueError(f"{word[:30]!r} is not a number from {LEAST_MIPS} to {MOST_MIPS}")


def _distance(word: str) -> int:
    digits = word.removeprefix("-")
    if not (digits.isdecimal() and len(digits) < 20 and int(digits) <= MOST_MICKEYS):
        raise ValueError(f"{word[:30]!r} is not a whole number from {-MOST_MICKEYS} to {MOST_MICKEYS}")
    return int(word)


def _number(word: str, end: int) -> int:
    if not (word.isdecimal() and len(word) < 20 and int(word) < end):
        raise ValueError(f"{word[:30]!r} is not a whole number from 0 to {end - 1}")
    return int(word)
