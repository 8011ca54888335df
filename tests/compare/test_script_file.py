"""A comparison's saved input."""

import pytest

from support import DATA
from vga.compare.script import script_of
from vga.compare.script_file import load_script, write_script
from vga.formats.input_log import load_input_log
from vga.formats.reading import FormatError
from vga.inputs import Inputs

STORED = DATA / "compare-input-version-1.txt"
START = "vga-sandbox compare-input 1\npictures 5\n"


def test_version_1_opens_with_keys_and_mouse_in_its_order():
    script, pictures = load_script(STORED)
    assert pictures == 12
    assert [(cue.after, cue.name, cue.is_tap) for cue in script.cues] == [
        (1, "space", True),
        (3, "+left", False),
        (3, "mouse 10 20 1", False),
        (3, "-left", False),
        (7, "-", True),
        (7, "mouse 10 20 0", False),
    ]


def test_a_file_from_a_windows_editor_is_the_same(tmp_path):
    text = STORED.read_text().upper().replace(" ", " \t").replace("\n", " \r\n\r\n")
    (tmp_path / "input").write_bytes(text.encode("utf-8-sig"))
    assert load_script(tmp_path / "input") == load_script(STORED)


def test_only_the_cues_that_were_given_are_saved_and_by_names_that_load(tmp_path):
    script = script_of([(1, " "), (1, "+Page Up"), (2, "--"), (9, "a")], [(1, 3, 4, 5)])
    script.given = 4
    with (tmp_path / "input").open("wb") as file:
        write_script(file, script, 5)
    assert (tmp_path / "input").read_text() == START + "1 space\n1 +pageup\n1 mouse 3 4 5\n2 --\n"
    assert [cue.event for cue in load_script(tmp_path / "input")[0].cues] == [cue.event for cue in script.cues[:4]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not a comparison's saved input"),
        ("vga-sandbox compare-input 2", "needs a newer vga-sandbox"),
        ("vga-sandbox compare-input 1", "ends before its 'pictures' line"),
        ("vga-sandbox compare-input 1\n1 a", "line 2: expected 'pictures N'"),
        ("vga-sandbox compare-input 1\npictures 0", "line 2: there must be at least one"),
        (START + "pictures 6", "line 3: there may be only one"),
        (START + "\n1 lefy", "line 4: there is no key 'lefy'; try 'left'"),
        (START + "1 mouse 2 3", "line 3: expected a picture's number and then"),
        (START + "1 mouse 2 3 8", "line 3: buttons is a sum"),
        (START + "1.5 a", "line 3: '1.5' is not a whole number"),
        (START + "2 a\n1 b", "line 4: picture 1 comes after picture 2"),
    ],
)
def test_an_error_names_the_file_and_the_line(tmp_path, text, words):
    (tmp_path / "mine.txt").write_text(text)
    with pytest.raises(FormatError, match=rf"mine\.txt.*{words}"):
        load_script(tmp_path / "mine.txt")


def test_each_kind_of_saved_input_is_told_from_the_other():
    with pytest.raises(FormatError, match="this is the input log of a single run"):
        load_script(DATA / "input-version-1.log")
    with pytest.raises(FormatError, match="this is a comparison's saved input"):
        load_input_log(STORED)


def test_a_replayed_file_is_one_that_no_output_may_replace(tmp_path):
    (tmp_path / "input").write_text(START)
    load_script(tmp_path / "input")
    assert tmp_path / "input" in Inputs()
