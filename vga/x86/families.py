"""The families of instructions, each of which has one handler, and the variants within them."""

(
    INVALID,
    # Those that inner loops are made of
    MOVE, ARITHMETIC, INCREMENT, SHIFT, JUMP_IF, JUMP, LOOP, CALL, RETURN, PUSH, POP, LOAD_ADDRESS, EXTEND, EXCHANGE,
    MULTIPLY_LOW, STRING, X87, NO_OPERATION,
    # The rarer ones
    NEGATE, MULTIPLY, DIVIDE, DECIMAL_ADJUST, ASCII_ADJUST, ASCII_MULTIPLY, ASCII_DIVIDE, EXCHANGE_ADD,
    COMPARE_EXCHANGE, DOUBLE_SHIFT, BIT_TEST, BIT_SCAN, SET_IF, SWAP_BYTES, CONVERT, TRANSLATE, MOVE_SEGMENT,
    LOAD_FAR_POINTER, PUSH_SEGMENT, POP_SEGMENT, PUSH_ALL, POP_ALL, ENTER, LEAVE, MOVE_FLAGS, CHANGE_FLAG,
    BOUND, INPUT, OUTPUT, PORT_STRING,
    # Those of the system
    JUMP_FAR, RETURN_FAR, INTERRUPT, HALT, MOVE_SYSTEM, DESCRIPTOR_TABLE, STATUS_WORD, CACHE, SELECTOR, TRAP, TOO_LONG,
) = range(60)  # fmt: skip

# The commonest families have a copy of their handlers for each *shape*: an operand size, and where the operands are.
# Those of 16 and 32 bits follow these. No register in a shape is AH, BH, CH or DH.
FIRST_SHAPE, SHAPES = 64, 5
REGISTERS, REGISTER_IMMEDIATE, REGISTER_MEMORY, MEMORY_REGISTER, MEMORY_IMMEDIATE = range(
    FIRST_SHAPE, FIRST_SHAPE + SHAPES
)

ADD, OR, ADC, SBB, AND, SUB, XOR, CMP, TEST = range(9)
ROL, ROR, RCL, RCR, SHL, SHR, SAL, SAR = range(8)
LOOPNE, LOOPE, LOOP_ALWAYS, JCXZ = range(4)
MOVS, STOS, LODS, CMPS, SCAS, INS, OUTS = range(7)
BT, BTS, BTR, BTC = range(4)
PUSHF, POPF, SAHF, LAHF, SALC = range(5)
CLC, STC, CLI, STI, CLD, STD, CMC = range(7)
INT, INT3, INTO, INT1 = range(4)
SMSW, LMSW, CLTS = range(3)
SLDT, STR, LLDT, LTR, VERR, VERW, LAR, LSL, ARPL = range(9)
