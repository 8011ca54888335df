"""INT 16h's keystrokes as a stream of bytes, as `getch` and DOS give them."""

from vga.bios.keyboard.keystrokes import without_grey_mark


class KeyBytes:
    """A key with no character, such as an arrow, gives 0 and then its scan code."""

    owed: int | None = None  # the next byte, if it is known without calling INT 16h

    def take_owed(self) -> int | None:
        byte, self.owed = self.owed, None
        return byte

    def split(self, stroke: int) -> int:
        """The first byte of an answer of INT 16h AH=10h. Any second byte is then owed."""
        code, character = divmod(without_grey_mark(stroke), 256)
        if not character:
            self.owed = code
        return character
