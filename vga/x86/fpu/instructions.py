"""Decodes the FPU's instructions, and moves their operands and results."""

from vga.native.dialect import compiled, inlined
from vga.x86.fpu import numbers, operands, transcendental
from vga.x86.fpu.arithmetic import add, compare, divide, multiply, precision, square_root
from vga.x86.fpu.constants import constant
from vga.x86.fpu.conversions import load, read_extended, store_float, store_integer, write_extended, write_quad
from vga.x86.fpu.environment import load_control_word, restore, save
from vga.x86.fpu.exact import extract, partial_remainder, round_to_integer, scale
from vga.x86.fpu.numbers import invalid, nan_from, unpack
from vga.x86.fpu.stack import fetch, get, pop, push, put
from vga.x86.fpu.state import C0, C1, C2, C3, DENORMAL_OPERAND, INVALID, STACK_FAULT, Fpu, reset, status_word
from vga.x86.fpu.transcendental import COSINE, SINE, TANGENT, trigonometric

# The middle bits of the ModR/M byte after an even opcode, and FUCOM. A reversed operation has ST(0) on its right
_ADD, _MULTIPLY, _COMPARE, _COMPARE_POP, _SUBTRACT, _SUBTRACT_REVERSED, _DIVIDE, _DIVIDE_REVERSED, _UNORDERED = range(9)

# The byte after D9h
_FNOP, _FCHS, _FABS, _FTST, _FXAM, _FLD1, _FLDZ = 0xD0, 0xE0, 0xE1, 0xE4, 0xE5, 0xE8, 0xEE
_F2XM1, _FYL2X, _FPTAN, _FPATAN, _FXTRACT, _FPREM1, _FDECSTP, _FINCSTP = range(0xF0, 0xF8)
_FPREM, _FYL2XP1, _FSQRT, _FSINCOS, _FRNDINT, _FSCALE, _FSIN, _FCOS = range(0xF8, 0x100)

# Sets of the last sixteen, each a bit
_POPPING, _REMAINDERS, _ANGLES, _PUSHING = (
    sum(1 << (code & 15) for code in codes)
    for codes in (
        (_FYL2X, _FYL2XP1, _FPATAN),
        (_FPREM, _FPREM1),
        (_FSIN, _FCOS, _FSINCOS, _FPTAN),
        (_FSINCOS, _FPTAN, _FXTRACT),
    )
)


@inlined
def execute(fpu: Fpu, opcode: int, modrm: int, wide: int) -> bool:
    """Carry out one instruction, where `wide` is a 32-bit operand size. False if the 486 has no such opcode."""
    fpu.raised = 0
    operation, index, code = modrm >> 3 & 7, modrm & 7, opcode << 8 | modrm
    if modrm < 0xC0:
        form = operands.form_of(opcode, modrm)
        if form == operands.INVALID_FORM:
            return False
        if form & operands.FORMAT >= operands.CONTROL_WORD:
            _control(fpu, form, 4 if wide else 2)
            return True
        if opcode & 1:
            _transfer(fpu, form)
        else:
            load(fpu, fpu.second, form & operands.FORMAT, form >> 8)
            _operate(fpu, operation, 0, int(operation == _COMPARE_POP))
    elif opcode == 0xD8 or opcode == 0xDC or (opcode == 0xDE and operation != _COMPARE_POP):
        fetch(fpu, fpu.second, index)
        _operate(fpu, operation, 0 if opcode == 0xD8 else index, int(opcode == 0xDE or operation == _COMPARE_POP))
    elif code == 0xDED9 or code == 0xDAE9 or 0xDDE0 <= code <= 0xDDEF:  # FCOMPP, FUCOMPP, FUCOM and FUCOMP
        fetch(fpu, fpu.second, index)
        _operate(fpu, _COMPARE if opcode == 0xDE else _UNORDERED, 0, operation & 1 if opcode == 0xDD else 2)
    elif 0xDBE0 <= code <= 0xDBE4 or code == 0xDFE0 or code == 0xD900 | _FNOP:
        # FNSTSW AX is the CPU's work, and FENI, FDISI and FSETPM have done nothing since the 387
        if modrm == 0xE2:  # FNCLEX
            fpu.status &= C0 | C1 | C2 | C3
        elif modrm == 0xE3:
            reset(fpu)
        return True
    elif opcode == 0xD9 and modrm >= 0xF0 and modrm != _FDECSTP and modrm != _FINCSTP:
        _function(fpu, modrm)
    elif not _on_registers(fpu, opcode, modrm):
        return False
    fpu.status = fpu.status & ~C1 | fpu.raised
    return True


