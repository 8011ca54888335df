"""8.3 names: which are valid, how wildcards match them, and how the host's names are fitted to them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from string import ascii_lowercase

DEVICES = frozenset({"CON", "NUL", "AUX", "PRN", "CLOCK$", "COM1", "COM2", "COM3", "COM4", "LPT1", "LPT2", "LPT3"})

_HIGH_HALF = bytes(range(0x80, 0x100)).decode("cp437")
_LETTERS = ascii_lowercase + "çüéäåæöñ"  # those whose capitals code page 437 has
_UPPER = str.maketrans(_LETTERS, _LETTERS.upper())
# Old archives unpack with their names still in code page 437, and Python gives such bytes as surrogates.
_RAW_BYTES = dict(enumerate(_HIGH_HALF, 0xDC80))
_LEGAL = r"A-Z0-9!#$%&'()@^_`{}~\-" + _HIGH_HALF
_ILLEGAL = re.compile(f"[^{_LEGAL}]")
_SHORT = re.compile(rf"[{_LEGAL}]{{1,8}}(\.[{_LEGAL}]{{1,3}})?")
_SPELLED_BY_PROGRAM = re.compile(rf"[{_LEGAL}*?][{_LEGAL}*? ]*(\.[{_LEGAL}*? ]*)?")


def upper(name: str) -> str:
    """A name in capitals, as far as code page 437 has them."""
    return name.translate(_UPPER)


def spelling(host_name: str) -> str:
    """A host's name as a program would spell it. macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", host_name.translate(_RAW_BYTES))


def device_named(name: str) -> str | None:
    """The device that an upper-case name stands for, whatever its extension."""
    stem = name.partition(".")[0]
    return stem if stem in DEVICES else None


def is_short(name: str) -> bool:
    """Whether an upper-case name can be a file's as it stands."""
    return bool(_SHORT.fullmatch(name)) and not device_named(name)


def to_template(name: str) -> str | None:
    """A name as the 11 characters of a directory entry, or None if DOS would reject it.

    What is too long is cut off, and a `*` fills the rest of its field with `?`.
    """
    name = upper(name)
    if not _SPELLED_BY_PROGRAM.fullmatch(name):
        return None
    stem, _, extension = name.partition(".")
    return fill_field(stem, 8) + fill_field(extension, 3)


def fill_field(text: str, width: int) -> str:
    """A name's stem or extension at its full width."""
    start, star, _ = text.partition("*")
    return start[:width].ljust(width, "?" if star else " ")


def padded(name: str) -> str:
    """A directory entry's name as 11 characters."""
    stem, _, extension = (name, "", "") if name in (".", "..") else name.partition(".")
    return stem.ljust(8) + extension.ljust(3)


def from_template(template: str) -> str:
    """11 characters as NAME.EXT."""
    stem, extension = template[:8].rstrip(" "), template[8:].rstrip(" ")
    return f"{stem}.{extension}" if extension else stem


def matches(template: str, name: str) -> bool:
    """Whether a name fits a template, in which `?` also matches the padding."""
    return all(wanted in ("?", found) for wanted, found in zip(template, padded(name), strict=True))


def fill_template(template: str, name: str) -> str:
    """A template with each `?` replaced by the character that `name` has in that place."""
    return "".join(old if new == "?" else new for old, new in zip(padded(name), template, strict=True))


def shorten(host_names: Iterable[str]) -> dict[str, str]:
    """A folder's host names by their DOS names. The result does not depend on the order in which they come.

    Of names that differ only in case, the one in capitals keeps its name, or else the one in lower case.
    The others, and all that do not fit 8.3, are numbered in the manner of Windows: LONGNA~1.TXT.
    """
    named: dict[str, str] = {}
    unfit = []
    for host_name in sorted(host_names, key=lambda name: (name != name.upper(), name != name.lower(), name)):
        name = upper(spelling(host_name))
        if is_short(name) and name not in named:
            named[name] = host_name
        else:
            unfit.append((name, host_name))
    numbers: dict[tuple[str, str, int], Iterator[int]] = {}
    for name, host_name in sorted(unfit):
        named[next(short for short in _numbered(name, numbers) if short not in named)] = host_name
    return named


def _numbered(name: str, numbers: dict[tuple[str, str, int], Iterator[int]]) -> Iterator[str]:
    """Names to try. `numbers` has those still untried for each stem, extension and width, so none is tried twice."""
    stem, extension = _basis(name)
    for digits in range(1, 8):
        start = stem[: 7 - digits]
        for number in numbers.setdefault((start, extension, digits), iter(range(10 ** (digits - 1), 10**digits))):
            yield f"{start}~{number}{extension}"


def _basis(name: str) -> tuple[str, str]:
    """The legal stem and the extension, with its dot, from which a numbered name is made."""
    name = name.replace(" ", "").strip(".")
    stem, dot, extension = name.rpartition(".") if "." in name else (name, "", "")
    return _ILLEGAL.sub("_", stem.replace(".", ""))[:6], dot + _ILLEGAL.sub("_", extension)[:3]
