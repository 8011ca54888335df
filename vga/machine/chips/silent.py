"""Ports that programs touch for the joystick, for MIDI or in looking for a device, and that do nothing here."""

from collections.abc import Callable

from vga.machine.ports import UNKNOWN, PortDevice, Ports

_MIDI_PORTS = (0x330, 0x331)  # an MPU-401's
_MIDI_STATUS = 0xBF  # ready for data, since programs wait on that bit with no time limit
_EMPTY_SLOTS = (*range(0x200, 0x208), *range(0x220, 0x230))  # the Sound Blaster leaves gaps
# A binary looks for its sound card and other devices at every address that they can be set to.
_PROBED = (
    *range(0xC0, 0xE0),  # the second DMA controller
    *range(0xF0, 0xF2),  # the coprocessor's busy latch and reset
    *range(0x210, 0x3A0),  # sound cards, and serial and printer ports
    *range(0x3BC, 0x3C0),  # the monochrome card's printer port, and the Hercules switch
    *range(0x3E8, 0x400),  # serial ports, and the floppy controller
)
_OTHER_SOUND = (
    *range(0x210, 0x220),  # Sound Blaster and Gravis UltraSound, at each other base that a jumper can choose
    *range(0x230, 0x270),
    *range(0x280, 0x290),
    *(0x300, 0x301, *_MIDI_PORTS),
    *(base + 0x100 + offset for base in range(0x210, 0x270, 0x10) for offset in range(2, 8)),  # the UltraSound's voices
)


def connect_probed_ports(ports: Ports, on_sound: Callable[[], None]) -> None:
    """For a binary, which cannot be told to leave its probing out: these too are not reported as unknown.

    `on_sound` is called at the first access to a port of a sound card that is not there.
    """

    def touch_sound(port: int) -> int:
        on_sound()
        _silence(ports, _OTHER_SOUND)
        return ports.answers[port]

    ports.connect_silence(port for port in _PROBED if ports.answers[port] == UNKNOWN)
    ports.connect(_OTHER_SOUND, PortDevice(touch_sound, lambda port, value: touch_sound(port)))


def connect_silent_ports(ports: Ports) -> None:
    """They read as empty slots do, and are not reported as unknown."""
    _silence(ports, _EMPTY_SLOTS)


def _silence(ports: Ports, numbers: tuple[int, ...]) -> None:
    """These ports, and the MPU-401's."""
    ports.connect_silence((*numbers, _MIDI_PORTS[0]))
    ports.connect_silence(_MIDI_PORTS[1:], _MIDI_STATUS)
