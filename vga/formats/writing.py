"""The guard on every output: a file appears whole or not at all, and replaces none that a program loads."""

import os
import shutil
from collections.abc import Container, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import TracebackType
from typing import BinaryIO

from vga.formats.reading import FilePath
from vga.inputs import note_written


class Diverted(OSError):
    """An output is whole, but under another name, since the file in its place had to stay. The message names both."""


class Draft:
    """A file written under a temporary name, which takes the place of `path` only when it is published.

    As a context manager it gives the open file, and publishes it unless the block raises. `in_place` does without the
    temporary name, for a file that is of use while it grows. The file behind stdout or stderr is appended to.
    None of the files in `inputs` is replaced.
    """

    def __init__(self, path: FilePath, inputs: Container[Path] = (), in_place: bool = False) -> None:
        given = self._given = Path(path).absolute()  # the program may change folder
        self._inputs, self._was_free = inputs, not given.exists()
        # A device or a pipe, such as /dev/stdout, holds nothing to lose and must not be replaced by a file.
        is_device = given.exists() and not given.is_file()
        self.path = given if is_device else Path(os.path.realpath(given))  # a link stays a link
        stream = None if is_device else _standard_stream_to(given)
        self.in_place = in_place or is_device or stream is not None
        self._temporary = None if self.in_place else self.path.with_name(f".vga-{os.urandom(6).hex()}.part")
        try:
            self.file = self._open(stream)
        except OSError as error:
            error.filename = os.fspath(path)  # the temporary name would mean nothing to the user
            raise

    def _open(self, stream: int | None) -> BinaryIO:
        if stream is not None:  # the duplicate shares the stream's position, so neither overwrites the other
            return os.fdopen(os.dup(stream), "ab")
        if self._temporary is None:
            return self.path.open("wb")
        return self._temporary.open("xb")

    def publish(self, other_outputs: Container[Path] = ()) -> None:
        """Close the file and give it its name. If the file there has to stay, use NAME-2 and raise `Diverted`."""
        try:
            self.file.close()
            if self._temporary and (obstacle := self._replace_with(self._temporary)):
                self.path = next(name for name in unused_names(self._given) if name not in other_outputs)
                self._temporary.replace(self.path)
                raise Diverted(f"{self._given} {obstacle}, so it is kept, and the output is in {self.path}")
            note_written(self.path)
        finally:
            self.discard()

    def _replace_with(self, temporary: Path) -> str | None:
        """Returns why not, if `path` may not be replaced."""
        if self.path in self._inputs:
            return "is a file that the program reads"
        if self._was_free and self.path.exists():
            return "was made while the output was being written"
        try:
            if self.path.exists():
                self.path.open("ab").close()  # renaming would replace even a file that is write-protected
                shutil.copymode(self.path, temporary)
            temporary.replace(self.path)
        except OSError as error:  # on Windows, a viewer locks the file that it shows
            return f"cannot be replaced ({error.strerror})"
        return None

    def discard(self) -> None:
        """Leave `path` as it was. After `publish`, this does nothing."""
        try:
            self.file.close()
        except OSError:
            pass  # what could not be flushed is being thrown away
        finally:
            if self._temporary:
                self._temporary.unlink(missing_ok=True)

    def __enter__(self) -> BinaryIO:
        return self.file

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error:
            self.discard()
        else:
            self.publish()


def _standard_stream_to(path: Path) -> int | None:
    """The descriptor of stdout or stderr, if that is redirected to this file."""
    for descriptor in (1, 2):
        with suppress(OSError):  # there is no such file yet, or the stream is closed
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def unused_names(path: Path) -> Iterator[Path]:
    """`path`, and then NAME-2, NAME-3 and so on beside it, leaving out those that exist."""
    names = (path if number == 1 else path.with_stem(f"{path.stem}-{number}") for number in count(1))
    return (name for name in names if not os.path.lexists(name))
