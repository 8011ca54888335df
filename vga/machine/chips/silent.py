"""Ports that programs touch for sound, the joystick or a short pause, and that do nothing here."""

from collections.abc import Callable

from vga.machine.ports import PortDevice, Ports

_NEVER_BUSY = {0x22C: 0x7F, 0x331: 0xBF}  # programs wait on these status bits with no time limit
_EMPTY_SLOT = PortDevice(lambda port: _NEVER_BUSY.get(port, 0xFF), lambda port, value: None)
_EMPTY_SLOTS = (
    *range(0x00, 0x10),  # DMA, for sampled sound
    *range(0x80, 0x90),  # POST code and DMA pages
    *range(0x200, 0x208),  # joystick
    *range(0x220, 0x230),  # Sound Blaster
    *(0x330, 0x331),  # MPU-401
    *range(0x388, 0x38C),  # AdLib
)
# A binary looks for its sound card and other devices at every address that they can be set to.
_PROBED = (
    *range(0xC0, 0xE0),  # the second DMA controller
    *range(0xF0, 0xF2),  # the coprocessor's busy latch and reset
    *range(0x210, 0x3A0),  # sound cards, and serial and printer ports
    *range(0x3BC, 0x3C0),  # the monochrome card's printer port, and the Hercules switch
    *range(0x3E8, 0x400),  # serial ports, and the floppy controller
)
_SOUND = (
    *range(0x210, 0x270),  # Sound Blaster and Gravis UltraSound, at each base that a jumper can choose
    *range(0x280, 0x290),
    *(0x300, 0x301, 0x330, 0x331),  # MPU-401
    *(base + 0x100 + offset for base in range(0x210, 0x270, 0x10) for offset in range(2, 8)),  # the UltraSound's voices
    *range(0x388, 0x38C),  # AdLib
)


def connect_probed_ports(ports: Ports, on_sound: Callable[[], None]) -> None:
    """For a binary, which cannot be told to leave its probing out: these too are not reported as unknown.

    `on_sound` is called at each access to a sound card's port.
    """

    def read_sound(port: int) -> int:
        on_sound()
        return _EMPTY_SLOT.read(port)

    ports.connect(_PROBED, _EMPTY_SLOT)
    ports.connect(_SOUND, PortDevice(read_sound, lambda port, value: on_sound()))


def connect_silent_ports(ports: Ports) -> None:
    """They read as empty slots do, and are not reported as unknown."""
    ports.connect(_EMPTY_SLOTS, _EMPTY_SLOT)
