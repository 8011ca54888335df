"""The way in to INT 21h's functions on files, handles, folders, searches and FCBs."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from vga.dos.console import Console
from vga.dos.files import errors, ioctl
from vga.dos.files.caller import Functions
from vga.dos.files.drive import Drive
from vga.dos.files.errors import DosError
from vga.dos.files.fcb_functions import FcbFunctions
from vga.dos.files.handle_functions import HandleFunctions
from vga.dos.files.handle_table import HandleTable
from vga.dos.files.path_functions import PathFunctions
from vga.dos.files.searching import SearchFunctions, TransferArea
from vga.dos.files.streams import READ, WRITE, CharacterDevice
from vga.dos.files.tree import Stamp
from vga.dos.memory import DosMemory
from vga.x86.registers import NamedRegisters

_STANDARD_INPUT, _STANDARD_OUTPUT = 0, 1
_DEFAULT_DTA = 0x80  # in the PSP


class FileServices:
    """Answers a program's calls on `drive`. `now` gives the stamp for a file that is written."""

    def __init__(self, drive: Drive, memory: DosMemory, console: Console, now: Callable[[], Stamp]) -> None:
        self.last_error = 0
        """What function 59h reports. The rest of DOS sets it when one of its own functions fails."""
        self._dta, self._console = TransferArea(), console
        self.handles = HandleTable(memory, console)
        self._parents: dict[int, tuple[int, int, int]] = {}  # by PSP: the parent's PSP and DTA
        paths = PathFunctions(drive, memory, now, lambda: self.psp)
        by_handle = HandleFunctions(drive, memory, console, self.handles, now)
        self.now, self.open_stream = now, by_handle.open_stream
        self._answering_in_carry: Functions = {
            **by_handle.functions,
            **SearchFunctions(drive, memory, self._dta).functions,
            **paths.functions,
            0x44: partial(ioctl.control, self.handles),
        }
        self._answering_in_al: Functions = {
            **FcbFunctions(drive, memory, console, self._dta, now).functions,
            **paths.drive_functions,
            0x1A: self._set_dta,
            0x2F: self._get_dta,
            0x59: self._get_extended_error,
        }

    @property
    def psp(self) -> int:
        """The segment of the current process, whose handles the calls use."""
        return self.handles.psp

    @psp.setter
    def psp(self, segment: int) -> None:
        self.handles.psp = segment

    def call(self, registers: NamedRegisters) -> bool:
        """Carry out the function in AH. False, with nothing changed, if it has nothing to do with files."""
        uses_carry = registers.ah in self._answering_in_carry
        function = (self._answering_in_carry if uses_carry else self._answering_in_al).get(registers.ah)
        if function is None:
            return False
        try:
            function(registers)
        except DosError as error:
            self.last_error = int(error.code)
            if uses_carry:
                registers.ax, registers.carry = self.last_error, True
            else:
                registers.al = 0xFF
        else:
            if uses_carry:
                registers.carry = False
        return True

    def start_process(self, psp: int, parent_psp: int | None) -> None:
        """Make a new PSP the current one, with its job file table filled in and the DTA at its offset 80h.

        The first process has no parent (None, 0 or itself), and gets the five standard handles.
        """
        parent_psp = None if parent_psp == psp else parent_psp
        self._parents[psp] = (parent_psp or 0, self._dta.segment, self._dta.offset)
        self.handles.start(psp, parent_psp)
        self._dta.segment, self._dta.offset = psp, _DEFAULT_DTA

    def end_process(self, psp: int, resident: bool = False) -> None:
        """Close a process's handles, unless it stays resident, and go back to its parent's PSP and DTA."""
        self.psp = psp
        if not resident:
            self.handles.close_all()
        if psp in self._parents:
            self.psp, self._dta.segment, self._dta.offset = self._parents.pop(psp)

    def write_output(self, data: bytes) -> None:
        """Write raw to handle 1, wherever it leads, as the character functions do. They have no way to fail."""
        with suppress(DosError):
            stream = self.handles[_STANDARD_OUTPUT]
            if isinstance(stream, CharacterDevice) and stream.is_console:
                self._console.write(data, True)
            elif data and stream.access != READ:
                stream.write(data)

    def peek_redirected_input(self) -> bytes | None:
        """None if handle 0 is CON. Otherwise its next byte, which stays to be read, or nothing at its end."""
        with suppress(DosError):
            stream = self.handles[_STANDARD_INPUT]
            if isinstance(stream, CharacterDevice) and stream.is_console:
                return None
            if stream.access != WRITE:
                data = stream.read(1)
                stream.position -= len(data)
                return data
        return b""

    def _set_dta(self, registers: NamedRegisters) -> None:
        self._dta.segment, self._dta.offset = registers.ds, registers.dx

    def _get_dta(self, registers: NamedRegisters) -> None:
        registers.es, registers.bx = self._dta.segment, self._dta.offset

    def _get_extended_error(self, registers: NamedRegisters) -> None:
        error_class, action, locus = errors.details(self.last_error)
        registers.ax, registers.bx = self.last_error, error_class << 8 | action
        registers.cx = locus << 8 | registers.cx & 0xFF
