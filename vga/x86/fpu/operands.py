"""What each instruction's memory operand is."""

from vga.native.dialect import inlined

INVALID_FORM, FLOAT, INTEGER, EXTENDED, BCD, CONTROL_WORD, STATUS_WORD, ENVIRONMENT, WHOLE_STATE = range(9)

# A form is one of the above, these flags, and from bit 8 up its bytes at a 16-bit operand size
FORMAT, STORES, POPS = 0x0F, 0x10, 0x20
_F32, _F64, _F80, _BCD = FLOAT | 4 << 8, FLOAT | 8 << 8, EXTENDED | 10 << 8, BCD | 10 << 8
_I16, _I32, _I64 = INTEGER | 2 << 8, INTEGER | 4 << 8, INTEGER | 8 << 8
_CW, _SW, _ENV, _ALL = CONTROL_WORD | 2 << 8, STATUS_WORD | 2 << 8, ENVIRONMENT | 14 << 8, WHOLE_STATE | 94 << 8
_ST, _STP = STORES, STORES | POPS

# By the opcode's low three bits and the ModR/M byte's middle three
_FORMS = (
    *[_F32] * 8,
    *(_F32, 0, _F32 | _ST, _F32 | _STP, _ENV, _CW, _ENV | _ST, _CW | _ST),
    *[_I32] * 8,
    *(_I32, 0, _I32 | _ST, _I32 | _STP, 0, _F80, 0, _F80 | _STP),
    *[_F64] * 8,
    *(_F64, 0, _F64 | _ST, _F64 | _STP, _ALL, 0, _ALL | _ST, _SW | _ST),
    *[_I16] * 8,
    *(_I16, 0, _I16 | _ST, _I16 | _STP, _BCD, _I64, _BCD | _STP, _I64 | _STP),
)


@inlined
def form_of(opcode: int, modrm: int) -> int:
    """The form of an instruction that has a memory operand."""
    return _FORMS[(opcode & 7) << 3 | modrm >> 3 & 7]


@inlined
def operand_sizes(opcode: int, modrm: int, wide: int) -> tuple[int, int]:
    """How many bytes of memory the instruction reads, and how many it writes. `wide` is a 32-bit operand size."""
    if modrm >= 0xC0:
        return 0, 0
    form = form_of(opcode, modrm)
    size = (form >> 8) + (14 if wide and form & FORMAT >= ENVIRONMENT else 0)
    return (0, size) if form & STORES else (size, 0)
