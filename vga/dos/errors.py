"""How a binary fails."""


class BinaryError(RuntimeError):
    """A DOS program cannot be built or loaded, or cannot go on. The message names the cause.

    The causes are an error in a listing, a damaged file, a Windows program, a fault with no handler,
    a jump into the ROM, and a batch command that is not supported.
    """


class Fatal(Exception):
    """It becomes a `BinaryError`, whose message is the running program's name and then this one."""


class Refusal(Exception):
    """An INT 21h function on memory or programs failed: the caller gets carry, and `code` in AX."""

    def __init__(self, code: int, largest_block: int | None = None) -> None:
        self.code, self.largest_block = code, largest_block


INVALID_FUNCTION, FILE_NOT_FOUND, ARENA_DESTROYED, INSUFFICIENT_MEMORY, INVALID_BLOCK = 1, 2, 7, 8, 9
BAD_ENVIRONMENT, BAD_FORMAT = 10, 11
