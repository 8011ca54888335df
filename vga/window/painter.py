"""Text and boxes for the inspector and overlays, in units that scale with the screen. The font is the card's 8×16."""

import textwrap
from functools import lru_cache

import numpy as np
import pygame

from vga.arrays import Bytes
from vga.bios.video.rom import rom_font
from vga.codepage import encode

Colour = tuple[int, int, int]
Box = tuple[float, float, float, float]

CELL, LINE = 8, 18  # a character's width, and the distance between lines
BACKGROUND, STRIPE, RAISED, EDGE = (22, 24, 30), (29, 32, 40), (42, 46, 58), (66, 72, 88)
TEXT, FAINT, ACCENT = (222, 226, 234), (146, 154, 172), (108, 190, 255)
CHANGED, WARNING, CODE = (255, 206, 84), (255, 112, 104), (156, 226, 150)
DIFFERENT = (255, 40, 160)  # as in a saved difference


@lru_cache(4)
def _glyphs(width: int) -> Bytes:
    """How much of each screen pixel each glyph covers, at this cell width."""
    dots = np.unpackbits(np.frombuffer(rom_font(16), np.uint8)).reshape(256, 16, 8)
    fine = dots.repeat(width, axis=1).repeat(width, axis=2).reshape(256, 2 * width, 8, width, 8)
    return np.asarray(fine.sum(axis=(2, 4), dtype=np.uint16) * 255 // 64, np.uint8)


@lru_cache(1024)
def _lettering(text: str, colour: Colour, width: int) -> pygame.Surface:
    cover = _glyphs(width)[list(encode(text.replace("×", "x")))].transpose(0, 2, 1).reshape(-1, 2 * width)
    surface = pygame.Surface(cover.shape, pygame.SRCALPHA)
    surface.fill(colour)
    pygame.surfarray.pixels_alpha(surface)[:] = cover
    return surface


def scale_for(width: float, height: float, needed: tuple[int, int]) -> float:
    """The scale at which `needed` units fit an area. It goes in quarters, so that a character is whole pixels wide."""
    return max(0.75, int(4 * min(width / needed[0], height / needed[1])) / 4)


def shortened(text: str, columns: int) -> str:
    return text if len(text) <= columns else text[: max(columns - 3, 0)] + "..."


class Painter:
    """Draws on a surface in units of `scale` pixels."""

    def __init__(self, surface: pygame.Surface, scale: float) -> None:
        self.surface, self.scale = surface, scale
        self.width, self.height = surface.get_width() / scale, surface.get_height() / scale

    def rect(self, box: Box) -> pygame.Rect:
        x, y, width, height = box
        left, top = round(x * self.scale), round(y * self.scale)
        return pygame.Rect(left, top, round((x + width) * self.scale) - left, round((y + height) * self.scale) - top)

    def fill(self, box: Box, colour: Colour) -> None:
        self.surface.fill(colour, self.rect(box))

    def tint(self, box: Box, colour: Colour) -> None:
        """Colour a box, letting what is underneath show through."""
        self.surface.fill([2 * gun // 5 for gun in colour], self.rect(box), pygame.BLEND_RGB_ADD)

    def outline(self, box: Box, colour: Colour, thickness: int = 1) -> None:
        pygame.draw.rect(self.surface, colour, self.rect(box), max(1, round(thickness * self.scale)))

    def text(self, x: float, y: float, text: str, colour: Colour = TEXT, right: float | None = None) -> float:
        """Draw one line, cut short at `right` or near the edge. Returns the x at which it ends."""
        text = shortened(text, int(((right or self.width - CELL) - x) // CELL))
        if text:
            self.surface.blit(_lettering(text, colour, round(CELL * self.scale)), self.rect((x, y, 0, 0)))
        return x + CELL * len(text)

    def label(self, x: float, y: float, text: str) -> None:
        """Text that can be read over anything."""
        self.fill((x, y, CELL * len(text) + 8, LINE), BACKGROUND)
        self.text(x + 4, y + 1, text)

    def wrapped(self, x: float, text: str) -> list[str]:
        """The lines of a paragraph that starts at x."""
        return textwrap.wrap(text, max(8, int((self.width - x) // CELL) - 2))

    def paragraph(self, x: float, y: float, text: str, colour: Colour = TEXT) -> float:
        """Draw wrapped text. Returns the y below it."""
        for line in self.wrapped(x, text):
            self.text(x, y, line, colour)
            y += LINE
        return y

    def image(self, box: Box, rgb: Bytes) -> None:
        rect = self.rect(box)
        if rect.width > 0 and rect.height > 0:
            source = pygame.image.frombuffer(rgb.tobytes(), rgb.shape[1::-1], "RGB")
            shrinks = rect.width < source.get_width() or rect.height < source.get_height()
            scale = pygame.transform.smoothscale if shrinks else pygame.transform.scale
            self.surface.blit(scale(source, rect.size), rect)
