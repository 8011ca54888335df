"""INT 9, which turns scan codes into keystrokes and shift flags, as IBM's BIOS for the 101-key keyboard does."""

from functools import partial

from vga.bios.call import SYSTEM, CpuRegisters
from vga.bios.data_area import DataArea, with_bit
from vga.bios.keyboard import keystrokes as flags
from vga.bios.keyboard.key_buffer import KeyBuffer
from vga.bios.keyboard.keystrokes import keystroke, types_digits, with_character
from vga.bios.steps import Interrupt, Steps, Wait
from vga.machine.keyboard.keyboard_link import ACKNOWLEDGE, RESEND
from vga.machine.keyboard.keys import KEYS, Key, LockState
from vga.machine.keyboard.scan_codes import BREAK, PAUSE_PREFIX, PREFIX
from vga.machine.machine import Machine

PRINT_SCREEN_VECTOR, CTRL_BREAK_VECTOR = 0x05, 0x1B
SYSRQ_HELD = 0x04  # of the held flags, 0040:0018
_LEFT_CTRL_HELD, _LEFT_ALT_HELD, _PAUSED = 0x01, 0x02, 0x08
_AFTER_PAUSE_PREFIX, _AFTER_PREFIX, _ENHANCED_KEYBOARD = 0x01, 0x02, 0x10  # of the keyboard status, 0040:0096
_LEDS, _ACKNOWLEDGED, _RESEND_ASKED = 0x07, 0x10, 0x20  # of the LED flags, 0040:0097
_BREAK_PRESSED = 0x80  # of the break flag, 0040:0071

_KEYS_BY_CODE = {(key.code, key.extended): key for key in KEYS.values()}  # the false shifts are not among them
_SHIFTS = {"shift": flags.LEFT_SHIFT, "rshift": flags.RIGHT_SHIFT}
_HELD = {"ctrl": _LEFT_CTRL_HELD, "alt": _LEFT_ALT_HELD, "sysrq": SYSRQ_HELD}
_HELD_ON_THE_RIGHT = {"rctrl": flags.CTRL, "ralt": flags.ALT}
_LOCKS = {"scrolllock": flags.SCROLL_LOCK, "numlock": flags.NUM_LOCK, "capslock": flags.CAPS_LOCK}
_TOGGLES = _LOCKS | {"insert": flags.INSERT, "kp0": flags.INSERT}
_KEYPAD_DIGITS = {f"kp{digit}": digit for digit in range(10)}


