"""`vga.run` inside IPython or a notebook's kernel."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vga.terminal import report

_FRAMES_IN_A_CELL = 350  # five seconds


def command_line() -> list[str]:
    """`sys.argv[1:]`, unless it is what IPython or its kernel was started with. `%run` sets other arguments."""
    module = sys.modules.get("IPython.core.application")
    application = module and module.BaseIPythonApplication
    is_the_hosts = application and application.initialized() and application.instance().argv == sys.argv[1:]
    return [] if is_the_hosts else sys.argv[1:]


@contextmanager
def cell_for_a_window(options: Namespace, name: str) -> Iterator[None]:
    """In a kernel that has no display, change the options so that the run is recorded, and then play it in the cell."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if options.headless or not hasattr(shell, "kernel") or _has_display():
        yield
        return
    from tempfile import TemporaryDirectory

    from vga.formats.recording.player import player_html

    options.headless = True
    if options.frames is None and not options.replay:
        options.frames = _FRAMES_IN_A_CELL
        report(f'There is no display, so here are {options.frames} frames. argv=["--frames", "N"] sets how many.')
    with TemporaryDirectory() as folder:
        path = options.record = (options.record or Path(folder, f"{name}.gif")).absolute()
        earlier = _written_at(path)
        yield
        if _written_at(path) != earlier:  # a run that fails early leaves an earlier file as it was
            html = player_html(path, may_link=path.parent != Path(folder))
            sys.modules["IPython.display"].display({"text/html": html, "text/plain": path.name}, raw=True)


def _written_at(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.is_file() else None


def _has_display() -> bool:
    from vga.window.host_window import NoDisplayError, start_video  # pygame is slow to import

    try:
        start_video()
    except NoDisplayError:
        return False
    return True
