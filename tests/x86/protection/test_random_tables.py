"""Random descriptors, page tables and code crash nothing, and give the same compiled as in plain Python."""

import ctypes
import random

import pytest

from protected import (
    CODE,
    DIRECTORY,
    GDT,
    IDT,
    KERNEL_CODE,
    OTHER_TSS,
    PAGES,
    TSS,
    VIRTUAL,
    Protected,
    dword,
    far,
    gate,
    load,
    segment,
    task_state,
)

pytest.importorskip("numba")
EDGES = [0, 0xFFF, 0xFFFF, 0x9FFFE, 0xA0000, 0xFFFFE, 0xFFFFFE, 0x1000000, 0x7FFFFFFF, 0xFFFFF000, 0xFFFFFFFE, CODE]


def scrambled(seed, compiled):
    rng, pc = random.Random(seed), Protected(compiled)

    def address():
        return rng.choice([rng.choice(EDGES), rng.randrange(0x22000), rng.getrandbits(32)])

    def selector():
        return rng.randrange(0x88)

    def descriptor():
        if rng.random() < 0.4:
            return gate(
                rng.choice([0x84, 0x85, 0x8C, 0xEC, 0xE5, 0xEE, 0x87]), selector(), address(), rng.randrange(256)
            )
        base = rng.choice([0, OTHER_TSS, address()])
        return segment(0x80 | rng.randrange(128), base, rng.choice([0xFFFFF, rng.getrandbits(20)]), rng.randrange(16))

    def instruction():
        return rng.choice(
            [
                rng.randbytes(rng.randint(1, 6)).hex(),
                load(rng.choice(["ss", "ds", "es"]), selector()),
                rng.choice(["EA", "9A"]) + far(selector(), address()),
                f"{0xB8 + rng.randrange(8):02X}{dword(address())}",
                f"68{dword(rng.getrandbits(18))} 6A{selector() & 0x7F:02X} 68{dword(address())} CF",
                rng.choice(
                    ["0F22D8", "0F00D0", "0F00D8", "0F0110", "0F0118", "0F22C0", "A5", "60", "DD30", "FFE0", "C8FFFF1F"]
                ),
            ]
        )

    pc.put(GDT + 0x30, b"".join(descriptor() for _ in range(10)))
    pc.put(OTHER_TSS, rng.choice([task_state(CODE + 20, address()), rng.randbytes(104)]))
    for vector in range(64):  # most handlers go on with other code
        pc.put(
            IDT + 8 * vector,
            gate(0xEE, KERNEL_CODE, CODE + rng.randrange(200)) if rng.random() < 0.85 else descriptor(),
        )
    for _ in range(4):
        pc.put(
            rng.choice([PAGES + 4 * rng.randrange(7, 256), DIRECTORY + 4 * rng.randrange(1, 1024)]),
            dword(address() | 7),
        )
    code = "".join(instruction() for _ in range(60)).replace(" ", "")
    code = bytes.fromhex(code).translate(bytes.maketrans(b"\xf2\xf3\xf4", b"\x90\x90\x90")).hex()  # no REP and no HLT
    cpu = pc.run(
        code, rng.choice([0, 3]), rng.choice([2, 2, 0x3002, VIRTUAL | 2]), rng.choice([1, 0x80000001]), steps=80
    )
    registers = ctypes.string_at(ctypes.addressof(cpu._state), 21 * 8)
    return registers, pc.is_running, bytes(pc.cells[: TSS + 0x20000]), pc.machine.clock.now


@pytest.mark.parametrize("batch", range(4))
def test_the_compiled_cpu_does_what_the_plain_one_does(batch, monkeypatch):
    from vga.x86 import host, requests

    monkeypatch.setitem(host._ANSWERS, requests.HALT, lambda *_: None)  # one that a jump lands on would never end
    for seed in range(50 * batch, 50 * batch + 50):
        assert scrambled(seed, True) == scrambled(seed, False), seed
