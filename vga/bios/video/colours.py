"""INT 10h AH=0Bh and AH=10h: the attribute palette and the DAC."""

from vga.bios.call import CpuRegisters, Es, Unsupported
from vga.bios.data_area import with_bit
from vga.bios.video.card_io import CardIo
from vga.bios.video.modes import Layout
from vga.card.attribute import AttributeController as Ac

GREY_SUMMING = 0x02  # of the mode set options
_BRIGHT, _SECOND_PALETTE = 0x10, 0x20  # of the CGA's colour select byte
_PALETTE_AND_OVERSCAN = (*range(16), Ac.OVERSCAN)


def load_dac(io: CardIo, first: int, rgb6: bytes) -> None:
    """Write DAC entries, as greys if grey summing is on."""
    io.put_colours(first, _grey(io, rgb6) if io.data.mode_set_options & GREY_SUMMING else rgb6)


def set_cga_palette(io: CardIo, cpu: CpuRegisters) -> None:
    """AH=0Bh: BH=0 sets the border and background, and BH=1 picks one of the CGA's two palettes."""
    data, layout = io.data, io.mode.layout
    if cpu.bh == 0:
        data.cga_palette = data.cga_palette & 0xE0 | cpu.bl & 0x1F
        colour = cpu.bl & 7 | (cpu.bl & 8) << 1
        io.put_attribute(Ac.OVERSCAN, colour)
        if layout != Layout.TEXT:
            io.put_attribute(0, colour)
    elif cpu.bh == 1:
        data.cga_palette = data.cga_palette & ~_SECOND_PALETTE | _SECOND_PALETTE * (cpu.bl & 1)
    else:
        raise Unsupported(f"AH=0Bh BH={cpu.bh:02X}h")
    if layout == Layout.CGA_4:
        for index in (1, 2, 3):
            io.put_attribute(index, data.cga_palette & _BRIGHT | index << 1 | bool(data.cga_palette & _SECOND_PALETTE))


def palette_service(io: CardIo, cpu: CpuRegisters, es: Es) -> None:
    """AH=10h, whose function is in AL."""
    match cpu.al:
        case 0x00:
            io.put_attribute(cpu.bl & 0x1F, cpu.bh)
        case 0x01:
            io.put_attribute(Ac.OVERSCAN, cpu.bh)
        case 0x02:
            for index, value in zip(_PALETTE_AND_OVERSCAN, es.read(cpu.dx, 17), strict=True):
                io.put_attribute(index, value)
        case 0x03:
            _set_mode_bit(io, 0x08, cpu.bl & 1)
            io.data.cga_mode = io.data.cga_mode & ~0x20 | (cpu.bl & 1) << 5
        case 0x07:
            cpu.bh = io.get_attribute(cpu.bl & 0x1F)
        case 0x08:
            cpu.bh = io.get_attribute(Ac.OVERSCAN)
        case 0x09:
            es.write(cpu.dx, bytes(map(io.get_attribute, _PALETTE_AND_OVERSCAN)))
        case 0x10:
            load_dac(io, cpu.bx, bytes((cpu.dh, cpu.ch, cpu.cl)))
        case 0x12:
            load_dac(io, cpu.bx, es.read(cpu.dx, 3 * cpu.cx))
        case 0x13 if cpu.bl == 0:
            _set_mode_bit(io, 0x80, cpu.bh & 1)
        case 0x13:
            io.put_attribute(Ac.COLOUR_SELECT, (cpu.bh if _sixteen_pages(io) else cpu.bh << 2) & 0x0F)
        case 0x15:
            cpu.dh, cpu.ch, cpu.cl = io.get_colours(cpu.bl, 1)
        case 0x17:
            es.write(cpu.dx, io.get_colours(cpu.bx, cpu.cx))
        case 0x18:
            io.outp(0x3C6, cpu.bl)
        case 0x19:
            cpu.bl = io.inp(0x3C6)
        case 0x1A:
            cpu.bl = _sixteen_pages(io)
            cpu.bh = (io.get_attribute(Ac.COLOUR_SELECT) & 0x0F) >> (0 if cpu.bl else 2)
        case 0x1B:
            io.put_colours(cpu.bx, _grey(io, io.get_colours(cpu.bx, min(cpu.cx, 256))))
        case _:
            raise Unsupported(f"AX={cpu.ax:04X}h")


def _sixteen_pages(io: CardIo) -> bool:
    """Whether the DAC is paged as 16 pages of 16 colours (AR10 bit 7), and not as 4 of 64."""
    return bool(io.get_attribute(Ac.MODE_CONTROL) & 0x80)


def _set_mode_bit(io: CardIo, bit: int, on: int) -> None:
    io.put_attribute(Ac.MODE_CONTROL, with_bit(io.get_attribute(Ac.MODE_CONTROL), bit, on))


def _grey(io: CardIo, levels: bytes) -> bytes:
    """30% red, 59% green and 11% blue."""
    top_level = 0xFF if io.has_wide_dac else 0x3F
    values = [value & top_level for value in levels]
    triples = zip(values[0::3], values[1::3], values[2::3], strict=True)
    return b"".join(bytes([(30 * red + 59 * green + 11 * blue + 50) // 100]) * 3 for red, green, blue in triples)
