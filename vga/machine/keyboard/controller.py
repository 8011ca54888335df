"""The 8042, between the cables of the keyboard and the mouse, and ports 60h and 64h."""

from collections import deque
from enum import IntEnum

from vga.machine.chips.pic import KEYBOARD_IRQ, MOUSE_IRQ, Pic
from vga.machine.clock import Alarm, Clock
from vga.machine.keyboard.keyboard_link import BYTE_TICKS, Code, KeyboardLink
from vga.machine.keyboard.mouse_link import MouseLink
from vga.machine.keyboard.scan_codes import BREAK, SET_2_BREAK, translated
from vga.machine.memory.address_space import AddressSpace
from vga.machine.ports import PortDevice, Ports
from vga.ticks import NEVER

_DATA_PORT, _COMMAND_PORT = 0x60, 0x64
_ENTER_RELEASED = 0x9C  # what port 60h holds after DOS has started a program

# The command byte. The status shows its system flag in the same place.
_INTERRUPT_ENABLED, _SYSTEM_FLAG, _KEYBOARD_DISABLED, _AUXILIARY_DISABLED, _TRANSLATE = 0x01, 0x04, 0x10, 0x20, 0x40
_AUXILIARY_INTERRUPT_ENABLED = 0x02
# The status. Bit 1, input buffer full, is never seen: a byte is dealt with as it is written.
_LAST_WAS_COMMAND, _NOT_LOCKED, _FROM_AUXILIARY = 0x08, 0x10, 0x20
# The output port
_NOT_IN_RESET, _A20, _INTERRUPT_LINES = 0x01, 0x02, 0x30
_OUTPUT_PORT_AT_POWER_ON = 0xCD  # both cables idle
_INPUT_PORT = 0xBF  # not locked, colour display, no test jumper. Boards differ in the low bits: these are a guess.


class ControllerCommand(IntEnum):
    """What a program sends to port 64h. The auxiliary device is a PS/2 mouse."""

    READ_RAM = 0x20  # plus an address up to 1Fh; the command byte is at 0
    WRITE_RAM = 0x60
    TEST_PASSWORD = 0xA4
    DISABLE_AUXILIARY = 0xA7
    ENABLE_AUXILIARY = 0xA8
    TEST_AUXILIARY_INTERFACE = 0xA9
    SELF_TEST = 0xAA
    TEST_KEYBOARD_INTERFACE = 0xAB
    DISABLE_KEYBOARD = 0xAD
    ENABLE_KEYBOARD = 0xAE
    READ_INPUT_PORT = 0xC0
    POLL_INPUT_PORT_LOW = 0xC1
    POLL_INPUT_PORT_HIGH = 0xC2
    READ_OUTPUT_PORT = 0xD0
    WRITE_OUTPUT_PORT = 0xD1
    WRITE_KEYBOARD_BUFFER = 0xD2
    WRITE_AUXILIARY_BUFFER = 0xD3
    WRITE_AUXILIARY = 0xD4
    DISABLE_A20 = 0xDD  # this and the next are not IBM's, but many boards have them
    ENABLE_A20 = 0xDF
    READ_TEST_INPUTS = 0xE0


_FIXED_ANSWERS: dict[int, int] = {
    ControllerCommand.TEST_PASSWORD: 0xF1,  # none is set
    ControllerCommand.TEST_AUXILIARY_INTERFACE: 0x00,  # no fault
    ControllerCommand.SELF_TEST: 0x55,
    ControllerCommand.TEST_KEYBOARD_INTERFACE: 0x00,
    ControllerCommand.READ_INPUT_PORT: _INPUT_PORT,
}


