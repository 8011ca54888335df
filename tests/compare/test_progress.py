"""A long comparison says how far it has come."""

import vga
from stories import dot
from vga.compare import progress


def test_progress_is_shown_on_stderr(capsys, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    vga.compare(dot, dot, pictures=5)
    assert capsys.readouterr().err.startswith("vga: comparing, 0 of 5 matched so far\n")
