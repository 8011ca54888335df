"""Listens at the ports for a program's waits and polls."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from vga.card.beam import VERTICAL_RETRACE
from vga.compare.raster import WATCHED_PORTS, RasterWatch
from vga.machine.chips.pic import KEYBOARD_IRQ
from vga.machine.machine import Machine
from vga.machine.pauses import Pause
from vga.machine.ports import PortDevice

if TYPE_CHECKING:
    from vga.x86.cpu import Cpu

_STATUS_PORTS, _KEYBOARD_PORTS, _CLOCK_PORTS = (0x3BA, 0x3DA), (0x60, 0x64), (0x40, 0x42, 0x71)
_REFRESH_PORT, _READS_OF_A_DELAY = 0x61, 8


def tap_ports(machine: Machine, cpu: "Cpu | None", raster: RasterWatch, pause: Callable[[Pause], bool]) -> None:
    """`pause` returns whether it sent a key."""
    ports, bus = machine.ports, machine.bus

    refresh_reads = 0

    def read_status(device: PortDevice, port: int) -> int:
        value = device.read(port)
        if value & VERTICAL_RETRACE and port == machine.card.status_port and not bus.in_bios:
            raster.retrace_seen()
            pause(Pause.WAIT)
        return value

    def read_keyboard(device: PortDevice, port: int) -> int:
        is_poll = not (bus.in_bios or machine.pic.in_service >> KEYBOARD_IRQ & 1)
        if is_poll and pause(Pause.KEY_POLL) and cpu:  # INT 9 is to come first, as it has in a Python program
            cpu.repeat_instruction()
            return cpu.al
        return device.read(port)

    def read_clock(device: PortDevice, port: int) -> int:
        pause(Pause.POLL)
        return device.read(port)

    def read_refresh(device: PortDevice, port: int) -> int:
        """Its bit 4 times delays. The speaker is on this port too, but there each read is followed by a write."""
        nonlocal refresh_reads
        refresh_reads += 1
        if refresh_reads % _READS_OF_A_DELAY == 0:
            pause(Pause.WAIT)
        return device.read(port)

    def write_speaker(device: PortDevice, port: int, value: int) -> None:
        nonlocal refresh_reads
        refresh_reads = 0
        device.write(port, value)

    def write_card(device: PortDevice, port: int, value: int) -> None:
        raster.before_write(port)
        device.write(port, value)

    for numbers, read in ((_STATUS_PORTS, read_status), (_KEYBOARD_PORTS, read_keyboard), (_CLOCK_PORTS, read_clock)):
        for port in numbers:
            ports.connect([port], (device := ports.device(port))._replace(read=partial(read, device)))
    device = ports.device(_REFRESH_PORT)
    ports.connect(
        [_REFRESH_PORT], device._replace(read=partial(read_refresh, device), write=partial(write_speaker, device))
    )
    for port in WATCHED_PORTS:
        ports.connect([port], (device := ports.device(port))._replace(write=partial(write_card, device)))
