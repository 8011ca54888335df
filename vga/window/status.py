"""The words in the title bar and the banner."""

from vga.session.session import Session
from vga.window.monitor import OnShow
from vga.window.painter import CHANGED, CODE, FAINT, TEXT, Colour

Line = tuple[str, Colour]


def title(name: str, view: OnShow, paused: bool, rate: float | None, notes: list[str]) -> str:
    width, height = view.picture.scan.size
    speed = "paused, F8 steps" if paused else f"{rate:.1f} Hz" if rate else "running"
    mode = f"mode {view.moment.mode:02X}h {width}x{height}"
    return " - ".join([name, mode, f"frame {view.moment.frame}", speed, *notes, "F1 for help"])


def position(session: Session, view: OnShow) -> str:
    moment = view.moment
    if session.in_past:
        return f"frame {moment.frame}, {session.controls.frame - moment.frame} in the past"
    if not view.under_way:
        return f"frame {moment.frame}"
    timing = moment.units.timing()
    where = " (retrace)" if moment.scanline in timing.retrace_lines else " (blanking)"
    return f"frame {moment.frame}, line {moment.scanline}{where if moment.scanline >= timing.displayed_lines else ''}"


def hit_lines(session: Session) -> list[Line]:
    if not (hit := session.hit):
        return []
    reason = f"Break on {hit.breakpoint}: " if hit.breakpoint else ""
    return [(f"{reason}{hit.access}", CHANGED), (hit.source.brief, TEXT), (hit.source.text, CODE)]


def paused_lines(session: Session, view: OnShow) -> list[Line]:
    steps = "F8 steps a frame, Shift+F6 an instruction" if view.moment.cpu else "F8 steps a frame"
    keys = f"{steps}, Shift+F8 goes back, F5 runs, F9 inspects, F1 lists the keys"
    return [*hit_lines(session), (f"Paused at {position(session, view)}", TEXT), (keys, FAINT)]
