"""What the panels have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import pygame

from vga.debug.breakpoints.kinds import Breakpoint
from vga.debug.tracing.authors import Blame, CallSite
from vga.window import painter as theme
from vga.window.monitor import OnShow
from vga.window.painter import CELL, LINE, Box, Colour, Painter

MARGIN = 12
BUTTON_HEIGHT = 24
Action = Callable[[], Any]


class PanelPainter(Painter):
    """A painter that knows where the pointer is, and remembers what can be clicked."""

    def __init__(self, surface: pygame.Surface, scale: float, pointer: tuple[float, float] | None) -> None:
        super().__init__(surface, scale)
        self.pointer = pointer
        self.top, self.bottom = 0.0, self.height  # of the panel's own part
        self.targets: list[tuple[Box, Action]] = []

    def pointer_in(self, box: Box) -> tuple[float, float] | None:
        """Where the pointer is within a box, from 0 to 1 each way; None if it is outside."""
        if self.pointer is None or box[2] <= 0 or box[3] <= 0:
            return None
        across, down = (self.pointer[0] - box[0]) / box[2], (self.pointer[1] - box[1]) / box[3]
        return (across, down) if 0 <= across < 1 and 0 <= down < 1 else None

    def button(
        self, x: float, y: float, label: str, action: Action, chosen: bool = False, colour: Colour = theme.TEXT
    ) -> float:
        """Draw a button. Returns the x at which the next one goes."""
        box = (x, y, CELL * len(label) + 16, BUTTON_HEIGHT)
        self.fill(box, theme.ACCENT if chosen else theme.EDGE if self.pointer_in(box) else theme.RAISED)
        self.text(x + 8, y + 4, label, theme.BACKGROUND if chosen else colour)
        self.targets.append((box, action))
        return x + box[2] + 4

    def source(self, y: float, step: CallSite, lead: str = "") -> float:
        """Draw a place in the program, with the line's text under it. Returns the y below."""
        self.text(self.text(MARGIN, y, lead, theme.FAINT), y, step.source.brief, theme.ACCENT)
        self.text(MARGIN + 2 * CELL, y + LINE, step.source.text, theme.CODE)
        return y + 2 * LINE

    def author(self, y: float, blame: Blame | None, verb: str) -> float:
        """Draw who wrote something, as "VERB in frame N at ...". Returns the y below."""
        if blame is None:
            self.text(MARGIN, y, f"{verb} by a line that is not known", theme.FAINT)
            return y + LINE
        verb = blame.verb if blame.loaded_from else verb
        return self.source(y, blame, f"{verb if blame.origin_known else 'copied'} in frame {blame.frame} at ")


class Panel(ABC):
    """One tab of the inspector."""

    name: str
    breakpoint_hint = "Right-click a pixel, byte or colour to break when it is written."
    breakpoint: Breakpoint | None = None  # on whatever was under the pointer or the keyboard's cursor, when last drawn

    @abstractmethod
    def draw(self, canvas: PanelPainter, view: OnShow) -> None:
        """Draw between the canvas's `top` and `bottom`."""

    @abstractmethod
    def move(self, across: int, down: int, view: OnShow) -> None:
        """Move the keyboard's cursor, for Ctrl and an arrow."""

    def turn(self, pages: int, view: OnShow) -> None:
        """Go to another page, for the wheel or Ctrl+Tab."""
        self.move(0, pages, view)
