"""From a listing's disk to its program's."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from vga.dos.disk import Disk
from vga.dos.files import DosError
from vga.dos.files.shelf import StoredFile
from vga.listings.borland import build_c, build_pascal
from vga.listings.masm import build_masm, is_for_masm
from vga.listings.nasm import build_nasm
from vga.listings.tools import Tools
from vga.listings.workshop import Workshop, as_dos_text


class Build(NamedTuple):
    """`products` are by DOS name, the program first. `sources` are the files that they were made from, in `folders`."""

    disk: Disk
    products: dict[str, bytes]
    sources: list[Path]
    folders: list[str]
    remarks: list[str]


def build(disk: Disk, tools: Tools, arguments: str) -> Build:
    """Raises BinaryError, with each error as `file:line: message`."""
    shop = Workshop(disk, tools, arguments)
    try:
        if shop.listing.endswith(".ASM"):
            products = build_masm(shop) if is_for_masm(as_dos_text(disk.file)) else build_nasm(shop)
        else:
            products = build_pascal(shop) if shop.listing.endswith(".PAS") else build_c(shop)
    except DosError:
        shop.fail("it, or a file that it needs, cannot be read")
    made = {(*disk.folder, name): StoredFile(disk.file.path.with_name(name), data) for name, data in products.items()}
    disk = tools.added_to(replace(disk, program=next(iter(made)), mounts={**shop.aliases, **made}), shop.last_tool)
    return Build(
        disk, products, [*shop.opened, *(file.path for file in shop.aliases.values())], shop.folders, shop.remarks
    )
