"""The shell's variables, and SET and PATH."""

from collections.abc import Iterable

from vga.dos.files.names import upper
from vga.dos.files.shelf import Parts, dos_path
from vga.dos.processes import SHELL_PATH
from vga.dos.shell.errors import CommandFailed
from vga.dos.shell.syntax import DELIMITERS
from vga.machine.chips.sound_blaster import BLASTER

ENVIRONMENT_SIZE = 0x600
_LONGEST_PATH = ENVIRONMENT_SIZE // 2


def first_variables(search_path: Iterable[Parts]) -> bytes:
    """The strings that a run starts with. Folders that would fill the environment are left off the PATH."""
    folders = ";".join(map(dos_path, [(), *search_path])) + ";"
    path = folders[:_LONGEST_PATH].rpartition(";")[0]
    return f"COMSPEC={SHELL_PATH}\0PATH={path}\0PROMPT=$P$G\0BLASTER={BLASTER}\0".encode("cp437")


class Environment:
    """`strings` each end in a zero. A command returns the lines that it prints."""

    def __init__(self, strings: bytes) -> None:
        pairs = (string.partition("=") for string in strings.decode("cp437").split("\0") if string)
        self.variables = {name: value for name, _, value in pairs}

    @property
    def block(self) -> bytes:
        """As a program is given it."""
        strings = "".join(f"{name}={value}\0" for name, value in self.variables.items())
        return strings.encode("cp437", "replace")[: ENVIRONMENT_SIZE - 2] + b"\0\0"

    def set(self, assignment: str) -> list[str]:
        """SET. Spaces around the equals sign, and at the end, are part of the name and the value."""
        if not (assignment := assignment.lstrip(DELIMITERS)):
            return [f"{name}={value}" for name, value in self.variables.items()]
        if assignment.count("=") != 1:
            raise CommandFailed("Syntax error")
        name, value = assignment.split("=")
        self.variables.pop(upper(name), None)
        if value:
            if len(self.block) + len(assignment) + 1 > ENVIRONMENT_SIZE:
                raise CommandFailed("Out of environment space")
            self.variables[upper(name)] = value
        return []

    def path(self, text: str) -> list[str]:
        """PATH. With nothing after it, it shows the path, and with a semicolon alone it clears the path."""
        if folders := text.strip(" \t="):
            return self.set(f"PATH={upper(folders.lstrip(';'))}")
        return [f"PATH={self.variables['PATH']}" if "PATH" in self.variables else "No Path"]
