"""The cursor's shape and the active page: INT 10h AH=01h and 05h."""

from vga.bios.video.card_io import CardIo
from vga.bios.video.drawing import set_cursor
from vga.bios.video.modes import Layout
from vga.card.crtc import Crtc

NO_CURSOR_EMULATION = 0x01  # of the video control byte


def set_cursor_shape(io: CardIo, start: int, end: int) -> None:
    """The data area keeps the shape as given. The CRTC gets it fitted to the font, unless emulation is off."""
    io.data.cursor_shape = start << 8 | end
    if start & 0x60:  # either bit meant "no cursor" on some 6845
        start = 0x20
    elif not io.data.video_control & NO_CURSOR_EMULATION and start | end < 0x20:
        start, end = _emulated_cursor(start, end, io.data.character_height)
    io.put_crtc(Crtc.CURSOR_START, start)
    io.put_crtc(Crtc.CURSOR_END, end)


def _emulated_cursor(start: int, end: int, height: int) -> tuple[int, int]:
    """A shape meant for the CGA's 8 lines, as one of the same kind in a taller cell. Measured on DOSBox 0.74."""
    bottom = height - 1
    if end < start:  # the CGA split such a cursor in two, and a VGA would show none
        return (end, bottom) if end else (start, end)
    if end <= 3:  # an overbar
        return start, end
    if end - start > 2:  # a block, or its lower half
        return start if start <= 2 else height // 2, bottom
    underline_end = bottom - 1 if height >= 14 else bottom
    return max(underline_end - (end - start), 0), underline_end


def select_page(io: CardIo, page: int) -> None:
    """AH=05h. A page that the mode lacks is ignored."""
    data, layout = io.data, io.mode.layout
    if page >= io.mode.pages:
        return
    data.page, data.page_start = page, page * data.page_size
    io.put_crtc_word(Crtc.START_ADDRESS, data.page_start // 2 if layout == Layout.TEXT else data.page_start)
    set_cursor(io, page, *data.cursor(page))
