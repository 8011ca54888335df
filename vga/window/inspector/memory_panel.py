"""Video memory and the buffers, as they are now."""

from functools import partial

import numpy as np

from vga.arrays import Bytes
from vga.debug.panels.memory import Mask, MemoryView, memory_view, view_names
from vga.window import painter as theme
from vga.window.inspector.panel import BUTTON_HEIGHT, MARGIN, Panel, PanelPainter
from vga.window.monitor import OnShow
from vga.window.painter import LINE, Box

_GAP, _DETAILS, _MOST_COLUMNS, _BUFFER_BUTTONS = 8, 4 * LINE + 8, 8, 4
_NEWER = np.array((255, 64, 200), np.uint8)


class MemoryPanel(Panel):
    name = "Memory"

    def __init__(self) -> None:
        self.chosen = "Pages"
        self._cursor: tuple[int, int] | None = None

    def turn(self, pages: int, view: OnShow) -> None:
        names = view_names(view.moment)
        self._choose(names[(names.index(self.chosen) + pages) % len(names)] if self.chosen in names else "Pages")

    def move(self, across: int, down: int, view: OnShow) -> None:
        x, y = self._cursor or (0, 0)
        self._cursor = x + across, y + down

    def draw(self, canvas: PanelPainter, view: OnShow) -> None:
        names = view_names(view.moment)
        chosen = self.chosen if self.chosen in names else "Pages"
        self._draw_buttons(canvas, names, chosen)
        memory = memory_view(view.moment, view.picture, chosen)
        top = canvas.top + BUTTON_HEIGHT + MARGIN
        height, width = memory.pixels.shape
        zoom, rows = _layout(memory, canvas.width - 2 * MARGIN, canvas.bottom - top - _DETAILS)
        if self._cursor:
            self._cursor = min(max(self._cursor[0], 0), width - 1), min(max(self._cursor[1], 0), height - 1)
        spot = self._cursor
        for column, first in enumerate(range(0, height, rows)):
            end = min(first + rows, height)
            box = (MARGIN + column * (width * zoom + _GAP), top, width * zoom, (end - first) * zoom)
            canvas.image(box, _coloured(memory, first, end, max(1, int(1 / (zoom * canvas.scale)))))
            canvas.outline((box[0] - 1, box[1] - 1, box[2] + 2, box[3] + 2), theme.EDGE)
            if memory.displayed is not None:
                _outline(canvas, box, memory.displayed, first / height, end / height)
            if pointer := canvas.pointer_in(box):
                spot, self._cursor = (int(pointer[0] * width), first + int(pointer[1] * (end - first))), None
            elif self._cursor and first <= self._cursor[1] < end:
                x, y = self._cursor
                canvas.outline((box[0] + x * zoom - 4, top + (y - first) * zoom - 4, 9, 9), theme.CHANGED)
        self._draw_details(canvas, memory, spot, top + rows * zoom + 8)

    def _choose(self, name: str) -> None:
        self.chosen, self._cursor = name, None

    def _draw_buttons(self, canvas: PanelPainter, names: list[str], chosen: str) -> None:
        buffers = names[5:]
        first = max(0, buffers.index(chosen) - _BUFFER_BUTTONS + 2) if chosen in buffers else 0
        x, kind = float(MARGIN), ""
        for name in names[:5] + buffers[first : first + _BUFFER_BUTTONS]:
            label = name.split()[-1] if name.split()[0] == kind else name
            x += 8 if kind and label == name else 0
            x = canvas.button(x, canvas.top, label, partial(self._choose, name), name == chosen)
            kind = name.split()[0]

    def _draw_details(self, canvas: PanelPainter, memory: MemoryView, spot: tuple[int, int] | None, y: float) -> None:
        x = float(MARGIN)
        if memory.displayed is not None:
            canvas.outline((x, y + 3, 14, 10), theme.ACCENT)
            x = canvas.text(x + 20, y, "displayed;", theme.FAINT) + 8
        if memory.newer is not None and memory.newer.any():
            canvas.fill((x, y + 3, 14, 10), tuple(_NEWER))
            x += 20
        canvas.text(x, y, memory.caption, theme.FAINT)
        place = memory.place(*spot) if spot else None
        self.breakpoint = place and place.breakpoint
        if place:
            canvas.text(MARGIN, y + LINE + 4, place.description)
            canvas.author(y + 2 * LINE + 4, place.blame, "written")
        else:
            canvas.text(MARGIN, y + LINE + 4, "Point at a byte to see who wrote it.", theme.FAINT)


def _layout(memory: MemoryView, room_across: float, room_down: float) -> tuple[float, int]:
    """The largest zoom, and the rows in a column: tall memory is cut into columns side by side."""
    (height, width), page, choices = memory.pixels.shape, memory.page_rows, []
    for columns in range(1, _MOST_COLUMNS + 1):
        rows = min(height, -(-height // (columns * page)) * page)
        zoom = min((room_across - _GAP * (columns - 1)) / (columns * width), room_down / rows, 16)
        choices.append((zoom / 1.1**columns, zoom, rows))  # each further column must gain a tenth in zoom
    return max(choices)[1:]


def _coloured(memory: MemoryView, first: int, end: int, step: int) -> Bytes:
    """The colours of rows `first` to `end`, tinted where memory is newer. Only every `step`th pixel is taken."""
    rgb = memory.colours.rgb_of(memory.pixels[first:end:step, ::step])
    if memory.newer is not None and memory.newer.any():
        (height, width), (rows, columns) = memory.pixels.shape, memory.newer.shape
        down, across = np.arange(first, end, step) * rows // height, np.arange(0, width, step) * columns // width
        newer = memory.newer[down][:, across]
        rgb[newer] = rgb[newer] // 2 + _NEWER // 2
    return rgb


def _outline(canvas: PanelPainter, box: Box, mask: Mask, top: float, bottom: float) -> None:
    """Outline where the mask is true. `box` shows its rows from `top` to `bottom`, as fractions of its height."""
    part = np.pad(mask[int(top * len(mask)) : max(int(top * len(mask)) + 1, round(bottom * len(mask)))], 1)
    across, down = box[2] / mask.shape[1], box[3] / (len(part) - 2)
    left, upper = box[0] - 1, box[1] - 1
    for row, first, end in _stretches(part[1:] != part[:-1]):
        canvas.fill((left + (first - 1) * across, upper + row * down, (end - first) * across + 2, 2), theme.ACCENT)
    for column, first, end in _stretches((part[:, 1:] != part[:, :-1]).T):
        canvas.fill((left + column * across, upper + (first - 1) * down, 2, (end - first) * down + 2), theme.ACCENT)


def _stretches(edges: Mask) -> list[tuple[int, int, int]]:
    """(row, first, end) of each stretch of true items. Every row begins and ends false."""
    rows, changes = np.nonzero(edges[:, 1:] != edges[:, :-1])
    return list(zip(rows[::2].tolist(), (changes[::2] + 1).tolist(), (changes[1::2] + 1).tolist(), strict=True))
