"""Keeps two stories in step, and gives the verdict."""

from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np

from vga.arithmetic import whole
from vga.compare import result
from vga.compare.difference import Difference, Side
from vga.compare.drawing import ERASED_AND_DRAWN, Drawing
from vga.compare.endings import refuse_failure, remarking, remarks
from vga.compare.isolation import Isolated, Isolation
from vga.compare.keys import Keystroke, keystrokes
from vga.compare.progress import Progress
from vga.compare.result import Comparison
from vga.compare.sharing import SharedGlobals
from vga.compare.story import SILENT_MILLIONS, Stop, Story
from vga.compare.view import View
from vga.inputs import Inputs
from vga.session.binary import Binary
from vga.session.program import Main, Program, as_program

PICTURES = 500
_CLEARLY_LESS = 0.9  # a later stage is the one reported if so small a share of it differs, beside the best so far
_MOST_STAGES_AT_ODDS = 200  # that two sides may show while a pixel which both have drawn differs
_MOST_TURNS = 4  # more stages than this are one slow picture, and not turns of a loop that the port skips
_FAST_MIPS, _USUAL_MIPS = 60, 20


def compare(
    original: Main, port: Main, *, pictures: int = PICTURES, keys: Iterable[tuple[int, str]] = ()
) -> Comparison:
    """Run two programs in step, until `pictures` pictures have matched, one differs, or both have no more.

    Each is a `main` or a `vga.binary`. `keys` holds `(picture, name)`: that key is pressed once so many have matched.
    The result is true only if they are the same, so it can be asserted. A program's exceptions come out of here.
    """
    __tracebackhide__ = True
    programs, strokes = (_isolated(original), _isolated(port)), keystrokes(keys)
    if whole(pictures, "pictures") < 1:
        raise ValueError(f"there must be at least one picture to compare, not {pictures}")
    result.latest.clear()
    shared = SharedGlobals(original, port)
    with closing(Progress(int(pictures))) as progress:
        comparison = _judge(*programs, int(pictures), strokes, progress.show)
        if comparison.same is False and isinstance(original, Binary):
            comparison = _unless_a_matter_of_speed(comparison, original, strokes, progress.show)
    if doubt := shared.doubt():
        comparison = replace(comparison, same=None, reason=doubt)
    result.latest.append(comparison)
    return comparison


def _isolated(main: Main) -> Program:
    """A binary has a PC and a DOS of its own already."""
    return main if isinstance(main, Binary | Isolated) else Isolated(as_program(main), Isolation())


def _judge(
    original: Program,
    port: Program,
    pictures: int,
    strokes: list[Keystroke],
    show: Callable[[int], None],
    wants_blame: bool = True,
) -> Comparison:
    __tracebackhide__ = True
    # A binary can be run again for its blame, so it is spared the tracing. A port may have changed its globals.
    with (
        closing(Story(original, strokes, trace=not isinstance(original, Binary))) as first,
        closing(Story(port, strokes, trace=not isinstance(port, Binary), leader=first.keys)) as second,
    ):
        runners = {"original": first.runner, "port": second.runner}
        with remarking(runners):
            comparison = _Judge(first, second, show).compare(pictures)
            refuse_failure(runners)
        inputs = Inputs(first.runner.inputs, second.runner.inputs)
        comparison = replace(comparison, _remarks=remarks(runners), _inputs=inputs)
        if not (comparison.difference and wants_blame):
            return comparison
        one, other = map(_with_blame, comparison.difference.sides, (first, second))
        return replace(comparison, difference=replace(comparison.difference, sides=(one, other)))


def _with_blame(side: Side, story: Story) -> Side:
    if story.runner.tracer:
        return side
    moment = story.retold(side.calls)
    return (
        side._replace(moment=moment) if View(moment.picture.scan, side.view.is_raster).looks_like(side.view) else side
    )


def _unless_a_matter_of_speed(
    comparison: Comparison, original: Binary, strokes: list[Keystroke], show: Callable[[int], None]
) -> Comparison:
    """No port can be held to a picture that the original itself does not show on another CPU."""
    other = replace(original, mips=_FAST_MIPS if original.mips < _FAST_MIPS / 2 else _USUAL_MIPS)
    with suppress(Exception):  # that it fails at another speed says nothing about the port
        check = _judge(original, other, comparison.matched + 1, strokes, show, wants_blame=False)
        if check.difference:
            advice = f"Compare only the {check.matched} before it, or try" if check.matched else "Try"
            reason = (
                f"the original's own picture {check.matched + 1} is not the same at {original.mips:g} and at "
                f"{other.mips:g} MIPS, as when a timer's handler races the drawing or the picture shows the time. "
                f"{advice} a speed at which it keeps up with its timer"
            )
            return replace(comparison, same=None, reason=reason)
    return comparison


