"""The card as its ports see it."""

from vga.card.beam import LONGEST_FRAME, Beam
from vga.card.crtc import Crtc
from vga.card.extension import EXTENSION_PORT, Extension
from vga.card.graphics import GraphicsController
from vga.card.scan import Scan
from vga.card.scanner import Scanner
from vga.card.sequencer import Sequencer
from vga.card.units import Units

_VGA_PORTS = (0x3B4, 0x3B5, 0x3BA, *range(0x3C0, 0x3CB), 0x3CC, 0x3CE, 0x3CF, 0x3D4, 0x3D5, 0x3DA)
PORTS = (*_VGA_PORTS, EXTENSION_PORT, EXTENSION_PORT + 1)
ATTRIBUTE, DAC_DATA = 0x3C0, 0x3C9
_SWITCH_SENSE = 0x10  # of Input Status 0
_SHIFT_BITS = 0x60  # of GR05
_TURNING = (Crtc.OFFSET, Crtc.LINE_COMPARE)


class Card:
    """Decodes the ports, and has the scanner fetch the lines already begun before a write changes how they look."""

    def __init__(self) -> None:
        self.units = Units()
        self.route = self.units.route()
        self.beam = Beam(self.units.timing())
        self.scanner = Scanner(self.units, self.beam)
        self.status_port = self.units.crtc_port + 6
        self._feature_control = 0

    def read(self, port: int, now: int) -> int:
        """A byte from a port, at tick `now`."""
        units = self.units
        if port == self.status_port:
            units.attribute.expects_data = False
            return self.beam.status(now)
        if port == DAC_DATA:
            return units.dac.read_data()
        if unit := units.indexed_at(port):
            return unit.read_data() if port & 1 else unit.index
        return {
            ATTRIBUTE: units.attribute.address,
            0x3C1: units.attribute.read_data(),
            0x3C2: _SWITCH_SENSE,
            0x3C3: 1,  # the card is enabled, and cannot be switched off
            0x3C6: units.dac.pel_mask,
            0x3C7: units.dac.state,
            0x3C8: units.dac.write_index,
            0x3CA: self._feature_control,
            0x3CC: units.misc,
        }.get(port, 0xFF)

    def write(self, port: int, value: int, now: int) -> None:
        """A byte to a port, at tick `now`."""
        units = self.units
        if port == DAC_DATA:
            self._write_dac(value, now)
        elif port == 0x3C8:
            units.dac.select_for_writing(value)
        elif port == 0x3C4:
            units.sequencer.index = value
        elif port == 0x3C5:
            self._write_sequencer(value, now)
        elif port == 0x3CE:
            units.graphics.index = value
        elif port == 0x3CF:
            self._write_graphics(value, now)
        elif port == units.crtc_port:
            units.crtc.index = value
        elif port == units.crtc_port + 1:
            self._write_crtc(value, now)
        elif port == ATTRIBUTE:
            self._before_new_look(now)
            units.attribute.write(value)
        elif port == 0x3C2:
            self.scanner.catch_up(now)
            units.misc = value
            self.route, self.status_port = units.route(), units.crtc_port + 6
            self._retime(now)
        elif port == 0x3C6:
            self._before_new_look(now)
            units.dac.pel_mask = value
        elif port == 0x3C7:
            units.dac.select_for_reading(value)
        elif port == self.status_port:
            self._feature_control = value
        elif port == EXTENSION_PORT:
            units.extension.index = value
        elif port == EXTENSION_PORT + 1:
            self._write_extension(value, now)

    def pass_event(self, now: int) -> tuple[Scan | None, bool]:
        """Act on `beam.next_event`. Returns the picture that ended, if one did, and whether a frame is counted."""
        beam, scan = self.beam, None
        retrace = now == beam.retrace_at
        if now == beam.picture_ends_at:
            scan = self.scanner.end_picture()
            beam.begin_picture(now)
        elif retrace:
            self.scanner.catch_up(now)
            beam.pass_retrace()
        if retrace:
            self.scanner.latch_start_address()
        elif now < beam.frame_due_at:
            return scan, False
        beam.frame_due_at = now + LONGEST_FRAME
        return scan, True

    def stop_beam(self) -> None:
        """Hold the beam during a mode set, and drop the picture under way.

        No real card can do this. It and `restart_beam` are all that the BIOS does to the card other than by port or
        memory.
        """
        self.beam.stop()
        self.scanner.begin_picture()

    def restart_beam(self, now: int) -> None:
        """End a mode set: begin a frame now, under the new registers."""
        self.scanner.latch_start_address()
        self.beam.restart(self.units.timing(), now)

    def _before_new_look(self, now: int) -> None:
        self.scanner.catch_up(now)
        self.scanner.look_changed()

    def _retime(self, now: int) -> None:
        timing = self.units.timing()
        if timing != self.beam.timing:
            self.beam.retime(timing, now)

    def _write_dac(self, value: int, now: int) -> None:
        dac = self.units.dac
        if dac.gun < 2:
            dac.write_data(value)
            return
        line, entry = self.scanner.before_colour_change(now), dac.write_index
        dac.write_data(value)
        if line > 0:
            self.scanner.add_colour_change(line, entry, bytes(dac.triplet))

    def _write_sequencer(self, value: int, now: int) -> None:
        sequencer = self.units.sequencer
        if sequencer.index in (Sequencer.CLOCKING_MODE, Sequencer.CHARACTER_MAP_SELECT):
            self._before_new_look(now)
            sequencer.write_data(value)
            self._retime(now)
        else:
            sequencer.write_data(value)
            self.route = self.units.route()

    def _write_graphics(self, value: int, now: int) -> None:
        graphics = self.units.graphics
        if graphics.index == GraphicsController.MODE and (value ^ graphics.read_data()) & _SHIFT_BITS:
            self._before_new_look(now)
        graphics.write_data(value)
        self.route = self.units.route()

    def _write_extension(self, value: int, now: int) -> None:
        units, extension = self.units, self.units.extension
        changes_picture = (
            extension.index not in (Extension.BANK, Extension.START_HIGH) and value != extension.read_data()
        )
        if changes_picture:
            self._before_new_look(now)
        extension.write_data(value)
        self.route = units.route()
        if changes_picture:
            self.scanner.crtc_changed()
            self._retime(now)
            # The entries keep their colours, as in a DAC that holds 8 bits and shifts them for 6.
            units.dac.restore(units.dac.colours().at_width(extension.dac_bits))
            self.scanner.set_dac_width(extension.dac_bits)

    def _write_crtc(self, value: int, now: int) -> None:
        crtc = self.units.crtc
        is_start_address = crtc.index & ~1 == Crtc.START_ADDRESS  # which shows only once a retrace has latched it
        if is_start_address or value == crtc.read_data():
            crtc.write_data(value)
        elif crtc.index & ~1 == Crtc.CURSOR_LOCATION:
            distance = (value - crtc.read_data()) * (256 if crtc.index == Crtc.CURSOR_LOCATION else 1)
            self.scanner.before_cursor_move(now, distance)
            crtc.write_data(value)
        elif crtc.index in _TURNING and (begun := self.beam.lines_begun(now)) < self.beam.timing.displayed_lines:
            self.scanner.before_turn(begun, crtc.registers[Crtc.OFFSET], crtc.registers[Crtc.LINE_COMPARE])
            crtc.write_data(value)
            self.scanner.turned()
        elif crtc.index in (Crtc.CURSOR_START, Crtc.CURSOR_END):
            self._before_new_look(now)
            crtc.write_data(value)
        else:
            self.scanner.catch_up(now)
            crtc.write_data(value)
            self.scanner.crtc_changed()
            self._retime(now)
