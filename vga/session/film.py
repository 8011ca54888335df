"""From the card's pictures to screenshots and recordings that have the window's shape."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from vga.arithmetic import whole
from vga.debug.moment import TracedPicture
from vga.debug.origins import by_scan_line
from vga.formats.notebook import SCREEN, screens_png
from vga.formats.raster import Still
from vga.formats.recording.player import Recording
from vga.formats.recording.recorder import Recorder
from vga.formats.shape import LARGEST_SCALE, Shape, Size, bordered, fitted, resized
from vga.formats.writing import Draft
from vga.inputs import Inputs
from vga.session.last_screen import is_blank
from vga.session.timeline import Timeline
from vga.ticks import TICKS_PER_SECOND

if TYPE_CHECKING:
    from vga.formats.recording.video import VideoRecorder

_SUFFIXES = (".gif", ".png", ".apng", ".mp4")


def check_recordable(path: Path) -> None:
    """Raise ValueError if the name is of no format, and ImportError if the format's encoder is not installed."""
    if path.suffix.lower() not in _SUFFIXES:
        raise ValueError(f"{path}: the name must end in {' or '.join(_SUFFIXES)}")
    if path.suffix.lower() == ".mp4" and not find_spec("av"):
        raise ImportError(f'{path}: MP4 needs the `video` extra, as with pip install "path/to/vga-sandbox[video]"')


def as_shown(picture: TracedPicture, size: Size) -> Still:
    """The picture at that size, with any raster effect that is finer than a row of pixels."""
    scan = picture.scan
    is_plain = len(scan.bands) == 1 and not scan.colour_changes
    return resized((picture if is_plain or size[1] < scan.lines else by_scan_line(picture)).still, size)


def screens_of(*pictures: TracedPicture) -> bytes:
    """What a notebook shows of the card's pictures: a PNG with each at 4:3, side by side."""
    return screens_png(*(as_shown(picture, SCREEN) for picture in pictures))


class Film:
    """A recording under way, to an open file in the format of `suffix`. `frames` and `seconds` count what it holds."""

    def __init__(self, file: BinaryIO, suffix: str, shape: Shape) -> None:
        self._recorder: Recorder | VideoRecorder
        if suffix.lower() == ".mp4":
            from vga.formats.recording import video  # PyAV is an extra

            self._recorder = video.VideoRecorder(file)
        else:
            self._recorder = Recorder(file, suffix)
        self._shape = shape
        self._size: Size | None = None
        self.frames, self.seconds = 0, 0.0
        self._has_graphics = False
        self._held_back: tuple[TracedPicture, int, float] | None = None  # blank text, with its frames and seconds

    def add(self, picture: TracedPicture, seconds: float) -> None:
        """Blank text after graphics is recorded only once something follows it: it is usually the program's exit."""
        period = 1 / picture.scan.timing.frames_per_second
        # A mode set stretches one frame, and that alone would cost a video the constant rate that editors want.
        if not isinstance(self._recorder, Recorder) and seconds < 2 * period:
            seconds = period
        if not picture.scan.look.text:
            self._has_graphics = True
        elif self._has_graphics and is_blank(picture):
            first, frames, earlier_seconds = self._held_back or (picture, 0, 0.0)
            self._held_back = first, frames + 1, earlier_seconds + seconds
            return
        if self._held_back:
            self._write(*self._held_back)
            self._held_back = None
        self._write(picture, 1, seconds)

    def finish(self, last_screen: TracedPicture) -> None:
        """Complete the file. If no frame was added, it shows `last_screen`."""
        if not self.frames:
            self._write(last_screen, 1, 1 / last_screen.scan.timing.frames_per_second)
        self._recorder.finish()

    def close(self) -> None:
        """Let go of the file, finished or not."""
        if not isinstance(self._recorder, Recorder):
            self._recorder.close()

    def _write(self, picture: TracedPicture, frames: int, seconds: float) -> None:
        own_size = self._shape.size_for(picture.scan.size)
        self._size = self._size or own_size  # only with square pixels can a later mode have another
        still = bordered(as_shown(picture, fitted(own_size, self._size)), self._size)
        for _ in range(frames):
            self._recorder.add(still, seconds / frames)
        self.frames, self.seconds = self.frames + frames, self.seconds + seconds


@contextmanager
def filming(path: Path, scale: int, square_pixels: bool, inputs: Inputs) -> Iterator[Film]:
    """A film for the block to fill and finish. Its file replaces `path`, unless the block raises."""
    check_recordable(path)
    if not 1 <= whole(scale, "a scale") <= LARGEST_SCALE:
        raise ValueError(f"the scale is from 1 to {LARGEST_SCALE} times 320×240, not {scale}")
    with Draft(path, inputs) as file, closing(Film(file, path.suffix, Shape(int(scale), square_pixels))) as film:
        yield film


def record(
    timeline: Timeline, step: Callable[[], None], path: Path, frames: int, scale: int, square_pixels: bool
) -> Recording:
    """Film so many steps of a session, or those up to a breakpoint."""
    __tracebackhide__ = True
    runner, last, path = timeline.runner, timeline.frame + frames, path.absolute()  # the program may change folder
    with filming(path, scale, square_pixels, runner.inputs) as film:
        while (frame := timeline.frame) < last:
            began = timeline.retrace_tick
            step()
            if timeline.frame > frame and (timeline.past or not runner.shows_parting_screen):
                film.add((timeline.past or runner).picture, (timeline.retrace_tick - began) / TICKS_PER_SECOND)
            if runner.hit and not timeline.past:
                break
        film.finish(timeline.last_screen.picture)
    return Recording(path, film.frames, film.seconds)
