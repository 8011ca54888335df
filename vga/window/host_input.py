"""Keys and mouse on their way from the window to the session."""

from collections import deque

from vga.machine.input import MOST_MICKEYS, Event, MouseState, Press, Release
from vga.machine.keyboard.keys import LOCK_STATES, Key
from vga.session.session import Session
from vga.window.host_keys import MODIFIERS


class HostInput:
    """Holds events back so that every press lasts a frame: a program that looks once a frame misses none."""

    def __init__(self) -> None:
        self._held: dict[int, Key] = {}  # by the host's scan code
        self._waiting: deque[Event] = deque()
        self._mouse = MouseState(-1, -1, 0)
        self._sent_buttons = 0
        self._locks: set[Key] = set()  # the states that the PC was last given
        self._frame = -1
        self._changed: set[Key | None] = set()  # the keys pressed in this frame; None stands for the mouse's buttons

    @property
    def buttons(self) -> int:
        return self._mouse.buttons

    def key_down(self, scancode: int, key: Key, character: int) -> None:
        self._held[scancode] = key
        self._waiting.append(Press(key, character))

    def key_up(self, scancode: int) -> None:
        if key := self._held.pop(scancode, None):
            self._waiting.append(Release(key))

    def set_locks(self, states: set[Key]) -> None:
        """Send only the lock states that have changed on the host, so as not to undo a lock that the program set."""
        self._waiting.extend(Press(state) for state in sorted(states - self._locks))
        self._locks = states

    def mouse(self, x: int, y: int, buttons: int) -> None:
        """The pointer is at this pixel."""
        if (state := MouseState(x, y, buttons)) != self._mouse:
            self._take_back_move(state)
            self._waiting.append(state)
            self._mouse = state

    def motion(self, across: int, down: int, buttons: int) -> None:
        """A captured mouse has moved by this distance."""
        if across or down or buttons != self.buttons:
            self._mouse = MouseState(0, 0, buttons, is_motion=True)
            if last := self._take_back_move(self._mouse):
                across, down = across + last.x, down + last.y
            across, down = (min(max(distance, -MOST_MICKEYS), MOST_MICKEYS) for distance in (across, down))
            self._waiting.append(MouseState(across, down, buttons, is_motion=True))

    def _take_back_move(self, state: MouseState) -> MouseState | None:
        """Remove and return the last waiting move if `state` can be merged with it. A click is never merged."""
        last = self._waiting[-1] if self._waiting else None
        button_states = [self._sent_buttons, *(each.buttons for each in self._waiting if isinstance(each, MouseState))]
        same_buttons = button_states[-2:] == [state.buttons] * 2
        if same_buttons and isinstance(last, MouseState) and last.is_motion == state.is_motion:
            self._waiting.pop()
            return last
        return None

    def release_all(self) -> None:
        for scancode in list(self._held):
            self.key_up(scancode)
        self.release_buttons()

    def release_buttons(self) -> None:
        if self._mouse.buttons:
            self._mouse = self._mouse._replace(buttons=0)
            self._waiting.append(self._mouse)

    def forget_modifiers(self) -> None:
        """Drop the undelivered presses of modifiers since the last other key: they began a chord of the window's."""
        for index in reversed(range(len(self._waiting))):
            if isinstance(event := self._waiting[index], Press) and event.key not in LOCK_STATES:
                if event.key not in MODIFIERS:
                    return
                del self._waiting[index]

    def take(self) -> Event | None:
        """Remove and return the oldest waiting event, for a caller that spaces them out itself."""
        event = self._waiting.popleft() if self._waiting else None
        if isinstance(event, MouseState):
            self._sent_buttons = event.buttons
        return event

    def deliver(self, session: Session) -> None:
        """Send the waiting events in order, stopping at one that would undo a press made in this same frame."""
        if session.frame != self._frame:
            self._frame = session.frame
            self._changed.clear()
        while self._waiting:
            event = self._waiting[0]
            if isinstance(event, MouseState):
                if event.buttons != self._sent_buttons:
                    if None in self._changed:
                        return
                    self._changed.add(None)
                    self._sent_buttons = event.buttons
            elif event.key in self._changed:
                return
            elif isinstance(event, Press):
                self._changed.add(event.key)
            session.send(self._waiting.popleft())
