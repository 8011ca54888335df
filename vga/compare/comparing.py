"""`vga.compare`: sets the two sides up, and has a difference checked and explained."""

from collections.abc import Callable, Iterable
from contextlib import closing, nullcontext
from dataclasses import replace
from os import PathLike

from vga.arithmetic import whole
from vga.compare import limits, result
from vga.compare.difference import closeness, difference_after
from vga.compare.endings import refuse_failure, remarking, remarks
from vga.compare.isolation import Isolated, Isolation
from vga.compare.judging.record import SideRecord
from vga.compare.lockstep import Lockstep
from vga.compare.progress import Progress
from vga.compare.recording.clocks import Readings
from vga.compare.recording.story import Story
from vga.compare.result import Comparison
from vga.compare.retelling import Course, Matched, Retelling
from vga.compare.script import Script, script_of
from vga.compare.sharing import SharedGlobals
from vga.compare.unrun import LineWatch
from vga.compare.verdict import Verdict
from vga.dos.errors import BinaryError
from vga.inputs import Inputs
from vga.machine.speed import Speed
from vga.session.binary import Binary
from vga.session.program import Main, Program, as_program
from vga.session.runner import Runner

PICTURES = 500


def compare(
    original: Main,
    port: Main,
    *,
    pictures: int | None = None,
    keys: Iterable[tuple[int, str]] = (),
    mouse: Iterable[tuple[int, int, int, int]] = (),
    replay: str | PathLike[str] | None = None,
) -> Comparison:
    """Run two programs in step, until `pictures` pictures have matched, one differs, or both have no more.

    Each is a `main` or a `vga.binary`. `keys` holds `(picture, name)`: that key is due once so many have matched, and
    "+left" holds a key until "-left". `mouse` holds `(picture, x, y, buttons)`. `replay` is a file of both, as
    `--save-input` writes it. `pictures` is 500, or as many as that file says.
    The result is true only if they are the same, so it can be asserted. A program's exceptions come out of here.
    """
    __tracebackhide__ = True
    script, most = script_of(keys, mouse), PICTURES
    if replay is not None:
        from vga.compare.script_file import load_script

        if script.cues:
            raise ValueError("give the input either as keys and mouse, or as a file to replay")
        script, most = load_script(replay)
    if pictures is not None and (most := int(whole(pictures, "pictures"))) < 1:
        raise ValueError(f"there must be at least one picture to compare, not {pictures}")
    return run_script(original, port, script, most)


def run_script(
    original: Main, port: Main, script: Script, pictures: int, watch: Callable[[int, Runner], None] | None = None
) -> Comparison:
    """`watch` is called after each frame of either side, with the pictures matched so far and the original."""
    __tracebackhide__ = True
    result.latest.clear()
    shared, readings = SharedGlobals(original, port), Readings()
    # A binary original is run again for its blame, so it is spared the tracing. A port may have changed its globals.
    is_binary = isinstance(original, Binary)
    port = _isolated(port)
    watched = LineWatch(port) if isinstance(port, Isolated) else None
    # A binary has no use for Python's state, so the port's need not be put away at each change of sides.
    ports_state = port.isolation if isinstance(port, Isolated) and is_binary and not script.is_live else nullcontext()
    with (
        closing(Progress(pictures)) as progress,
        closing(Story(_isolated(original), SideRecord(), readings, is_leader=True, trace=not is_binary)) as first,
        closing(Story(watched or port, SideRecord(), readings, is_leader=False, trace=True)) as second,
    ):
        lockstep, runners = Lockstep(first, second, readings, script), {"original": first.runner, "port": second.runner}

        def show() -> None:
            progress.show(lockstep.judge.matched)

        if watch:
            first.on_frame = second.on_frame = lambda: watch(lockstep.judge.matched, first.runner)
        with remarking(runners):
            with ports_state:
                stopped_since = lockstep.run(pictures, show)
            comparison = (verdict := Verdict(lockstep)).of(stopped_since)
            refuse_failure(runners)
        if not comparison.difference:  # one more than was asked for may have been checked
            comparison = replace(comparison, matched=min(comparison.matched, pictures))
        inputs = Inputs(first.runner.inputs, second.runner.inputs)
        comparison = replace(
            comparison, unrun=watched.unrun() if watched else [], _remarks=remarks(runners), _inputs=inputs
        )
        if isinstance(original, Binary) and verdict.shows_other_pictures and comparison.same is False:
            comparison = _with_blame(comparison, original, readings, lockstep, show)
            if first.may_tell_speed or comparison.matched < limits.STEADY_PICTURES:
                course = lockstep.course + _shown_next(first.record)
                comparison = _unless_a_matter_of_speed(comparison, original, readings, course, show)
    if doubt := shared.doubt():
        comparison = replace(comparison, same=None, reason=doubt)
    result.latest.append(comparison)
    return comparison


def _isolated(main: Main) -> Program:
    """A binary has a PC and a DOS of its own already."""
    return main if isinstance(main, Binary | Isolated) else Isolated(as_program(main), Isolation())


def _new_stops(record: SideRecord) -> int:
    """How many stops with a picture that is not agreed. One more, if it has drawn on since the last of them."""
    count = sum(record.pending[count - 1].picture != record.agreed for count in record.stops)
    return count + bool(record.pending and not record.pending[-1].stop)


def _shown_next(record: SideRecord) -> Course:
    """The picture at a side's next stop, if it has come to one that is not agreed."""
    stretches = (record.pending[count - 1] for count in record.stops)
    pictures = [stretch.picture for stretch in stretches if stretch.picture != record.agreed]
    return [Matched(picture, True, 0) for picture in pictures[:1]]


def _with_blame(
    comparison: Comparison, original: Binary, readings: Readings, sides: Lockstep, show: Callable[[], None]
) -> Comparison:
    ports = sides.candidates(sides.port)
    with closing(Retelling(original, readings, trace=True)) as retelling:
        if not retelling.follow(sides.course, show):
            return comparison
        side = retelling.closest_to(ports, _new_stops(sides.original.record), was_passed=sides.passed is sides.original)
    difference = difference_after(sides.judge.matched, (side, min(ports, key=lambda port: closeness(side, port))))
    return replace(comparison, matched=difference.picture - 1, difference=difference)


def _unless_a_matter_of_speed(
    comparison: Comparison, original: Binary, readings: Readings, course: Course, show: Callable[[], None]
) -> Comparison:
    """No port can be held to a picture that the original itself does not show on another CPU."""
    mips = limits.FAST_MIPS if original.speed.mips < limits.FAST_MIPS / 2 else limits.USUAL_MIPS
    other = original.at_speed(Speed(mips, mips * original.speed.protected_mips / original.speed.mips))
    with closing(Retelling(other, readings, trace=False)) as retelling:
        try:
            if retelling.follow(course, show):
                return comparison
        except BinaryError as error:  # such as Turbo Pascal's runtime error 200, which says nothing about the port
            remark = f"original: At {mips:g} MIPS it fails, so it may show other pictures there: {error}"
            return replace(comparison, _remarks=(*comparison._remarks, remark))
    reason = (
        f"the original's own pictures are not the same at {original.speed.mips:g} and at {mips:g} MIPS, as when a "
        "timer's handler races the drawing or the picture shows the frame rate. Compare only those before the "
        "difference, or try a speed at which it keeps up with its timer"
    )
    return replace(comparison, same=None, reason=reason)
