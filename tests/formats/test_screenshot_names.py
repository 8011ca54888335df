"""The names of screenshots."""

from programs import chap3c
from support import shown
from vga.formats.pictures.png import save_png_under_new_name


def test_screenshots_never_overwrite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cube-00007.png").write_text("mine")
    still = shown(chap3c.main).moment.picture.still
    assert [save_png_under_new_name("cube", 7, still).name for _ in range(2)] == [
        "cube-00007-2.png",
        "cube-00007-3.png",
    ]
    assert (tmp_path / "cube-00007.png").read_text() == "mine"
