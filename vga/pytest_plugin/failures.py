"""Adds explanations and pictures to a failing test's report. A bug here never hides the test's own failure."""

import traceback
from collections.abc import Callable, Iterator
from itertools import islice
from types import CodeType

import pytest

from vga.compare.result import latest
from vga.debug.likeness import likeness_to
from vga.debug.session_array import SessionArray, last_compared
from vga.debug.vram import ARRAY_ADVICE, MemoryBytes, Vram
from vga.formats.pictures.picture import Picture
from vga.pytest_plugin.differences import array_report, picture_report, vram_report
from vga.pytest_plugin.dos import Dos
from vga.pytest_plugin.failure_pictures import leave_comparison, leave_screen
from vga.pytest_plugin.golden import Golden
from vga.session.session import Session

_NUMPY_ASSERTIONS = ("assert_array_equal", "assert_equal")


def explain_comparison(op: str, left: object, right: object) -> list[str] | None:
    """For the two sides of `==` or `!=` in an assertion that failed; None if neither is ours."""
    lines = _safely(lambda: _comparison(op, left, right), f"{type(left).__name__} {op} {type(right).__name__}: ")
    if lines and (isinstance(left, SessionArray) or isinstance(right, SessionArray)):
        last_compared.clear()  # or `explain_exception` would explain it again
        lines.append("")  # pytest adds the rest of the expression, such as `.all`, to the last line
    return lines or None


def explain_exception(error: BaseException) -> None:
    """Add a note about a comparison that failed inside numpy, or in a call that the failing statement made."""
    expected = isinstance(error, AssertionError | ValueError)  # numpy raises the second when it is given `vram`
    if expected and (lines := _safely(lambda: _hidden_comparison(error))):
        error.add_note("\n  ".join(lines))
    last_compared.clear()
    if isinstance(error, AssertionError) and latest and not latest[0]:
        error.add_note("\n".join(_safely(lambda: [f"vga.compare: {latest[0]}"])))


def leave_pictures(item: pytest.Item, call: pytest.CallInfo[None]) -> list[str]:
    """The screen of each session that the test holds, unless a baseline's mismatch has left a better picture."""
    return _safely(lambda: list(_pictures_and_findings(item, call)))


def _safely(report: Callable[[], list[str] | None], heading: str = "") -> list[str]:
    try:
        return report() or []
    except Exception as error:  # one that escapes a hook ends the whole run
        return [f"{heading}vga-sandbox could not explain this failure: {error!r}"]


def _comparison(op: str, left: object, right: object) -> list[str] | None:
    sides = [(left, right), (right, left)]
    if _frame_of(right) > _frame_of(left):  # an array kept from an earlier frame is the one that is wanted
        sides.reverse()
    for ours, other in sides:
        if isinstance(ours, Golden) and ours.baselines.mismatch:
            return ours.baselines.explain()
        if isinstance(ours, Session) and isinstance(other, Session | Picture):
            return _session_report(ours, op, other)
        if isinstance(ours, SessionArray) and (lines := array_report(ours, op, other)):
            return lines
        if isinstance(ours, Vram) and isinstance(other, bytes | bytearray | memoryview):
            wanted = other if isinstance(other, bytes) else bytes(other)
            if op == "!=" and ours == wanted:
                return [f"{ours!r} != <{len(ours)} bytes>", "every byte is the same"]
            if op == "==" and ours != wanted:
                return vram_report(ours, wanted)
    return None


def _frame_of(side: object) -> int:
    whole = side.whole if isinstance(side, SessionArray) else None
    return whole.origin.frame if whole is not None and whole.origin else -1


def _session_report(session: Session, op: str, other: Session | Picture) -> list[str]:
    heading = f"{session!r} {op} {repr(other) if isinstance(other, Session) else '<Picture>'}"
    likeness = likeness_to(session.moment.picture, other.moment.picture if isinstance(other, Session) else other)
    assert likeness
    return [f"{heading}: every pixel is the same"] if likeness.same else picture_report(heading, likeness)


def _hidden_comparison(error: BaseException) -> list[str] | None:
    """Explain a comparison that pytest's assertion hook never saw, as in `np.testing` or `(a == b).all()`."""
    entry = error.__traceback__
    for frame, _ in traceback.walk_tb(entry):
        in_numpy = str(frame.f_globals.get("__name__")).startswith("numpy.testing")
        if in_numpy and frame.f_code.co_name in _NUMPY_ASSERTIONS:
            sides = frame.f_locals.get("actual"), frame.f_locals.get("desired")
            if any(isinstance(side, MemoryBytes) for side in sides):
                return [ARRAY_ADVICE]
            return _comparison("==", *sides)
    while entry and entry.tb_next and "__unittest" not in entry.tb_next.tb_frame.f_globals:
        entry = entry.tb_next
    if not (entry and last_compared and isinstance(error, AssertionError)):
        return None
    (left, right, calls), code = last_compared[0], entry.tb_frame.f_code
    failing = set(_lines_of(code, entry.tb_lasti))
    made_there = any(caller is code and failing.intersection(_lines_of(code, at)) for caller, at in calls)
    return _comparison("==", left, right) if made_there else None


def _lines_of(code: CodeType, instruction: int) -> range:
    """The source lines of the expression or statement that an instruction belongs to."""
    first, last, _, _ = next(islice(code.co_positions(), instruction // 2, None))
    return range(first or 0, (last or first or -1) + 1)


def _pictures_and_findings(item: pytest.Item, call: pytest.CallInfo[None]) -> Iterator[str]:
    """Find the test's sessions among its fixtures and local variables, and report on each."""
    if latest and latest[0].difference:
        yield leave_comparison(item, latest[0])
    held = list(getattr(item, "funcargs", {}).values())
    for entry in call.excinfo.traceback.filter(lambda entry: entry.path == item.path) if call.excinfo else ():
        held += entry.locals.values()
    held += [session for value in held if isinstance(value, Dos) for session in value.sessions]
    sessions = list({id(value): value for value in held if isinstance(value, Session)}.values())
    mismatched = [value.baselines for value in held if isinstance(value, Golden) and value.baselines.mismatch]
    if mismatched and not mismatched[0].explained:
        yield from mismatched[0].explain()
    for number, session in enumerate([] if mismatched else sessions, 1):
        label, name = f"session-{number}" if number > 1 else "", f"the screen at frame {session.frame}"
        yield leave_screen(item, label, session.last_screen.picture.still, name)
    yield from _safely(lambda: [str(finding) for session in sessions for finding in session.findings])
