"""`<`, `>`, `>>`, `|` and CTTY: leading the standard handles elsewhere."""

from collections.abc import Callable

from vga.dos.files import DosError, FileServices
from vga.dos.files.handle_functions import CREATE, OPEN, REPLACE
from vga.dos.files.names import DEVICES, upper
from vga.dos.files.streams import READ, READ_WRITE, OpenFile, Stream
from vga.dos.files.tree import File
from vga.dos.shell.errors import CommandFailed
from vga.dos.shell.syntax import DELIMITERS, Stage

INPUT, OUTPUT, ERRORS = range(3)


def redirect(
    files: FileServices, stage: Stage, from_pipe: File | None, to_pipe: File | None
) -> list[Callable[[], None]]:
    """Set the handles for one command, and return what puts each back."""
    streams: dict[int, Stream] = {
        handle: OpenFile(pipe, "", files.now) for handle, pipe in ((INPUT, from_pipe), (OUTPUT, to_pipe)) if pipe
    }
    if stage.source is not None:
        streams[INPUT] = _open(files, stage.source, READ, OPEN, "File not found")
    if stage.target is not None:
        action = CREATE | (OPEN if stage.appends else REPLACE)
        stream = streams[OUTPUT] = _open(files, stage.target, READ_WRITE, action, "File creation error")
        if isinstance(stream, OpenFile) and (size := stream.file.size):
            stream.position = size - (stream.file.read(size - 1, 1) == b"\x1a")  # new text goes over a final Ctrl-Z
    return [files.handles.divert(handle, stream) for handle, stream in streams.items()]


def change_terminal(files: FileServices, text: str) -> None:
    """CTTY, with which `ctty nul` silences all that follows."""
    if (device := upper(text.strip(f"{DELIMITERS}:"))) not in DEVICES:
        raise CommandFailed("Invalid device")
    opened = files.handles.add(files.open_stream(device, READ_WRITE, OPEN)[0])
    for handle in (INPUT, OUTPUT, ERRORS):
        files.handles.redirect(opened, handle)
    files.handles.close(opened)


def _open(files: FileServices, path: str, access: int, action: int, complaint: str) -> Stream:
    try:
        return files.open_stream(path, access, action)[0]
    except DosError:
        raise CommandFailed(complaint) from None
