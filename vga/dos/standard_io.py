"""Handles 0 and 1, wherever they lead, as the character functions and the shell use them."""

from vga.bios.console.characters import CTRL_C, END_OF_FILE, RETURN
from vga.bios.console.line_editor import LONGEST_LINE, LineEditor
from vga.bios.steps import Steps
from vga.dos.console import AT_END, Break, Console
from vga.dos.files import FileServices


class StandardIo:
    """All but `write_raw`, `peek` and an unchecked `read` may raise `Break`."""

    def __init__(self, console: Console, files: FileServices) -> None:
        self._console, self._files = console, files
        self._last_line = b""

    @property
    def is_redirected(self) -> bool:
        """Whether input comes from somewhere other than CON."""
        return self._files.peek_redirected_input() is not None

    @property
    def is_used_up(self) -> bool:
        """Whether redirected input is at its end."""
        return self._files.peek_redirected_input() == b""

    def write(self, data: bytes) -> Steps[None]:
        """Cooked output, even to a file. Unlike a write to a handle, it goes on past Ctrl-Z."""
        return self._console.cook(data, self.write_raw)

    def write_raw(self, data: bytes) -> Steps[None]:
        self._files.write_output(data)
        yield from self._console.flush()

    def peek(self) -> Steps[int | None]:
        """The character that `read` would give at once, if any."""
        if (data := self._files.peek_redirected_input()) is None:
            return (yield from self._console.peek())
        return data[0] if data else None

    def read(self, is_checked: bool = True) -> Steps[int]:
        """Wait for a character. The end of a file gives Ctrl-Z."""
        console = self._console
        if not self.is_redirected:
            return (yield from console.read_checked() if is_checked else console.read())
        if is_checked:
            yield from console.check_for_break()
        character = END_OF_FILE if self.is_used_up else self._files.handles[0].read(1)[0]
        if is_checked and character == CTRL_C:
            raise Break
        return character

    def discard_keys(self) -> Steps[None]:
        """Drop what was typed ahead, if input is from CON."""
        if not self.is_redirected:
            yield from self._console.discard_keys()

    def read_line(self, room: int, template: bytes = b"") -> Steps[bytes]:
        """An edited line. The end of a file ends it too, where DOS would wait for ever."""
        editor = LineEditor(self._console.column, room, template)
        while editor.result is None:
            yield from self.write(editor.press(RETURN if self.is_used_up else (yield from self.read())))
        return editor.result

    def wait_for_console(self, raw_count: int) -> Steps[None]:
        """Have keys or a line typed, for a read of a handle that raised `NeedsInput`."""
        console, keys = self._console, bytearray()
        if raw_count:
            while len(keys) < raw_count:
                keys.append((yield from console.read()))
            console.keys = bytes(keys)
            return
        editor = LineEditor(console.column, LONGEST_LINE, self._last_line)
        while (line := editor.result) is None:
            yield from console.cook(editor.press((yield from console.read_checked())), console.show)
        self._last_line, console.line = line, AT_END if line.startswith(AT_END) else line + b"\r\n"
