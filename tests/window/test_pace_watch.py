"""What the window does about a slow program. The frames are a running session's, and the wall clock is made up."""

import sys

import pytest

import vga
from vga.debug.tracing.authors import Authors
from vga.window.pace_watch import PaceWatch

GAP = 0.012  # seconds between two samples
SPELL = 60  # samples: 59 gaps are the first to reach 0.7 s
ISA_BYTES_PER_SECOND = 1_500_000
STOPPED = "Tracing is off: it was costing the frame rate. Ctrl+T turns it on for good."


class Bench:
    """A traced session whose program runs the routines that a test gives it, and is sampled where those say."""

    def __init__(self, dos):
        self.now, self.speed, self.waits = 0.0, 0.5, True
        self.said, self.routines, self.wants_tracer_sample = [], [], False
        self.session = dos.start(self.main, bus="isa", trace=True)
        self.controls = self.session.controls
        self.watch = PaceWatch(self.controls, self.said.append, may_stop_tracing=True)

    def main(self, pc):
        self.pc = pc
        pc.int10(ax=0x13)
        while True:
            if self.routines:
                self.routines[0]()
                del self.routines[0]
            pc.vsync()

    def run(self, routine, *arguments):
        self.routines.append(lambda: routine(self, *arguments))
        while self.routines:
            self.session.step()

    def let_time_pass(self):
        self.now += GAP
        seconds = self.speed * GAP
        if self.waits:
            self.pc.delay(1000 * seconds)
        else:
            self.pc.a000.read(0, round(ISA_BYTES_PER_SECOND * seconds))

    def sample_in_caller(self):
        self.let_time_pass()
        self.watch.sample(self.now, sys._getframe(1))

    def sample_in_tracer(self):
        self.let_time_pass()
        self.wants_tracer_sample = True
        self.pc.a000[0] = 1
        self.wants_tracer_sample = False


@pytest.fixture
def bench(dos, monkeypatch):
    bench, tag = Bench(dos), Authors.tag

    def tag_and_sample(authors, site):
        if bench.wants_tracer_sample:
            bench.watch.sample(bench.now, sys._getframe(1))  # the tracer's frame, in the middle of a write
        return tag(authors, site)

    monkeypatch.setattr(Authors, "tag", tag_and_sample)
    return bench


def draw(bench, samples, tenths_in_tracer=0):
    for number in range(samples):
        if number % 10 < tenths_in_tracer:
            bench.sample_in_tracer()
        else:
            bench.sample_in_caller()


def putpixel(bench):
    bench.sample_in_caller()


def fill_polygon(bench, samples):
    for _ in range(samples):
        putpixel(bench)


