"""The words of each finding: what happened, and what to do about it in this case.

`is_binary` chooses between the words of a DOS program and those of a Python one.
"""

_GRAPHICS_MEMORY, _MONO_MEMORY, _TEXT_MEMORY, _END_OF_CARD = 0xA0000, 0xB0000, 0xB8000, 0xC0000
# Hexadecimal numbers of ports that also read as decimal ones.
_EASILY_MISTYPED_PORTS = (20, 21, 40, 41, 42, 43, 60, 61, 64, 70, 71, 201, 388, 389)


def dac_range(value: int) -> str:
    cure = "A ramp ends at 63." if value == 64 else "If this is an 8-bit palette, shift each value right by 2."
    if value == 0xFF:
        cure += " If it is a fade that went below 0, stop it at 0."
    return f"{value} went to the DAC, which keeps six bits (0-63) and made it {value & 63}. {cure}"


def dac_read_index() -> str:
    return (
        "A colour was written after an index went to 3C7h, which is for reading, so it set another entry. "
        "Write the index to 3C8h first."
    )


def latch_smear(count: int, is_binary: bool) -> str:
    copy = "move a byte at a time, as REP MOVSB does" if is_binary else "use copy(to, source, count)"
    return (
        f"In write mode 1, or with bit mask 0, the card ignores the data, so all {count} bytes got what the last read "
        f"latched. To copy within video memory {copy}; to store data, set write mode 0."
    )


def unmapped_memory(address: int, aperture: range, is_binary: bool) -> str:
    if address >= _END_OF_CARD:
        cure = "The linear buffer is at 40000000h, and has its 2 MiB only in a VESA mode of 256 colours or more."
        return f"A write to {address:X}h was lost: there is no memory there. {cure}"
    if not aperture:
        cure = "Set bit 1 of the Miscellaneous Output register, at 3C2h."
        return f"A write to {address:X}h was lost: the card has its memory off. {cure}"
    if address < _MONO_MEMORY:
        mode_set = "INT 10h with AX=0013h" if is_binary else "int10(ax=0x13)"
        cure = f"A000h needs a graphics mode, such as {mode_set}: set it first."
    elif address < _TEXT_MEMORY:
        cure = "B000h needs mode 7; colour text is at B800h."
    elif aperture.start == _GRAPHICS_MEMORY:
        printer = "INT 10h AH=0Eh" if is_binary else "pc.print"
        cure = f"B800h needs text or a CGA mode; in this one, {printer} draws text."
    else:
        cure = "Mode 7 has its text at B000h."
    return f"A write to {address:X}h was lost: the card answers at {aperture[0]:X}h-{aperture[-1]:X}h. {cure}"


def offset_past_bank(offset: int) -> str:
    return (
        f"Offset {offset} lies in bank {offset >> 16}, but bank 0 is selected, so it wrapped to {offset & 0xFFFF}. "
        "Call int10(ax=0x4F05, dx=offset >> 16) first, or use pc.linear, which has no banks."
    )


def only_one_bank() -> str:
    return (
        "In this mode the program has drawn to the very end of the first 64 KiB, and nothing after it. "
        "If the picture is meant to go on, select each bank with INT 10h AX=4F05h before writing to it."
    )


def overrun(offset: int, size: int) -> str:
    cure = "Clip the coordinates or the count, or allocate more."
    if 0x10000 - offset < offset - size:
        cure = f"It may be the negative offset {offset - 0x10000}, which wraps to there. Clip the coordinates."
    fact = f"A write reached offset {offset} of a buffer of {size} bytes"
    return f"{fact}; under DOS it would have hit other data. {cure}"


def tearing(line: int, began_in_blanking: bool, is_binary: bool) -> str:
    cure = f"Start it right after {'retrace begins, which sets bit 3 of port 3DAh' if is_binary else 'vsync()'}."
    if began_in_blanking:
        cure = "It began in the blanking and the beam still caught up: write less, or flip pages."
        cure += " The program may expect a faster PC: raise its MIPS." * is_binary
    return f"The beam met this write at scan line {line}, so one picture was part old and part new. {cure}"


def display_off() -> str:
    return (
        "The attribute index was left with bit 5 clear, which blanks the screen. "
        "OR the index with 20h, or finish by reading 3DAh and writing 20h to 3C0h."
    )


def unended_interrupt(irq: int) -> str:
    ports = "ports A0h and 20h" if irq >= 8 else "port 20h"
    return (
        f"This handler returned without ending IRQ {irq}, so neither that nor any less urgent one comes again. "
        f"Call the old handler from it, or send 20h to {ports}."
    )


def missing_font(name: str, path: str, damaged: bool) -> str:
    places = f"{path} or the current folder" if path else "the current folder"
    fault = f"in {places} cannot be read as a font" if damaged else f"is not in {places}"
    return (
        f"{name} {fault}, so text is in the ROM's 8x8 font and differs from Borland's. "
        "Copy the file from the program or its compiler, or give initgraph the folder that has it."
    )


def unknown_port(port: int, is_binary: bool) -> str:
    cure = "Take out code that is meant for other hardware."
    if is_binary:
        cure = "The program may be looking for hardware that this PC lacks, or be set up for it."
    if port in _EASILY_MISTYPED_PORTS:
        cure = f"{port} is decimal: was {f'{port}h' if is_binary else f'0x{port}'} meant?"
    return f"Nothing is at port {port:X}h: it reads FFh and ignores writes. {cure}"


def unknown_service(call: str, is_binary: bool) -> str:
    """`call` is as the BIOS names it, such as "INT 10h AH=77h"."""
    if call.startswith("INT 10h VESA mode"):
        cure = "AX=4F00h lists the modes. With 2 MiB, they end at 1024x768 in 16 bits and 800x600 in 32."
    elif call.startswith("INT 10h AX=4F"):
        cure = "VBE 2.0 has the functions 4F00h to 4F0Ah."
    elif call.startswith("INT 10h mode"):
        fix = "Choose a VGA mode, if the program has one." if is_binary else "Is the number hexadecimal, as in ax=0x13?"
        cure = f"The modes are 0-7 and 0Dh-13h, and the SVGA ones are set by AX=4F02h. {fix}"
    elif is_binary:
        cure = "The program may only be asking whether it is there. If it goes wrong from here on, it needs it."
    elif call.startswith("INT 33h"):
        cure = "The function's number is the whole of AX. Is it hexadecimal?"
    else:
        cure = "The function's number goes in AH. Is it there, and hexadecimal?"
    return f"{call} is not in this BIOS, so the call did nothing. {cure}"
