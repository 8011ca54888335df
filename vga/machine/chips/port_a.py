"""The PS/2's System Control Port A."""

from vga.machine.memory.address_space import AddressSpace
from vga.machine.ports import PortDevice, Ports

_PORT, _A20 = 0x92, 0x02


def connect_port_a(ports: Ports, space: AddressSpace) -> None:
    """Only its bit for the A20 gate is modelled, and not the one that resets the CPU."""

    def write(port: int, value: int) -> None:
        space.a20 = bool(value & _A20)

    ports.connect((_PORT,), PortDevice(lambda port: _A20 * space.a20, write))
