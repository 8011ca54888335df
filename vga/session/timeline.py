"""Which instant a session is looking at: the present, or a frame out of history. The machine stays where it is."""

from vga.debug.history.limits import HistoryError
from vga.debug.moment import Moment
from vga.session.last_screen import LastScreen
from vga.session.runner import Runner


class Timeline:
    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.past: Moment | None = None

    @property
    def frame(self) -> int:
        return self.past.frame if self.past else max(self.runner.frame, 0)

    @property
    def retrace_tick(self) -> int:
        return self.past.tick if self.past else self.runner.frame_tick

    @property
    def last_screen(self) -> LastScreen:
        return LastScreen.of(self.past.picture, self.past.units) if self.past else self.runner.last_screen

    def visit(self, frame: int) -> None:
        """Look at a frame in history, or at the present if the frame is not an earlier one."""
        history = self.runner.history
        self.past = history.moment(frame, self.runner.now()) if history and frame < self.runner.frame else None

    def require_present(self, what: str) -> None:
        if self.past:
            ahead = self.runner.frame - self.past.frame
            raise HistoryError(f"{what} is unavailable in the past, which is only a recording: step({ahead}) first")
