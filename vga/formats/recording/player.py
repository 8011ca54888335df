"""A finished recording, which plays in a notebook's cell."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_LARGEST_EMBEDDED = 16 << 20  # bytes; a notebook stores what its cells show, and grows slow with it
_MEDIA_TYPES = {".gif": "image/gif", ".png": "image/png", ".apng": "image/png", ".mp4": "video/mp4"}


class Recording(NamedTuple):
    """What `Session.record` returns. As the result of a notebook's cell, it plays there."""

    path: Path
    """The file, as an absolute path."""
    frames: int
    """How many of the card's frames were recorded."""
    seconds: float
    """How long it plays."""

    def __repr__(self) -> str:
        return f"<recording of {self.seconds:.1f} s in {self.path.name}>"

    def _repr_html_(self) -> str:
        return player_html(self.path)


def player_html(path: Path, may_link: bool = True) -> str:
    """HTML that plays a recording. It holds the file itself, unless that is large and is there to be linked to."""
    import base64  # few runs get here, and every run in a window loads this module
    import html
    from urllib.parse import quote

    media_type = _MEDIA_TYPES[path.suffix.lower()]
    source = None
    if may_link and path.stat().st_size > _LARGEST_EMBEDDED:  # Jupyter serves the files around the notebook
        with suppress(ValueError):  # on Windows, no relative path leads to another drive
            source = quote(Path(os.path.relpath(path)).as_posix())
    source = source or f"data:{media_type};base64,{base64.b64encode(path.read_bytes()).decode()}"
    if media_type.startswith("video"):
        return f'<video src="{source}" style="max-width: 100%" controls autoplay loop muted playsinline></video>'
    return f'<img src="{source}" alt="{html.escape(path.name)}">'
