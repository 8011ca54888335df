"""Records frames to an animated GIF or PNG that plays at the speed at which they ran."""

import math
from typing import BinaryIO

import numpy as np

from vga.formats.raster import Still
from vga.formats.recording.animation import LONGEST_DELAY, AnimatedGif, AnimatedPng

_ANIMATIONS: dict[str, AnimatedGif | AnimatedPng] = {
    ".gif": AnimatedGif(),
    ".png": AnimatedPng(),
    ".apng": AnimatedPng(),
}


class Recorder:
    """Streams to an open file, in the format of `suffix`. Every picture has the size of the first."""

    def __init__(self, file: BinaryIO, suffix: str) -> None:
        self._file, self._animation = file, _ANIMATIONS[suffix.lower()]
        self.seconds = 0.0  # added so far
        self._latest: Still | None = None  # held back, since its delay is not known until the picture changes
        self._shown: Still | None = None  # the last that was written
        self._frames_written = self._ticks_written = 0

    def add(self, still: Still, seconds: float) -> None:
        """Append a picture that stayed on the screen for `seconds`."""
        if not 0 <= seconds < math.inf:
            raise ValueError(f"a frame cannot last {seconds} seconds")
        latest = self._latest
        height, width = still.pixels.shape
        still = Still(still.pixels.copy(), still.palette, still.rgb.copy())  # the caller may draw in its arrays again
        if latest is None:
            self._file.write(self._animation.header(width, height, 0))
        # A picture too brief for a browser is dropped, and its time goes to the next.
        elif self._ticks_owed() >= self._animation.shortest_delay and not np.array_equal(latest.rgb, still.rgb):
            self._write(latest)
        self.seconds, self._latest = self.seconds + seconds, still

    def finish(self) -> None:
        """Complete the animation, which must have a frame."""
        latest = self._latest
        assert latest
        if self._shown is None or self._ticks_owed() > 0 or not np.array_equal(self._shown.rgb, latest.rgb):
            self._write(latest)
        self._file.write(self._animation.trailer)
        self._file.seek(0)
        height, width = latest.rgb.shape[:2]
        self._file.write(self._animation.header(width, height, self._frames_written))

    def _ticks_owed(self) -> int:
        """The time added but not yet written. Rounding the total, and not each delay, keeps errors from adding up."""
        return round(self.seconds * self._animation.ticks_per_second) - self._ticks_written

    def _write(self, still: Still) -> None:
        """Show the picture for all the time that is owed."""
        shortest = self._animation.shortest_delay
        while self._ticks_owed() > LONGEST_DELAY:
            self._write_frame(still, LONGEST_DELAY - shortest)  # leaves enough for the last part
        self._write_frame(still, max(self._ticks_owed(), shortest))

    def _write_frame(self, still: Still, delay: int) -> None:
        rows, columns = _changed_rectangle(self._shown, still)
        patch = Still(still.pixels[rows, columns], still.palette, still.rgb[rows, columns])
        self._file.write(self._animation.frame(self._frames_written, patch, columns.start, rows.start, delay))
        self._frames_written, self._ticks_written = self._frames_written + 1, self._ticks_written + delay
        self._shown = still


def _changed_rectangle(old: Still | None, new: Still) -> tuple[slice, slice]:
    """Rows and columns. A frame cannot be empty, so it is one pixel when nothing has changed."""
    height, width = new.rgb.shape[:2]
    if old is None:
        return slice(0, height), slice(0, width)
    changed = (old.rgb != new.rgb).reshape(height, width * 3)
    rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0)) // 3
    if not len(rows):
        return slice(0, 1), slice(0, 1)
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)
