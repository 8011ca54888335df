"""INT 10h AH=1Ch and AX=4F04h: save and restore the card's state. Video memory is the caller's job."""

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from vga.bios.call import CpuRegisters, Es
from vga.bios.video.card_io import GRAPHICS, SEQUENCER, CardIo
from vga.card.attribute import AttributeController
from vga.card.crtc import Crtc
from vga.card.extension import EXTENSION_PORT, Extension
from vga.card.graphics import GraphicsController as Gc
from vga.card.sequencer import Sequencer

_HEADER_SIZE, _BLOCK_SIZE = 0x20, 64
# Four indexes, feature control; SR01-04, miscellaneous output, CR00-18, AR00-13, GR00-08; the CRTC's port; the latches.
_HARDWARE = struct.Struct("<5B4sB25s20s9sH4s")
_SCRATCH = 0xFFFF  # no port reaches the latches, so they pass through this last address of each plane
_VIDEO_BITS = 0x30  # of the equipment word
# The video fields of the data area, the save pointer, and vectors 5, 1Dh, 1Fh and 43h.
_BIOS_DATA = (
    *(range(0x449, 0x467), range(0x484, 0x48B), range(0x4A8, 0x4AC)),
    *(range(4 * vector, 4 * vector + 4) for vector in (0x05, 0x1D, 0x1F, 0x43)),
)
_DAC_READING = 3  # as port 3C7h reads


class _SavedPart(NamedTuple):
    """One of the things that can be saved: the registers, the BIOS's data, the DAC, or the extension."""

    size: int
    save: Callable[[CardIo], bytes]
    restore: Callable[[CardIo, bytes], None]


