"""INT 33h, the mouse driver: Microsoft's version 7.05, with a PS/2 mouse of three buttons."""

from dataclasses import dataclass

from vga.arithmetic import i16
from vga.bios.call import CpuRegisters, Es, Unsupported
from vga.bios.data_area import DataArea
from vga.bios.mouse.axis import Axis
from vga.bios.mouse.handlers import MOVED, Handler, MouseHandlers
from vga.bios.mouse.state import STATE_SIZE, DriverState
from vga.bios.video.modes import Layout
from vga.bios.video.vesa_modes import mode_in
from vga.card.pointer_shapes import GraphicsShape, MousePointer, TextShape
from vga.machine.input import MouseState
from vga.machine.machine import Machine
from vga.machine.memory.far_segment import FarSegment

_BUTTONS = 3
_VERSION, _PS2_MOUSE = 0x0705, 4
_SHAPE_PIXELS, _SHAPE_BYTES = 16, 64
_MOST_SENSITIVITY, _USUAL_THRESHOLD = 100, 64
_ADVANCED_FUNCTIONS = (0x25, 0x26, 0x27, 0x28, 0x29, 0x2A, 0x2F, 0x30, 0x31, 0x32)


@dataclass(eq=False, repr=False)  # each generated method slows start-up
class _Clicks:
    """One button's presses, or its releases, since they were last asked for, and the place of the latest."""

    count: int = 0
    x: int = 0
    y: int = 0


