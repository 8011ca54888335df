"""Where the mouse pointer is and how it looks. Each scan carries one, so all of this is small and immutable."""

from typing import NamedTuple


class GraphicsShape(NamedTuple):
    """16×16 pixels. The picture is ANDed with the screen mask, and then XORed with the cursor mask."""

    hot_x: int  # the pixel of the shape that lies at the pointer's position
    hot_y: int
    masks: bytes  # 16 little-endian words of screen mask, then 16 of cursor mask; bit 15 is leftmost


class TextShape(NamedTuple):
    """Two masks for a cell's character and attribute, or the first and last scan line of the CRTC's own cursor."""

    hardware: bool = False
    screen_mask_or_first_line: int = 0xFFFF
    cursor_mask_or_last_line: int = 0x7700


class MousePointer(NamedTuple):
    """The mouse pointer during one picture. The position is in the picture's pixels."""

    x: int
    y: int
    graphics: GraphicsShape | None  # None is the arrow
    text: TextShape
