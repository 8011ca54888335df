"""Directory searches. All their state is in the program's memory, so it can copy, nest and abandon them."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from vga.dos.files import names
from vga.dos.files.caller import Functions, read_path
from vga.dos.files.drive import DRIVE_C, Drive
from vga.dos.files.errors import DosError, Error
from vga.dos.files.tree import ARCHIVE, DEVICE, DIRECTORY, HIDDEN, HOST_STAMP, READ_ONLY, SYSTEM, VOLUME_LABEL, Stamp
from vga.dos.memory import DosMemory
from vga.x86.registers import NamedRegisters

# Drive, template and attributes are where DOS 5 has them. Its slot and cluster are words; ours fill the reserved bytes.
_STATE = struct.Struct("<B11sBII")
_RESULT = struct.Struct("<BHHI13s")


@dataclass
class TransferArea:
    """The address of the DTA, which receives what searches find and what FCBs read."""

    segment: int = 0
    offset: int = 0x80


class Found(NamedTuple):
    """A directory entry, and the slot at which its search goes on."""

    name: str
    attributes: int
    stamp: Stamp
    size: int
    next_slot: int


def search(drive: Drive, folder_number: int, template: str, attributes: int, first_slot: int = 0) -> Iterator[Found]:
    """The entries that fit a template. Hidden files, system files and folders must be asked for in `attributes`."""
    folder = drive.numbered(folder_number)
    if folder is None or attributes & ~(READ_ONLY | ARCHIVE) == VOLUME_LABEL:  # the disk has no label
        return
    name = names.from_template(template)
    if "?" not in template and name not in (".", ".."):  # one name, for which the folder need not be listed
        if first_slot == 0 and (device := names.device_named(name)):
            yield Found(device, DEVICE, HOST_STAMP, 0, 1)
        elif first_slot == 0 and (entry := folder.get(name)) and _is_wanted(entry.attributes, attributes):
            yield Found(name, entry.attributes, entry.stamp, entry.size, 1)
        return
    dots = () if folder is drive.root else (".", "..")
    for slot in range(first_slot, len(dots) + len(folder.slots)):
        listed = dots[slot] if slot < len(dots) else folder.slots[slot - len(dots)]
        if listed and names.matches(template, listed):
            entry = folder if listed in dots else folder.get(listed)
            if entry and _is_wanted(entry.attributes, attributes):
                yield Found(listed, entry.attributes, entry.stamp, entry.size, slot + 1)


def _is_wanted(attributes: int, asked_for: int) -> bool:
    return not attributes & ~asked_for & (HIDDEN | SYSTEM | DIRECTORY)


class SearchFunctions:
    """Functions 4Eh and 4Fh."""

    def __init__(self, drive: Drive, memory: DosMemory, dta: TransferArea) -> None:
        self._drive = drive
        self._memory = memory
        self._dta = dta
        self.functions: Functions = {0x4E: self._find_first, 0x4F: self._find_next}

    def _find_first(self, registers: NamedRegisters) -> None:
        path = read_path(self._memory, registers.ds, registers.dx)
        if not {"*", "?"} & set(path) and registers.cx & 0xFF != VOLUME_LABEL:
            with suppress(DosError):
                self._drive.locate_to_open(path)  # which notes the file as missing
        place = self._drive.locate(path, wildcards=True)
        template = names.padded(place.name).encode("cp437")
        state = _STATE.pack(DRIVE_C, template, registers.cx & 0xFF, 0, self._drive.number_of(place.folder))
        self._memory.write(self._dta.segment, self._dta.offset, state)
        self._go_on(state, registers)

    def _find_next(self, registers: NamedRegisters) -> None:
        self._go_on(self._memory.read(self._dta.segment, self._dta.offset, _STATE.size), registers)

    def _go_on(self, state: bytes, registers: NamedRegisters) -> None:
        drive, template, attributes, slot, folder = _STATE.unpack(state)
        found = next(search(self._drive, folder, template.decode("cp437"), attributes, slot), None)
        if found is None:
            raise DosError(Error.NO_MORE_FILES)
        state = _STATE.pack(drive, template, attributes, found.next_slot, folder)
        result = _RESULT.pack(found.attributes, *found.stamp, found.size, found.name.encode("cp437"))
        self._memory.write(self._dta.segment, self._dta.offset, state + result)
        registers.ax = 0  # undocumented, but some programs test AX and not the carry
