"""Beside the inspector: the verdict, the pictures, what each side has at the selected pixel, and the keys."""

import pygame

from vga.compare.difference import Side
from vga.compare.result import Comparison
from vga.window import painter as theme
from vga.window.inspector.panel import BUTTON_HEIGHT, MARGIN, Action, PanelPainter
from vga.window.monitor import Monitor, OnShow
from vga.window.painter import CELL, LINE, Box
from vga.window.scaling import fitted
from vga.window.sides.selection import Selection

Button = tuple[str, Action, bool]  # its label, what it does, and whether it is lit
_CARD = BUTTON_HEIGHT + 3 * LINE + 16  # the height of a card: the box that describes one side's pixel
_LEAST_CARD_WIDTH = 48 * CELL  # narrower cards would cut their words short, so they go one above the other
_HINT = "Click or drag in either picture to inspect a pixel on that side. Arrows move it. Esc closes."


class Board:
    """`names` are the two programs' own, for the labels."""

    def __init__(self, comparison: Comparison, selection: Selection, names: tuple[str, str]) -> None:
        self._selection, self._names = selection, names
        verdict, *details = str(comparison).splitlines()
        self._verdict = verdict[0].upper() + verdict[1:]
        self._verdict_colour = theme.WARNING if comparison.same is False else theme.CHANGED
        self._summary = details[0][0].upper() + details[0][1:] if details else "No pixel differs"
        self.monitors = [Monitor(square_pixels=False) for _ in selection.sides]
        self.is_flipping = False  # only the chosen side is shown, in the place of both
        self.shows_difference = False
        self.notice = ""
        self._cards: list[pygame.Rect] = []
        self._buttons: list[tuple[pygame.Rect, Action]] = []

    def picture_at(self, position: tuple[int, int]) -> int | None:
        """The number of the side whose picture is there."""
        return next((number for number in self._shown if self.monitors[number].rect.collidepoint(position)), None)

    def card_at(self, position: tuple[int, int]) -> int | None:
        return next((number for number, card in enumerate(self._cards) if card.collidepoint(position)), None)

    def button_at(self, position: tuple[int, int]) -> Action | None:
        return next((action for rect, action in self._buttons if rect.collidepoint(position)), None)

    def draw(self, canvas: PanelPainter, buttons: list[Button], lit_entry: int | None) -> None:
        canvas.surface.fill(theme.BACKGROUND)
        top = canvas.paragraph(MARGIN, MARGIN, self._verdict, self._verdict_colour)
        top = canvas.paragraph(MARGIN, top, self._summary) + MARGIN
        hint_rows = max(len(canvas.wrapped(MARGIN, words)) for words in (_HINT, self.notice))
        bottom = self._draw_buttons(canvas, buttons) - hint_rows * LINE - MARGIN
        canvas.paragraph(MARGIN, bottom + 6, self.notice or _HINT, theme.CHANGED if self.notice else theme.FAINT)

        whole = canvas.width - 2 * MARGIN
        column = (whole - MARGIN) / 2
        are_stacked = column < _LEAST_CARD_WIDTH and bottom - top > 3.5 * _CARD
        are_named = are_stacked or self.is_flipping  # otherwise each picture has its card right under it
        top += LINE * are_named
        room = max(1, bottom - top - (1 + are_stacked) * (_CARD + MARGIN))
        width = whole if self.is_flipping else column
        height = min(room, width * 3 / 4)
        top += (room - height) // 2
        for place, number in enumerate(self._shown):
            left, name = MARGIN + place * (column + MARGIN), self._selection.sides[number].name.capitalize()
            if are_named:
                colour = theme.ACCENT if number == self._selection.number else theme.FAINT
                canvas.text(left + (width - CELL * len(name)) // 2, top - LINE - 4, name, colour)
            self._draw_picture(canvas, number, (left, top, width, height), lit_entry)
        top += height + MARGIN
        across, down, width = (0, _CARD + MARGIN, whole) if are_stacked else (column + MARGIN, 0, column)
        self._cards = [canvas.rect((MARGIN + number * across, top + number * down, width, _CARD)) for number in (0, 1)]
        for number, card in enumerate(self._cards):
            if (visible := card.clip(canvas.surface.get_rect())).height:
                self._draw_card(PanelPainter(canvas.surface.subsurface(visible), canvas.scale, None), number)

    @property
    def _shown(self) -> list[int]:
        return [self._selection.number] if self.is_flipping else [0, 1]

    def _draw_buttons(self, canvas: PanelPainter, buttons: list[Button]) -> float:
        """Along the bottom, in as many rows as they need. Returns the y of their top."""
        rows: list[list[Button]] = [[]]
        for button in buttons:
            if sum(CELL * len(label) + 20 for label, _, _ in [*rows[-1], button]) > canvas.width - 2 * MARGIN:
                rows.append([])
            rows[-1].append(button)
        top = canvas.height - len(rows) * (BUTTON_HEIGHT + 4) - 8
        for number, row in enumerate(rows):
            x = float(MARGIN)
            for label, action, is_lit in row:
                x = canvas.button(x, top + number * (BUTTON_HEIGHT + 4), label, action, is_lit)
        self._buttons = [(canvas.rect(box), action) for box, action in canvas.targets]
        return top

    def _draw_picture(self, canvas: PanelPainter, number: int, box: Box, lit_entry: int | None) -> None:
        selection, monitor = self._selection, self.monitors[number]
        side, rect = selection.sides[number], fitted((4, 3), canvas.rect(box))
        if not canvas.surface.get_rect().contains(rect):  # the window is too small for more than the words
            return
        is_chosen, edge = number == selection.number, round(3 * canvas.scale)
        canvas.surface.fill(theme.ACCENT if is_chosen else theme.RAISED, rect.inflate(2 * edge, 2 * edge))
        differing = selection.masks[number] if self.shows_difference else None
        monitor.draw(canvas.surface.subsurface(rect), OnShow(side.moment), lit_entry, differing=differing)
        monitor.rect.move_ip(rect.topleft)  # clicks come in the window's coordinates
        if pixel := selection.pixel_in(side):
            monitor.mark(canvas.surface, *pixel, theme.CHANGED)

    def _draw_card(self, canvas: PanelPainter, number: int) -> None:
        selection = self._selection
        side, is_chosen = selection.sides[number], number == selection.number
        canvas.surface.fill(theme.STRIPE)
        canvas.fill((0, 0, canvas.width, BUTTON_HEIGHT), theme.ACCENT if is_chosen else theme.RAISED)
        mode = "mode {:02X}h {}×{}".format(side.moment.mode, *side.view.scan.size)
        label = f"{side.name.capitalize()}: {self._names[number]}, {mode}" + ", ended" * side.moment.finished
        canvas.text(MARGIN, 4, label, theme.BACKGROUND if is_chosen else theme.TEXT)
        self._draw_pixel(canvas, side, BUTTON_HEIGHT + 6)

    def _draw_pixel(self, canvas: PanelPainter, side: Side, y: float) -> None:
        selection = self._selection
        if not (selection.place and (pixel := selection.pixel_in(side))):
            canvas.text(MARGIN, y, "It has no pixel there." if selection.place else "No pixel is chosen.", theme.FAINT)
            return
        x, line = selection.place
        picture, row = selection.located(side, line)
        canvas.fill((MARGIN, y, 16, 16), tuple(picture.rgb[row, x]))
        canvas.outline((MARGIN, y, 16, 16), theme.FAINT)
        end = canvas.text(MARGIN + 3 * CELL, y, f"{pixel}{f' line {line}' * selection.by_line}", theme.CHANGED)
        end = canvas.text(end + CELL, y, side.value_at(x, line))
        verdict, colour = ("differs", theme.DIFFERENT) if selection.differs else ("same", theme.CODE)
        canvas.text(end + CELL, y, verdict, colour)
        if selection.only_colour_differs:
            canvas.author(y + LINE + 4, side.who_coloured(x, line), "colour set")
        else:
            canvas.author(y + LINE + 4, side.blame_at(x, line), "drawn")
