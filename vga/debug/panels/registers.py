"""The registers by their names in the manual, with their fields decoded."""

from typing import NamedTuple

from vga.card.attribute import AttributeController
from vga.card.blanking import blanking_of
from vga.card.crtc import Crtc
from vga.card.extension import Extension
from vga.card.graphics import GraphicsController
from vga.card.registers import Registers
from vga.card.sequencer import Sequencer
from vga.card.units import GENERAL_FIELDS
from vga.debug.moment import Moment
from vga.ticks import MICROSECOND

_FIELDS = {
    "Sequencer": Sequencer.FIELDS,
    "Graphics": GraphicsController.FIELDS,
    "CRTC": Crtc.FIELDS,
    "Attribute": AttributeController.FIELDS,
    "General": GENERAL_FIELDS,
    "VESA": Extension.FIELDS,
}


class RegisterRow(NamedTuple):
    label: str  # the index, or the port
    name: str
    value: int
    was: int | None  # at the retrace before, if it was different
    fields: str


def register_name(unit: str, index: int) -> str:
    return _FIELDS[unit][index].name if index in _FIELDS[unit] else "no such register"


def register_rows(moment: Moment) -> dict[str, list[RegisterRow]]:
    """A row for every register, under the title of its unit."""
    now = _banks(moment.units.registers())
    before = _banks(moment.earlier.registers) if moment.earlier else now
    meanings = _crtc_meanings(moment)
    rows: dict[str, list[RegisterRow]] = {unit: [] for unit in _FIELDS}
    for unit, registers in _FIELDS.items():
        for (index, register), value, was in zip(registers.items(), now[unit], before[unit], strict=True):
            fields = meanings[index] if unit == "CRTC" and index in meanings else register.describe(value)
            rows[unit].append(RegisterRow(f"{index:02X}", register.name, value, None if was == value else was, fields))
    return rows


def mode_summary(moment: Moment) -> list[str]:
    """The resolution and the rate that the registers give."""
    look, timing = moment.units.look(), moment.units.timing()
    colours = "text" if look.text else "256 colours" if look.eight_bit else "graphics"
    colours = f"in {look.pixel_bits} bits" if look.direct else colours
    dots = moment.units.crtc.total_characters * look.character_dots
    return [
        f"{look.width}x{timing.displayed_lines // look.lines_per_pixel} {colours} at {timing.frames_per_second:.3f} Hz",
        f"{dots} dots by {timing.total_lines} lines, of {timing.line_ticks / MICROSECOND:.2f} µs each",
    ]


def _banks(registers: Registers) -> dict[str, bytes]:
    return {
        "Sequencer": registers.sequencer,
        "Graphics": registers.graphics,
        "CRTC": registers.crtc,
        "Attribute": registers.attribute,
        "General": bytes((registers.misc, registers.attribute_index, registers.pel_mask)),
        "VESA": registers.extension,
    }


def _crtc_meanings(moment: Moment) -> dict[int, str]:
    """By index, what to show for the CRTC registers that hold a count or an address, or part of one."""
    crtc = moment.units.crtc
    registers = crtc.registers
    blanking = blanking_of(bytes(registers))
    return {
        0x00: f"{crtc.total_characters} characters",
        0x01: f"{crtc.displayed_characters} characters shown",
        0x02: f"at character {crtc.horizontal_blanking_start}" + _hidden(blanking and blanking.characters),
        0x04: f"at character {registers[0x04]}",
        0x06: f"{crtc.vertical_total} lines",
        **dict.fromkeys((0x0C, 0x0D), f"start address {crtc.start_address:04X}h"),
        **dict.fromkeys((0x0E, 0x0F), f"cursor at {crtc.cursor_location:04X}h"),
        0x10: f"at line {crtc.retrace_start}",
        0x12: f"{crtc.vertical_displayed} lines shown",
        0x13: f"{crtc.row_pitch << crtc.address_shift} addresses a row",
        0x15: f"after line {crtc.vertical_blanking_start}" + _hidden(blanking and blanking.lines),
        0x16: f"end {registers[0x16]}",
        0x18: f"split after line {crtc.line_compare}" if crtc.line_compare < crtc.vertical_displayed else "no split",
    }


def _hidden(spans: tuple[range, ...] | None) -> str:
    return ", hides " + " and ".join(f"{span[0]}-{span[-1]}" for span in spans) if spans else ""
