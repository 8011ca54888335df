"""Whatever is printed for the user is plain text."""

import pytest

from vga.terminal import report, tell


@pytest.mark.parametrize("say", [report, tell])
def test_control_characters_are_spelled_out_and_lines_stay_lines(capsys, say):
    say("é█\x1b[2J\x9b\r\nnext\u202e")
    assert "".join(capsys.readouterr()) == "é█\\x1b[2J\\x9b\\r\nnext\\u202e\n"
