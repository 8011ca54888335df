"""Blame, breakpoints and globals by Borland's debug information and by maps."""

import os
import random
import warnings

import pytest

import vga
from debug_files import LINES, SOURCE, debug_information, linker_map, write_draw
from dos_programs import IDLE, IRET, Label, dos, exe, hook, write


def drawn(path, **options):
    session = vga.start(vga.binary(path), trace=True, **options)
    session.step(8)
    return session


def with_map(folder, **changes):
    (folder / "DRAW.MAP").write_bytes(linker_map(**changes).encode())
    return write_draw(folder, b"")


@pytest.mark.parametrize("make", [write_draw, with_map])
def test_a_pixel_names_the_innermost_line_and_its_callers(tmp_path, make):
    blame = drawn(make(tmp_path)).blame(0, 0)
    assert (blame.file, blame.line, blame.function, blame.source.text) == (
        str(tmp_path / "draw.c"),
        6,
        "hline",
        "fill();",
    )
    assert [place.brief for place in blame.stack] == ["draw.c:13 in main", "draw.c:6 in hline"]
    assert (blame.instruction, blame.address[1]) == ("stosb byte ptr es:[di], al", 0x48)


def test_with_names_alone_it_names_the_routine_and_never_a_neighbour(tmp_path):
    session = drawn(with_map(tmp_path, lines=[]))
    named, static = session.blame(0, 0), session.blame(1, 0)
    assert (named.function, named.line, [place.function for place in named.stack[1:3]]) == (
        "fill",
        0,
        ["main", "hline"],
    )
    assert static.function == f"{static.address[0]:04X}:0050"
    with pytest.raises(TypeError, match="type of angle is not known"):
        session.variable("angle")


@pytest.mark.parametrize("name", ["D:\\OLD\\SRC\\DRAW.C", "..\\DRAW.C"])
def test_a_source_is_found_beside_the_program_whatever_disk_it_was_built_on(tmp_path, name):
    assert drawn(write_draw(tmp_path, debug_information(name))).blame(0, 0).source.text == "fill();"


def test_with_no_source_there_is_the_line_and_the_instruction(tmp_path):
    source = drawn(write_draw(tmp_path, source=None)).blame(0, 0).source
    assert (source.brief, source.text) == ("DRAW.C:6 in hline", "stosb byte ptr es:[di], al")


@pytest.mark.parametrize(
    ("make", "remark"),
    [
        (lambda folder: write_draw(folder, debug_information()[:-9]), "is damaged"),
        (lambda folder: write_draw(folder, debug_information()[:30]), "is damaged"),
        (lambda folder: write_draw(folder, debug_information(major=4)), "is of version 4.09"),
        (lambda folder: write_draw(folder, debug_information(lines=[*LINES, (3, 0x48)])), "is damaged"),
        (lambda folder: write_draw(folder, debug_information(lines=[(4, 0x10), (6, 0x12)])), "does not fit the code"),
        (lambda folder: with_map(folder, entry=2), "entry point differs"),
        (lambda folder: with_map(folder, stack=0x80), "stack is elsewhere"),
        (lambda folder: with_map(folder, lines=[(4, 0x10), (6, 0x12), (7, 0x14)]), "does not fit the code"),
        (lambda folder: write_draw(folder, source="\n" + SOURCE), "draw.c seems to have changed"),
        (
            lambda folder: write_draw(
                folder, source=SOURCE.replace("\n\n", "\nint i;\n").replace("ever. */", "*/ int j;\nint k;")
            ),
            "draw.c seems to have changed",
        ),
        (
            lambda folder: write_draw(folder, source=SOURCE.replace("fill();", "// fill();")),
            "draw.c seems to have changed",
        ),
    ],
)
def test_what_is_damaged_or_stale_gets_a_remark_and_gives_no_line(tmp_path, make, remark):
    with pytest.warns(UserWarning, match=remark) as remarks:
        assert drawn(make(tmp_path)).blame(0, 0).line == 0
    assert len(remarks) == 1


def test_a_source_that_was_saved_long_after_the_build_is_not_believed(tmp_path):
    os.utime(path := write_draw(tmp_path), (1e9, 1e9))
    with pytest.warns(UserWarning, match="have changed"):
        assert drawn(path).blame(0, 0).function == "fill"


def test_a_static_routine_takes_its_name_from_the_source_and_not_from_the_map_s_public_before_it(tmp_path):
    path = with_map(tmp_path)
    (tmp_path / "DRAW.MAP").write_text(linker_map().replace(" 0000:0020       _main", ""))
    assert [place.function for place in drawn(path).blame(0, 0).stack] == ["main", "hline"]
    (tmp_path / "draw.c").unlink()
    assert [place.function for place in drawn(path).blame(0, 0).stack] == ["?", "hline"]


@pytest.mark.parametrize("make", [write_draw, with_map])
def test_an_overlay_s_lines_are_not_given_to_what_follows_its_stub(tmp_path, make):
    path = make(tmp_path)
    path.write_bytes(path.read_bytes().replace(b"\xe8\x1d\x00", b"\xcd\x3f\x00"))
    assert vga.binary(path).prepared.table.spans == []


