"""What the command line adds for a DOS binary: three options, and the fate of the files that it wrote."""

import argparse
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from vga.cli.options import UsageError
from vga.formats.input_log import InputLog, mips_text
from vga.formats.writing import Draft
from vga.inputs import note_read
from vga.session.binary import Binary
from vga.session.controls import Controls
from vga.terminal import tell

SUFFIXES = (".com", ".exe", ".bat")
DESCRIPTION = "A DOS program. Its folder is C:\\, and what it writes reaches the disk only by --keep."
_MOST_NAMES_SHOWN = 5


def add_options(parser: argparse.ArgumentParser, program: Binary) -> None:
    add = parser.add_argument_group("DOS").add_argument
    add("--args", metavar="TEXT", default=program.args, help="the rest of the program's command line")
    add("--mips", metavar="N", type=float, help=f"the CPU's speed (default {mips_text(program.mips)}, or a replay's)")
    add("--keep", metavar="DIR", type=Path, help="at the end, save the files that the program wrote in this folder")


def with_args_attached(argv: Sequence[str]) -> list[str]:
    """`--args -g` as `--args=-g`, since argparse would take `-g` for an option."""
    words = iter(argv)
    return [
        f"{word}={value}" if word == "--args" and (value := next(words, None)) is not None else word for word in words
    ]


def configure(program: Binary, options: dict[str, Any]) -> Binary:
    """The program as its options have it."""
    if options["keep"]:
        _check_keep(options["keep"])
    try:
        return replace(program, args=options["args"], mips=program.mips if options["mips"] is None else options["mips"])
    except ValueError as error:
        raise UsageError(error) from None


def _check_keep(folder: Path) -> None:
    """Before the run, since afterwards the program's files would be lost."""
    try:
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        Draft(nearest / ".vga-probe").discard()
    except OSError as error:
        raise UsageError(f"--keep: cannot write in {folder}: {error.strerror}") from None


def note_files(program: Binary, outputs: Iterable[Path]) -> None:
    """Count as read the binary, and any of the outputs in its folder that is a program, or that the binary names."""
    note_read(program.path)
    try:
        text = (program.args + " " + program.path.read_bytes().decode("cp437")).upper()
    except OSError as error:
        raise UsageError(error) from None
    for output in outputs:
        file = Path(os.path.realpath(output))
        is_named = file.suffix.lower() in SUFFIXES or file.name.upper() in text
        if is_named and file.is_relative_to(program.path.parent):
            note_read(file)


def at_logged_speed(program: Binary, log: InputLog, options: argparse.Namespace) -> Binary:
    """The program as `--replay` runs it."""
    if log.mips is None:
        return program
    if options.mips not in (None, log.mips):
        logged, asked = mips_text(log.mips), mips_text(options.mips)
        raise UsageError(f"{options.replay} was logged at {logged} MIPS, so it cannot be replayed at {asked}")
    return replace(program, mips=log.mips)


def conclude(controls: Controls, name: str, keep: Path | None, has_failed: bool) -> bool:
    """Keep the program's files, and tell of what was not kept or not found. Returns False if keeping failed."""
    lines, is_kept, names = [], True, controls.written_files()
    if keep:
        try:
            lines += _where_kept(dict(zip(names, controls.keep_files(keep), strict=True)), keep)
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
