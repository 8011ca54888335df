"""The guard on every output: where the file in its place has to stay, both are kept."""

import os
from functools import partial
from pathlib import Path

import pytest
from PIL import Image

import vga
from running import posix_only
from vga.formats.recording.player import player_html
from vga.formats.writing import Diverted, Draft
from vga.inputs import Inputs

pytestmark = pytest.mark.usefixtures("in_scratch_folder")
TITLE = Path("title.png")


def assert_both_are_kept(draft):
    draft.file.write(b"new")
    with pytest.raises(Diverted, match=r"the output is in .*a-2\.png"):
        draft.publish()
    assert (Path("a.png").read_bytes(), Path("a-2.png").read_bytes()) == (b"old", b"new")
    assert not list(Path().glob(".vga-*"))


def test_a_viewer_has_locked_the_target(monkeypatch):
    replace = Path.replace

    def replace_as_on_windows(source, target):
        if target.name == "a.png":
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_as_on_windows)
    Path("a.png").write_bytes(b"old")
    assert_both_are_kept(Draft("a.png"))


def test_the_target_has_appeared_meanwhile():
    draft = Draft("a.png")
    Path("a.png").write_bytes(b"old")
    assert_both_are_kept(draft)


@posix_only
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_the_target_is_an_input_by_another_name(link):
    Path("a.png").write_bytes(b"old")
    link("a.png", "other")
    (inputs := Inputs()).add("other")
    assert_both_are_kept(Draft("a.png", inputs))


def loads_by_a_computed_name(pc):
    vga.load_picture("TITLE.PNG".lower())


def opens_a_constant(pc):
    Image.open("title.png").close()


def has_a_helper(pc):
    opens_a_global()


def opens_a_global():
    TITLE.read_bytes()


@pytest.mark.parametrize("save", [vga.Session.screenshot, partial(vga.Session.record, frames=1)], ids=["still", "film"])
@pytest.mark.parametrize(
    "main", [loads_by_a_computed_name, opens_a_constant, has_a_helper, partial(lambda pc, art: None, art="title.png")]
)
def test_a_session_spares_what_its_program_loads(main, save):
    Image.new("P", (8, 8)).save(TITLE)
    with pytest.raises(OSError, match="is a file that the program reads"):
        save(vga.start(main), TITLE)
    assert (vga.load_picture(TITLE).pixels.shape, Path("title-2.png").exists()) == ((8, 8), True)


def test_a_test_may_read_its_screenshot_and_take_another():
    session = vga.start(lambda pc: pc.int10(ax=0x13))
    for _ in range(2):
        session.screenshot("shot.png")
        vga.load_picture("shot.png")
        session.step()
    assert list(Path().iterdir()) == [Path("shot.png")]


def test_a_large_recording_on_another_drive_is_embedded(monkeypatch):
    def relpath(path):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    monkeypatch.setattr("vga.formats.recording.player._LARGEST_EMBEDDED", 0)
    Path("a.gif").write_bytes(b"GIF")
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", relpath)
        html = player_html(Path("a.gif"))
    assert 'src="data:image/gif;base64,R0lG"' in html