@compiled
def _operate(fpu: Fpu, operation: int, destination: int, pops: int) -> None:
    """Arithmetic or comparison between ST(0) and `fpu.second`."""
    a, b = fpu.first, fpu.second
    fetch(fpu, a, 0)
    unordered = (a.kind | b.kind) & numbers.NOT_A_NUMBER
    if operation & 6 == _COMPARE or operation == _UNORDERED:
        if unordered:
            is_quiet = operation == _UNORDERED and unordered == numbers.QUIET_NAN
            fpu.raised = 0 if is_quiet else fpu.raised & STACK_FAULT | INVALID
        fpu.status = fpu.status & ~(C0 | C2 | C3) | (C0 | C2 | C3 if unordered else compare(a, b))
    else:
        if operation >= _SUBTRACT and operation & 1:
            a, b = b, a
        if unordered:
            result = nan_from(fpu, a, b)
        elif operation == _MULTIPLY:
            result = multiply(fpu, a, b, precision(fpu))
        elif operation >= _DIVIDE:
            result = divide(fpu, a, b, precision(fpu))
        else:
            b.sign ^= operation != _ADD
            result = add(fpu, a, b, precision(fpu))
        put(fpu, destination, result)
    pop(fpu, pops)


@inlined
def _transfer(fpu: Fpu, form: int) -> None:
    """FLD, FILD, FBLD, FST, FIST and FBSTP, with memory."""
    kind, size, number = form & operands.FORMAT, form >> 8, fpu.first
    if not form & operands.STORES:
        if kind == operands.EXTENDED:
            value = read_extended(fpu, 0)
        else:
            value = load(fpu, number, kind, size)
            if number.kind & numbers.NAN:
                value = nan_from(fpu, number, number)
        push(fpu, value)
        return
    if kind == operands.EXTENDED:
        write_extended(fpu, 0, get(fpu, 0))
    else:
        fetch(fpu, number, 0)
        fpu.raised &= ~DENORMAL_OPERAND
        if kind == operands.FLOAT:
            store_float(fpu, number, size)
        else:
            store_integer(fpu, number, size)
    pop(fpu, int(form & operands.POPS != 0))


@compiled
def _control(fpu: Fpu, form: int, field: int) -> None:
    """The loads and stores of the FPU's own state, which leave C1 alone."""
    kind = form & operands.FORMAT
    if kind >= operands.ENVIRONMENT:
        if form & operands.STORES:
            save(fpu, field, kind == operands.WHOLE_STATE)
        else:
            restore(fpu, field, kind == operands.WHOLE_STATE)
    elif form & operands.STORES:
        write_quad(fpu, 0, fpu.control if kind == operands.CONTROL_WORD else status_word(fpu))
    else:
        load_control_word(fpu)


