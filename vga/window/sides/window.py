"""The loop of the window that shows a comparison's difference, and its keys."""

from functools import partial
from pathlib import Path

import pygame

from vga.compare.result import Comparison
from vga.formats.pictures.png import save_png_under_new_name
from vga.terminal import tell
from vga.window.commands import Command, command_for, is_chord
from vga.window.host_keys import pc_key
from vga.window.host_window import HostWindow, default_scale
from vga.window.inspector.frame import ARROWS, CHORDS, LEAST_WINDOW, SIZE, size_with_inspector
from vga.window.inspector.panel import PanelPainter
from vga.window.sides.board import Board, Button
from vga.window.sides.inspector import SideInspector
from vga.window.sides.selection import Selection

_WAIT_MILLISECONDS = 100  # Python sees Ctrl+C only between waits
_REPEAT_MILLISECONDS = (350, 33)  # a held key's delay, and its period
_REPEATING = {*ARROWS, "n"}
_BOARD_UNIT = (400, 240)  # the least room for two pictures, which is enlarged to suit the desktop
_NOTHING_RUNS = "Both sides are frozen, so nothing runs or steps here. Run one alone to step it."
_ANSWERS = {
    Command.HELP: "The keys are on the buttons below, and at the foot of the inspector.",
    Command.INSPECT: "The inspector stays open here: Tab moves it to the other side.",
}