class MouseDriver:
    """The driver's pointer follows the host's pointer, whatever speed the program sets.

    A captured mouse moves the pointer by function 0Fh's ratio instead. Not modelled: sensitivity and double speed.
    """

    def __init__(self, machine: Machine) -> None:
        self._units, self._input = machine.card.units, machine.input
        self._data = DataArea(machine.space.cells)
        self._handlers = MouseHandlers(machine)
        self.interrupt = self._handlers.interrupt  # INT 74h
        self._state = DriverState(self._handlers)
        self._x, self._y = self._state.x, self._state.y
        self._buttons = 0
        self.was_called = False  # by the program
        self.reset()
        machine.input.on_mouse, machine.display.pointer = self._follow, self._pointer

    @property
    def has_handler(self) -> bool:
        """Whether the program has asked to be called for some event."""
        return bool(self._handlers.main.mask or self._handlers.alternates)

    def follow_mode_set(self) -> None:
        """As DOSBox's driver does: hide the pointer and drop its ranges. Centring the pointer is a guess."""
        self._measure_screen()
        for axis in (self._x, self._y):
            axis.limits, axis.position = None, axis.mode_units // 2
        self._state.hidden, self._state.page, self._state.exclusion = 1, 0, None

    def reset(self) -> None:
        """Function 0. The sensitivity is the user's choice, and stays."""
        self.follow_mode_set()
        self._handlers.clear()
        self._enabled = True
        self._state.graphics, self._state.text = None, TextShape()
        self._x.mickeys = self._y.mickeys = self._x.ratio = self._y.ratio = 0
        self._presses = [_Clicks() for _ in range(_BUTTONS)]
        self._releases = [_Clicks() for _ in range(_BUTTONS)]

    def end_program(self) -> None:
        """The program's event handlers go with it."""
        self._handlers.clear()
        self._state.saved_handlers.clear()

    def call(self, cpu: CpuRegisters, es: Es) -> None:
        """INT 33h."""
        self.was_called = True
        x, y, state = self._x, self._y, self._state
        match cpu.ax:
            case 0x00 | 0x21:
                self.reset()
                cpu.ax, cpu.bx = 0xFFFF, _BUTTONS
            case 0x01:
                state.hidden, state.exclusion = max(0, state.hidden - 1), None
            case 0x02:
                state.hidden += 1
            case 0x03:
                cpu.bx, cpu.cx, cpu.dx = self._buttons, x.reported, y.reported
            case 0x04:
                self._measure_screen()
                x.move_to(i16(cpu.cx))
                y.move_to(i16(cpu.dx))
                self._hide_if_excluded()
            case 0x05 | 0x06:
                clicks = (self._presses if cpu.ax == 0x05 else self._releases)[min(cpu.bx, _BUTTONS - 1)]
                cpu.ax, cpu.bx, cpu.cx, cpu.dx = self._buttons, clicks.count & 0xFFFF, clicks.x, clicks.y
                clicks.count = 0
            case 0x07 | 0x08:
                axis = x if cpu.ax == 0x07 else y
                axis.limits = min(i16(cpu.cx), i16(cpu.dx)), max(i16(cpu.cx), i16(cpu.dx))
                axis.move_to(axis.position)
                self._hide_if_excluded()
            case 0x0B:
                cpu.cx, cpu.dx = self._take_motion()
            case 0x0C | 0x14 | 0x18 | 0x19:
                self._handler_function(cpu, es)
            case _ if cpu.ax < 0x23:
                self._setting_function(cpu, es)
            case _:
                self._query_function(cpu)

    def _take_motion(self) -> tuple[int, int]:
        self._input.motion_is_read = True
        return self._x.take_mickeys(), self._y.take_mickeys()

    def _handler_function(self, cpu: CpuRegisters, es: Es) -> None:
        handlers = self._handlers
        match cpu.ax:
            case 0x0C:
                handlers.main = Handler.given(cpu, es)
            case 0x14:
                previous, handlers.main = handlers.main, Handler.given(cpu, es)
                cpu.cx, cpu.es, cpu.dx, routine = previous
                if not isinstance(es, FarSegment):
                    es.routine = routine
            case 0x18:
                cpu.ax = 0x18 if handlers.set_alternate(Handler.given(cpu, es)) else 0xFFFF
            case 0x19:
                cpu.cx, cpu.bx, cpu.dx, _ = handlers.alternate_for(cpu.cx)
        self._input.motion_is_read |= any(handler.mask & MOVED for handler in (handlers.main, *handlers.alternates))

    def _setting_function(self, cpu: CpuRegisters, es: Es) -> None:
        state = self._state
        match cpu.ax:
            case 0x09:
                state.graphics = GraphicsShape(i16(cpu.bx), i16(cpu.cx), bytes(es.read(cpu.dx, _SHAPE_BYTES)))
            case 0x0A:
                state.text = TextShape(bool(cpu.bx), cpu.cx, cpu.dx)
            case 0x0E | 0x1C | 0x22:
                # The light pen is off already, only an InPort mouse has an interrupt rate, and the US driver has one
                # language.
                pass
            case 0x0F:
                if i16(cpu.cx) > 0 and i16(cpu.dx) > 0:  # that other values are ignored is a guess
                    self._x.ratio, self._y.ratio = cpu.cx, cpu.dx
            case 0x10:
                (left, right), (top, bottom) = sorted(map(i16, (cpu.cx, cpu.si))), sorted(map(i16, (cpu.dx, cpu.di)))
                state.exclusion = left, top, right, bottom
                self._hide_if_excluded()
            case 0x13:
                state.double_speed_threshold = min(cpu.dx or _USUAL_THRESHOLD, _MOST_SENSITIVITY)
            case 0x15:
                cpu.bx = STATE_SIZE
            case 0x16:
                es.write(cpu.dx, state.save())
            case 0x17:
                state.restore(bytes(es.read(cpu.dx, STATE_SIZE)))
            case 0x1A:
                state.sensitivity = min(cpu.bx, _MOST_SENSITIVITY), min(cpu.cx, _MOST_SENSITIVITY)
                state.double_speed_threshold = min(cpu.dx, _MOST_SENSITIVITY)
            case 0x1B:
                (cpu.bx, cpu.cx), cpu.dx = state.sensitivity, state.double_speed_threshold
            case 0x1D:
                state.page = cpu.bx
            case 0x1E:
                cpu.bx = state.page
            case 0x1F:
                self._enabled, cpu.es, cpu.bx = False, 0, 0  # ES:BX is INT 33h's vector before the driver took it
            case 0x20:
                self._enabled = True
            case _:
                raise Unsupported(f"AX={cpu.ax:04X}h")

    def _query_function(self, cpu: CpuRegisters) -> None:
        self._measure_screen()
        x, y, state = self._x, self._y, self._state
        match cpu.ax:
            case 0x23:
                cpu.bx = 0  # English
            case 0x24:
                cpu.bx, cpu.ch, cpu.cl = _VERSION, _PS2_MOUSE, 0
            case 0x25:
                pointer_kind = state.text.hardware if self._in_text_mode else 2
                cpu.ax, cpu.bx, cpu.cx, cpu.dx = pointer_kind << 12, 0, 0, 0
            case 0x26:
                cpu.bx, cpu.cx, cpu.dx = 0 if self._enabled else 0xFFFF, x.mode_units - 1, y.mode_units - 1
            case 0x27:
                _, cpu.ax, cpu.bx = state.text
                cpu.cx, cpu.dx = self._take_motion()
            case 0x28:
                cpu.cl = 0xFF if cpu.cx else 0  # fails, since function 29h lists no video mode to set
            case 0x29:
                cpu.cx = cpu.dx = 0
            case 0x2A:
                hot_x, hot_y = self._hot_spot
                cpu.ax, cpu.bx, cpu.cx, cpu.dx = -state.hidden & 0xFFFF, hot_x & 0xFFFF, hot_y & 0xFFFF, _PS2_MOUSE
            case 0x2F | 0x30:
                cpu.ax = 0xFFFF  # the mouse was reset; it is not a BallPoint
            case 0x31:
                cpu.ax, cpu.cx, cpu.bx, cpu.dx = (limit & 0xFFFF for limit in x.range + y.range)
            case 0x32:
                cpu.ax, cpu.bx, cpu.cx, cpu.dx = sum(0x8000 >> (ax - 0x25) for ax in _ADVANCED_FUNCTIONS), 0, 0, 0
            case _:
                raise Unsupported(f"AX={cpu.ax:04X}h")

    @property
    def _in_text_mode(self) -> bool:
        return mode_in(self._data).layout == Layout.TEXT

    @property
    def _hot_spot(self) -> tuple[int, int]:
        shape = self._state.graphics
        return (shape.hot_x, shape.hot_y) if shape else (0, 0)

    def _measure_screen(self) -> None:
        """The driver counts 640 across in every standard mode, and 8 for each row of text."""
        x, y, data = self._x, self._y, self._data
        doubled = 2 if data.columns == 40 else 1
        x.mode_units = 8 * doubled * (data.columns & 0xFF or 80)
        if self._in_text_mode:
            x.grain, y.grain, y.mode_units = 8 * doubled, 8, 8 * (data.last_row + 1)
        else:
            x.grain, y.grain, y.mode_units = doubled, 1, mode_in(data).lines

        # A real driver knows only the mode. The picture's size serves to place the host's pointer in it.
        look, crtc = self._units.look(), self._units.crtc
        x.pixels, y.pixels = look.width, max(1, crtc.displayed_lines // look.lines_per_pixel)
        if look.text:
            x.picture_units = 8 * doubled * look.characters
            y.picture_units = 8 * max(1, y.pixels // (crtc.maximum_scan_line + 1))
        else:
            x.picture_units, y.picture_units = doubled * x.pixels, y.pixels

    def _hide_if_excluded(self) -> None:
        """A pointer that touches the exclusion area is hidden as if by function 2."""
        state = self._state
        if not state.exclusion or state.hidden:
            return
        self._measure_screen()
        left, top, right, bottom = state.exclusion
        for axis, low, high, hot in zip((self._x, self._y), (left, top), (right, bottom), self._hot_spot, strict=True):
            if self._in_text_mode:
                first, size = axis.pixel, axis.pixel_of(axis.grain)
            else:
                first, size = axis.pixel - hot, _SHAPE_PIXELS
            if first >= axis.pixel_of(high + 1) or first + size <= axis.pixel_of(low):
                return
        state.hidden, state.exclusion = 1, None

    def _follow(self, host: MouseState) -> None:
        """Take the host's new position or motion and its buttons, and pass the events to the program's handler."""
        x, y, changed = self._x, self._y, host.buttons ^ self._buttons
        self._buttons = host.buttons
        if not self._enabled:
            x.host, y.host = (None, None) if host.is_motion else (host.x, host.y)
            return
        self._measure_screen()
        move = Axis.move_by if host.is_motion else Axis.follow
        events = MOVED * (move(x, host.x) | move(y, host.y))
        for button in range(_BUTTONS):
            if changed >> button & 1:
                pressed = host.buttons >> button & 1
                clicks = (self._presses if pressed else self._releases)[button]
                clicks.count, clicks.x, clicks.y = clicks.count + 1, x.reported, y.reported
                events |= (2 if pressed else 4) << 2 * button
        self._hide_if_excluded()
        across, down = x.mickeys & 0xFFFF, y.mickeys & 0xFFFF
        self._handlers.report(CpuRegisters(events, host.buttons, x.reported, y.reported, si=across, di=down))

    def _pointer(self) -> MousePointer | None:
        state = self._state
        if state.hidden or not self._enabled or state.page != self._data.page:
            return None
        self._measure_screen()
        return MousePointer(self._x.pixel, self._y.pixel, state.graphics, state.text)
