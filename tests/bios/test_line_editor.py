"""DOS's line editor by itself. The keys are those of the MS-DOS User's Guide."""

import pytest

from vga.bios.console.line_editor import LineEditor

F2, F3, F4, UP = b"\0\x3c", b"\0\x3d", b"\0\x3e", b"\0\x48"


@pytest.mark.parametrize(
    ("keys", "line", "echo"),
    [
        (F2 + b"c", b"ab", b"ab"),
        (F4 + b"c" + F3, b"cd", b"cd"),
        (F2 + b"z", b"", b""),
        (F2 + UP + b"x", b"x", b"x"),  # both bytes of the arrow are dropped
        (b"\t\b", b"", b" " * 5 + b"\b \b" * 5),  # from column 3
        (b"\x01\b", b"", b"^A" + b"\b \b" * 2),
        (b"\nx\n", b"x", b"x\r\n"),
        (b"12345", b"1234", b"1234\a"),
    ],
)
def test_keys_give_a_line_and_its_echo(keys, line, echo):
    editor = LineEditor(column=3, room=4, template=b"abcd")
    assert (b"".join(map(editor.press, keys)), editor.result) == (echo, None)
    assert (editor.press(13), editor.result) == (b"\r", line)
