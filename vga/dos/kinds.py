"""The kinds of file that can be run, as their names tell them. Every run imports this, so it imports little."""

import os
from pathlib import Path

PROGRAM_SUFFIXES = (".COM", ".EXE", ".BAT")
C_SUFFIXES = (".C", ".CPP", ".CXX", ".CC")
LISTING_SUFFIXES = (*C_SUFFIXES, ".PAS", ".ASM", ".NASM")
DISK_SUFFIXES = (".IMG", ".IMA")
DRIVER_SUFFIXES = (".BGI", ".CHR")  # Borland's graphics drivers and fonts
EXTENDERS = (
    *("DOS4GW.EXE", "DOS4G.EXE", "DOS32A.EXE", "PMODEW.EXE", "CWSTUB.EXE"),
    *("CWSDPMI.EXE", "GO32.EXE", "RTM.EXE", "32RTM.EXE", "DPMI16BI.OVL", "DPMI32VM.OVL"),
)
BOOT_SECTOR_SIZE = 512


def is_boot_sector(data: bytes) -> bool:
    return len(data) == BOOT_SECTOR_SIZE and data.endswith(b"\x55\xaa")


def enclosing_zip(path: Path) -> Path | None:
    """The zip that a path names or leads into."""
    archives = (each for each in (path, *path.parents) if each.suffix.upper() == ".ZIP")
    return next(filter(os.path.isfile, archives), None)


def is_for_dos(path: Path) -> bool:
    """Whether it is for `vga.binary`, and not Python."""
    if path.suffix.upper() in (*PROGRAM_SUFFIXES, *LISTING_SUFFIXES, *DISK_SUFFIXES) or enclosing_zip(path):
        return True
    try:
        return path.is_file() and path.stat().st_size == BOOT_SECTOR_SIZE and is_boot_sector(path.read_bytes())
    except (OSError, ValueError):
        return False
