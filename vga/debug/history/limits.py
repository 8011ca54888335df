"""What the rest needs to know of `history`, which is slow to import and is not used headless."""

DEFAULT_MEGABYTES = 64


class HistoryError(RuntimeError):
    """A session was asked for a frame that its history does not hold, or to change something while in the past."""
