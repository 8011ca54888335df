"""A zip, as a folder in memory."""

import re
import zipfile
import zlib
from pathlib import Path

from vga.dos.errors import BinaryError
from vga.dos.files.shelf import StoredFile, StoredFolder
from vga.inputs import note_read
from vga.terminal import printable

LARGEST_ZIP, MOST_MEMBERS, DEEPEST_MEMBER = 512 << 20, 50_000, 64
_ENCRYPTED = 0x01  # of a member's flags
_MACOS_FOLDER = "__MACOSX"  # it has a file of attributes under the name of each real file


class _Refused(Exception):
    """The message says why, and follows the zip's name."""


def read_zip(path: Path) -> StoredFolder:
    """All of it is unpacked at once, so that damage shows before the program starts. Raises BinaryError."""
    note_read(path)
    try:
        if path.stat().st_size > LARGEST_ZIP:
            raise _Refused(f"is over the limit of {LARGEST_ZIP >> 20} MiB")
        with zipfile.ZipFile(path) as archive:
            return _unpacked(archive, StoredFolder(path))
    except _Refused as refusal:
        reason = str(refusal)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError) as error:
        reason = f"cannot be read as a zip: {getattr(error, 'strerror', None) or str(error) or 'it is cut short'}"
    raise BinaryError(printable(f"{path.name} {reason}."))


def _unpacked(archive: zipfile.ZipFile, top: StoredFolder) -> StoredFolder:
    members = archive.infolist()
    if len(members) > MOST_MEMBERS:
        raise _Refused(f"has {len(members)} entries, and the limit is {MOST_MEMBERS}")
    if (size := sum(member.file_size for member in members)) > LARGEST_ZIP:
        raise _Refused(f"unpacks to {size >> 20} MiB, and the limit is {LARGEST_ZIP >> 20}")
    for member in members:
        *folders, name = re.split(r"[\\/]", member.filename)
        if ".." in (*folders, name) or len(folders) > DEEPEST_MEMBER:
            raise _Refused(f"has {member.filename[:80]}, whose path leads out of it or over {DEEPEST_MEMBER} deep")
        if _MACOS_FOLDER in folders:
            continue
        folder = top
        for word in (word for word in folders if word not in ("", ".")):
            inner = folder.entries.setdefault(word, StoredFolder(folder.path / word))
            if not isinstance(inner, StoredFolder):
                raise _Refused(f"has {word} both as a file and as a folder")
            folder = inner
        if name not in ("", "."):
            if name in folder.entries:
                raise _Refused(f"has {member.filename} twice")
            folder.entries[name] = StoredFile(folder.path / name, _contents(archive, member))
    return top


def _contents(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise _Refused(f"needs a password for {member.filename}: unpack it first")
    # zipfile lacks PKZIP 1's methods, and does not hold bzip2 or LZMA to the size that a member declares.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _Refused(f"has {member.filename} packed by method {member.compress_type}, not deflate: unpack it first")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
