"""Where the shell's lines come from: a batch file, with its parameters and variables filled in, or a FOR loop."""

import codecs
import re
from collections import deque
from pathlib import PureWindowsPath

from vga.dos.errors import Fatal
from vga.dos.files import DosError, Drive
from vga.dos.files.names import upper
from vga.dos.files.tree import File
from vga.dos.shell.errors import CommandFailed
from vga.dos.shell.syntax import DELIMITERS, GAP, WORD, words_of

LARGEST_BATCH = 4 << 20
LONGEST_LINE = 8191  # DOS cuts a line to 127 characters, but files that were written for later shells have longer ones
_REFERENCE = re.compile(r"%(?:([0-9])|([^%]*)%)?")
_LINE = re.compile(rf"^[\0{DELIMITERS}]*+([^:\n].*)", re.MULTILINE)
_LABEL = re.compile(rf"^[\0{DELIMITERS}]*+:{GAP}*+((?:(?![\0\n]){WORD})+)", re.MULTILINE)
_LABEL_LENGTH = 8  # DOS looks at no more


class CommandList:
    """Lines that wait to be obeyed: the one after COMMAND /C, or the turns of a FOR loop."""

    def __init__(self, parameters: list[str], echoes: bool) -> None:
        self.parameters = parameters  # from %0
        self.echoes = echoes
        self.queued: deque[str] = deque()

    @property
    def place(self) -> str:
        """Words for a message, on where the last line came from."""
        return ""

    def next_line(self, variables: dict[str, str]) -> str | None:
        """None at the end."""
        return self.queued.popleft() if self.queued else None

    def go_to(self, label: str) -> None:
        """Only a batch file has labels."""


class Batch(CommandList):
    """A batch file that is being run. As in DOS, a change to the file shows in the lines that are still to come."""

    def __init__(self, drive: Drive, path: str, parameters: list[str], echoes: bool) -> None:
        super().__init__(parameters, echoes)
        self._drive, self._path = drive, drive.full_path(path)
        self._name = PureWindowsPath(self._path).name
        self._file: File | None = None
        self._content, self._text = b"", ""  # the text has a line feed for each return, and so the same positions
        self._labels: dict[str, int] = {}
        self._position: int | None = 0  # None once the file has been given up

    @property
    def place(self) -> str:
        breaks = re.findall(rb"\r\n?|\n", self._content[: self._position])
        return f", on line {len(breaks) + 1} of {self._name}"

    def next_line(self, variables: dict[str, str]) -> str | None:
        def value(reference: re.Match[str]) -> str:
            digit, name = reference.groups()
            if digit:
                return "".join(self.parameters[int(digit) : int(digit) + 1])
            return "%" if name == "" else variables.get(upper(name or ""), "")

        if self.queued:
            return self._within_limit(self.queued.popleft())
        if self._position is None:
            return None
        self._reread()
        if not (line := _LINE.search(self._text, self._position)):
            return None
        self._position = line.end()
        text = self._within_limit(line[1].replace("\0", ""))  # DOSBox drops zero bytes too
        return self._within_limit(_REFERENCE.sub(value, text))

    def go_to(self, label: str) -> None:
        """Go on after a label. Without it, the file ends."""
        name = "".join(words_of(label.lstrip(f"{DELIMITERS}:"))[:1])
        self._position = self._labels.get(upper(name[:_LABEL_LENGTH]))
        if self._position is None:
            raise CommandFailed("Label not found")

    def _within_limit(self, line: str) -> str:
        if len(line) > LONGEST_LINE:
            raise Fatal(f"has a command of {len(line)} characters{self.place}, and the limit is {LONGEST_LINE}")
        return line

    def _reread(self) -> None:
        if not self._drive.is_file(self._path):
            self._position = None
            raise CommandFailed("Batch file missing")
        file = self._drive.file_at(self._drive.locate(self._path))
        if file is self._file and (file.data is None or file.data == self._content):
            return
        if file.size > LARGEST_BATCH:
            raise Fatal(f"cannot be run: {self._name} is over {LARGEST_BATCH >> 20} MiB, the limit for a batch file")
        try:
            self._file, self._content = file, file.read(0, LARGEST_BATCH)
        except DosError as error:
            raise Fatal(f"could not read {self._name}: {error}") from None
        if self._content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise Fatal(f"cannot be run, as DOS does not read UTF-16: save {self._name} as ASCII or UTF-8")
        text = re.sub(b"^" + codecs.BOM_UTF8, b"   ", self._content.partition(b"\x1a")[0])
        self._text = text.decode("cp437").replace("\r", "\n")
        labels = [(upper(label[1][:_LABEL_LENGTH]), label.end()) for label in _LABEL.finditer(self._text)]
        self._labels = dict(reversed(labels))  # the first of a name counts
