"""C, C++ and Pascal, by Borland's command-line compilers."""

import re
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from vga.dos.executable import image_bounds
from vga.dos.files.shelf import Parts, dos_path
from vga.dos.kinds import C_SUFFIXES
from vga.listings.workshop import HEADER_SUFFIXES, BuildFailed, Workshop
from vga.terminal import relative_to_here

_MISSING_HEADER = re.compile(r"Unable to open include file '(.+?)'")
_MISSING_UNIT = re.compile(r"File not found \((.+?)\)")
_COMPILERS_OWN = re.compile(r"(TLINK|TASM)\.EXE|C0.\.OBJ|(C.|MATH.|EMU|FP87|GRAPHICS)\.LIB")
_MOST_TRIES = 50


def build_c(shop: Workshop) -> dict[str, bytes]:
    """The newest compiler is tried first. Only those of C++ have IOSTREAM.H."""
    tools = shop.tools

    def knows_cpp(compiler: Parts) -> bool:
        return shop.folder_of("IOSTREAM.H", compiler) == shop.folder_of("STDIO.H", compiler)

    compilers = tools.named("BCC.EXE") + sorted(tools.named("TCC.EXE"), key=knows_cpp, reverse=True)
    if shop.listing.endswith(".CPP"):
        return _by_first(shop, list(filter(knows_cpp, compilers)), _compile_c, "Turbo C++ or Borland C++ (TCC or BCC)")
    return _by_first(shop, compilers, _compile_c, "Turbo C, Turbo C++ or Borland C++ (TCC or BCC)")


def build_pascal(shop: Workshop) -> dict[str, bytes]:
    return _by_first(shop, shop.tools.named("TPC.EXE"), _compile_pascal, "Turbo Pascal (TPC)")


def _by_first(
    shop: Workshop, compilers: list[Parts], build: Callable[[Workshop, Parts], dict[str, bytes]], needed: str
) -> dict[str, bytes]:
    """If all fail, the errors are the first one's."""
    failures = []
    for compiler in compilers:
        try:
            return build(shop, compiler)
        except BuildFailed as failure:
            failures.append(failure)
            shop.remarks.clear()
    if not failures:
        shop.lack(needed)
    raise failures[0]


def _compile_c(shop: Workshop, compiler: Parts) -> dict[str, bytes]:
    """The large model, as far pointers such as `(char *)0xA0000000` need. A later option overrides it."""
    includes, libraries = shop.folder_of("STDIO.H", compiler), shop.folder_of("C0L.OBJ", compiler)
    if not (includes and libraries):
        shop.fail(f"{compiler[-1]} needs its headers and libraries: --tools is the folder that has INCLUDE and LIB")
    for name in {parts[-1] for parts in shop.tools.files if _COMPILERS_OWN.fullmatch(parts[-1])}:
        shop.prefer(name, compiler)
    masm = [] if shop.tools.named("TASM.EXE") else shop.tools.named("MASM.EXE")[:1]
    graphics = ["GRAPHICS.LIB"] * bool(shop.folder_of("GRAPHICS.LIB", compiler))
    modules, product = {shop.disk.file.path: shop.listing}, f"{shop.stem}.EXE"
    for _ in range(_MOST_TRIES):
        options = ["-ml", "-v", "-w-", *(f"-I{each}" for each in includes), f"-L{libraries[0]}", f"-e{product}"]
        shop.write("TURBOC.CFG", options + [f"-E{dos_path(each)}" for each in masm])
        shop.write("TLINK.CFG", [])
        try:
            files = shop.run(compiler, " ".join([shop.arguments, *modules.values(), *graphics]).strip(), product)
            return {product: files[product]}
        except BuildFailed as failure:
            if "Undefined symbol" in str(failure) and "in module" in str(failure):
                if not _add_modules(shop, modules):
                    raise
            else:
                includes.append(_folder_of_missing(shop, failure, _MISSING_HEADER, includes))
    shop.fail(f"its headers lie in over {_MOST_TRIES} folders")


def _add_modules(shop: Workshop, modules: dict[Path, str]) -> bool:
    """Add X.C for each of the listing's own headers X.H. Returns whether any was new."""
    known = len(modules)
    for header in [path for path in shop.opened if path.suffix.upper() in HEADER_SUFFIXES]:
        found = shop.search(header.stem + suffix for suffix in (*C_SUFFIXES, ".ASM"))
        if found and found[1].path not in (*modules, *shop.opened):  # one that is included is no module
            modules[found[1].path] = shop.alias(found[1], found[0])
            shop.remarks.append(f"{relative_to_here(found[1].path)} was built with it, for {header.name}")
    return len(modules) > known


def _compile_pascal(shop: Workshop, compiler: Parts) -> dict[str, bytes]:
    """/B builds each unit from its source, as a .TPU beside it may be old, or another version's."""
    folders, product = shop.folder_of("GRAPH.TPU", compiler), f"{shop.stem}.EXE"
    for name in ("TURBO.TPL", "GRAPH.TPU"):
        shop.prefer(name, compiler)
    for _ in range(_MOST_TRIES):
        options = ["/B", "/V", "/$D+", "/$L+", "/Q", *(f"/{kind}{';'.join(folders)}" for kind in "UIO" if folders)]
        shop.write("TPC.CFG", options)
        try:
            files = shop.run(compiler, f"{shop.listing} {shop.arguments}".strip(), product)
            overlays = {name: data for name, data in files.items() if name == f"{shop.stem}.OVR"}
            return {product: _in_whole_pages(files[product]), **overlays}
        except BuildFailed as failure:
            folders.append(_folder_of_missing(shop, failure, _MISSING_UNIT, folders))
    shop.fail(f"its units lie in over {_MOST_TRIES} folders")


def _in_whole_pages(program: bytes) -> bytes:
    """DOS loads all of the last page, so the debug information would fill globals that are zero in a plain build."""
    end = image_bounds(program)[1]
    return program[:2] + bytes(2) + program[4:end] + bytes(-end % 512) + program[end:]


def _folder_of_missing(shop: Workshop, failure: BuildFailed, pattern: re.Pattern[str], known: list[str]) -> str:
    """Another folder of C:, which has the file that the compiler missed. With none, the failure stands."""
    if not (missed := pattern.search("\n".join(failure.errors))):
        raise failure
    name = PureWindowsPath(missed[1]).name
    found = shop.search([name, re.sub(r"(?i)\.TPU$", ".PAS", name)]) if name == missed[1] else None
    if found and dos_path(found[0][:-1]) not in known:
        shop.note_found(name, *found)
        return dos_path(found[0][:-1])
    root = shop.disk.wider_root([missed[1]])
    hint = f"Add --root {root}, which" if root else "If that file is yours and lies elsewhere, --root DIR"
    raise BuildFailed([*failure.errors[:1], f"{hint} makes a wider folder C:\\."])
