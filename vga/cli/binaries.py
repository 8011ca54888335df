"""What the command line adds for a DOS binary: its options, its printing, and the fate of the files that it wrote."""

import argparse
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from vga import codepage
from vga.cli.options import UsageError
from vga.dos.kinds import PROGRAM_SUFFIXES
from vga.formats.input_log import InputLog
from vga.formats.writing import Draft
from vga.inputs import note_read
from vga.machine.speed import DEFAULT_SPEED, Speed
from vga.session.binary import Binary, binary
from vga.session.controls import Controls
from vga.terminal import tell

DESCRIPTION = "A DOS program. Its folder is C:\\, and what it writes reaches the disk only by --keep."
_SETTINGS = ("args", "mips", "root", "tools", "build_args")
_SWAP_FILE = "CWSDPMI.SWP"  # the extender's, which is no loss
_MOST_NAMES_SHOWN, _LONGEST_LINE = 5, 4096


def add_options(parser: argparse.ArgumentParser, program: Binary | None = None) -> None:
    """Those of a run of `program` or, with none, of a comparison."""
    add = parser.add_argument_group("DOS").add_argument
    speed = program.speed if program else DEFAULT_SPEED
    mips = f"{speed}{' in protected mode' * (speed == DEFAULT_SPEED)}" + ", or a replay's" * bool(program)
    add("--args", metavar="TEXT", help="the rest of the program's command line")
    add("--mips", metavar="N", type=float, help=f"the CPU's speed (default {mips})")
    add("--root", metavar="DIR", help="the folder that is C:\\, in place of the program's own")
    add(
        "--tools", metavar="DIR", action="append", help="a folder of compilers and other DOS tools (default: VGA_TOOLS)"
    )
    add("--build-args", metavar="TEXT", help="more arguments for a listing's compiler")
    if program:
        add("--keep", metavar="DIR", type=Path, help="at the end, save what was built and written in this folder")


def with_args_attached(argv: Sequence[str]) -> list[str]:
    """`--args -g` as `--args=-g`, since argparse would take `-g` for an option."""
    words = iter(argv)
    return [
        f"{word}={value}" if word in ("--args", "--build-args") and (value := next(words, None)) is not None else word
        for word in words
    ]


def configure(program: Binary, options: dict[str, Any]) -> Binary:
    """The program as its options have it."""
    if options.get("keep"):
        _check_keep(options["keep"])
    settings = {name: getattr(program, name) if options[name] is None else options[name] for name in _SETTINGS}
    try:
        configured = binary(program.path, **settings)
    except ValueError as error:
        raise UsageError(error) from None
    assert isinstance(configured, Binary)
    return configured


def _check_keep(folder: Path) -> None:
    """Before the run, since afterwards the program's files would be lost."""
    try:
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        Draft(nearest / ".vga-probe").discard()
    except OSError as error:
        raise UsageError(f"--keep: cannot write in {folder}: {error.strerror}") from None


def prepare(program: Binary, outputs: Iterable[Path]) -> None:
    """Build it. Count as read its files, and any of the outputs on its disk that is a program, or that it names."""
    prepared = program.prepared
    for remark in prepared.remarks:
        tell(f"{program.path.stem}: {remark}")
    for path in prepared.files:
        note_read(path)
    for output in outputs:
        file = Path(os.path.realpath(output))
        is_named = file.name.upper() in (program.args + " " + prepared.text).upper()
        if (is_named or file.suffix.upper() in PROGRAM_SUFFIXES) and file.is_relative_to(prepared.disk.top.path):
            note_read(file)


class Printer:
    """Gives `report` what a program prints through DOS, a line at a time."""

    def __init__(self, report: Callable[[str], None]) -> None:
        self._report, self._line, self._column = report, bytearray(), 0

    def put(self, code: int) -> None:
        if code == 0x0A or self._column == _LONGEST_LINE:
            self._report(codepage.decode(bytes(self._line)))
            self._line, self._column = bytearray(), 0
        if code in (0x08, 0x0D):
            self._column = max(self._column - 1, 0) if code == 0x08 else 0
        elif code not in (0x07, 0x0A):
            self._line[self._column : self._column + 1] = (code,)
            self._column += 1

    def finish(self) -> None:
        if self._line:
            self.put(0x0A)


def at_logged_speed(program: Binary, log: InputLog, options: argparse.Namespace) -> Binary:
    """The program as `--replay` runs it."""
    if log.speed is None:
        return program
    if options.mips not in (None, log.speed.mips):
        asked = Speed.of(options.mips)
        raise UsageError(f"{options.replay} was logged at {log.speed} MIPS, so it cannot be replayed at {asked}")
    return program.at_speed(log.speed)


def conclude(controls: Controls, name: str, keep: Path | None, has_failed: bool) -> bool:
    """Keep the program's files, and tell of what was not kept or not found. Returns False if keeping failed."""
    lines, is_kept, names = [], True, [name for name in controls.written_files() if name != _SWAP_FILE]
    if keep:
        try:
            lines += _where_kept(controls.keep_files(keep), keep)
        except OSError as error:
            lines.append(f"--keep: {error}")
            is_kept = False
    elif names:
        others = f" and {len(names) - _MOST_NAMES_SHOWN} more" * (len(names) > _MOST_NAMES_SHOWN)
        lines.append(f"what it wrote was not kept: {', '.join(names[:_MOST_NAMES_SHOWN])}{others}. Add --keep DIR.")
    if not has_failed:  # a `BinaryError` has said it all
        lines += controls.closing_remarks()
    for line in lines:
        tell(f"{name}: {line}")
    return is_kept


def _where_kept(paths: dict[str, Path], folder: Path) -> list[str]:
    """`paths` are by DOS name."""
    if not paths:
        return ["it wrote no files to keep"]
    lines = [f"kept {len(paths)} file{'s' * (len(paths) != 1)} in {folder}"]
    for name, path in paths.items():
        parts = path.parts[-1 - name.count("\\") :]
        if "\\".join(parts).upper() != name.upper():
            is_respelled = "".join(parts).count("%") > name.count("%")
            reason = "the host's encoding lacks a character" if is_respelled else "--keep replaces nothing"
            lines.append(f"{name} is kept as {folder.joinpath(*parts)}, since {reason}")
    return lines
