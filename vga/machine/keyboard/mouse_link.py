"""The PS/2 mouse's end of its cable: the commands that reach it through the 8042, and its replies."""

from enum import IntEnum

from vga.machine.keyboard.keyboard_link import ACKNOWLEDGE, RESEND

_SELF_TEST_PASSED, _IDENTITY = 0xAA, 0x00
_NO_MOTION = 0x08, 0, 0  # a packet: the buttons, with a bit that is always set, and the distances across and up


class MouseCommand(IntEnum):
    """What a program sends to port 60h after D4h to port 64h."""

    SCALING_1_TO_1 = 0xE6
    SCALING_2_TO_1 = 0xE7
    SET_RESOLUTION = 0xE8
    STATUS_REQUEST = 0xE9
    STREAM_MODE = 0xEA
    READ_DATA = 0xEB
    RESET_WRAP_MODE = 0xEC
    WRAP_MODE = 0xEE
    REMOTE_MODE = 0xF0
    IDENTIFY = 0xF2
    SET_SAMPLE_RATE = 0xF3
    ENABLE = 0xF4
    DISABLE = 0xF5
    SET_DEFAULT = 0xF6
    RESEND = 0xFE
    RESET = 0xFF


class MouseLink:
    """Keeps the settings and reads them back. Not modelled: motion and buttons, which go straight to INT 33h."""

    def __init__(self) -> None:
        self._set_defaults()
        self._enabled = True  # as the driver leaves it
        self._echoes = False  # wrap mode
        self._awaiting: int | None = None  # the command whose argument comes next
        self._last_packet: tuple[int, ...] = (_SELF_TEST_PASSED, _IDENTITY)

    def receive(self, byte: int) -> tuple[int, ...]:
        """Take a command or its argument, and return the bytes of the reply."""
        command, self._awaiting = self._awaiting, None
        if self._echoes and byte not in (MouseCommand.RESET_WRAP_MODE, MouseCommand.RESET):
            return (byte,)
        if byte == MouseCommand.RESEND:
            self._awaiting = command
            return self._last_packet
        data: tuple[int, ...] = ()
        if command == MouseCommand.SET_RESOLUTION and byte != MouseCommand.RESET:
            self._resolution = byte & 3
        elif command == MouseCommand.SET_SAMPLE_RATE and byte != MouseCommand.RESET:
            self._sample_rate = byte
        elif byte in tuple(MouseCommand):
            data = self._obey(byte)
        else:
            return (RESEND,)
        self._last_packet = data or (ACKNOWLEDGE,)
        return ACKNOWLEDGE, *data

    def _obey(self, command: int) -> tuple[int, ...]:
        """Returns what follows the acknowledgement."""
        match command:
            case MouseCommand.SCALING_1_TO_1 | MouseCommand.SCALING_2_TO_1:
                self._scales = command == MouseCommand.SCALING_2_TO_1
            case MouseCommand.SET_RESOLUTION | MouseCommand.SET_SAMPLE_RATE:
                self._awaiting = command
            case MouseCommand.STREAM_MODE | MouseCommand.REMOTE_MODE:
                self._remote = command == MouseCommand.REMOTE_MODE
            case MouseCommand.WRAP_MODE | MouseCommand.RESET_WRAP_MODE:
                self._echoes = command == MouseCommand.WRAP_MODE
            case MouseCommand.ENABLE | MouseCommand.DISABLE:
                self._enabled = command == MouseCommand.ENABLE
            case MouseCommand.SET_DEFAULT:
                self._set_defaults()
            case MouseCommand.STATUS_REQUEST:
                return self._remote << 6 | self._enabled << 5 | self._scales << 4, self._resolution, self._sample_rate
            case MouseCommand.READ_DATA:
                return _NO_MOTION
            case MouseCommand.IDENTIFY:
                return (_IDENTITY,)
            case MouseCommand.RESET:
                self._set_defaults()
                self._echoes = False
                return _SELF_TEST_PASSED, _IDENTITY
        return ()

    def _set_defaults(self) -> None:
        self._remote = self._enabled = self._scales = False
        self._resolution, self._sample_rate = 2, 100  # 4 counts a millimetre, and 100 reports a second
