"""Places in a program of any kind: a line of Python, or an instruction at CS:IP."""

from typing import Protocol, TypeAlias


class Location(Protocol):
    """One place in a program, such as a line of Python. Equal ones are the same place, and `str` gives it in full."""

    @property
    def file(self) -> str:
        """The path of the program's file."""

    @property
    def line(self) -> int:
        """The line's number, from 1."""

    @property
    def function(self) -> str:
        """The name of the routine."""

    @property
    def text(self) -> str:
        """What is written there."""

    @property
    def brief(self) -> str:
        """The place in a few words, for the window."""

    def __hash__(self) -> int: ...


Stack: TypeAlias = tuple[Location, ...]  # outermost first, as in a traceback


class Locator(Protocol):
    """Says where a running program is. A *site* is a place with the calls that led there, as a number below 2**20."""

    def here(self) -> int:
        """The site of the access under way, from 1. An observer asks this on every write, so it must be quick."""

    def stack(self, site: int) -> Stack:
        """The places of a site. There is at least one."""

    def handler_of(self, vector: int) -> Location | None:
        """Where an interrupt's handler begins, if it is the program's."""

    def let_go(self) -> None:
        """Drop whatever is kept only to make `here` quick. This is called once a frame, and at the end."""
