"""An exit is an exit, and one closing line names what the program asked for and did not get."""

import re

import pytest

import vga
from dos_programs import IDLE, call, data, dos, leave, mov, run_child, say, started, write
from running import headless


@pytest.fixture
def told(tmp_path, capsys):
    """The exit code of a program, and the lines that the command line prints."""

    def run(*parts, name="T.COM"):
        code = headless(vga.binary(write(tmp_path, name, *parts)), "--frames", 4)
        return code, [line for line in capsys.readouterr().err.splitlines() if not line.startswith("vga:")]

    return run


def opening(*paths):
    """Calls, and then the names that they need, to be put after the program's end."""
    return [dos(ax=0x3D00, dx=path) for path in paths], [data(path, path.encode() + b"\0") for path in paths]


@pytest.mark.parametrize(("ending", "code"), [(leave(3), 3), ([say("no PIC.PCX"), leave()], 0)])
def test_an_exit_after_a_missing_file_is_an_exit(tmp_path, told, ending, code):
    calls, names = opening("art\\pic.pcx")
    assert started(tmp_path, calls, ending, names).exit_code == code
    exit_code, lines = told(calls, ending, names)
    assert (exit_code, lines[-1]) == (code, "T: It could not find ART\\PIC.PCX. It sees only its own folder, as C:\\.")


def test_a_fault_names_the_missing_file_too(tmp_path):
    calls, names = opening("pic.pcx")
    with pytest.raises(vga.BinaryError, match=r"could not find PIC\.PCX"):
        started(tmp_path, calls, "0F0B", names)


@pytest.mark.parametrize(
    ("paths", "blamed"),
    [
        (("\\OLD\\CARD.BGI", "card.bgi"), []),
        (("A:CARD.BGI", "CARD.BGI"), []),
        (("CARD.BGI", "LEVEL2\\CARD.BGI"), ["LEVEL2\\CARD.BGI"]),
        (("CARD.CHR", "CARD.BGI"), ["CARD.CHR"]),
        (("OLD\\CARD.BGI", "NEW\\CARD.BGI"), ["OLD\\CARD.BGI, NEW\\CARD.BGI"]),
    ],
)
def test_a_file_that_is_found_at_the_second_try_is_not_blamed(tmp_path, told, paths, blamed):
    (tmp_path / "CARD.BGI").touch()
    calls, names = opening(*paths)
    code, lines = told(calls, leave(1), names)
    assert (code, re.findall(r"could not find (.*)\. (?:It|--tools)", lines[-1])) == (1, blamed)


def test_nor_is_a_program_that_is_found_under_its_other_extension(tmp_path, told):
    write(tmp_path, "KID.EXE", leave())
    names = data("com", b"KID.COM\0"), data("exe", b"KID.EXE\0")
    assert told(run_child("com"), run_child("exe"), leave(), *names) == (0, [])


@pytest.mark.parametrize("ending", [leave(), IDLE], ids=["ends", "waits"])
@pytest.mark.parametrize(
    ("probe", "thing"),
    [
        (call(0x2F, ax=0x1687), "DPMI"),
        (dos(ax=0x3567), "EMS"),
        (call(0x67, ah=0x40), "EMS"),
        (dos(ax=0x3D00, dx="ems"), "EMS"),
        (dos(ax=0x6C00, bx=0, dx=1, si="ems"), "EMS"),
        ([mov(dx=0x246, al=1), "EE"], "a sound card other than a Sound Blaster at 220h"),  # out dx, al: a reset
        ([mov(dx=0x331), "EC"], "a sound card other than a Sound Blaster at 220h"),  # in al, dx: an MPU-401's status
    ],
)
def test_what_is_absent_is_named(told, probe, thing, ending):
    line = f"T: It asked for {thing}, which this PC does not have."
    assert told(probe, probe, ending, data("ems", b"emmxxxx0\0")) == (0, [line])


def test_other_calls_and_ports_ask_for_nothing(told):
    printer_and_joystick = [mov(dx=0x278), "EC", mov(dx=0x201), "EC"]
    assert told(call(0x2F, ax=0x1680), dos(ax=0x3508), call(0x10, ax=0x13), printer_and_joystick, leave()) == (0, [])


def test_a_search_that_ends_at_the_sound_blaster_lacks_nothing(told):
    assert told([mov(dx=0x216, al=1), "EE", mov(dx=0x226), "EE"], leave()) == (0, [])


def test_a_missing_extender_is_named_with_its_remedy(told):
    calls, names = opening("DOS4GW.EXE", "C:\\BIN\\DOS4GW.EXE", "DOS4G.EXE")
    _, [line] = told(call(0x2F, ax=0x1687), calls, leave(), names)
    assert (
        line == "T: It needs its DOS extender, DOS4GW.EXE or DOS4G.EXE: put that beside it, or in a folder of --tools."
    )


def test_everything_is_in_one_line(told):
    calls, names = opening("A.DAT")
    _, [line] = told(call(0x2F, ax=0x1687), dos(ax=0x3567), call(0x13, ah=2), calls, leave(), names)
    assert line.startswith(
        "T: It asked for DPMI, EMS and disk sectors, which this PC does not have, and could not find A.DAT."
    )


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("0FA2", "CPUID"),
        ("0F31", "RDTSC"),
        ("66 0F44C3", "CMOV"),
        ("0F77", "MMX or SSE"),
        ("0F57C0", "SSE"),
        ("DBF1", "FCOMI"),
        ("DAC1", "FCMOV"),
        ("DB0F", "FISTTP"),
        ("0F0B", None),
    ],
)
def test_a_later_cpus_instruction_is_named(told, code, name):
    """The encodings are those of Intel's manual. 0F0B is invalid on every CPU."""
    exit_code, [_, *lines] = told(code, IDLE)
    expected = f"It asked for a later CPU's instruction ({name}), which this PC does not have."
    assert (exit_code, lines) == (1, [expected] if name else [])


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("T.COM", [dos(ax=0x3D00, dx="name"), leave(1), data("name", b"\x1b[2J\x07\r\nforged\0")]),
        ("T.COM", [dos(ax=0x3D00, dx="name"), "0F0B", data("name", b"\x1b[2J\x07\r\nforged\0")]),
        ("T.COM", [say("\x1b]0;title\x07\x7f\b"), leave(1)]),
        ("T.BAT", [b"\x1b[2J\x07\x7f\r\n"]),
    ],
)
def test_a_programs_text_is_printed_as_text(told, name, parts):
    _, lines = told(*parts, name=name)
    assert {(line.isprintable(), line[0] in "TI") for line in lines} == {(True, True)}


def test_so_is_the_name_in_an_error(tmp_path):
    calls, names = opening("\x1b[2J")
    with pytest.raises(vga.BinaryError, match=r"could not find \\x1b\[2J"):
        started(tmp_path, calls, "0F0B", names)


@pytest.mark.parametrize(("ax", "name", "count"), [(0x4300, b"A.DAT", 1), (0x4E00, b"A.DAT", 1), (0x4E00, b"*.DAT", 0)])
def test_a_file_that_is_asked_after_by_name_is_missing(told, ax, name, count):
    _, lines = told(dos(ax=ax, cx=0, dx="name"), leave(), data("name", name + b"\0"))
    assert ["could not find A.DAT" in line for line in lines] == [True] * count
