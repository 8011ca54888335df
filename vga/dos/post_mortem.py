"""What can be said of a program at the end of its run."""

from vga.dos.console import Console
from vga.dos.files import Drive
from vga.dos.files.drive import CAPACITY
from vga.dos.wants import Wants
from vga.terminal import printable

_MOST_LINES = 3


class PostMortem:
    """Gives facts, and no guess at why the program ended."""

    def __init__(self, drive: Drive, console: Console) -> None:
        self._drive, self._console = drive, console
        self.wants = Wants(drive)
        self._unloaded: dict[str, str] = {}  # the reason, by name

    def note_missing_command(self, name: str) -> None:
        """The shell found no such program, and goes on."""
        self.wants.note_missing_command(name)

    def note_unloadable(self, name: str, reason: str) -> None:
        """The shell could not load a program, and goes on. The reason follows the name."""
        self._unloaded[name] = reason

    def troubles(self) -> list[str]:
        """Lines on the full disk, on programs not loaded, and on what the program asked for and did not get."""
        line = f"It met the cap of {CAPACITY >> 20} MiB on what it may write, and was told that the disk is full."
        unloaded = [printable(f"{name} {reason}.") for name, reason in self._unloaded.items()]
        return [line] * self._drive.space.ran_out + unloaded[-_MOST_LINES:] + self.wants.line()

    def last_words(self) -> list[str]:
        """A line on what was last printed through DOS, if anything was."""
        text = self._console.transcript.decode("cp437")
        lines = ("".join(filter(str.isprintable, line)).strip() for line in text.splitlines())
        words = " / ".join([line for line in lines if line][-_MOST_LINES:])
        return [f"It last printed: {words}"] if words else []
