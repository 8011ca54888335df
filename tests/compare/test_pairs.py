"""Binaries and their ports, faithful and wrong."""

import json
import random
import runpy

import pytest

import vga
from programs import chap3a, chap3b, chap3c
from support import DATA, ROOT

PAIRS = DATA / "pairs"
CASES = [
    pytest.param(pair, wrong, id=f"{pair['name']}-{number}")
    for pair in json.loads((PAIRS / "pairs.json").read_text(encoding="utf-8"))
    for number, wrong in enumerate([None, *pair["wrong"]])
]
SCORED = json.loads((PAIRS / "scored" / "pairs.json").read_text(encoding="utf-8"))
SPEEDS = (3, 20, 60)


@pytest.fixture(autouse=True)
def needs_the_compiled_cpu():
    pytest.importorskip("numba")


def port_of(pair, wrong):
    path = PAIRS / pair["port"]
    text, namespace = path.read_text(encoding="utf-8"), {"__file__": str(path)}
    exec(compile(text.replace(*wrong["replace"]) if wrong else text, path, "exec"), namespace)
    return namespace["main"]


@pytest.mark.parametrize(("pair", "wrong"), CASES)
def test_the_verdict(pair, wrong):
    speeds = [SPEEDS[pair["wrong"].index(wrong)]] if wrong else (3, 60)
    for mips in speeds:
        original = vga.binary(PAIRS / pair["binary"], mips=mips)
        result = vga.compare(original, port_of(pair, wrong), pictures=pair["pictures"], keys=pair["keys"])
        # PLASMA polls and never waits, so a picture that is left out may have been only a stage.
        is_open = wrong and wrong["replace"] == ["time += 1", "time += 2"]
        assert result.same is (None if is_open else wrong is None), result
        if not wrong:
            assert result.matched == pair["pictures"]
        elif wrong["pixel"]:
            assert (result.difference.pixel, result.difference.count) == (tuple(wrong["pixel"]), 1)
            assert result.difference.original.address
            assert result.difference.port.file.endswith("port.py")


def scored_verdict(pair, change, mips, folder):
    source = (PAIRS / "scored" / pair["port"]).read_text(encoding="utf-8")
    path = folder / f"port{len(list(folder.iterdir()))}.py"  # a file, as @vga.fast reads its source
    path.write_text(source.replace(*change["replace"]), encoding="utf-8")
    original, port = vga.binary(PAIRS / "scored" / pair["binary"], mips=mips), runpy.run_path(str(path))["main"]
    return vga.compare(original, port, pictures=pair["pictures"], keys=pair["keys"], mouse=pair["mouse"])


@pytest.mark.parametrize("pair", SCORED, ids=lambda pair: pair["name"])
def test_right_ports_in_any_style_are_the_same_and_mutants_are_not(pair, tmp_path):
    chance = random.Random(pair["name"])
    for change, mips in zip([{"replace": ["", ""]}, *pair["right"]], chance.sample(SPEEDS, 3), strict=True):
        assert scored_verdict(pair, change, mips, tmp_path)
    wrong = [
        scored_verdict(pair, change, chance.choice(SPEEDS), tmp_path) for change in chance.sample(pair["wrong"], 5)
    ]
    assert not any(wrong)
    assert sum(result.same is False for result in wrong) >= 4


@pytest.mark.parametrize("cube", [chap3a, chap3b, chap3c], ids=lambda cube: cube.__name__)
def test_the_cubes_match_their_binaries(cube):
    path = ROOT.parent / "shared" / "dos" / "cubes" / f"{cube.__name__.rpartition('.')[2].upper()}.COM"
    if not path.exists():
        pytest.skip("needs ../shared")
    result = vga.compare(vga.binary(path), cube.main, pictures=360)
    assert (result.same, result.matched) == (True, 360)