class KeyInterrupt:
    """Not modelled: the beep of a full buffer, and Ctrl-Alt-Del's restart."""

    def __init__(self, machine: Machine, data: DataArea, buffer: KeyBuffer) -> None:
        self._keyboard, self._pic = machine.keyboard, machine.pic
        self._data, self._buffer = data, buffer
        data.keyboard_status = _ENHANCED_KEYBOARD
        machine.keyboard.link.on_lock_state = partial(_follow_lock, data)  # a method would make a reference cycle

    def serve(self) -> Steps[None]:
        """Deal with the byte in port 60h."""
        data, intercept = self._data, CpuRegisters(0x4F00 | self._keyboard.controller.take(), carry=True)
        yield Interrupt(SYSTEM, intercept)  # a hook may change the code, or drop it by clearing carry
        byte = intercept.al
        was_paused, prints_screen = data.held_flags & _PAUSED, False
        if not intercept.carry:
            pass
        elif byte in (ACKNOWLEDGE, RESEND):
            data.led_flags |= _ACKNOWLEDGED if byte == ACKNOWLEDGE else _RESEND_ASKED
        elif key := self._decode(byte):
            down = not byte & BREAK
            if key.name == "sysrq" and down != bool(data.held_flags & SYSRQ_HELD):
                yield Interrupt(SYSTEM, CpuRegisters(0x8500 | (not down)))
            if not self._note_shifts(key, down) and down:
                prints_screen = yield from self._press(key)
        self.update_leds()
        self._pic.end_of_interrupt()
        if prints_screen:
            yield Interrupt(PRINT_SCREEN_VECTOR)
        elif data.held_flags & _PAUSED and not was_paused:
            while data.held_flags & _PAUSED and self._keyboard.attended:  # other interrupts go on meanwhile
                yield Wait()

    def update_leds(self) -> None:
        """Make the lights follow the shift flags. Unlike a real BIOS's, this puts no bytes in port 60h."""
        data = self._data
        leds = data.shift_flags >> 4 & _LEDS
        if leds != data.led_flags & _LEDS:
            data.led_flags = data.led_flags & ~_LEDS | leds
            self._keyboard.link.leds = leds

    def _decode(self, byte: int) -> Key | None:
        """Keep track of the prefixes, and of the Pause key, whose codes are those of Ctrl and Num Lock after E1h."""
        data = self._data
        status = data.keyboard_status
        data.keyboard_status = status & ~(_AFTER_PREFIX | _AFTER_PAUSE_PREFIX)
        if byte == PREFIX:
            data.keyboard_status |= _AFTER_PREFIX
        elif byte == PAUSE_PREFIX or (status & _AFTER_PAUSE_PREFIX and byte & ~BREAK == KEYS["ctrl"].code):
            data.keyboard_status |= _AFTER_PAUSE_PREFIX
        elif not status & _AFTER_PAUSE_PREFIX:
            return _KEYS_BY_CODE.get((byte & ~BREAK, bool(status & _AFTER_PREFIX)))
        elif byte == KEYS["numlock"].code:
            data.held_flags |= _PAUSED
        return None

    def _note_shifts(self, key: Key, down: bool) -> bool:
        """Update the flags for a shift or lock key. Returns True if the key types nothing."""
        data, name = self._data, key.name
        if name in _TOGGLES:
            return self._toggle(key, down)
        if name in _SHIFTS:
            data.shift_flags = with_bit(data.shift_flags, _SHIFTS[name], down)
        elif name in _HELD:
            data.held_flags = with_bit(data.held_flags, _HELD[name], down)
        elif name in _HELD_ON_THE_RIGHT:
            data.keyboard_status = with_bit(data.keyboard_status, _HELD_ON_THE_RIGHT[name], down)
        else:
            return False
        either_side = (data.held_flags << 2 | data.keyboard_status) & (flags.CTRL | flags.ALT)
        data.shift_flags = data.shift_flags & ~(flags.CTRL | flags.ALT) | either_side
        if name in ("alt", "ralt") and not down and data.alt_number:
            self._buffer.append(data.alt_number)
            data.alt_number = 0
        return True

    def _toggle(self, key: Key, down: bool) -> bool:
        """Update the flags for a lock key or Insert. Returns True if it types nothing.

        Only Insert types, and not as it repeats.
        """
        data, bit = self._data, _TOGGLES[key.name]
        shifts = data.shift_flags
        is_digit = key.name == "kp0" and (types_digits(shifts) or self._keyboard.controller.output.character)
        if down and (is_digit or shifts & flags.CTRL or (bit == flags.INSERT and shifts & flags.ALT)):
            return key.name in _LOCKS
        repeated = bool(data.held_flags & bit)
        data.held_flags = with_bit(data.held_flags, bit, down)
        if down and not repeated:
            data.shift_flags ^= bit
        return key.name in _LOCKS or repeated

    def _press(self, key: Key) -> Steps[bool]:
        """Store a key's keystroke, or do its special job. Returns True for Print Screen."""
        data, character = self._data, self._keyboard.controller.output.character
        shifts = with_bit(
            data.shift_flags, flags.ALT, data.shift_flags & flags.ALT and not data.held_flags & SYSRQ_HELD
        )
        chord = shifts & (flags.CTRL | flags.ALT)
        if data.held_flags & _PAUSED:
            data.held_flags &= ~_PAUSED  # the key that ends a pause types nothing
        elif key.name == "pause" and chord == flags.CTRL:
            self._buffer.clear()
            data.break_flag |= _BREAK_PRESSED
            yield Interrupt(CTRL_BREAK_VECTOR)
            self._buffer.append(0)
        elif key.name == "printscreen" and not chord:
            return True
        elif shifts & flags.ALT and key.name in _KEYPAD_DIGITS and not character:
            data.alt_number = data.alt_number * 10 + _KEYPAD_DIGITS[key.name]
        else:
            data.alt_number = 0
            if (stroke := with_character(key, character) if character else keystroke(key, shifts)) is not None:
                self._buffer.append(stroke)
        return False


def _follow_lock(data: DataArea, state: LockState) -> None:
    data.shift_flags = with_bit(data.shift_flags, state.led << 4, state.on)