class SidesWindow:
    """The comparison must have a difference. `names` are the original's and the port's, for the labels."""

    def __init__(self, comparison: Comparison, names: tuple[str, str]) -> None:
        if not comparison.difference:
            raise ValueError("there is no difference to show")
        self._names, self.selection = names, Selection(comparison.difference)
        self.board = Board(comparison, self.selection, names)
        self.inspector = SideInspector(self.selection, self.board.monitors, self._say)
        self.closed = False
        self._pointer: tuple[int, int] | None = None
        self._keys_down: set[int] = set()
        width, height = (side * default_scale((320, 240)) for side in _BOARD_UNIT)
        self.host_window = HostWindow(names[1], LEAST_WINDOW)
        self.host_window.set_least_size(LEAST_WINDOW)
        self.host_window.resize(*size_with_inspector(width, height))
        pygame.key.set_repeat(*_REPEAT_MILLISECONDS)

    def run(self) -> None:
        """Until the window is closed."""
        self.draw()
        while not self.closed:
            if (first := pygame.event.wait(_WAIT_MILLISECONDS)).type != pygame.NOEVENT:
                for event in [first, *pygame.event.get()]:
                    self.handle(event)
                self.draw()

    def close(self) -> None:
        self.host_window.close()

    def draw(self) -> None:
        surface, inspector, selection = self.host_window.surface, self.inspector, self.selection
        inspector.refresh(surface, inspector.view, paused=True)
        inspector_width = inspector.width_in(surface)
        scale = inspector_width / SIZE[0]
        left = surface.subsurface(0, 0, max(1, surface.get_width() - inspector_width), surface.get_height())
        pointer = self._pointer and (self._pointer[0] / scale, self._pointer[1] / scale)
        self.board.draw(PanelPainter(left, scale, pointer), self._buttons(), inspector.lit_entry)
        inspector.draw_panel(surface)
        self.host_window.show()
        pixel = selection.pixel_in(selection.side)
        subject = f"the {selection.side.name}" + f" at {pixel}" * bool(pixel)
        self.host_window.set_title(f"{' and '.join(self._names)} - picture {selection.difference.picture} - {subject}")

    def handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.closed = True
        elif event.type == pygame.KEYDOWN:
            self._key_down(event)
        elif event.type == pygame.KEYUP:
            self._keys_down.discard(event.scancode)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._keys_down.clear()
        elif event.type == pygame.WINDOWLEAVE:
            self._hover(None)
        elif event.type == pygame.MOUSEMOTION:
            self._hover(position := self.host_window.to_pixels(event.pos))
            if event.buttons[0] and self.board.picture_at(position) == self.selection.number:
                self.selection.select(*self.board.monitors[self.selection.number].pixel_at(position))
        elif event.type == pygame.MOUSEBUTTONDOWN:
            self._click(self.host_window.to_pixels(event.pos), event.button)

    def _buttons(self, shift: bool = False) -> list[Button]:
        """Each label begins with the key that does the same."""
        board = self.board
        return [
            ("Tab: other side", self._other_side, False),
            ("Space: flip", self._flip, board.is_flipping),
            ("S: side by side", self._side_by_side, not board.is_flipping),
            ("D: difference", self._toggle_difference, board.shows_difference),
            ("N: next that differs", partial(self._go_to_difference, -1 if shift else 1), False),
            ("Home: first", partial(self._go_to_difference, None), False),
        ]

    def _key_down(self, event: pygame.Event) -> None:
        name = key.name if (key := pc_key(event)) else ""
        if event.scancode in self._keys_down and name not in _REPEATING:
            return
        self._keys_down.add(event.scancode)
        self.board.notice = ""
        inspector, shift = self.inspector, bool(event.mod & pygame.KMOD_SHIFT)
        actions = {label.partition(":")[0].lower(): action for label, action, _ in self._buttons(shift)}
        if command := command_for(event.key, name, event.mod):
            self._obey(command)
        elif is_chord(event.mod):
            if name in CHORDS:
                inspector.chord(name, shift, inspector.view, paused=True)
        elif event.mod & pygame.KMOD_ALT:
            return  # the desktop's own shortcuts
        elif name in ARROWS:
            inspector.show_selection()
            inspector.chord(name, shift, inspector.view, paused=True)
        elif name == "escape":
            self.closed = True
        elif name in actions:
            actions[name]()

    def _hover(self, position: tuple[int, int] | None) -> None:
        self._pointer = position
        self.inspector.hover(position)

    def _click(self, position: tuple[int, int], button: int) -> None:
        board, inspector = self.board, self.inspector
        board.notice = ""
        if button in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT):
            for number in (board.picture_at(position), board.card_at(position)):
                if number is not None:
                    inspector.choose_side(number)
        self._hover(position)
        if button == pygame.BUTTON_LEFT and (action := board.button_at(position)):
            action()
        else:
            inspector.click(button, inspector.view, paused=True)

    def _obey(self, command: Command) -> None:
        if command is Command.FULLSCREEN:
            self.host_window.toggle_fullscreen()
        elif command is Command.SCREENSHOT:
            self._save_picture()
        else:
            self._say(_ANSWERS.get(command, _NOTHING_RUNS))

    def _save_picture(self) -> None:
        selection = self.selection
        name = f"{Path(self._names[selection.number]).stem}-{selection.side.name}"
        picture, _ = selection.located(selection.side, 0)
        try:
            self._say(f"Saved {save_png_under_new_name(name, selection.difference.picture, picture.still)}")
        except OSError as error:
            self._say(f"Could not save a screenshot: {error}")
        tell(self.board.notice)

    def _say(self, text: str) -> None:
        self.board.notice = text

    def _other_side(self) -> None:
        self.inspector.choose_side(1 - self.selection.number)

    def _flip(self) -> None:
        self.board.is_flipping = True
        self._other_side()

    def _side_by_side(self) -> None:
        self.board.is_flipping = False

    def _toggle_difference(self) -> None:
        self.board.shows_difference = not self.board.shows_difference
        self.inspector.show_selection()  # the Palette panel would light its entry instead

    def _go_to_difference(self, direction: int | None) -> None:
        """To the next differing pixel in that direction or, with None, to the first."""
        if not self.selection.difference.count:
            self._say("No pixel differs.")
            return
        if direction is None:
            self.selection.go_to_first()
        else:
            self.selection.go_on(direction)
        self.inspector.show_selection()
