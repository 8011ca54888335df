"""The keyboard's end of its cable: the bytes that wait to be sent, and the commands that it obeys."""

from collections import deque
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from vga.machine.keyboard.keys import LockState
from vga.machine.keyboard.scan_codes import in_set_2
from vga.ticks import MILLISECOND

ACKNOWLEDGE, RESEND = 0xFA, 0xFE
DEFAULT_TYPEMATIC = 0x2B  # 500 ms, then 10.9 a second
BYTE_TICKS = MILLISECOND  # about what a byte takes on the cable
_SELF_TEST_PASSED = 0xAA
_SELF_TEST_TICKS = 300 * MILLISECOND  # the least of IBM's 300 to 500
_IDENTITY = 0xAB, 0x83


class KeyboardCommand(IntEnum):
    """What a program sends to the keyboard through port 60h."""

    SET_LEDS = 0xED
    ECHO = 0xEE
    SCAN_CODE_SET = 0xF0
    IDENTIFY = 0xF2
    SET_TYPEMATIC = 0xF3
    ENABLE = 0xF4
    DEFAULT_DISABLE = 0xF5
    SET_DEFAULT = 0xF6
    RESEND = 0xFE
    RESET = 0xFF


# These bear only on set 3: they say whether all keys, or the key that follows, repeat and send break codes.
_SET_ALL_KEYS, _SET_ONE_KEY = range(0xF7, 0xFB), range(0xFB, 0xFE)


class Code(NamedTuple):
    """A byte on its way to port 60h."""

    byte: int
    character: int = 0  # what the host's layout made of the key, where that is not what a US keyboard would
    typed: bool = False  # from `Session.type`: it stands for a key yet to be pressed, so no command discards it
    waits_for_room: bool = False  # is held back while the BIOS's buffer is full
    leads: bool = False  # the next byte belongs to the same press
    pause_ticks: int = BYTE_TICKS  # from when it is read until the next can come


class KeyboardLink:
    """Not modelled: scan code set 3, which is refused, and the overrun of the keyboard's 16-byte buffer."""

    def __init__(self) -> None:
        self.leds = 0
        self.typematic = DEFAULT_TYPEMATIC
        self.scan_code_set = 2
        self.scanning = True
        self.repeats = False  # the last key pressed is still to be repeated
        self.has_room: Callable[[], bool] | None = None
        self.on_lock_state: Callable[[LockState], None] | None = None
        self.queue: deque[Code | LockState] = deque()  # in set 1, whichever set they will be sent in
        self._replies: deque[Code] = deque()  # these go before any key
        self._last_sent = _SELF_TEST_PASSED
        self._awaiting: int | None = None  # the command whose argument comes next

    @property
    def has_output(self) -> bool:
        """Whether anything waits to be sent."""
        return bool(self._replies or (self.queue and self.scanning))

    def send(self, may_wait: bool = True) -> Code | None:
        """The next byte, unless there is none or it has to wait for room in the BIOS's buffer."""
        while self.has_output:
            source = self._replies or self.queue
            code = source[0]
            if isinstance(code, Code) and code.waits_for_room and may_wait and self._buffer_is_full():
                break
            source.popleft()
            if isinstance(code, LockState):
                if self.on_lock_state:
                    self.on_lock_state(code)
                continue
            if source is self.queue and self.scan_code_set == 2:
                first, *rest = in_set_2(code.byte)
                self._replies.extend(code._replace(byte=byte) for byte in rest)
                code = Code(first) if rest else code._replace(byte=first)
            if code.byte != RESEND:
                self._last_sent = code.byte
            return code
        return None

    def receive(self, byte: int) -> None:
        """Take a command or its argument. A command in place of an argument cancels the one before."""
        command, self._awaiting = self._awaiting, None
        if command is None or byte >= KeyboardCommand.SET_LEDS:
            self._obey(byte)
        else:
            self._take_argument(command, byte)

    def _buffer_is_full(self) -> bool:
        return self.has_room is not None and not self.has_room()

    def _obey(self, command: int) -> None:
        if command in (
            KeyboardCommand.SET_LEDS,
            KeyboardCommand.SCAN_CODE_SET,
            KeyboardCommand.SET_TYPEMATIC,
            *_SET_ONE_KEY,
        ):
            self._awaiting = command
            self._reply(ACKNOWLEDGE)
        elif command == KeyboardCommand.ECHO:
            self._reply(KeyboardCommand.ECHO.value)
        elif command == KeyboardCommand.IDENTIFY:
            self._reply(ACKNOWLEDGE, *_IDENTITY)
        elif command in (KeyboardCommand.ENABLE, KeyboardCommand.DEFAULT_DISABLE, KeyboardCommand.SET_DEFAULT):
            self._forget_keys()
            self.scanning = command != KeyboardCommand.DEFAULT_DISABLE
            if command != KeyboardCommand.ENABLE:
                self.typematic = DEFAULT_TYPEMATIC
            self._reply(ACKNOWLEDGE)
        elif command in _SET_ALL_KEYS:
            self._reply(ACKNOWLEDGE)
        elif command == KeyboardCommand.RESEND:
            self._replies.appendleft(Code(self._last_sent))
        elif command == KeyboardCommand.RESET:
            self._forget_keys()
            self.leds, self.typematic, self.scan_code_set, self.scanning = 0, DEFAULT_TYPEMATIC, 2, True
            self._replies = deque([Code(ACKNOWLEDGE, pause_ticks=_SELF_TEST_TICKS), Code(_SELF_TEST_PASSED)])
        else:
            self._reply(RESEND)

    def _take_argument(self, command: int, argument: int) -> None:
        self._reply(RESEND if command == KeyboardCommand.SCAN_CODE_SET and argument > 2 else ACKNOWLEDGE)
        if command == KeyboardCommand.SET_LEDS:
            self.leds = argument & 7
        elif command == KeyboardCommand.SET_TYPEMATIC:
            self.typematic = argument & 0x7F
        elif command == KeyboardCommand.SCAN_CODE_SET and argument == 0:
            self._reply(self.scan_code_set)
        elif command == KeyboardCommand.SCAN_CODE_SET and argument <= 2:
            self.scan_code_set = argument

    def _reply(self, *reply: int) -> None:
        self._replies.extend(Code(byte) for byte in reply)

    def _forget_keys(self) -> None:
        self.queue = deque(code for code in self.queue if isinstance(code, LockState) or code.typed)
        self.repeats = False
