"""Machine code as text, by capstone."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

LONGEST_INSTRUCTION = 15
_LOOK_BACK = 6  # bytes for each earlier instruction that is wanted; the average one has three
_TRAP, _TRAP_LENGTH = b"\x0f\xff", 4  # how the sandbox's ROM calls its Python
_PREFIXES = re.compile(rb"[\x26\x2e\x36\x3e\x64-\x67\xf0\xf2\xf3]*")
_SEGMENTS = {0x26: "es", 0x2E: "cs", 0x36: "ss", 0x3E: "ds", 0x64: "fs", 0x65: "gs"}
_OPERAND_SIZE, _ADDRESS_SIZE, _LOCK, _REPNE, _REP = 0x66, 0x67, 0xF0, 0xF2, 0xF3
_STRINGS, _COMPARING_STRINGS = b"\x6c\x6d\x6e\x6f\xa4\xa5\xaa\xab\xac\xad", b"\xa6\xa7\xae\xaf"
# With a register for its operand, BOUND, LES or LDS begins a vector instruction, but not on a 486. Nor does POP.
_VECTOR_INSTRUCTION = re.compile(rb"[\x62\xc4\xc5][\xc0-\xff]|\x8f[^\x00-\x07\x40-\x47\x80-\x87\xc0-\xc7]")
# In these, a prefix is part of the opcode.
_AFTER_THE_486 = re.compile(rb"\x0f[\x10-\x1f\x28-\x7f\xae\xb8\xc2-\xc7\xd0-\xff]")
_SPELLINGS = {"feni8087_nop": "fneni", "fdisi8087_nop": "fndisi", "fcompi": "fcomip", "fucompi": "fucomip"}
_OF_NO_SIZE = ("lds", "les", "lfs", "lgs", "lss", "fnsave", "frstor")
_NAMES = {  # by opcode: with 16-bit and 32-bit operands, where capstone has a wrong name or AT&T's
    0x60: ("pushaw", "pushad"),
    0x61: ("popaw", "popad"),
    0x98: ("cbw", "cwde"),
    0x99: ("cwd", "cdq"),
    **dict.fromkeys((0xC2, 0xC3), ("ret", "retd")),
    **dict.fromkeys((0xCA, 0xCB), ("retf", "retfd")),
}


class Listed(NamedTuple):
    """One line of a listing."""

    ip: int
    code: bytes
    text: str


@cache
def _disassembler(is_32_bit: bool = False) -> Any:
    try:
        import capstone
    except ImportError:
        return None
    return capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_32 if is_32_bit else capstone.CS_MODE_16)


def _size_of_segment(is_32_bit: bool) -> int:
    return 1 << (32 if is_32_bit else 16)


def can_disassemble() -> bool:
    """Whether capstone is installed."""
    return _disassembler() is not None


def _decode(code: bytes, ip: int, is_rom: bool, is_32_bit: bool) -> Listed | None:
    if is_rom and code.startswith(_TRAP):
        return Listed(ip, code[:_TRAP_LENGTH], "(the sandbox's BIOS or DOS)")
    body = _PREFIXES.sub(b"", code, count=1)
    prefixes = code[: len(code) - len(body)]
    if not _disassembler() or _VECTOR_INSTRUCTION.match(body):
        return None
    # capstone can lose the operand size after a repeat prefix, so it is given only the others, once each.
    segment = [byte for byte in prefixes if byte in _SEGMENTS][-1:]
    given = bytes(segment + [byte for byte in (_OPERAND_SIZE, _ADDRESS_SIZE) if byte in prefixes])
    given = prefixes if _AFTER_THE_486.match(body) else given
    left_out = len(prefixes) - len(given)
    for _, length, mnemonic, operands in _disassembler(is_32_bit).disasm_lite(given + body, ip + left_out, 1):
        words = (*_prefix_words(prefixes, body[0]), *_in_intel_syntax(given, body, mnemonic, operands, is_32_bit))
        return Listed(ip, code[: left_out + length], " ".join(words).rstrip())
    return None


def _prefix_words(prefixes: bytes, opcode: int) -> list[str]:
    words = ["lock"] if _LOCK in prefixes else []
    repeat = [byte for byte in prefixes if byte in (_REPNE, _REP)]
    if repeat and opcode in _STRINGS + _COMPARING_STRINGS:
        words.append("repne" if repeat[-1] == _REPNE else "repe" if opcode in _COMPARING_STRINGS else "rep")
    return words


def _in_intel_syntax(prefixes: bytes, body: bytes, mnemonic: str, operands: str, is_32_bit: bool) -> tuple[str, str]:
    """Mend what capstone gets wrong. `body` is the instruction after its prefixes."""
    opcode, is_wide = body[0], (_OPERAND_SIZE in prefixes) != is_32_bit
    has_wide_address = (_ADDRESS_SIZE in prefixes) != is_32_bit
    if is_32_bit and opcode in (0xC2, 0xC3, 0xCA, 0xCB):
        return _NAMES[opcode][0] + "w" * (not is_wide), operands
    if opcode in _NAMES:
        return _NAMES[opcode][is_wide], operands
    if opcode in (0x9A, 0xEA):
        return mnemonic.removeprefix("l"), operands.replace(", ", ":")
    if opcode == 0xFF and body[1] >> 3 & 7 in (3, 5):
        return mnemonic.removeprefix("l"), f"{'dword ' * is_wide}far {operands.split('ptr ')[-1]}"
    if mnemonic in _OF_NO_SIZE:
        return mnemonic, re.sub(r"(\w+ )?ptr ", "", operands)
    if opcode == 0xC8:  # ENTER's numbers have no sign
        return mnemonic, f"{int.from_bytes(body[1:3], 'little'):#x}, {body[3]}"
    if opcode in (0xD0, 0xD1) and not operands.endswith(", 1"):
        return mnemonic, f"{operands}, 1"
    if opcode == 0xD7 and prefixes.strip(bytes((_OPERAND_SIZE,))):
        segment = _SEGMENTS.get(prefixes[0], "ds")
        return "xlat", f"byte ptr {segment}:[{'ebx' if has_wide_address else 'bx'}]"
    if mnemonic.startswith(("j", "call", "loop")) and operands.startswith("0x") and operands.isalnum():
        operands = hex(int(operands, 16) % _size_of_segment(is_32_bit))  # a target wraps as IP does
    counter = f", {'e' * has_wide_address}cx" * (mnemonic.startswith("loop") and _ADDRESS_SIZE in prefixes)
    return _SPELLINGS.get(mnemonic, mnemonic), operands + counter


def disassemble(code: bytes, ip: int, is_rom: bool = False, is_32_bit: bool = False) -> tuple[str, int]:
    """The text and length of the instruction that `code` begins with. If it is not known, all of `code` in hex."""
    listed = _decode(code, ip, is_rom, is_32_bit)
    return (listed.text, len(listed.code)) if listed else (code.hex(" ").upper(), len(code))


class Listing:
    """The code of one segment. `read(offset, count)` gives its bytes."""

    def __init__(self, read: Callable[[int, int], bytes], is_rom: bool = False, is_32_bit: bool = False) -> None:
        self._read, self._is_rom, self._is_32_bit = read, is_rom, is_32_bit

    def at(self, ip: int) -> Listed:
        """The instruction there, or else one byte of data."""
        code = self._read(ip, LONGEST_INSTRUCTION)
        return _decode(code, ip, self._is_rom, self._is_32_bit) or Listed(ip, code[:1], f"db {code[0]:#04x}")

    def after(self, ip: int, count: int) -> list[Listed]:
        """`count` instructions, from the one at `ip`, or fewer at the segment's end."""
        lines: list[Listed] = []
        while len(lines) < count and ip < _size_of_segment(self._is_32_bit):
            lines.append(self.at(ip))
            ip += len(lines[-1].code)
        return lines

    def before(self, ip: int, count: int) -> list[Listed]:
        """Up to `count` instructions that lead to `ip`.

        This is a guess, as x86 code cannot be read backwards: it is the longest listing that ends exactly at `ip`.
        """
        listings: dict[int, list[Listed]] = {ip: []}
        for start in reversed(range(max(0, ip - _LOOK_BACK * (count + 4)), ip)):
            line = self.at(start)
            if (rest := listings.get(start + len(line.code))) is not None:
                listings[start] = [line, *rest]
        return listings[min(listings)][-count:] if count else []
