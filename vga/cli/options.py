"""The options that every program has."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from vga.debug.breakpoints.kinds import Breakpoint, breakpoint_on
from vga.debug.history.limits import DEFAULT_MEGABYTES
from vga.machine.bus import BYTES_PER_SECOND
from vga.session.session import STUCK_AFTER
from vga.terminal import report, tell

_BREAK_FORMS = (
    "frame=100, pixel=160,100, address=A000:7DA0, address=A000:0000-013F, port=3C9, dac=21 "
    "or, for a binary, line=CUBE.C:110, ip=01A3 or ip=0812:01A3"
)
_OURS = "vga:"  # starts the `dest` of each common option, so that a program's own may have any name


class UsageError(Exception):
    """One line for the user, before anything has run."""


class Parser(argparse.ArgumentParser):
    """Prints through `vga.terminal`, since a file's name may hold anything, and a stream may be full."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.color = False  # Python 3.14's escape sequences would be spelled out

    def error(self, message: str) -> NoReturn:
        tell(f"{self.format_usage()}{self.prog}: error: {message}")
        self.exit(2)

    def print_help(self, file: Any = None) -> None:
        if file:
            super().print_help(file)
        elif not report(self.format_help().expandtabs().rstrip()):
            self.exit(2)


def parse_options(
    parser: argparse.ArgumentParser, argv: Sequence[str], square_pixels: bool
) -> tuple[argparse.Namespace, dict[str, object]]:
    """Add the common options to a parser that holds the program's own. Returns the values of each kind."""
    try:
        _add_common_options(parser, square_pixels)
    except argparse.ArgumentError as error:
        raise UsageError(f"the program's own options clash with those that every program has: {error}") from None
    values = vars(parser.parse_args(argv))
    common = {name.removeprefix(_OURS): values.pop(name) for name in list(values) if name.startswith(_OURS)}
    return argparse.Namespace(**common), values


def _group(parser: argparse.ArgumentParser, title: str) -> Callable[..., None]:
    """A function that adds an option under this title of the help."""
    group = parser.add_argument_group(title)

    def add(flag: str, **settings: Any) -> None:
        action = group.add_argument(flag, **settings)
        action.dest = _OURS + action.dest

    return add


def _add_common_options(parser: argparse.ArgumentParser, square_pixels: bool) -> None:
    add = _group(parser, "running")
    add("--headless", action="store_true", help="run flat out, with no window")
    add("--frames", metavar="N", type=_number(0, 10**9), help="stop at frame N")
    add("--bus", choices=BYTES_PER_SECOND, help="video memory takes 20 MB/s on pci (the default) and 1.5 on isa")
    add(
        "--stuck-after",
        metavar="SECONDS",
        type=_number(0, 10**6, float),
        default=STUCK_AFTER,
        help="headless, fail after this long with no hardware access (default %(default)g; 0 is never)",
    )

    add = _group(parser, "window (F1 lists its keys)")
    add(
        "--scale", metavar="N", type=_number(1, 16), help="N times 320x240, for files too (default: to suit the screen)"
    )
    add("--square-pixels", action=argparse.BooleanOptionalAction, default=square_pixels, help="in place of 4:3")
    add("--paused", action="store_true", help="start held on the first picture")
    add("--inspect", action="store_true", help="start with the inspector open")
    add("--all-keys", action="store_true", help="give the program the window's own keys too, until Ctrl+G")

    add = _group(parser, "files")
    add("--screenshot", metavar="FILE", type=Path, help="save the last picture as a PNG")
    add("--record", metavar="FILE", type=Path, help="record an animated .gif or .png, or an .mp4, at 640x480")
    add("--dump", metavar="FILE", type=Path, help="save video memory: 64000 bytes in mode 13h, else planes or banks")
    add("--save-input", metavar="FILE", type=Path, help="log keys and mouse")
    add("--replay", metavar="FILE", type=Path, help="play such a log back")

    add = _group(parser, "debugging")
    add("--check", action="store_true", help="print the classic mistakes that the checks notice")
    add(
        "--break",
        metavar="WHAT",
        dest="breakpoints",
        action="append",
        default=[],
        type=_breakpoint,
        help=f"hold at a frame, after a write or before a line or an instruction: {_BREAK_FORMS}; may be repeated",
    )
    add("--pdb", action="store_true", help="open Python's debugger at a breakpoint; implies --no-fast")
    add("--no-fast", action="store_true", help="run @vga.fast routines as plain Python")
    add(
        "--trace",
        choices=("auto", "on", "off"),
        default="auto",
        help="follow writes, for blame (auto: in the window, until that costs the frame rate)",
    )
    add(
        "--history",
        metavar="MB",
        type=_number(0, 10**5),
        default=DEFAULT_MEGABYTES,
        help="memory for stepping back in the window (default %(default)s)",
    )


def _number(lowest: int, highest: int, kind: Callable[[str], float] = int) -> Callable[[str], float]:
    """An argparse type for a number in this range."""

    def number(text: str) -> float:
        if not lowest <= (value := kind(text)) <= highest:
            raise argparse.ArgumentTypeError(f"{text} is not from {lowest} to {highest}")
        return value

    return number


def _hexadecimal(text: str) -> int:
    return int(text.strip().removesuffix("h"), 16)


def _addresses(text: str) -> range:
    """SEGMENT:OFFSET or a linear address, either with -LAST."""
    paragraph, _, offsets = text.rpartition(":")
    first, _, last = offsets.partition("-")
    base = 16 * _hexadecimal(paragraph or "0")
    return range(base + _hexadecimal(first), base + _hexadecimal(last or first) + 1)


def _breakpoint(text: str) -> Breakpoint:
    kind, _, value = text.lower().partition("=")
    try:
        match kind:
            case "frame":
                return breakpoint_on(frame=int(value))
            case "pixel":
                x, y = value.split(",")
                return breakpoint_on(pixel=(int(x), int(y)))
            case "address":
                return breakpoint_on(address=_addresses(value))
            case "port":
                return breakpoint_on(port=_hexadecimal(value))
            case "dac":
                return breakpoint_on(dac=int(value, 0))
            case "line":
                file, _, line = text.partition("=")[2].rpartition(":")
                if file:
                    return breakpoint_on(line=(file, int(line)))
            case "ip":
                segment, colon, offset = value.rpartition(":")
                return breakpoint_on(
                    ip=(_hexadecimal(segment), _hexadecimal(offset)) if colon else _hexadecimal(offset)
                )
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is malformed or out of range; write {_BREAK_FORMS}")
