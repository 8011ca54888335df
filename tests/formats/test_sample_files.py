"""Other people's files, against answers from independent decoders. They may not be distributed with the project."""

import hashlib
import json
from pathlib import Path

import pytest

from vga.formats.palettes.palette import load_palette
from vga.formats.pictures.picture import load_picture
from vga.formats.reading import FormatError

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "samples"
if not (SAMPLES / "expected.json").exists():
    pytest.skip("../shared/samples is absent", allow_module_level=True)
EXPECTED = {"palettes": {}, "pictures": {}}
for answers in SAMPLES.rglob("expected.json"):
    for kind, files in json.loads(answers.read_text(encoding="utf-8")).items():
        EXPECTED[kind] |= {(answers.parent / name).relative_to(SAMPLES).as_posix(): files[name] for name in files}


def summary(palette):
    return palette.shape, hashlib.sha256(palette).hexdigest()


@pytest.mark.parametrize("name", EXPECTED["palettes"])
def test_palette(name):
    expected = EXPECTED["palettes"][name]
    assert summary(load_palette(SAMPLES / name)) == ((expected["entries"], 3), expected["sha256"])


@pytest.mark.parametrize("name", EXPECTED["pictures"])
def test_picture(name):
    expected = EXPECTED["pictures"][name]
    picture = load_picture(SAMPLES / name)
    assert picture.pixels.shape == (expected["height"], expected["width"])
    assert hashlib.sha256(picture.pixels).hexdigest() == expected["sha256"]
    if expected["palette"] is None:
        assert picture.palette is None
    else:
        palette = ((expected["palette"]["entries"], 3), expected["palette"]["sha256"])
        assert summary(picture.palette) == summary(load_palette(SAMPLES / name)) == palette


@pytest.mark.parametrize("name", EXPECTED["pictures"])
def test_truncated_picture_is_refused(name, tmp_path):
    data = (SAMPLES / name).read_bytes()
    for length in (10, 200, len(data) // 2, len(data) - 769, len(data) - 100, len(data) - 2):
        (tmp_path / "cut").write_bytes(data[:length])
        with pytest.raises(FormatError, match="cut: "):
            load_picture(tmp_path / "cut")
