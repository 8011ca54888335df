"""numba's cache of machine code on disk, made safe against damaged files and against having nowhere to write."""
# mypy: disable-error-code="misc"

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core import caching, ccallback, serialize

from vga.importing import collector_paused


class CachedEntry(ccallback.CFunc):
    """Like `numba.cfunc(cache=True)`, except that a cache which cannot be read or written raises no error."""

    def __init__(self, function: Any, *settings: Any) -> None:
        super().__init__(function, *settings)
        self._folder_error = ""
        try:
            self._cache = _ForgivingCache(function)
        except RuntimeError:  # numba found no folder that it may write to
            self._folder_error = "no folder can be written to"

    @property
    def save_error(self) -> str:
        """Why the machine code was not kept, or ""."""
        return self._folder_error or self._cache.save_error


class _ForgivingCache(caching.FunctionCache):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file: Any = _CheckedFile(self._cache_file)
        self.save_error = ""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            with collector_paused():  # the first load imports the rest of numba
                return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()  # which writes an empty index
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        try:
            super().save_overload(signature, result)
        except Exception as error:  # the disk is full, or the index is damaged and cannot be replaced
            self.save_error = getattr(error, "strerror", None) or str(error)


class _CheckedFile:
    """Adds a checksum, since machine code with one wrong byte would load, and then crash."""

    def __init__(self, file: Any) -> None:
        self._file, self.flush = file, file.flush

    def save(self, key: Any, content: Any) -> None:
        data = serialize.dumps(content)
        self._file.save(key, (zlib.crc32(data), data))

    def load(self, key: Any) -> Any:
        checksum, data = self._file.load(key) or (None, b"")
        return pickle.loads(data) if zlib.crc32(data) == checksum else None