@pytest.mark.parametrize(("included", "has_lines"), [("X equ 1\nput macro\n stosb\nendm\n", True), (" stosb\n", False)])
def test_a_map_s_lines_of_assembly_are_not_believed_if_it_includes_code(tmp_path, included, has_lines):
    (tmp_path / "DRAW.MAP").write_text(linker_map().replace("draw.c", "draw.asm"))
    (tmp_path / "draw.asm").write_text("include more.inc\n" + " nop\n" * 20)
    (tmp_path / "more.inc").write_text(included)
    prepared = vga.binary(write_draw(tmp_path, b"")).prepared
    assert (bool(prepared.table.spans), len(prepared.doubts)) == (has_lines, not has_lines)


def test_a_size_that_may_have_lost_its_upper_bits_is_not_believed(tmp_path):
    far_off = debug_information().replace(bytes.fromhex("0500 0100 6000 0000"), bytes.fromhex("0500 0100 0000 0020"))
    with pytest.raises(TypeError, match="type of corners is not known"):
        drawn(write_draw(tmp_path, far_off)).variable("corners")


def test_a_game_s_own_map_file_is_passed_over_in_silence(tmp_path):
    (tmp_path / "DRAW.MAP").write_bytes(bytes(range(256)))
    with warnings.catch_warnings(action="error"):
        assert drawn(write_draw(tmp_path, b"")).blame(0, 0).line == 0


def test_random_damage_never_raises(tmp_path):
    rng, whole = random.Random(1), debug_information()
    for _ in range(400):
        damaged = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            damaged[rng.randrange(2, len(whole))] = rng.choice([0, 1, 4, 5, 0xFF, rng.randrange(256)])
        table = vga.binary(write_draw(tmp_path, bytes(damaged))).prepared.table
        for symbol in table.globals if table else ():
            assert not symbol.layout or symbol.layout.read(bytes(symbol.layout.size), None) is not None


def test_globals_are_read_by_type_and_in_the_past(tmp_path):
    session = vga.start(vga.binary(write_draw(tmp_path)), history=True)
    session.step(4)
    angle = session.variable("angle")
    session.step(70)  # a second has 18 or 19 of the timer's ticks
    assert -7 < angle < 0 and session.variable("ANGLE") - angle in (18, 19)  # noqa: PT018
    assert session.variable("corners") == [{"x": 1, "y": 2}, {"x": 3, "y": 4}]
    session.back(70)
    assert session.variable("angle") == angle
    with pytest.raises(KeyError, match="no global angel; is it angle"):
        session.variable("angel")


def test_a_breakpoint_holds_before_its_line_and_steps_pass_over_the_library(tmp_path):
    session = drawn(write_draw(tmp_path))
    point = session.break_at(line=("DRAW.C", 14))
    session.step(10)
    angle = session.variable("angle")
    assert (session.hit.breakpoint, session.hit.source.text) == (point, "angle++;")
    session.breakpoints.clear()
    lines = [session.step_source() or session.hit.line for _ in range(7)]
    assert (lines, session.variable("angle")) == ([15, 16, 13, 4, 6, 7, 14], angle + 1)
    session.step(10)
    assert session.hit is None


@pytest.mark.parametrize(
    ("line", "message"), [(("draw.c", 9), "nearest line that has is 10"), (("raw.c", 6), "no raw.c, but draw.c")]
)
def test_a_line_that_cannot_hit_is_refused(tmp_path, line, message):
    with pytest.raises(ValueError, match=message):
        drawn(write_draw(tmp_path)).break_at(line=line)


def test_a_program_with_no_lines_says_so(tmp_path):
    session = drawn(write_draw(tmp_path, b""))
    with pytest.raises(ValueError, match="has no lines"):
        session.break_at(line=("draw.c", 6))
    with pytest.raises(RuntimeError, match="debug information"):
        session.step_source()


def test_the_line_that_an_irq_interrupted_is_not_blamed_for_its_handler(tmp_path):
    handler = [Label("tick"), "06 6800A0 07 26C6060A0001 07", IRET]  # es:10 = 1
    write(tmp_path, "TSR.COM", hook(0x1C, "tick"), dos(ax=0x3100, dx=0x20), handler, Label("old tick"))
    write_draw(tmp_path)
    (tmp_path / "GO.BAT").write_text("TSR\nDRAW\n")
    blame = drawn(tmp_path / "GO.BAT").blame(10, 0)
    assert (blame.line, blame.stack[-2].function) == (0, "main")


def test_a_program_that_is_loaded_over_another_takes_neither_its_lines_nor_its_blame(tmp_path):
    path = write_draw(tmp_path)
    ending = path.read_bytes().replace(bytes.fromhex("2EFF066000"), bytes.fromhex("B8004CCD21"))
    path.write_bytes(ending)
    other = ending[32 : 32 + 0x70].replace(bytes.fromhex("B81300CD10"), b"\x90" * 5).replace(b"\x31\xff", b"\x89\xcf")
    (tmp_path / "NEXT.EXE").write_bytes(exe(other, least=0x20, stack=(7, 0x100)))  # it draws at CX, which is 255
    write(tmp_path, "WAIT.COM", IDLE)
    (tmp_path / "GO.BAT").write_text("@DRAW\n@NEXT\n@WAIT\n")
    session = drawn(tmp_path / "GO.BAT")
    first, second = session.blame(0, 0), session.blame(255, 0)
    assert (first.line, second.line, first.address) == (6, 0, second.address)
