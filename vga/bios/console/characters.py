"""The control codes, and DOS's count of the column that output has reached."""

CTRL_C, BELL, BACKSPACE, TAB, LINE_FEED, RETURN, END_OF_FILE, ESCAPE, DELETE = 3, 7, 8, 9, 10, 13, 26, 27, 0x7F


def expand_tabs(data: bytes, column: int) -> tuple[bytes, int]:
    """The data with each tab as spaces up to a multiple of 8, and the column after it, which wraps at 256."""
    text = bytearray()
    for code in data:
        for sent in b" " * (8 - column % 8) if code == TAB else (code,):
            step = (sent >= 0x20 and sent != DELETE) - (sent == BACKSPACE)
            column = 0 if sent == RETURN else column + step & 0xFF
            text.append(sent)
    return bytes(text), column