def draw_scene(bench, samples):
    for _ in range(2):
        fill_polygon(bench, samples // 2)


@pytest.mark.parametrize(
    ("speed", "tenths_in_tracer", "stops"),
    [(0.5, 2, True), (0.9, 5, True), (0.5, 1, False), (0.5, 0, False), (0.98, 5, False), (1.5, 9, False)],
)
def test_tracing_stops_only_when_behind_and_it_has_a_good_share(bench, speed, tenths_in_tracer, stops):
    bench.speed = speed
    bench.run(draw, 2 * SPELL, tenths_in_tracer)
    assert (bench.controls.tracing, bench.said) == ((False, [STOPPED]) if stops else (True, []))


@pytest.mark.parametrize(("samples", "stops"), [(SPELL - 1, False), (SPELL, True)])
def test_nothing_is_judged_before_a_whole_spell(bench, samples, stops):
    bench.run(draw, samples, 5)
    assert bench.controls.tracing != stops


def test_one_stall_of_the_host_is_no_reason(bench):
    bench.run(draw, 5, 5)
    bench.now += 30
    bench.run(draw, 10, 5)
    bench.watch.act()
    assert (bench.controls.tracing, bench.said) == (True, [])


def test_catching_up_begins_the_spell_again(bench):
    for _ in range(5):
        bench.run(draw, SPELL - 10, 5)
        bench.watch.rest()
    assert (bench.controls.tracing, bench.said) == (True, [])


def test_time_in_a_debugger_does_not_count(bench):
    def debugged(bench):
        for _ in range(5):
            draw(bench, SPELL - 10, 5)
            exec("bench.sample_in_caller()", {"__name__": "pdb", "bench": bench})

    bench.run(debugged)
    assert (bench.controls.tracing, bench.said) == (True, [])


def test_in_mid_frame_tracing_stops_only_from_the_program_s_own_code(bench):
    bench.run(draw, 2 * SPELL, 10)
    assert (bench.controls.tracing, bench.said) == (True, [])
    bench.run(lambda bench: exec("bench.sample_in_caller()", {"__name__": "numpy.lib", "bench": bench}))
    assert bench.controls.tracing, "a library may have been called in the middle of an access"
    bench.run(putpixel)
    assert (bench.controls.tracing, bench.said) == (False, [STOPPED])


@pytest.mark.parametrize("still_allowed", [True, False])
def test_between_frames_the_window_carries_out_the_decision(bench, still_allowed):
    bench.run(draw, SPELL, 10)
    bench.watch.may_stop_tracing = still_allowed
    bench.watch.act()
    bench.watch.act()
    assert (bench.controls.tracing, bench.said) == ((False, [STOPPED]) if still_allowed else (True, []))


def test_a_breakpoint_keeps_tracing_on_and_the_user_is_told_why_it_is_slow(bench):
    bench.session.break_at(port=0x300)
    bench.run(draw, 3 * SPELL, 8)
    [message] = bench.said
    assert bench.controls.tracing
    assert "Most of the time goes in tracing" in message


def test_a_breakpoint_set_after_the_decision_keeps_tracing_on(bench):
    bench.run(draw, SPELL, 10)
    bench.session.break_at(port=0x300)
    bench.watch.act()
    assert (bench.controls.tracing, bench.said) == (True, [])


def test_tracing_that_the_user_asked_for_stays_on(bench):
    bench.watch.may_stop_tracing = False
    bench.run(draw, 3 * SPELL, 8)
    [message] = bench.said
    assert bench.controls.tracing
    assert "Most of the time goes in tracing" in message


def test_it_tells_once_after_three_slow_spells(bench):
    told = []

    def slow(bench):
        for samples in (3 * SPELL - 1, 1, 4 * SPELL):
            draw(bench, samples)
            told.append(len(bench.said))

    bench.run(slow)
    assert told == [0, 1, 1]
    [message] = bench.said
    assert message.startswith("The program runs at 50% of its rate.")


def test_the_slow_spells_must_follow_one_another(bench):
    def uneven(bench):
        for bench.speed in (0.5, 0.5, 1, 0.5, 0.5):
            draw(bench, SPELL)

    bench.run(uneven)
    assert bench.said == []


def test_a_program_that_lets_no_time_pass_has_no_rate_to_keep(bench):
    bench.speed, bench.waits = 0, False
    bench.run(draw, 5 * SPELL)
    assert bench.said == []


@pytest.mark.parametrize("waits", [True, False])
def test_it_names_the_innermost_loop_and_asks_for_pacing_only_if_there_is_none(bench, waits):
    bench.waits = waits  # either way, the program waited for retrace just before the first spell
    bench.run(draw_scene, 3 * SPELL)
    [message] = bench.said
    assert f"goes in test_pace_watch.py:{fill_polygon.__code__.co_firstlineno} in fill_polygon" in message
    assert message.endswith("put @vga.fast on fill_polygon.")
    assert ("nothing paces it: put pc.vsync()" in message) != waits


@pytest.mark.parametrize(("switch", "words"), [("1", "which is compiled: see"), ("0", "have @vga.fast compile it")])
def test_a_decorated_routine_is_not_told_to_be_decorated(bench, monkeypatch, switch, words):
    pytest.importorskip("numba")
    monkeypatch.setenv("VGA_FAST", switch)

    @vga.fast
    def decorated(bench):
        for _ in range(3 * SPELL):
            bench.let_time_pass()
            next(map(bench.watch.sample, [bench.now], map(sys._getframe, [0])))  # the frame that calls `next`

    bench.run(decorated)
    [message] = bench.said
    assert words in message


def test_time_outside_the_program_is_put_down_to_the_window(bench):
    for _ in range(3 * SPELL):
        bench.session.step()
        bench.watch.sample(4 * bench.session.time, sys._getframe())
    [message] = bench.said
    assert message.startswith("The program runs at 25% of its rate. The time goes in the window")
