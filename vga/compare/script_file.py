"""A comparison's saved input: keys and mouse by picture, as text. docs/comparing.md defines the format."""

from typing import BinaryIO

from vga.compare.script import Cue, Script, key_cue, mouse_cue
from vga.formats.input_log import LOG_SIGNATURE, SCRIPT_SIGNATURE, worded_lines
from vga.formats.reading import FilePath, FormatError
from vga.inputs import note_loaded
from vga.machine.input import MouseState, Press

_HEADER = f"{' '.join(SCRIPT_SIGNATURE)} 1"


def write_script(file: BinaryIO, script: Script, pictures: int) -> None:
    """Write the cues that were given, and how many pictures a replay compares."""
    lines = [_HEADER, f"pictures {pictures}", *(f"{cue.after} {_words(cue)}" for cue in script.cues[: script.given])]
    file.write("".join(f"{line}\n" for line in lines).encode())


def load_script(path: FilePath) -> tuple[Script, int]:
    """The script, and how many pictures to compare. Raises FormatError, with the line's number, for a bad file."""
    note_loaded(path)
    lines = worded_lines(path, "a comparison's saved input")
    header = lines[0][1] if lines else []
    if header[:2] == LOG_SIGNATURE:
        raise FormatError(
            f"{path}: this is the input log of a single run, which goes by time. "
            "A comparison's input goes by picture: make it with `compare --play --save-input FILE`"
        )
    if header[:2] != SCRIPT_SIGNATURE or len(header) != 3:
        raise FormatError(f"{path}: not a comparison's saved input, which begins with '{_HEADER}'")
    if header != _HEADER.split():
        raise FormatError(f"{path}: version {header[2][:30]!r} of a comparison's input needs a newer vga-sandbox")

    pictures, cues = 0, list[Cue]()
    for number, words in lines[1:]:
        try:
            match words:
                case ["pictures", count] if not pictures:
                    if (pictures := _integer(count)) < 1:
                        raise ValueError("there must be at least one picture to compare")
                case _ if not pictures:
                    raise ValueError("expected 'pictures N', the number of pictures to compare")
                case ["pictures", *_]:
                    raise ValueError("there may be only one 'pictures' line")
                case [after, "mouse", x, y, buttons]:
                    cues.append(mouse_cue([*map(_integer, (after, x, y, buttons))]))
                case [after, name] if name != "mouse":
                    cues.append(key_cue((_integer(after), name)))
                case _:
                    raise ValueError("expected a picture's number and then KEY, +KEY, -KEY or mouse X Y BUTTONS")
            if len(cues) > 1 and cues[-1].after < cues[-2].after:
                raise ValueError(f"picture {cues[-1].after} comes after picture {cues[-2].after}; put them in order")
        except ValueError as error:
            raise FormatError(f"{path}, line {number}: {error}") from None
    if not pictures:
        raise FormatError(f"{path}: the file ends before its 'pictures' line")
    return Script(cues), pictures


def _words(cue: Cue) -> str:
    """A key goes by its own name, as the user's may have a space in it."""
    if isinstance(cue.event, MouseState):
        return cue.name
    return ("" if cue.is_tap else "+" if isinstance(cue.event, Press) else "-") + cue.event.key.name


def _integer(word: str) -> int:
    if not (word.removeprefix("-").isdecimal() and len(word) < 20):
        raise ValueError(f"{word[:30]!r} is not a whole number")
    return int(word)
