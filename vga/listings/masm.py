"""Assembly in Microsoft's and Borland's syntax, by TASM or MASM and a linker."""

import re

from vga.dos.executable import PSP_SIZE, take_apart
from vga.listings.workshop import Workshop

# NASM's source has no END, and TASM's and MASM's must.
_END = re.compile(rb"(?im)^[ \t]*end(?:[ \t]+[\w@$?]+)?[ \t]*(?:;.*)?\r$")
_NASM_DIRECTIVE = re.compile(rb"(?im)^[ \t]*(?:%(?:define|macro|include|assign)\b|\[?(?:bits|section)[ \t]+[\w.])")


def is_for_masm(text: bytes) -> bool:
    """`end` is also a good label in NASM, where it needs no colon."""
    ends = list(_END.finditer(text))
    has_segments = re.search(rb"(?im)^[ \t]*(?:\.?model|assume|[\w@$?]+[ \t]+segment)\b", text)
    return bool(ends and has_segments and not _NASM_DIRECTIVE.search(text))


def build_masm(shop: Workshop) -> dict[str, bytes]:
    """The lines come from the linker's map, which serves a .COM too."""
    tools, stem = shop.tools, shop.stem
    assembler = next(iter(tools.named("TASM.EXE") + tools.named("MASM.EXE")), None)
    linker = assembler and (tools.nearest("TLINK.EXE", assembler) or tools.nearest("LINK.EXE", assembler))
    if not (assembler and linker):
        shop.lack("TASM or MASM, and TLINK or LINK")
    shop.run(assembler, f"/Zd {shop.arguments} {shop.listing};", f"{stem}.OBJ")
    options = "/m /l" if linker[-1] == "TLINK.EXE" else "/MAP /LINENUMBERS"
    files = shop.run(linker, f"{options} {stem}.OBJ,{stem}.EXE,{stem}.MAP;", f"{stem}.EXE")
    program, maps = (
        take_apart(files[f"{stem}.EXE"]),
        {name: data for name, data in files.items() if name == f"{stem}.MAP"},
    )
    if program.entry == (0, PSP_SIZE) and program.stack == (0, 0) and not program.relocations:  # EXE2BIN's rule
        return {f"{stem}.COM": program.image[PSP_SIZE:], **maps}
    return {f"{stem}.EXE": files[f"{stem}.EXE"], **maps}
