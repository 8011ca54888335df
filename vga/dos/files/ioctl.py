"""Function 44h, by which runtimes tell a device from a file and a fixed disk from a floppy."""

from vga.dos.files.drive import is_drive_c
from vga.dos.files.errors import DosError, Error
from vga.dos.files.handle_table import HandleTable
from vga.dos.files.streams import CharacterDevice, Stream
from vga.x86.registers import NamedRegisters

_GET_INFORMATION, _SET_INFORMATION, _INPUT_STATUS, _OUTPUT_STATUS = 0x00, 0x01, 0x06, 0x07
_IS_REMOVABLE, _IS_DRIVE_REMOTE, _IS_HANDLE_REMOTE, _SET_RETRIES = 0x08, 0x09, 0x0A, 0x0B
_GET_DRIVE_MAP, _SET_DRIVE_MAP = 0x0E, 0x0F
_BY_HANDLE = (0x00, 0x01, 0x02, 0x03, 0x06, 0x07, 0x0A, 0x0C, 0x10)
_BY_DRIVE = (0x04, 0x05, 0x08, 0x09, 0x0D, 0x0E, 0x0F, 0x11)


def control(handles: HandleTable, registers: NamedRegisters) -> None:
    """No driver here takes control strings or generic requests, so those are invalid functions."""
    if registers.al in _BY_HANDLE:
        _control_stream(handles[registers.bx], registers)
    elif registers.al in _BY_DRIVE:
        _control_drive(registers)
    elif registers.al != _SET_RETRIES:
        raise DosError(Error.INVALID_FUNCTION)


def _control_stream(stream: Stream, registers: NamedRegisters) -> None:
    if registers.al == _GET_INFORMATION:
        registers.ax = registers.dx = stream.information
    elif registers.al == _SET_INFORMATION and isinstance(stream, CharacterDevice):
        if registers.dx > 0xFF:
            raise DosError(Error.INVALID_DATA)
        stream.set_information(registers.dl)
    elif registers.al == _INPUT_STATUS:
        registers.al = 0xFF if stream.has_input() else 0
    elif registers.al == _OUTPUT_STATUS:
        registers.al = 0xFF
    elif registers.al == _IS_HANDLE_REMOTE:
        registers.dx = stream.information & 0xFF
    else:
        raise DosError(Error.INVALID_FUNCTION)


def _control_drive(registers: NamedRegisters) -> None:
    if not is_drive_c(registers.bl):
        raise DosError(Error.INVALID_DRIVE)
    if registers.al == _IS_REMOVABLE:
        registers.ax = 1  # fixed
    elif registers.al == _IS_DRIVE_REMOTE:
        registers.dx = 0x0802  # local, with 32-bit sector numbers, and answers subfunction 08h
    elif registers.al in (_GET_DRIVE_MAP, _SET_DRIVE_MAP):
        registers.al = 0  # the drive has only one letter
    else:
        raise DosError(Error.INVALID_FUNCTION)
