"""The `dos` fixture."""

from vga.debug.history.limits import DEFAULT_MEGABYTES
from vga.session.program import Main
from vga.session.session import STUCK_AFTER, Session


class Dos:
    """The type of the `dos` fixture, which starts sessions and closes them when the test ends."""

    def __init__(self) -> None:
        self.sessions: list[Session] = []
        """The sessions that this test has started, in order."""

    def start(
        self,
        main: Main,
        *,
        bus: str = "pci",
        trace: bool = True,
        history: bool = False,
        stuck_after: float | None = STUCK_AFTER,
    ) -> Session:
        """As `vga.start`: run `main(pc)` to its first retrace and hold it. Tracing is on, so that `blame` works."""
        __tracebackhide__ = True
        session = Session(main, bus, trace, DEFAULT_MEGABYTES if history else 0, stuck_after)
        self.sessions.append(session)  # first, so that a program which fails at once has its screen saved too
        session.step()
        return session
