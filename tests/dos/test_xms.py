"""Extended memory: the probes in tests/data/probes, and what they leave out."""

import struct

import pytest

import vga
from dos_programs import IDLE, RECORD, Address, call, data, mov, records, started
from support import ROOT

PROBES = ROOT / "tests/data/probes"
FIND = [call(0x2F, ax=0x4310), "891E", Address("entry"), "8C06", Address("segment")]
ENTRY = [data("entry", "0000"), data("segment", "0000")]


def probed(name):
    session = vga.start(vga.binary(PROBES / f"{name}.COM"))
    session.run_until(lambda session: session.finished)
    return session.files[f"{name}.TXT"].decode().splitlines(), (PROBES / f"{name}.TXT").read_text().splitlines()


def xms(**values):
    return [mov(**values), "FF1E", Address("entry"), RECORD]


def test_the_driver_answers_as_dosbox_s_and_himemx_do():
    found, expected = probed("XMS")
    assert found == expected


def test_so_do_the_gate_and_the_bios_but_that_the_driver_has_all_the_memory():
    found, expected = probed("RAW")
    assert [line for line in found if line not in expected] == ["INT 15h 88h finds 4 MiB or more 0000"]


def test_the_hma_has_one_owner_and_is_there_while_any_enable_stands(tmp_path):
    calls = [xms(ah=1, dx=0xFFFF), xms(ah=1), xms(ah=2), xms(ah=2), xms(ah=5), xms(ah=3), xms(ah=3), xms(ah=6)]
    session = started(tmp_path, FIND, calls, "6AFF 1F C606100077 0E1F", IDLE, ENTRY)  # FFFF:0010 = 77h
    answers = [(record.ax, record.bx & 0xFF) for record in records(session)]
    assert answers == [(1, 0), (0, 0x91), (1, 0), (0, 0x93), (1, 0), (1, 0), (1, 0), (0, 0x94)]
    assert (session.peek(0xFFFF, 0x10, 1), session.peek(0, 0, 1) == b"\x77") == (b"\x77", False)


def test_blame_follows_a_byte_to_extended_memory_and_back(tmp_path):
    out, back = (struct.pack("<IHIHI", 2, *ends) for ends in ((0, 0x50000000, 1, 0), (1, 0, 0, 0xA0000000)))
    moves = [xms(ah=9, dx=1), xms(ah=0x0B, si="out"), xms(ah=0x0B, si="back")]
    drawing = [call(0x10, ax=0x13), "680050 07 26C606000009"]  # 5000:0000 = 9
    session = started(
        tmp_path, FIND, drawing, moves, IDLE, ENTRY, data("out", out), data("back", back), trace=True, frames=3
    )
    blame = session.blame(0, 0)
    assert (blame.instruction, len(blame.copies)) == ("mov byte ptr es:[0], 9", 2)


@pytest.mark.parametrize(
    ("request_", "error"), [((1, 1, 0, 1, 2), 0xA7), ((0xFFFFFFFE, 0, 0, 0, 0), 0xA7), ((2, 1, 2000, 1, 0), 0xA4)]
)
def test_a_move_beyond_its_block_or_of_odd_length_is_refused(tmp_path, request_, error):
    parts = [
        FIND,
        xms(ah=9, dx=1),
        xms(ah=0x0B, si="move"),
        IDLE,
        ENTRY,
        data("move", struct.pack("<IHIHI", *request_)),
    ]
    answer = records(started(tmp_path, *parts))[1]
    assert (answer.ax, answer.bx & 0xFF) == (0, error)
