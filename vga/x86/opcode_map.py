"""The opcode map, in the notation of Intel's manual, and its packing into the table that `decoder` reads.

An operand is a letter for where it is, and one for its size: b for a byte, w for a word, v for a word or doubleword by
the operand size, s for a byte that is sign-extended. The first operand's size is the instruction's, unless it is an I.

    E  ModR/M's register or memory    G  its reg field         A  the accumulator    I  an immediate
    M  its memory only                Z  the opcode's low bits C  CL    D  DX        O  an offset that follows
    R  its register, whatever mod is  X  a string's element    1  the number 1
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from vga.x86 import families as f
from vga.x86.decoder import HAS_MODRM, PLACES, SIZES, TWO_BYTES
from vga.x86.state import CS, DS, ES, FS, GS, SS

_Row = tuple[int, int | None, int, int, str]  # opcode, the reg field if that selects, family, variant, operands


def _arithmetic() -> Iterator[_Row]:
    for operation in range(8):
        for low, operands in enumerate(("Eb Gb", "Ev Gv", "Gb Eb", "Gv Ev", "Ab Ib", "Av Iv")):
            yield 8 * operation + low, None, f.ARITHMETIC, operation, operands
        for low, operands in enumerate(("Eb Ib", "Ev Iv", "Eb Ib", "Ev Is")):
            yield 0x80 + low, operation, f.ARITHMETIC, operation, operands
    for wide, size in enumerate("bv"):
        yield 0x84 + wide, None, f.ARITHMETIC, f.TEST, f"E{size} G{size}"
        yield 0xA8 + wide, None, f.ARITHMETIC, f.TEST, f"A{size} I{size}"
        for second in (0, 1):
            yield 0xF6 + wide, second, f.ARITHMETIC, f.TEST, f"E{size} I{size}"  # /1 is undocumented
            yield 0xF6 + wide, 2 + second, f.NEGATE, second, f"E{size}"  # NOT, NEG
            yield 0xF6 + wide, 4 + second, f.MULTIPLY, second, f"E{size}"  # MUL, IMUL
            yield 0xF6 + wide, 6 + second, f.DIVIDE, second, f"E{size}"  # DIV, IDIV
            yield 0xFE + wide, second, f.INCREMENT, second, f"E{size}"  # INC, DEC
        yield TWO_BYTES + 0xB0 + wide, None, f.COMPARE_EXCHANGE, 0, f"E{size} G{size}"
        yield TWO_BYTES + 0xC0 + wide, None, f.EXCHANGE_ADD, 0, f"E{size} G{size}"
    for low in range(16):
        yield 0x40 + low, None, f.INCREMENT, low >> 3, "Zv"
    yield 0x69, None, f.MULTIPLY_LOW, 1, "Gv Ev Iv"
    yield 0x6B, None, f.MULTIPLY_LOW, 1, "Gv Ev Is"
    yield TWO_BYTES + 0xAF, None, f.MULTIPLY_LOW, 0, "Gv Ev"
    for subtracts in (0, 1):
        yield 0x27 + 8 * subtracts, None, f.DECIMAL_ADJUST, subtracts, ""  # DAA, DAS
        yield 0x37 + 8 * subtracts, None, f.ASCII_ADJUST, subtracts, ""  # AAA, AAS
    yield 0xD4, None, f.ASCII_MULTIPLY, 0, "Ib"
    yield 0xD5, None, f.ASCII_DIVIDE, 0, "Ib"


def _shifts_and_bits() -> Iterator[_Row]:
    for opcode, count in ((0xC0, "Ib"), (0xD0, "1b"), (0xD2, "Cb")):
        for operation in range(8):
            yield opcode, operation, f.SHIFT, operation, f"Eb {count}"
            yield opcode + 1, operation, f.SHIFT, operation, f"Ev {count}"
    for right in (0, 1):
        yield TWO_BYTES + 0xA4 + 8 * right, None, f.DOUBLE_SHIFT, right, "Ev Gv Ib"  # SHLD, SHRD
        yield TWO_BYTES + 0xA5 + 8 * right, None, f.DOUBLE_SHIFT, right, "Ev Gv Cb"
        yield TWO_BYTES + 0xBC + right, None, f.BIT_SCAN, right, "Gv Ev"  # BSF, BSR
    for operation in (f.BT, f.BTS, f.BTR, f.BTC):
        yield TWO_BYTES + 0xA3 + 8 * operation, None, f.BIT_TEST, operation, "Ev Gv"
        yield TWO_BYTES + 0xBA, 4 + operation, f.BIT_TEST, operation, "Ev Ib"
    for condition in range(16):
        yield TWO_BYTES + 0x90 + condition, None, f.SET_IF, condition, "Eb"


def _moves() -> Iterator[_Row]:
    for wide, size in enumerate("bv"):
        for opcode, target, source in ((0x88, "E", "G"), (0x8A, "G", "E"), (0xA0, "A", "O"), (0xA2, "O", "A")):
            yield opcode + wide, None, f.MOVE, 0, f"{target}{size} {source}{size}"
        yield 0xC6 + wide, 0, f.MOVE, 0, f"E{size} I{size}"
        yield 0x86 + wide, None, f.EXCHANGE, 0, f"E{size} G{size}"
        yield TWO_BYTES + 0xB6 + wide, None, f.EXTEND, 8 << wide, f"Gv E{'bw'[wide]}"  # MOVZX, from so many bits
        yield TWO_BYTES + 0xBE + wide, None, f.EXTEND, 8 << wide | 1, f"Gv E{'bw'[wide]}"  # MOVSX
        yield 0x98 + wide, None, f.CONVERT, wide, ""  # CBW, CWD
        for operation, opcode in enumerate((0xA4, 0xAA, 0xAC, 0xA6, 0xAE, 0x6C, 0x6E)):
            yield opcode + wide, None, f.STRING if operation < f.INS else f.PORT_STRING, operation, f"X{size}"
        for opcode, port in ((0xE4, "Ib"), (0xEC, "Dw")):
            yield opcode + wide, None, f.INPUT, 0, f"A{size} {port}"
            yield opcode + 2 + wide, None, f.OUTPUT, 0, f"A{size} {port}"
    for register in range(8):
        yield 0xB0 + register, None, f.MOVE, 0, "Zb Ib"
        yield 0xB8 + register, None, f.MOVE, 0, "Zv Iv"
        yield 0x90 + register, None, f.EXCHANGE if register else f.NO_OPERATION, 0, "Zv Av"
        yield TWO_BYTES + 0xC8 + register, None, f.SWAP_BYTES, 0, "Zv"
    for segment in (ES, CS, SS, DS, FS, GS):
        yield 0x8C, segment, f.MOVE_SEGMENT, 0, "Ev"
        yield 0x8E, segment, f.INVALID if segment == CS else f.MOVE_SEGMENT, 1, "Ew"
    for opcode, segment in ((0xC4, ES), (0xC5, DS)):
        yield opcode, None, f.LOAD_FAR_POINTER, segment, "Gv Mv"
    for segment in (SS, FS, GS):
        yield TWO_BYTES + 0xB0 + segment, None, f.LOAD_FAR_POINTER, segment, "Gv Mv"
    yield 0x8D, None, f.LOAD_ADDRESS, 0, "Gv Mv"
    yield 0xD7, None, f.TRANSLATE, 0, ""


def _stack_and_flags() -> Iterator[_Row]:
    for register in range(8):
        yield 0x50 + register, None, f.PUSH, 0, "Zv"
        yield 0x58 + register, None, f.POP, 0, "Zv"
    yield from ((0x68, None, f.PUSH, 0, "Iv"), (0x6A, None, f.PUSH, 0, "Is"))
    yield from ((0xFF, 6, f.PUSH, 0, "Ev"), (0x8F, 0, f.POP, 0, "Ev"))
    for segment, opcode in enumerate((0x06, 0x0E, 0x16, 0x1E, TWO_BYTES + 0xA0, TWO_BYTES + 0xA8)):
        yield opcode, None, f.PUSH_SEGMENT, segment, ""
        yield opcode + 1, None, f.INVALID if segment == CS else f.POP_SEGMENT, segment, ""
    yield from ((0x60, None, f.PUSH_ALL, 0, ""), (0x61, None, f.POP_ALL, 0, ""))
    yield from ((0xC8, None, f.ENTER, 0, "Iw Ib"), (0xC9, None, f.LEAVE, 0, ""))
    for operation, opcode in enumerate((0x9C, 0x9D, 0x9E, 0x9F, 0xD6)):
        yield opcode, None, f.MOVE_FLAGS, operation, ""
    for operation, opcode in enumerate((*range(0xF8, 0xFE), 0xF5)):
        yield opcode, None, f.CHANGE_FLAG, operation, ""


def _control() -> Iterator[_Row]:
    for condition in range(16):
        yield 0x70 + condition, None, f.JUMP_IF, condition, "Is"
        yield TWO_BYTES + 0x80 + condition, None, f.JUMP_IF, condition, "Iv"
    for operation in (f.LOOPNE, f.LOOPE, f.LOOP_ALWAYS, f.JCXZ):
        yield 0xE0 + operation, None, f.LOOP, operation, "Is"
    yield from ((0xEB, None, f.JUMP, 0, "Is"), (0xE9, None, f.JUMP, 0, "Iv"), (0xFF, 4, f.JUMP, 0, "Ev"))
    yield from ((0xE8, None, f.CALL, 0, "Iv"), (0xFF, 2, f.CALL, 0, "Ev"))
    yield from ((0xEA, None, f.JUMP_FAR, 0, "Iv Iw"), (0xFF, 5, f.JUMP_FAR, 0, "Mv"))
    yield from ((0x9A, None, f.JUMP_FAR, 1, "Iv Iw"), (0xFF, 3, f.JUMP_FAR, 1, "Mv"))  # CALL
    yield from ((0xC2, None, f.RETURN, 0, "Iw"), (0xC3, None, f.RETURN, 0, ""))
    yield from ((0xCA, None, f.RETURN_FAR, 0, "Iw"), (0xCB, None, f.RETURN_FAR, 0, ""))
    yield 0xCF, None, f.RETURN_FAR, 1, ""  # IRET
    for operation, opcode in enumerate((0xCD, 0xCC, 0xCE, 0xF1)):
        yield opcode, None, f.INTERRUPT, operation, "Ib" if operation == f.INT else ""
    yield 0x62, None, f.BOUND, 0, "Gv Mv"


def _system() -> Iterator[_Row]:
    for opcode in range(0xD8, 0xE0):
        yield opcode, None, f.X87, 0, "Ev"
    yield 0x9B, None, f.NO_OPERATION, 1, ""  # WAIT
    for opcode in (0x08, 0x09):  # INVD, WBINVD
        yield TWO_BYTES + opcode, None, f.CACHE, 0, ""
    yield TWO_BYTES + 0x01, 7, f.CACHE, 1, "Mv"  # INVLPG
    for operation in range(f.SLDT, f.VERW + 1):
        yield TWO_BYTES, operation, f.SELECTOR, operation, "Ev" if operation < f.LLDT else "Ew"
    yield from ((TWO_BYTES + 2, None, f.SELECTOR, f.LAR, "Gv Ew"), (TWO_BYTES + 3, None, f.SELECTOR, f.LSL, "Gv Ew"))
    yield 0x63, None, f.SELECTOR, f.ARPL, "Ew Gw"
    for operation in range(4):  # SGDT, SIDT, LGDT, LIDT
        yield TWO_BYTES + 0x01, operation, f.DESCRIPTOR_TABLE, operation, "Mv"
    yield TWO_BYTES + 0x01, 4, f.STATUS_WORD, f.SMSW, "Ev"
    yield TWO_BYTES + 0x01, 6, f.STATUS_WORD, f.LMSW, "Ew"
    yield TWO_BYTES + 0x06, None, f.STATUS_WORD, f.CLTS, ""
    for first, opcode in ((0, 0x20), (8, 0x21), (16, 0x24)):  # MOV from and to CRn, DRn and TRn
        yield TWO_BYTES + opcode, None, f.MOVE_SYSTEM, first, "Rv"
        yield TWO_BYTES + opcode + 2, None, f.MOVE_SYSTEM, first | 1, "Rv"
    yield 0xF4, None, f.HALT, 0, ""
    yield TWO_BYTES + 0xFF, None, f.TRAP, 0, "Iw"


@cache
def packed_opcode_map() -> NDArray[np.int64]:
    """By opcode and reg field. From the low byte up: family, variant, three operands, and HAS_MODRM."""
    table = np.zeros((2 * TWO_BYTES, 8), np.int64)
    for part in (_arithmetic, _shifts_and_bits, _moves, _stack_and_flags, _control, _system):
        for opcode, reg, family, variant, operands in part():
            codes = [PLACES.index(place) << 4 | SIZES.index(size) for place, size in map(tuple, operands.split())]
            has_modrm = HAS_MODRM if set(operands) & set("EGMR") else 0
            table[opcode] |= has_modrm
            table[opcode, slice(None) if reg is None else reg] |= int.from_bytes([family, variant, *codes], "little")
    return table
