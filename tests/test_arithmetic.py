import math

import numpy as np
import pytest

import vga


@pytest.mark.parametrize(
    ("a", "b", "quotient", "remainder"), [(7, 2, 3, 1), (-7, 2, -3, -1), (7, -2, -3, 1), (-7, -2, 3, -1), (0, -3, 0, 0)]
)
def test_division_rounds_towards_zero(a, b, quotient, remainder):
    assert (vga.cdiv(a, b), vga.cmod(a, b)) == (quotient, remainder)
    assert (vga.cdiv(np.array([a]), b).tolist(), vga.cmod(np.array([a]), b).tolist()) == ([quotient], [remainder])


def test_division_is_exact_beyond_a_double():
    assert vga.cdiv(-(10**20) - 1, 10) == -(10**19)


def test_casts_wrap_and_truncate():
    assert [vga.i16(32768), vga.i16(-32769), vga.i16(-2.9), vga.u16(-1), vga.u8(256)] == [-32768, 32767, -2, 65535, 0]
    assert [vga.i8(200), vga.i32(2**31), vga.u32(-1)] == [-56, -(2**31), 2**32 - 1]
    assert vga.i16(np.array([40000, 5], np.uint16)).tolist() == [-25536, 5]


def test_f32_keeps_24_bits():
    assert [vga.f32(2**24 + 1), vga.f32(0.1), vga.f32(-1e39)] == [2**24, 13421773 / 2**27, -math.inf]


STEP = 2.0**-39  # between Reals from 1 to 2
LARGEST = (2 - STEP) * 2.0**126
REALS = [
    (1 + STEP, 1 + STEP),
    (1 + STEP / 2, 1 + STEP),  # a half goes away from zero, and not to the even neighbour
    (1 + STEP / 2 - 2.0**-52, 1),
    (2 - STEP / 2, 2),
    (0.1, 0xCCCCCCCCCD / 2**43),
    (2**40 + 1, 2**40 + 2),
    (LARGEST + 2.0**85, LARGEST),
    (2.0**-128, 2.0**-128),
    ((2 - STEP / 2) * 2.0**-129, 2.0**-128),  # a guess: rounding comes before the test for underflow
    ((2 - STEP) * 2.0**-129, 0),
    (5e-324, 0),
]
ROUNDED = [(0, 0), (0.5, 1), (2.5, 3), (0.5 - 2.0**-41, 0), (2.5 - 2.0**-50, 3), (2**31 - 0.75, 2**31 - 1)]


@pytest.mark.parametrize(("function", "table"), [(vga.real48, REALS), (vga.pascal_round, ROUNDED)])
@pytest.mark.parametrize("sign", [1, -1])
def test_reals_and_round_take_halves_away_from_zero(function, table, sign):
    values, expected = ([sign * number for number in column] for column in zip(*table, strict=True))
    assert list(map(function, values)) == function(np.array(values)).tolist() == expected


def test_a_real_has_one_zero_and_round_gives_an_integer():
    assert repr([vga.real48(-0.0), vga.real48(-1e-50), vga.real48(3), vga.pascal_round(3.0)]) == "[0.0, 0.0, 3.0, 3]"
    assert vga.pascal_round(np.array([2.5], np.float32)).dtype == np.int64


@pytest.mark.parametrize(
    ("function", "value", "error"),
    [
        *((vga.real48, value, "205") for value in (LARGEST + 2.0**86, 1e308, math.inf, math.nan)),
        *((vga.pascal_round, value, "207") for value in (2**31 - 0.5, 2**31)),
    ],
)
def test_pascal_s_run_time_errors(function, value, error):
    for given in (value, -value, np.array([0, value])):
        with pytest.raises(OverflowError, match=error):
            function(given)


def test_borland_c_s_published_sequence():
    pc = vga.PC()
    assert [pc.rand() for _ in range(6)] == [346, 130, 10982, 1090, 11656, 7117]
    pc.srand(0x10001)
    assert [pc.random(1000) for _ in range(3)] == [10, 3, 335]


def test_turbo_pascal_s_sequence():
    """From 0, the seed goes to 1, 08088406h and DC6DAC1Fh."""
    pc = vga.PC()
    assert [pc.pascal_random(100) for _ in range(3)] == [0, 3, 86]
    pc.rand_seed = 1
    assert pc.pascal_random() == 0x08088406 / 2**32
    assert pc.pascal_random(100, version=6) == 0xDC6D % 100


def test_microsoft_s_and_watcom_s_rand_give_their_published_sequences():
    pc = vga.PC()
    assert [pc.microsoft_rand() for _ in range(6)] == [41, 18467, 6334, 26500, 19169, 15724]
    pc.srand(0x10001)
    assert [pc.watcom_rand() for _ in range(6)] == [16838, 5758, 10113, 17515, 31051, 5627]
    pc.srand(0x24040001, bits=32)
    assert [pc.watcom_rand() for _ in range(3)] == [20346, 17442, 3669]
