"""Every operator and quick function agrees with Python on the values where a quick way must give up."""

import math
from itertools import product

import numpy as np
import pytest

import vga
from routines import load, outcome
from vga.fast.world import load_runtime

INTS = [0, 1, -1, 2, -3, 62, 63, 64, 2**31, 2**32, 2**53, 2**53 + 1, -(2**53) - 1, 2**62, 2**63 - 1, -(2**63), 2**63]
FLOATS = [0.0, -0.0, 0.5, -2.5, 2.0**53, -(2.0**53), 2.0**63, 5e-324, 1e308, math.inf, -math.inf, math.nan]
OF_NUMPY = [np.True_, np.uint8(255), np.int8(-128), np.int64(2**53 + 1), np.uint64(2**63), np.uint32(2**32 - 1)]
OF_NUMPY += [np.float32(16777216), np.float32(1e-30), np.float32(3e38), np.float64(-0.5), np.float64("nan")]
NUMBERS = [*INTS, True, False, *FLOATS, *OF_NUMPY]
SYMBOLS = ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^", "==", "!=", "<", "<=", ">", ">="]
OF_TWO = ["min", "max", "divmod", "math.atan2", "vga.cdiv", "vga.cmod"]
OF_ONE = ["int", "float", "bool", "abs", "round", *(f"vga.{name}" for name in "f32 i8 u8 i16 u16 i32 u32".split())]  # noqa: SIM905
OF_ONE += [f"math.{name}" for name in ("sin", "cos", "tan", "atan", "sqrt", "exp", "log", "floor", "ceil")]


def assert_as_in_python(tmp_path, body, cases):
    module = load(tmp_path / "port.py", f"import math, numpy, vga\ndef routine(a, b=0):\n    {body}\n")
    compiled = vga.fast(module.routine)
    with np.errstate(all="warn"):
        for case in cases:
            assert outcome(compiled, *case) == outcome(module.routine, *case), case


def would_fill_memory(symbol, a, b):
    return symbol in ("**", "<<") and isinstance(a, int) and isinstance(b, int) and b > 64 and a != 0


@pytest.mark.parametrize("symbol", SYMBOLS)
def test_binary_operators(tmp_path, symbol):
    cases = [pair for pair in product(NUMBERS, repeat=2) if not would_fill_memory(symbol, *pair)]
    assert_as_in_python(tmp_path, f"return a {symbol} b", cases)


@pytest.mark.parametrize("function", OF_TWO)
def test_functions_of_two(tmp_path, function):
    assert_as_in_python(tmp_path, f"return {function}(a, b)", product(NUMBERS, repeat=2))


@pytest.mark.parametrize(
    "expression",
    ["-a", "+a", "~a", "not a", "a ** 2", "a in (1, -1)", "(a, 1) == (1, 1)", *(f"{name}(a)" for name in OF_ONE)],
)
def test_operations_on_one(tmp_path, expression):
    assert_as_in_python(tmp_path, f"return {expression}", zip(NUMBERS))


@pytest.mark.parametrize("function", ["vga.real48", "vga.pascal_round"])
def test_the_edges_of_a_real(tmp_path, function):
    edges = [1 + 2.0**-40, 2 - 2.0**-40, 2.0**127 - 2.0**86, 2.0**-128, 2.0**-128 - 2.0**-169, 1.7976931348623157e308]
    edges += [0.5, 0.5 - 2.0**-42, 2.5, 2**31 - 0.5, 2**31 - 0.5 - 2.0**-10]
    near = [sign * math.nextafter(edge, way) for edge in edges for way in (0, edge, math.inf) for sign in (1, -1)]
    assert_as_in_python(tmp_path, f"return {function}(a)", zip([*near, *NUMBERS, 2**40 + 1, "1", None]))


def test_reals_do_not_leave_compiled_code(tmp_path):
    text = "from vga import pascal_round, real48 as r\ndef routine(n):\n    for i in range(n): pascal_round(r(i / 7))\n"
    routine, world = vga.fast(load(tmp_path / "port.py", text).routine), load_runtime().world
    before = world.escapes
    routine(1000)
    assert world.escapes - before < 10


def test_ranges_at_the_ends_of_64_bits(tmp_path):
    body = "seen = []\n    for n in range(a, a + 2 * b, b): seen.append(n)\n    return seen"
    assert_as_in_python(tmp_path, body, product(INTS, repeat=2))


TABLES = ["[1, 2, 3]", "(1, 2, 3)", "b'abc'", "bytearray(b'abc')", "numpy.arange(3, dtype='B')", "numpy.ones(3, 'h')"]
INDICES = [0, 2, 3, 4, -1, -3, -4, 2**32, -(2**63), 2**64, True, 1.0, np.uint8(2)]


@pytest.mark.parametrize("table", TABLES)
def test_indices_once_the_quick_way_is_open(tmp_path, table):
    """The first turn of the loop lets the site reach the bytes, and the second tries the index."""
    loop = f"table = {table}\n    for index, value in ((0, 1), (a, b)):\n        "
    assert_as_in_python(tmp_path, loop + "item = table[index]\n    return item", zip(INDICES))
    cases = product(INDICES, [0, 255, 256, -1, 32768, 2.5, True, np.int8(-1)])
    assert_as_in_python(tmp_path, loop + "table[index] = value\n    return table", cases)
