"""What the shell prints, and the commands that wait for a key: PAUSE, CHOICE and MORE."""

import re
from contextlib import suppress

from vga.bios.console.characters import BELL
from vga.bios.steps import Steps, Wait
from vga.dos.files import DosError
from vga.dos.files.drive import CAPACITY
from vga.dos.files.names import upper
from vga.dos.kernel import Kernel
from vga.dos.shell.errors import UnsupportedCommand
from vga.dos.shell.redirection import ERRORS, INPUT, OUTPUT
from vga.machine.clock import Clock
from vga.machine.pauses import Pause
from vga.ticks import NEVER, TICKS_PER_SECOND

_CHOICE_PIECE = re.compile(r'"([^"]*)"?|/(.?):?([^ \t/]*)[ \t]*|[^"/]+')
_CHOICE_FAILED = 255
_LINES_TO_A_PAGE = 24
_LONGEST_ANSWER = 119


class Terminal:
    """It reads and writes the standard handles, and any method may raise `Break`."""

    def __init__(self, kernel: Kernel, clock: Clock) -> None:
        self._files, self._console, self._io, self._clock = kernel.files, kernel.console, kernel.io, clock

    def write(self, data: bytes, handle: int = OUTPUT) -> Steps[None]:
        with suppress(DosError):  # a parent may have closed the handle
            if data:
                self._files.handles[handle].write(data)
        yield from self._console.flush()

    def say(self, *lines: str, end: str = "\r\n", handle: int = OUTPUT) -> Steps[None]:
        return self.write("".join(line + end for line in lines).encode("cp437", "replace"), handle)

    def show(self, data: bytes) -> Steps[None]:
        """Write text to the screen, wherever standard output leads."""
        return self._console.cook(data.partition(b"\x1a")[0], self._console.show)

    def pause(self) -> Steps[None]:
        """PAUSE."""
        yield from self.say("Press any key to continue . . .")
        yield from self._io.discard_keys()
        yield from self._io.read()
        yield from self._io.discard_keys()

    def confirm(self, question: str) -> Steps[bool]:
        """Ask until a line begins with Y or N."""
        answer = b""
        while answer not in (b"Y", b"N"):
            self._refuse_to_hang()
            yield from self.say(question, end="")
            yield from self._io.discard_keys()
            answer = (yield from self._io.read_line(_LONGEST_ANSWER)).strip().upper()[:1]
            yield from self.say("")
        return answer == b"Y"

    def choice(self, tail: str) -> Steps[int]:
        """CHOICE [/C:keys] [/N] [/S] [/T:key,seconds] [text]. Returns the key's place among the keys, from 1."""
        text, switches = "", {}
        for piece in _CHOICE_PIECE.finditer(tail.lstrip(" \t")):
            if piece[2] is None:
                text += piece[0] if piece[1] is None else piece[1]
            else:
                switches[piece[2].upper()] = piece[3]
        fold = str if "S" in switches else upper
        keys, timeout = fold(switches.get("C", "YN")), re.fullmatch("(.),([0-9]{1,2})", fold(switches.get("T", "")))
        if not keys or switches.keys() - set("CNST") or ("T" in switches and not (timeout and timeout[1] in keys)):
            yield from self.say("CHOICE: use [/C:keys] [/N] [/S] [/T:key,seconds] [text]", handle=ERRORS)
            return _CHOICE_FAILED
        yield from self.say(text if "N" in switches else f"{text}[{','.join(keys)}]?", end="")
        default, until = (timeout[1], self._clock.now + int(timeout[2]) * TICKS_PER_SECOND) if timeout else ("", NEVER)
        while (key := fold((yield from self._key_before(until)) or default)) not in keys:
            yield from self.write(bytes((BELL,)))
        yield from self.say(key)
        return keys.index(key) + 1

    def more(self) -> Steps[None]:
        """MORE, which takes its text from standard input and so its keys from the console itself."""
        if not self._io.is_redirected:
            raise UnsupportedCommand("MORE with no file or pipe to read")
        text = b"" if self._io.is_used_up else self._files.handles[INPUT].read(CAPACITY).partition(b"\x1a")[0]
        for number, line in enumerate(text.splitlines(keepends=True)):
            if number and number % _LINES_TO_A_PAGE == 0:
                yield from self.say("-- More --", end="", handle=ERRORS)
                if (yield from self._console.read_checked()) == 0:
                    yield from self._console.read()
                yield from self.say("", handle=ERRORS)
            yield from self.write(line)

    def _key_before(self, until: int) -> Steps[str | None]:
        """A key with no character gives a zero, so that its scan code cannot pass for a letter."""
        if until == NEVER:
            self._refuse_to_hang()
        while until != NEVER and (yield from self._io.peek()) is None:
            if self._clock.now >= until:
                return None
            yield Wait(until, Pause.KEY_WAIT)
        if (code := (yield from self._io.read())) == 0:
            yield from self._io.read()
        return bytes((code,)).decode("cp437")

    def _refuse_to_hang(self) -> None:
        if self._io.is_used_up:
            raise UnsupportedCommand("a question whose redirected input has no answer")
