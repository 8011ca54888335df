"""What the window says over the picture."""

import textwrap

import pygame

from vga.window import painter as theme
from vga.window.commands import INSPECTOR_HELP, Command
from vga.window.painter import CELL, LINE, Colour, Painter, scale_for

_HELP_SIZE = (580, 480)


def draw_banner(surface: pygame.Surface, lines: list[tuple[str, Colour]]) -> None:
    """Draw lines of text along the bottom, on a see-through strip."""
    painter = Painter(surface, min(scale_for(*surface.get_size(), (760, 560)), 3))
    columns = max(8, int(painter.width // CELL) - 3)
    rows = [(row, colour) for text, colour in lines for row in textwrap.wrap(text, columns)]
    top = painter.height - LINE * len(rows) - 10
    surface.fill((56, 56, 64), painter.rect((0, top, painter.width, painter.height - top)), pygame.BLEND_RGB_MULT)
    for number, (row, colour) in enumerate(rows):
        painter.text(12, top + 6 + LINE * number, row, colour)


def draw_help(surface: pygame.Surface) -> None:
    scale = scale_for(0.8 * surface.get_width(), 0.8 * surface.get_height(), _HELP_SIZE)
    sheet = pygame.Surface([round(scale * side) for side in _HELP_SIZE], 0, surface)
    painter = Painter(sheet, scale)
    sheet.fill(theme.BACKGROUND)
    painter.outline((0, 0, *_HELP_SIZE), theme.EDGE)
    keys = [(command.keys, f"Ctrl+{command.chord.upper()}", command.help) for command in Command]
    y = 16
    for heading, rows in (("Keys", keys), ("In the inspector", INSPECTOR_HELP)):
        painter.text(20, y, heading, theme.ACCENT)
        y += LINE + 4
        for key, chord, meaning in rows:
            painter.text(20, y, key, theme.CHANGED)
            painter.text(160, y, chord, theme.CHANGED)
            painter.text(276, y, meaning)
            y += LINE + 1
        y += 14
    painter.text(20, y + 4, "Cmd serves for Ctrl. Every other key goes to the program.", theme.FAINT)
    if not surface.get_rect().contains(sheet.get_rect()):
        sheet = pygame.transform.smoothscale(sheet, sheet.get_rect().fit(surface.get_rect()).size)
    surface.blit(sheet, sheet.get_rect(center=surface.get_rect().center))
