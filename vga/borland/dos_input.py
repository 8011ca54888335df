"""The lines of C's `stdin`, which DOS edits."""

from vga.bios.steps import Steps
from vga.borland.typing_in import END_OF_FILE
from vga.port.pc import PC

_LONGEST = 127
_CTRL_C, _TAB = 3, 9


class DosInput:
    """Stands in for DOS's console, so that a port has the editor that a binary has. `pc` waits, so nothing yields."""

    def __init__(self, pc: PC) -> None:
        self._pc, self._last = pc, b""
        self.column = 0  # counted as DOS counts it, on past the screen's edge

    def line(self) -> str:
        """The next line, with its LF. A Ctrl-Z in it is dropped."""
        from vga.bios.console.line_editor import LineEditor  # late, as it brings in the CPU, which is slow to import

        self.column = self._pc.int10(ah=0x03).dl
        try:
            next(LineEditor(lambda: self.column, self.read, self.show, _LONGEST, self._last).read())
        except StopIteration as done:
            self._last = done.value
        self._pc.print("\n")
        return self._last.decode("cp437").replace(END_OF_FILE, "") + "\n"

    def show(self, text: bytes) -> Steps[None]:
        yield from ()
        for code in text:
            shown = b" " * (8 - self.column % 8) if code == _TAB else bytes([code])
            self.column = 0 if shown == b"\r" else self.column + len(shown) * (shown >= b" ") - (shown == b"\b")
            self._pc.print(shown)

    def read(self) -> Steps[int]:
        """Ctrl-C, which would end the program, is passed over."""
        yield from ()
        while (code := self._pc.getch()) == _CTRL_C:
            pass
        return code
