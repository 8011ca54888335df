"""The write logic of the graphics controller, which stores, their tracing and port writes all consult."""

from vga.native.dialect import compiled, inlined
from vga.native.lease_state import LeaseState

MAP_MASK = 2  # of the sequencer
SET_RESET, ENABLE_SET_RESET, COLOUR_COMPARE, DATA_ROTATE, READ_MAP, MODE = range(6)
MISCELLANEOUS, COLOUR_DONT_CARE, BIT_MASK = range(6, 9)
_REPLACE, _AND, _OR, _XOR = range(4)
_EVERY_PLANE = 0x01010101


@inlined
def plane_bits(planes: int) -> int:
    """A word with FFh in the byte of each plane whose bit is set."""
    return ((planes & 0x0F) * 0x00204081 & _EVERY_PLANE) * 0xFF


@inlined
def ignores_data(lease: LeaseState) -> bool:
    return lease.graphics[MODE] & 3 == 1 or lease.graphics[BIT_MASK] == 0


@inlined
def is_plain(lease: LeaseState) -> bool:
    """Whether the planes get the CPU's byte as it is."""
    registers = lease.graphics
    logic = registers[MODE] & 3 | registers[DATA_ROTATE] & 0x1F | registers[ENABLE_SET_RESET] & 0x0F
    return logic == 0 and registers[BIT_MASK] == 0xFF


@inlined
def reached_bits(lease: LeaseState, lane: int) -> int:
    planes = 0x0F if lease.spread == 1 else 0x05 << lane if lease.spread == 2 else 1 << lane
    return plane_bits(planes & lease.sequencer[MAP_MASK])


@compiled
def offered(lease: LeaseState, value: int) -> tuple[int, int]:
    """The word that a write offers to the planes, and a mask of the bits that do not come from the latches."""
    registers, latches = lease.graphics, lease.latches
    if ignores_data(lease):
        return latches, 0
    write_mode, mask, rotate = registers[MODE] & 3, registers[BIT_MASK] * _EVERY_PLANE, registers[DATA_ROTATE] & 7
    data = ((value >> rotate | value << 8 - rotate) & 0xFF) * _EVERY_PLANE
    set_reset = plane_bits(registers[SET_RESET])
    if write_mode == 2:
        source = plane_bits(value)
    elif write_mode == 3:
        source, mask = set_reset, data & mask
    else:
        forced = plane_bits(registers[ENABLE_SET_RESET])
        source = data & ~forced | set_reset & forced
    function, driven = registers[DATA_ROTATE] >> 3 & 3, mask
    if function == _AND:
        source, driven = source & latches, mask & ~source
    elif function == _OR:
        source, driven = source | latches, mask & source
    elif function == _XOR:
        source, driven = source ^ latches, mask & source
    return source & mask | latches & ~mask, driven
