"""The keyboard: which keys are down, and the codes that they send."""

from collections.abc import Callable

from vga.machine.chips.pic import Pic
from vga.machine.clock import Alarm, Clock
from vga.machine.keyboard.controller import KeyboardController
from vga.machine.keyboard.keyboard_link import Code, KeyboardLink
from vga.machine.keyboard.keys import KEYS, LOCK_STATES, NUM_LOCK_LED, Key, LockState
from vga.machine.keyboard.scan_codes import ALTS, CTRL_BREAK, CTRLS, PAUSE, PREFIX, false_shifts, key_codes
from vga.machine.memory.address_space import AddressSpace
from vga.machine.ports import Ports
from vga.ticks import MILLISECOND

_PAUSE, _PRINT_SCREEN = KEYS["pause"], KEYS["printscreen"]


class Keyboard:
    """A 101-key keyboard, with the `link` that its bytes wait in and the `controller` that they go to."""

    def __init__(self, clock: Clock, ports: Ports, pic: Pic, space: AddressSpace) -> None:
        self._clock = clock
        self.link = KeyboardLink()
        self.controller = KeyboardController(clock, ports, pic, self.link, space)
        self.held: set[Key] = set()
        self.attended = False  # a session is there to deliver keys, so a wait for one can end
        self._print_screen_sends = _PRINT_SCREEN  # SysRq, if Alt was down when it was pressed
        self._last_press: tuple[Key, int] | None = None
        # The extra shift codes (`false_shifts`) depend on Num Lock, so they are sent only once the input has given
        # a lock's state, as a window does at once. An input log that gives none must replay without them.
        self._knows_locks = False
        clock.connect(Alarm.KEY_REPEAT, self._repeat)

    @property
    def has_room(self) -> Callable[[], bool] | None:
        """Asks the BIOS whether its buffer can take another keystroke."""
        return self.link.has_room

    @has_room.setter
    def has_room(self, question: Callable[[], bool] | None) -> None:
        self.link.has_room = question

    def press(self, key: Key, character: int = 0) -> None:
        """Hold a key down. `character` is what the host's layout made of it; 0 leaves that to the BIOS."""
        if key in LOCK_STATES:
            self._set_lock(LOCK_STATES[key])
        elif key not in self.held:
            self.held.add(key)
            if key == _PRINT_SCREEN:
                self._print_screen_sends = key if self.held.isdisjoint(ALTS) else KEYS["sysrq"]
            if self.link.scanning:
                self._queue(
                    self._false_shifts(key, down=True) + self._codes(key, down=True), character, at_once=key != _PAUSE
                )
                self._last_press, self.link.repeats = (key, character), key != _PAUSE
                delay_ticks = ((self.link.typematic >> 5 & 3) + 1) * 250 * MILLISECOND
                self._clock.set(Alarm.KEY_REPEAT, self._clock.now + delay_ticks)

    def release(self, key: Key) -> None:
        """Let a key go, if it is down."""
        if key in self.held:
            self.held.remove(key)
            if self.link.scanning:
                self._queue(self._codes(key, down=False) + self._false_shifts(key, down=False))
            if self._last_press and self._last_press[0] == key:
                self.link.repeats = False

    def strike(self, key: Key, shift: Key | None, character: int) -> None:
        """A key's codes, down and up, without holding it. However many follow, none is lost."""
        if shift:
            self._queue(key_codes(shift, down=True), typed=True)
        self._queue(self._codes(key, down=True), character, typed=True, waits_for_room=True)
        self._queue(self._codes(key, down=False), typed=True)
        if shift:
            self._queue(key_codes(shift, down=False), typed=True)

    def _set_lock(self, state: LockState) -> None:
        self._knows_locks = True
        self.link.leds = self.link.leds & ~state.led | state.led * state.on
        self.link.queue.append(state)  # the BIOS hears of it after the keys that came before
        self.controller.expect_output()

    def _codes(self, key: Key, down: bool) -> bytes:
        if key == _PAUSE:  # it sends its break codes along with its make codes
            return b"" if not down else PAUSE if self.held.isdisjoint(CTRLS) else CTRL_BREAK
        return key_codes(self._print_screen_sends if key == _PRINT_SCREEN else key, down)

    def _false_shifts(self, key: Key, down: bool) -> bytes:
        if key == _PRINT_SCREEN:
            key = self._print_screen_sends
        elif not self._knows_locks:
            return b""
        return false_shifts(key, down, self.held, bool(self.link.leds & NUM_LOCK_LED))

    def _queue(
        self,
        codes: bytes,
        character: int = 0,
        *,
        at_once: bool = False,
        typed: bool = False,
        waits_for_room: bool = False,
    ) -> None:
        """Queue bytes to be sent. `at_once` leaves no pause between any of them; after E0h there never is one.

        `Code` describes the other arguments.
        """
        for byte in codes[:-1]:
            self.link.queue.append(Code(byte, typed=typed, leads=at_once or byte == PREFIX))
        if codes:
            self.link.queue.append(Code(codes[-1], character, typed, waits_for_room))
        self.controller.expect_output()

    def _repeat(self) -> None:
        if self.link.repeats and self._last_press:
            key, character = self._last_press
            if not self.link.queue:  # a keyboard that cannot send does not store its repeats
                self._queue(self._codes(key, down=True), character)
            period_240ths = (8 + (self.link.typematic & 7)) << (self.link.typematic >> 3 & 3)
            self._clock.set(Alarm.KEY_REPEAT, self._clock.now + period_240ths * 1000 * MILLISECOND // 240)
