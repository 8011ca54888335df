"""The example's own listing, which needs no NASM."""

import shutil

import numpy as np
import pytest

import vga
from support import ROOT

SOURCE = (ROOT / "examples/BALL.asm").read_text().splitlines()
SKY = next(number for number, text in enumerate(SOURCE, 1) if text.startswith(".sky")) + 1


@pytest.fixture
def ball(tmp_path):
    for path in (ROOT / "examples").glob("BALL.*"):
        shutil.copy(path, tmp_path)
    return tmp_path / "BALL.EXE"


def started(path):
    session = vga.start(vga.binary(path), trace=True)
    session.step(5)
    return session


def test_the_ball_has_its_lines_and_its_globals(ball):
    session = started(ball)
    blame = session.blame(300, 190)
    assert (blame.source.brief, blame.source.text) == (f"BALL.asm:{SKY} in start", "rep stosb")
    assert (session.variable("across"), bytes(session.variable("name"))) == (3, b"BALL.DAT\0")


def test_the_ball_never_tears(ball):
    session, sprite = started(ball), ball.with_suffix(".DAT").read_bytes()[768:]
    for _ in range(200):
        session.step()
        assert np.count_nonzero(np.asarray(session.pixels) != np.arange(200)[:, None]) == len(sprite) - sprite.count(0)


def test_once_the_source_has_changed_the_lines_are_the_listing_s_own(ball):
    ball.with_suffix(".asm").write_text("\n".join(["nop", *SOURCE]))
    blame = started(ball).blame(300, 190)
    assert (blame.file, blame.source.text.split()[-2:]) == (str(ball.with_suffix(".LST")), ["rep", "stosb"])


def test_a_listing_of_another_build_is_ignored(ball):
    ball.write_bytes(ball.read_bytes().replace(b"\x3c\xc8", b"\x3c\xc7"))  # cmp al, 200
    with pytest.warns(UserWarning, match="BALL.LST is of another build"):
        assert started(ball).blame(300, 190).line == 0
