import io
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import vga
from programs import paint, texture
from support import DATA
from vga.formats.input_log import InputLogWriter, load_input_log

STORED = DATA / "input-version-1.log"


def listener(pc):
    """Puts on the screen exactly when each input came."""
    pc.int10(ax=0x13)
    pc.setvect(0x1C, lambda: pc.a000.fill(pc.inp(0x60), 60000, 50))
    back = pc.alloc(10)
    for turn in range(10**9):
        back[0] = pc.key_down("a")
        mouse = pc.int33(ax=3)
        pc.a000.write(4 * turn, [pc.getch() if pc.kbhit() else back[0], pc.inp(0x60), mouse.cx, mouse.bx])
        pc.delay(0.3)


@pytest.mark.parametrize("main", [listener, paint.main, texture.main])
@pytest.mark.parametrize("seed", range(3))
def test_a_replay_is_the_run_byte_for_byte(tmp_path, main, seed):
    random, live, file = Random(seed), vga.start(main, bus="isa"), io.BytesIO()
    log = InputLogWriter(file, "isa")
    live.runner.machine.input.on_delivery = log.add
    for _ in range(40):
        random.choice((live.press, live.release, live.tap, live.type))(random.choice("ac"))
        live.mouse(random.randrange(320), random.randrange(200), random.randrange(2))
        live.move_mouse(random.randint(-40, 40), random.randint(-40, 40), random.randrange(2))
        random.choice((live.step, live.step_write, live.step_write, live.step_line))()
    live.step(2)
    log.end(live.frame)
    (tmp_path / "run.log").write_bytes(file.getvalue())

    again = vga.start(main, bus="isa")
    again.step(again.replay(tmp_path / "run.log"))
    assert (again.time, again.vram, again.pixels.tobytes()) == (live.time, live.vram, live.pixels.tobytes())


def test_a_log_of_version_1_still_plays():
    session = vga.start(paint.main)
    session.step(session.replay(STORED))
    assert session.frame == 12
    assert session.vram[50 * 320 + 18 : 50 * 320 + 43] == bytes([0, *[14] * 23, 0])
    assert [type(timed.event).__name__ for timed in load_input_log(STORED).events[-3:]] == [
        "Press",
        "Release",
        "Strike",
    ]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\t").upper(),
        lambda text: "# by hand\n\n" + text.replace("\n", "  # note\n\n").rstrip(),
    ],
)
def test_an_editor_s_habits_change_nothing(tmp_path, resave):
    (tmp_path / "log").write_bytes(resave(STORED.read_text()).encode())
    assert load_input_log(tmp_path / "log") == load_input_log(STORED)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not an input log"),
        ("vga-sandbox input 5\n", "newer"),
        ("vga-sandbox input 3\nbus pci\nmips nan\n", "line 3: 'nan' is not a number from 0.01 to 1000"),
        ("vga-sandbox input 3\nbus pci\nmips 2,5\n", "line 3: '2,5' is not a number"),
        ("vga-sandbox input 3\nbus pci\nmips 2\nmips 3\n", "line 4: there may be one 'mips' line"),
        ("vga-sandbox input 1\n", "'bus' line"),
        ("vga-sandbox input 1\nbus pci\n5 press nokey\n", "line 3: there is no key"),
        ("vga-sandbox input 1\nbus pci\n5 press a\n4 release a\n", "line 4: the time goes backwards"),
        ("vga-sandbox input 1\nbus pci\n5 mouse 1 2\n", "line 3: expected"),
        ("vga-sandbox input 2\nbus pci\n5 motion 1 --2 0\n", "line 3: '--2' is not a whole number from -32767"),
        ("vga-sandbox input 2\nbus pci\n5 motion 32768 0 0\n", "line 3: '32768' is not"),
        ("vga-sandbox input 1\nbus pci\nend 1\n5 press a\n", "line 4: nothing may follow"),
    ],
)
def test_a_bad_log_names_its_fault(tmp_path, text, cause):
    (tmp_path / "bad.log").write_text(text)
    with pytest.raises(vga.FormatError, match=f"bad.log.*{cause}"):
        load_input_log(tmp_path / "bad.log")


def test_a_log_that_cannot_give_the_same_run_is_refused():
    with pytest.raises(ValueError, match="bus='pci'"):
        vga.start(paint.main, bus="isa").replay(STORED)
    late = vga.start(paint.main)
    late.step(9)
    with pytest.raises(ValueError, match="right after start"):
        late.replay(STORED)


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 250), st.integers(0, 12), st.binary(max_size=6) | st.text(max_size=6).map(str.encode))
def test_a_mangled_log_plays_or_is_a_format_error(tmp_path, at, removed, inserted):
    data = STORED.read_bytes()
    (tmp_path / "log").write_bytes(data[:at] + inserted + data[at + removed :])
    try:
        log = load_input_log(tmp_path / "log")
    except vga.FormatError as error:
        assert str(tmp_path) in str(error)  # noqa: PT017
    else:
        assert [timed.tick for timed in log.events] == sorted(timed.tick for timed in log.events)
