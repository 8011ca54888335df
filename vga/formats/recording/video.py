"""Records frames as H.264 in an MP4, with PyAV, which the `video` extra brings."""

from collections import deque
from contextlib import suppress
from fractions import Fraction
from typing import BinaryIO

import av
from av.video.reformatter import VideoReformatter

from vga.formats.raster import Still
from vga.formats.shape import Size, bordered

# The unit of time is a scan line, so each frame of a standard mode lasts a whole number: 449 at 70 Hz, 525 at 60.
_LINES_PER_SECOND = 31469
_LINE = Fraction(1, _LINES_PER_SECOND)
_USUAL_RATE = Fraction(_LINES_PER_SECOND, 449)  # only a hint to the encoder: each frame has a time of its own

_ENCODER_OPTIONS = {
    "preset": "veryfast",  # keeps up with the window
    "crf": "18",
    "bf": "0",  # frames come out in the order in which they went in
    # What the conversion from RGB gives. Without these, a player guesses from the size.
    "colorspace": "smpte170m",
    "color_range": "tv",
    "color_primaries": "bt709",
    "color_trc": "iec61966-2-1",
}


class VideoRecorder:
    """Streams to an open file. Every picture has the size of the first."""

    def __init__(self, file: BinaryIO) -> None:
        self._container = av.open(file, "w", "mp4", options={"video_track_timescale": str(_LINES_PER_SECOND)})
        self._stream = self._container.add_stream("libx264", _USUAL_RATE, _ENCODER_OPTIONS)
        self._stream.codec_context.pix_fmt = "yuv420p"  # the only kind that every browser and phone plays
        self._stream.codec_context.time_base = _LINE
        self._converter = VideoReformatter()
        self._size: Size | None = None
        self._lines = 0
        self._durations: deque[int] = deque()  # of the frames that the encoder still holds

    def add(self, still: Still, seconds: float) -> None:
        """Append a picture that stayed on the screen for `seconds`."""
        if self._size is None:
            height, width = still.pixels.shape
            self._size = width + width % 2, height + height % 2  # colour is stored for each 2×2 pixels
            self._stream.codec_context.width, self._stream.codec_context.height = self._size
        frame = av.VideoFrame.from_ndarray(bordered(still, self._size).rgb, "rgb24")
        frame = self._converter.reformat(frame, format="yuv420p", interpolation="AREA")
        frame.pts, frame.time_base = self._lines, _LINE
        self._durations.append(max(1, round(seconds * _LINES_PER_SECOND)))
        self._lines += self._durations[-1]
        self._encode(frame)

    def finish(self) -> None:
        """Complete the video, which must have a frame."""
        self._encode(None)
        self._container.close()

    def close(self) -> None:
        """Let go of the file, finished or not. Otherwise PyAV would write to it whenever it was collected."""
        with suppress(OSError, ValueError, av.FFmpegError):
            self._container.close()

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._durations.popleft()
            self._container.mux(packet)
