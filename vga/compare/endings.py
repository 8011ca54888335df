"""How the sides of a comparison ended, which their pictures do not show."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral

from vga.session.runner import Runner


class SideFailed(RuntimeError):
    """A side exited with a message."""


def refuse_failure(sides: dict[str, Runner]) -> None:
    """`sys.exit("message")` is how Python fails, so there can be no verdict."""
    __tracebackhide__ = True
    for name, runner in sides.items():
        if not isinstance(code := runner.fiber.exit_code, Integral | None):
            raise SideFailed(f"the {name} failed: {code}")


def remarks(sides: dict[str, Runner]) -> tuple[str, ...]:
    """Lines for the report: each exit code other than 0, and what a binary asked for and did not get."""
    lines = []
    for name, runner in sides.items():
        if runner.computer:
            lines += [f"{name}: {line}" for line in runner.computer.closing_remarks()]
        elif isinstance(runner.fiber.exit_code, Integral) and runner.fiber.exit_code:
            lines.append(f"{name}: It ended with exit code {runner.fiber.exit_code}.")
    return tuple(lines)


@contextmanager
def remarking(sides: dict[str, Runner]) -> Iterator[None]:
    """A failure leaves no report, so the remarks become notes of its exception."""
    __tracebackhide__ = True
    try:
        yield
    except Exception as error:
        for line in remarks(sides):
            if line.partition(": ")[2] not in str(error):  # a `BinaryError` holds those of its own side
                error.add_note(line)
        raise
