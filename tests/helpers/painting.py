"""Draws one panel of the inspector with no display."""

import numpy as np
import pygame

from vga.window import painter as theme
from vga.window.inspector.panel import PanelPainter
from vga.window.monitor import OnShow

LEAST_HEIGHT = 510  # of a panel, between the tabs and the footer


class Painting(PanelPainter):
    """One panel, drawn alone. It remembers each text as far as it fitted."""

    def __init__(self, panel, session, height=LEAST_HEIGHT, pointer=None):
        super().__init__(pygame.Surface((640, height), 0, 32), 1, pointer)
        self.colours, self._rows = {}, {}
        panel.draw(self, OnShow.of(session))
        self.lines = [" ".join(self._rows[y]) for y in sorted(self._rows)]
        self.words = " ".join(self.lines)

    def text(self, x, y, text, colour=theme.TEXT, right=None):
        end = super().text(x, y, text, colour, right)
        if text := theme.shortened(text, round((end - x) / theme.CELL)).strip():
            assert -4 <= y <= self.height - 12, f"{text!r} is off the panel and its margin"
            self._rows.setdefault(y, []).append(text)
            self.colours[text] = colour
        return end

    def where(self, colour):
        """Each (x, y) that has it."""
        return np.argwhere((pygame.surfarray.array3d(self.surface) == colour).all(axis=2))

    def middle_of(self, colour):
        return tuple(self.where(colour).mean(axis=0))