class _Judge:
    def __init__(self, original: Story, port: Story, show: Callable[[int], None]) -> None:
        self._original, self._port, self._show = original, port, show
        self._sides = {"original": original, "port": port}
        self._matched = 0
        self._doubt: Comparison | None = None

    def compare(self, pictures: int) -> Comparison:
        __tracebackhide__ = True
        original, port = self._original, self._port
        while self._matched < pictures:
            if not original.advance() and original.stop is Stop.SILENT:
                return self._silent("original")
            port.advance()
            if port.stop is Stop.SILENT:
                return self._silent("port")
            if original.stop and port.stop:
                return self._both_stopped()
            if not original.view.looks_like(port.view) and (verdict := self._reconcile()) is not None:
                return verdict
            is_new = not original.view.looks_like(original.agreed)
            self._doubt_what_went_unseen()
            if is_new and (verdict := self._judge_keys()) is not None:
                return verdict
            self._matched += is_new
            for story in (original, port):
                story.agree(is_new)
            self._show(self._matched)
        return self._same("that is as many as were asked for")

    def _reconcile(self) -> Comparison | None:
        """Run on whichever side is further behind, for as long as its picture may be only a stage on the way.

        Returns None once both show one picture and the comparison can go on.
        """
        __tracebackhide__ = True
        original, port = self._original, self._port
        drawings = {story: Drawing(story.agreed) for story in (original, port)}
        for story, drawing in drawings.items():
            if story.view is not story.agreed:
                drawing.add(story.view)
        closest, least_share = self._difference(), self._share_that_differs(drawings)
        port_waited = False  # on one of its stages
        originals_sites = {original.site}  # of the polls that saw its stages
        while not original.view.looks_like(port.view):
            movable = [story for story in drawings if not (story.stop or (story is original and story.is_firm))]
            if not movable or self._have_parted(drawings[original], drawings[port]):
                return self._different(closest, drawings[port])
            story = min(movable, key=lambda story: drawings[story].progress)
            if port.is_firm and original.is_paced and original in movable:  # it will wait once its picture is whole
                story = original
            was_firm = story.is_firm
            if story.advance(stop_when_firm=not was_firm):
                port_waited = port_waited or was_firm
                drawings[story].add(story.view)
                originals_sites.add(original.site)
                is_closer = 0 < (share := self._share_that_differs(drawings)) < _CLEARLY_LESS * least_share
                if is_closer and all(drawing.is_one_picture for drawing in drawings.values()):
                    closest, least_share = self._difference(), share
            elif story.stop is Stop.SILENT:
                return self._silent("original" if story is original else "port")
            self._show(self._matched)
        return self._judge_stages(drawings[original], drawings[port], closest, port_waited, len(originals_sites) == 1)

    def _judge_stages(
        self, originals: Drawing, ports: Drawing, closest: Difference, port_waited: bool, is_one_poll: bool
    ) -> Comparison | None:
        """Both have come to one picture. Was all that either showed on the way only that picture, half drawn?"""
        original = self._original
        # A port that is paced may poll anywhere. Where it waits, it must show what the original does.
        if not ports.is_one_picture and (port_waited or not self._port.is_paced):
            return self._different(closest, ports)
        if not originals.is_one_picture and (not original.is_paced or original.view.is_black):
            return self._different(closest, ports)
        # A thing that slides a little also changes each pixel once, but on all sides, and between few polls.
        may_be_turns = is_one_poll and originals.pictures <= _MOST_TURNS and originals.has_gone_over_itself
        if not originals.is_one_picture or (may_be_turns and not original.is_paced):
            self._note_doubt(
                f"before picture {self._matched + 1}, the original polls with something on the screen that the port "
                "does not show. That may be only a stage of the drawing, or a picture that the port skips. "
                "Have the port poll the keyboard, the mouse or the clock at the same place",
                closest,
            )
        elif port_waited and originals.pictures <= 1:
            self._note_doubt(
                f"before picture {self._matched + 1}, the port waits with something on the screen that the original "
                "is not seen to show. That may be only a stage of the drawing, or a picture that the port adds. "
                "Take that wait out, or make it a pc.kbhit()",
                closest,
            )
        return None

    def _note_doubt(self, reason: str, difference: Difference | None = None) -> None:
        """The comparison goes on, in case a difference comes, but it can no longer end in "same"."""
        if self._doubt is None:
            self._doubt = Comparison(None, self._matched, reason, difference)

    def _doubt_what_went_unseen(self) -> None:
        for name, story in self._sides.items():
            if story.has_animated:
                self._note_doubt(
                    f"after picture {self._matched}, the {name} animates with no wait or poll, so those pictures "
                    "could not be compared. All the others match. To check one, hold each side with a breakpoint "
                    "at the end of it, and compare their `planes`"
                )

    def _judge_keys(self) -> Comparison | None:
        """Pictures alone would pass a side that goes on by itself where the other needs a key."""
        original, port = self._original.keys, self._port.keys
        if stroke := port.first_missed(original.read):
            reason = f"the original waits for {stroke}, and the port does not"
            return Comparison(False, self._matched, reason, self._difference())
        if stroke := port.first_missed(original.seen):
            self._note_doubt(
                f"the original looks at the keyboard and finds {stroke}. The port does not look, so it may ignore "
                "that key. Have it look at the same place"
            )
        if stroke := original.first_missed(port.read):  # it may have looked in the BIOS's memory, which goes unseen
            self._note_doubt(
                f"the port waits for {stroke}, and the original is not seen to. Compare them without that key"
            )
        return None

    def _share_that_differs(self, drawings: dict[Story, Drawing]) -> float:
        """Of what the two have drawn. The stage at which it is least is the one to report."""
        one, other = self._original.view, self._port.view
        count = np.count_nonzero(one.differing(other)) + np.count_nonzero(other.differing(one))
        return float(count / (1 + sum(drawing.changed_pixels for drawing in drawings.values())))

    def _have_parted(self, first: Drawing, second: Drawing) -> bool:
        """Whether one has gone on to further pictures, or both have long been drawing different things in one place."""
        if max(first.most_changes, second.most_changes) > ERASED_AND_DRAWN:
            return True
        return min(first.pictures, second.pictures) > _MOST_STAGES_AT_ODDS and first.contradicts(second)

    def _difference(self) -> Difference:
        one, other = (Side(name, story.view, story.freeze(), len(story.calls)) for name, story in self._sides.items())
        return Difference(self._matched + 1, (one, other))

    def _different(self, difference: Difference, ports_drawing: Drawing) -> Comparison:
        if self._original.has_animated and not ports_drawing.is_one_picture:
            return replace(self._silent("original"), difference=difference)
        reasons = [
            f"the {side.name} {story.stop.value if story.stop and not side.moment.finished else 'ends'} there"
            for side, story in zip(difference.sides, (self._original, self._port), strict=True)
            if side.moment.finished or (story.stop and side.view is story.agreed)
        ]
        if all(side.moment.finished for side in difference.sides):
            reasons = ["both end"]
        return Comparison(False, self._matched, ", and ".join(reasons), difference)

    def _silent(self, side: str) -> Comparison:
        if side == "port":
            return Comparison(None, self._matched, "the port neither waits nor polls: put pc.vsync() in its main loop")
        story = self._original
        length = (
            f" for {SILENT_MILLIONS} million instructions"
            if story.stop is Stop.SILENT and story.runner.computer
            else ""
        )
        reason = (
            f"the original {'animates, and ' * story.has_animated}neither waits nor polls{length}, so nothing says "
            "when a picture is whole. Hold each side with a breakpoint at the end of one, and compare their `planes`"
        )
        return Comparison(None, self._matched, reason)

    def _both_stopped(self) -> Comparison:
        first, second = self._original.stop, self._port.stop
        assert first
        assert second
        if (first is Stop.ENDED) != (second is Stop.ENDED):
            reason = f"the original {first.value}, and the port {second.value}"
            return Comparison(False, self._matched, reason, self._difference())
        self._doubt_what_went_unseen()
        if (verdict := self._judge_keys()) is not None:
            return verdict
        if not self._matched and self._doubt is None:
            reason = f"both screens stay black: the original {first.value}, and the port {second.value}"
            return Comparison(None, 0, reason + ". If they need a key to start, give it after picture 0")
        if unsent := self._original.keys.unsent:
            reason = (
                f"each {first.value} after picture {self._matched}, so {unsent[0]} was never pressed. "
                "Press it sooner, or leave it out"
            )
            if first is not Stop.ENDED:
                return Comparison(None, self._matched, reason)
        if first is Stop.ENDED:
            return self._same("then each ends")
        if self._original.keys.is_looking:
            if not (self._port.keys.is_looking or self._port.keys.has_own_handler):
                reason = "the original waits for a key, and the port does not look for one"
                return Comparison(False, self._matched, reason, self._difference())
            return self._same(f"then each waits for a key. To go on, press one after picture {self._matched}")
        return self._same(f"then each {first.value}" if first is second else "then each waits")

    def _same(self, reason: str) -> Comparison:
        if self._doubt is not None:
            return replace(self._doubt, matched=self._matched)
        unsent = len(self._original.keys.unsent)
        return Comparison(True, self._matched, reason + f", with {unsent} of the keys not pressed" * bool(unsent))