class KeyboardController:
    """A PS/2's, with a mouse. Not modelled: passwords, and the line that resets the CPU."""

    def __init__(self, clock: Clock, ports: Ports, pic: Pic, link: KeyboardLink, space: AddressSpace) -> None:
        self._clock, self._pic, self._link, self._space = clock, pic, link, space
        self.output = Code(_ENTER_RELEASED)  # what port 60h shows, read or not
        self.driver_has_event = False  # the mouse driver requests IRQ 12 too, for events that bypass port 60h
        self.hurries = False  # every byte follows the last as a prefix's does, so the CPU's speed does not matter
        self._mouse = MouseLink()
        self._unread = False
        self._output_status = 0  # the status bits that describe `output`
        self._ram = bytearray(32)
        self._ram[0] = _INTERRUPT_ENABLED | _SYSTEM_FLAG | _TRANSLATE
        self._output_port = _OUTPUT_PORT_AT_POWER_ON
        self._answers: deque[tuple[int, int]] = deque()  # (byte, status bits); they go before the keyboard's bytes
        self._command: int | None = None  # the last write, if it was to port 64h
        self._next_code_at = 0
        ports.connect((_DATA_PORT, _COMMAND_PORT), PortDevice(self._read, self._write))
        clock.connect(Alarm.KEYBOARD, self._fill_output)

    @property
    def translates(self) -> bool:
        """Whether the keyboard's bytes are turned from set 2 into set 1."""
        return bool(self._ram[0] & _TRANSLATE)

    @property
    def raised_irq(self) -> int | None:
        """The interrupt line that an unread byte holds high, if the command byte enables it."""
        if not self._unread:
            return None
        if self._output_status & _FROM_AUXILIARY:
            return MOUSE_IRQ if self._ram[0] & _AUXILIARY_INTERRUPT_ENABLED else None
        return KEYBOARD_IRQ if self._ram[0] & _INTERRUPT_ENABLED else None

    @property
    def idle_code(self) -> int:
        """What port 60h holds, if reading it would change nothing; otherwise -1."""
        return -1 if self._unread else self.output.byte

    def take(self) -> int:
        """Read port 60h."""
        if self._unread:
            self._withdraw(self.raised_irq)
            self._unread, self._output_status = False, 0
            self._next_code_at = max(self._next_code_at, self._clock.now + self.output.pause_ticks)
            self.expect_output()
        return self.output.byte

    def expect_output(self) -> None:
        """Set the alarm for the next byte. To be called whenever one may have begun to wait."""
        if self._unread or not (self._answers or self._keyboard_can_send):
            self._clock.set(Alarm.KEYBOARD, NEVER)
        else:
            self._clock.set(Alarm.KEYBOARD, max(self._clock.now, 0 if self._answers else self._next_code_at))

    @property
    def _keyboard_can_send(self) -> bool:
        return self._link.has_output and not self._ram[0] & _KEYBOARD_DISABLED

    def _withdraw(self, irq: int | None) -> None:
        if irq is not None and not (irq == MOUSE_IRQ and self.driver_has_event):
            self._pic.withdraw(irq)

    def _fill_output(self) -> None:
        if self._answers:
            byte, status = self._answers.popleft()
            self._show(Code(byte, pause_ticks=0), status)
        elif code := self._receive(may_wait=True):
            self._show(code)
        elif self._keyboard_can_send:
            self._clock.set(Alarm.KEYBOARD, self._clock.now + BYTE_TICKS)

    def follow_prefix(self) -> None:
        """After INT 9 has read a prefix such as E0h, present the next byte of that press at once.

        With the usual pause, a program that polls once a frame would see an arrow key a frame later than a letter.
        """
        if self.hurries:
            self._next_code_at = 0
        ready = (self.output.leads or self.hurries) and not self._unread and self._keyboard_can_send
        if ready and (code := self._receive(may_wait=False)):
            self._next_code_at = 0
            self._show(code)

    def _receive(self, may_wait: bool) -> Code | None:
        code = self._link.send(may_wait)
        if code is None or not self.translates:
            return code
        if code.byte == SET_2_BREAK and (released := self._link.send()):
            return released._replace(byte=translated(released.byte) | BREAK)
        return code._replace(byte=translated(code.byte))

    def _show(self, code: Code, status: int = 0) -> None:
        """Put a byte in the output buffer, which port 60h reads."""
        self.output, self._output_status, self._unread = code, status, True
        if irq := self.raised_irq:
            self._pic.request(irq)
        self.expect_output()

    def _read(self, port: int) -> int:
        if port == _DATA_PORT:
            return self.take()
        status = self._unread | self._ram[0] & _SYSTEM_FLAG | (0 if self._command is None else _LAST_WAS_COMMAND)
        if self._command == ControllerCommand.POLL_INPUT_PORT_LOW:
            return status | _INPUT_PORT << 4 & 0xF0
        if self._command == ControllerCommand.POLL_INPUT_PORT_HIGH:
            return status | _INPUT_PORT & 0xF0
        return status | _NOT_LOCKED | self._output_status

    def _write(self, port: int, value: int) -> None:
        command, self._command = self._command, value if port == _COMMAND_PORT else None
        irq_before = self.raised_irq
        if port == _COMMAND_PORT:
            self._obey(value)
        else:
            self._take_data(command, value)
        self.expect_output()
        if (irq := self.raised_irq) is None:
            self._withdraw(irq_before)
        elif irq != irq_before:
            self._pic.request(irq)
            self._clock.serve_interrupts()

    def _obey(self, command: int) -> None:
        if command in _FIXED_ANSWERS:
            self._answer(_FIXED_ANSWERS[command])
        elif command & 0xE0 == ControllerCommand.READ_RAM:
            self._answer(self._ram[command & 0x1F])
        elif command == ControllerCommand.DISABLE_KEYBOARD:
            self._ram[0] |= _KEYBOARD_DISABLED
        elif command == ControllerCommand.ENABLE_KEYBOARD:
            self._ram[0] &= ~_KEYBOARD_DISABLED
        elif command == ControllerCommand.DISABLE_AUXILIARY:
            self._ram[0] |= _AUXILIARY_DISABLED
        elif command == ControllerCommand.ENABLE_AUXILIARY:
            self._ram[0] &= ~_AUXILIARY_DISABLED
        elif command == ControllerCommand.READ_OUTPUT_PORT:
            self._answer(self._output_port | _A20 * self._space.a20)
        elif command in (ControllerCommand.DISABLE_A20, ControllerCommand.ENABLE_A20):
            self._space.a20 = bool(command & _A20)
        elif command == ControllerCommand.READ_TEST_INPUTS:  # the two clock lines, each held low to disable its device
            self._answer((not self._ram[0] & _KEYBOARD_DISABLED) | (not self._ram[0] & _AUXILIARY_DISABLED) << 1)

    def _take_data(self, command: int | None, value: int) -> None:
        if command is not None and command & 0xE0 == ControllerCommand.WRITE_RAM:
            self._ram[command & 0x1F] = value
        elif command == ControllerCommand.WRITE_OUTPUT_PORT:
            self._output_port, self._space.a20 = value & ~(_INTERRUPT_LINES | _A20) | _NOT_IN_RESET, bool(value & _A20)
        elif command == ControllerCommand.WRITE_KEYBOARD_BUFFER:
            self._answer(value)
        elif command == ControllerCommand.WRITE_AUXILIARY_BUFFER:
            self._answer(value, _FROM_AUXILIARY)
        elif command == ControllerCommand.WRITE_AUXILIARY:
            self._ram[0] &= ~_AUXILIARY_DISABLED  # that this frees the clock line, as for the keyboard, is a guess
            for byte in self._mouse.receive(value):
                self._answer(byte, _FROM_AUXILIARY)
        else:
            self._ram[0] &= ~_KEYBOARD_DISABLED  # sending to the keyboard frees its clock line
            self._link.receive(value)

    def _answer(self, byte: int, status: int = 0) -> None:
        self._answers.append((byte, status))
