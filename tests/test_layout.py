"""Imports only point down the layout, so programs reach the screen only through the model."""

import ast
import graphlib
import re
import subprocess
import sys
from collections import Counter

import pytest

import vga
from support import ROOT

LAYERS = [
    {"cli", "pytest_plugin", "__main__", "__init__"},
    {"window"},
    {"compare"},
    {"session"},
    {"listings"},
    {"debug", "formats"},
    {"borland", "fast", "dos"},
    {"port"},
    {"bios", "x86"},
    {"native"},
    {"machine"},
    {"card"},
    {"arithmetic", "arrays", "codepage", "importing", "inputs", "resources", "terminal", "ticks"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
FOR_PROGRAMS = {"programs", "numpy", "math", "argparse", "collections", "typing", "functools", "os", "ast", "pathlib"}


def sources(package):
    return [pytest.param(path, id=str(path.relative_to(ROOT))) for path in sorted((ROOT / package).rglob("*.py"))]


def nodes(path):
    return list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))


def imports(path):
    names = [alias.name for node in nodes(path) if isinstance(node, ast.Import) for alias in node.names]
    names += [
        f"{node.module}.{alias.name}"
        for node in nodes(path)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    ]
    return [name.split(".") for name in names]


def attributes(path):
    return [node for node in nodes(path) if isinstance(node, ast.Attribute)]


@pytest.mark.parametrize("path", sources("vga"))
def test_a_module_keeps_to_its_layer(path):
    layer = path.relative_to(ROOT / "vga").parts[0].removesuffix(".py")
    for package, *rest in imports(path):
        assert package != "programs"
        assert package != "vga" or DEPTH[rest[0]] >= DEPTH[layer]
        assert package != "pygame" or layer in ("window", "formats")
        if package in ("time", "datetime") and layer not in ("fast", "native"):  # those time their own work
            assert DEPTH[layer] <= DEPTH["session"], "the core has no wall clock"
        assert package not in ("numba", "llvmlite") or layer == "native"
    if layer in ("cli", "pytest_plugin", "window"):
        assert not {"runner", "machine", "_runner", "_machine"} & {node.attr for node in attributes(path)}, (
            "the ways in talk to a session and its controls"
        )
    if layer == "formats":
        assert not {"display", "Window"} & {node.attr for node in attributes(path)}
    if layer == "bios" and path.stem != "driver":  # the pointer needs the picture's size
        assert not {"card", "units"} & {node.attr for node in attributes(path)}, "the BIOS goes by ports and memory"


@pytest.mark.parametrize("path", sources("programs"))
def test_a_program_uses_only_the_public_names(path):
    for package, *rest in imports(path):
        assert package in FOR_PROGRAMS or (package == "vga" and set(rest) <= set(vga.__all__))
    for node in attributes(path):
        assert not node.attr.startswith("_") or node.attr.startswith("__")
        assert getattr(node.value, "id", None) != "vga" or node.attr in vga.__all__


@pytest.mark.parametrize("path", sources("vga/borland"))
def test_borland_s_libraries_need_no_dos_and_no_private_name_of_the_pc(path):
    assert not [parts for parts in imports(path) if parts[:2] in (["vga", "dos"], ["vga", "x86"])]
    assert ["vga", "bios", "steps"] not in [parts[:3] for parts in imports(path)], "they run no routine of the BIOS"
    private = {name for name in dir(vga.PC()) if name.startswith("_") and not name.startswith("__")}
    assert not private & {node.attr for node in attributes(path) if getattr(node.value, "id", None) != "self"}


def test_editing_a_line_loads_neither_dos_nor_the_cpu():
    code = """if True:
        import sys, vga, vga.borland
        pc = vga.PC()
        pc.int16(ah=5, cx=0x1C0D)
        assert vga.borland.Conio(pc).gets() == ""
        assert not {"vga.dos", "vga.x86"} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)


def test_no_modules_import_one_another_in_a_circle():
    """Not even for their types alone."""
    paths = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in (ROOT / "vga").rglob("*.py")}
    graph = {
        name: {".".join(parts[:end]) for parts in imports(path) for end in (-1, None)} & paths.keys()
        for name, path in paths.items()
    }
    assert graph["vga.machine.bus"] >= {"vga.machine.clock"}
    graphlib.TopologicalSorter(graph).prepare()


def test_no_two_classes_have_one_name():
    paths = (ROOT / "vga").rglob("*.py")
    names = Counter(node.name.lstrip("_") for path in paths for node in nodes(path) if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


KNOW_THE_DEPTH = (  # that a colour has six bits
    "bios/video/",  # INT 10h's colours are 6-bit by definition
    "formats/palettes/",  # and so are the palettes that users load and save
    "formats/pictures/picture.py",
    "formats/pictures/quantise.py",
)


def test_only_the_dac_and_what_is_6_bit_by_definition_know_the_depth():
    """All else asks a `ColourTable`."""
    depth = re.compile(r"rgb6|\b(widened|narrowed|ColourTable|ColourTable\.of)\(.*, 6\)|rgb\w*(\[.*\])? (>>|<<) 2\b")
    paths = {path.relative_to(ROOT / "vga").as_posix(): path for path in (ROOT / "vga").rglob("*.py")}
    knowing = [name for name, path in paths.items() if depth.search(path.read_text(encoding="utf-8"))]
    assert "formats/palettes/depth.py" in knowing
    assert [name for name in knowing if not name.startswith(KNOW_THE_DEPTH)] == []