@compiled
def _on_registers(fpu: Fpu, opcode: int, modrm: int) -> bool:
    """What moves, signs or examines registers, with the undocumented copies of FXCH and FSTP. False if none does."""
    operation, index = modrm >> 3 & 7, modrm & 7
    if not (operation != 2 if opcode == 0xD9 else operation <= 3 and (opcode == 0xDD or opcode == 0xDF)):
        return False
    if operation == 0 and opcode == 0xD9:  # FLD
        push(fpu, get(fpu, index))
    elif operation == 0:  # FFREE and FFREEP
        fpu.in_use &= ~(1 << index)
        pop(fpu, int(opcode == 0xDF))
    elif operation == 1:  # FXCH
        other = get(fpu, index)
        put(fpu, index, get(fpu, 0))
        put(fpu, 0, other)
    elif operation <= 3:  # FST and FSTP
        put(fpu, index, get(fpu, 0))
        pop(fpu, int(operation == 3 or opcode == 0xDF))
    elif modrm & 0xFE == _FCHS:
        head, significand = get(fpu, 0)
        if fpu.in_use & 1:
            head = head & ~numbers.SIGN if modrm == _FABS else head ^ numbers.SIGN
        put(fpu, 0, (head, significand))
    elif modrm == _FTST:
        unpack(fpu.second, 0, 0)
        _operate(fpu, _COMPARE, 0, 0)
    elif modrm == _FXAM:
        _examine(fpu)
    elif _FLD1 <= modrm <= _FLDZ:
        push(fpu, constant(fpu, index))
    elif modrm >= _FDECSTP:
        turn = 7 if modrm == _FDECSTP else 1
        fpu.top = fpu.top + turn & 7
        fpu.in_use = fpu.in_use * 0x101 >> turn & 0xFF
    else:
        return False
    return True


@compiled
def _examine(fpu: Fpu) -> None:
    unpack(fpu.first, fpu.heads[fpu.top], fpu.significands[fpu.top])
    kind = fpu.first.kind
    codes = C0 * (kind & (numbers.NAN | numbers.INFINITY) != 0) | C3 * (kind & (numbers.ZERO | numbers.DENORMAL) != 0)
    codes |= C2 * ((kind == numbers.NORMAL) | (kind & (numbers.INFINITY | numbers.DENORMAL) != 0))
    fpu.status = fpu.status & ~(C0 | C2 | C3) | (codes if fpu.in_use & 1 else C0 | C3)
    fpu.raised = C1 * fpu.first.sign


@compiled
def _function(fpu: Fpu, code: int) -> None:
    """D9h F0h to FFh: a function of ST(0), and perhaps of ST(1)."""
    member, a, b = 1 << (code & 15), fpu.first, fpu.second
    fetch(fpu, a, 0)
    fetch(fpu, b, int(member & (_POPPING | _REMAINDERS) != 0 or code == _FSCALE))
    if member & (_REMAINDERS | _ANGLES):
        fpu.status &= ~C2
    pushed = numbers.INDEFINITE
    if member & _PUSHING and fpu.in_use & 0x80:
        result = numbers.INDEFINITE
    elif (a.kind | b.kind) & numbers.NOT_A_NUMBER:
        result = pushed = nan_from(fpu, a, b)
    elif member & _ANGLES:
        if a.kind == numbers.INFINITY:
            result = invalid(fpu)
        elif a.exponent >= 63:
            fpu.status |= C2
            return
        else:
            result = trigonometric(fpu, a, TANGENT if code == _FPTAN else COSINE if code == _FCOS else SINE)
            pushed = trigonometric(fpu, a, COSINE) if code == _FSINCOS else numbers.ONE
    elif code == _FSQRT:
        result = square_root(fpu, a, precision(fpu))
    elif code == _FRNDINT:
        result = round_to_integer(fpu, a)
    elif member & _REMAINDERS:
        result = partial_remainder(fpu, a, b, code == _FPREM1)
    elif code == _FSCALE:
        result = scale(fpu, a, b)
    elif code == _FXTRACT:
        result, pushed = extract(fpu, a)
    elif code == _F2XM1:
        result = transcendental.power_of_two_less_one(fpu, a)
    elif code == _FPATAN:
        result = transcendental.arctangent(fpu, a, b)
    else:
        result = transcendental.times_logarithm(fpu, a, b, code == _FYL2XP1)
    pop(fpu, int(member & _POPPING != 0))
    put(fpu, 0, result)
    if member & _PUSHING:
        push(fpu, pushed)