def save_or_restore(io: CardIo, cpu: CpuRegisters, es: Es, function: int, parts: int) -> None:
    """Function 0 gives the size, 1 saves and 2 restores. `parts` has a bit for each.

    The buffer at ES:BX begins with the offset of each, or 0 if it was not saved.
    """
    wanted = {number: part for number, part in enumerate(_PARTS) if parts >> number & 1}
    if function == 0:
        cpu.bx = -(-(_HEADER_SIZE + sum(part.size for part in wanted.values())) // _BLOCK_SIZE)
    elif function == 1:
        state = bytearray(_HEADER_SIZE)
        for number, part in wanted.items():
            struct.pack_into("<H", state, 2 * number, cpu.bx + len(state) & 0xFFFF)
            state += part.save(io)
        es.write(cpu.bx, bytes(state))
    else:
        offsets = struct.unpack("<4H", es.read(cpu.bx, 8))
        order = sorted(wanted, key=lambda number: number != _EXTENSION)  # which decides how wide the colours are
        saved = [(wanted[each], es.read(offsets[each], wanted[each].size)) for each in order if offsets[each]]
        for part, data in saved:
            part.restore(io, data)


def _save_hardware(io: CardIo) -> bytes:
    port = _crtc_port(io)
    indexes = [io.inp(index_port) for index_port in (SEQUENCER, port, GRAPHICS, 0x3C0)]
    state = _HARDWARE.pack(
        *indexes,
        io.inp(0x3CA),
        bytes(io.get(SEQUENCER, index) for index in range(1, 5)),
        io.inp(0x3CC),
        bytes(io.get(port, index) for index in range(25)),
        bytes(_get_attribute(io, index) for index in range(20)),
        bytes(io.get(GRAPHICS, index) for index in range(9)),
        port,
        bytes(4) if _is_extended(io) else _get_latches(io),
    )
    _put_indexes(io, *indexes)
    return state


def _restore_hardware(io: CardIo, state: bytes) -> None:
    *indexes, feature, sequencer, misc, crtc, attribute, graphics, _, latches = _HARDWARE.unpack(state)
    io.outp(0x3C2, misc)
    port = _crtc_port(io)
    io.outp(port + 6, feature)
    io.put(port, Crtc.VERTICAL_RETRACE_END, io.get(port, Crtc.VERTICAL_RETRACE_END) & 0x7F)  # lifts the protection
    for index_port, values in ((SEQUENCER, b"\3" + sequencer), (port, crtc), (GRAPHICS, graphics)):
        for index, value in enumerate(values):
            io.put(index_port, index, value)
    for index, value in enumerate(attribute):
        _select_attribute(io, index)
        io.outp(0x3C0, value)
    if not _is_extended(io):
        _put_latches(io, latches)
    _put_indexes(io, *indexes)


def _save_bios_data(io: CardIo) -> bytes:
    fields = (io.data.cells[place.start : place.stop] for place in _BIOS_DATA)
    return bytes([io.data.equipment & _VIDEO_BITS]) + b"".join(fields)


def _restore_bios_data(io: CardIo, state: bytes) -> None:
    io.data.equipment = io.data.equipment & ~_VIDEO_BITS | state[0] & _VIDEO_BITS
    for address, value in zip((address for place in _BIOS_DATA for address in place), state[1:], strict=True):
        io.data.cells[address] = value


def _save_dac(io: CardIo) -> bytes:
    state = io.inp(0x3C7) & 3
    entry = io.inp(0x3C8) - (state == _DAC_READING) & 0xFF  # selecting an entry for reading moves the address on
    colours = io.get_colours(0, 256)
    _put_dac_address(io, state, entry)
    with _attribute_address_kept(io):
        colour_select = _get_attribute(io, AttributeController.COLOUR_SELECT)
    return bytes((state, entry, io.inp(0x3C6), *colours, colour_select))


def _restore_dac(io: CardIo, state: bytes) -> None:
    io.outp(0x3C6, state[2])
    io.put_colours(0, state[3:-1])
    _put_dac_address(io, state[0], state[1])
    with _attribute_address_kept(io):
        _select_attribute(io, AttributeController.COLOUR_SELECT | AttributeController.DISPLAY_ON)
        io.outp(0x3C0, state[-1])


def _save_extension(io: CardIo) -> bytes:
    return bytes(io.get(EXTENSION_PORT, index) for index in Extension.FIELDS) + io.data.vesa_mode.to_bytes(2)


def _restore_extension(io: CardIo, state: bytes) -> None:
    io.data.vesa_mode = int.from_bytes(state[-2:])
    for index, value in enumerate(state[:-2]):
        io.put(EXTENSION_PORT, index, value)


_EXTENSION = 3
_PARTS = (
    _SavedPart(_HARDWARE.size, _save_hardware, _restore_hardware),
    _SavedPart(1 + sum(map(len, _BIOS_DATA)), _save_bios_data, _restore_bios_data),
    _SavedPart(3 + 768 + 1, _save_dac, _restore_dac),
    _SavedPart(len(Extension.FIELDS) + 2, _save_extension, _restore_extension),
)


def _crtc_port(io: CardIo) -> int:
    """From the card, since the data area may be of another mode while only some parts are restored."""
    return 0x3D4 if io.inp(0x3CC) & 1 else 0x3B4


def _select_attribute(io: CardIo, address: int) -> None:
    io.inp(_crtc_port(io) + 6)
    io.outp(0x3C0, address)


def _get_attribute(io: CardIo, index: int) -> int:
    _select_attribute(io, index | AttributeController.DISPLAY_ON)
    return io.inp(0x3C1)


def _put_attribute_address(io: CardIo, address: int) -> None:
    _select_attribute(io, address)
    io.inp(_crtc_port(io) + 6)


@contextmanager
def _attribute_address_kept(io: CardIo) -> Iterator[None]:
    address = io.inp(0x3C0)
    yield
    _put_attribute_address(io, address)


def _put_indexes(io: CardIo, sequencer: int, crtc: int, graphics: int, attribute: int) -> None:
    io.outp(SEQUENCER, sequencer)
    io.outp(_crtc_port(io), crtc)
    io.outp(GRAPHICS, graphics)
    _put_attribute_address(io, attribute)


def _put_dac_address(io: CardIo, state: int, entry: int) -> None:
    io.outp(0x3C7 if state == _DAC_READING else 0x3C8, entry)


def _is_extended(io: CardIo) -> bool:
    """Then the latches are left out, as the address that they would pass through may be on show."""
    return bool(io.get(EXTENSION_PORT, Extension.CONTROL) & Extension.ENABLED)


def _get_latches(io: CardIo) -> bytes:
    memory, latches = io.segment(0xA000), bytearray()
    with io.planes_at_a000(map_mask=0x0F, write_mode=1):
        memory[_SCRATCH] = 0
        for plane in range(4):
            io.put(GRAPHICS, Gc.READ_MAP_SELECT, plane)
            latches.append(memory[_SCRATCH])
    return bytes(latches)


def _put_latches(io: CardIo, latches: bytes) -> None:
    memory = io.segment(0xA000)
    with io.planes_at_a000(map_mask=0):
        for plane, value in enumerate(latches):
            io.put(SEQUENCER, Sequencer.MAP_MASK, 1 << plane)
            memory[_SCRATCH] = value
        memory[_SCRATCH]  # loads the latches
