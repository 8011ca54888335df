"""The public names. This is their one list: `__init__.py` reads it, and imports each when it is first used.

Keep to the form `from MODULE import NAME as NAME`, or `from vga import NAME as NAME` for a subpackage, whose own names
are its `__all__`. Each name needs a row in docs/api.md.
"""

from vga import borland as borland
from vga.arithmetic import cdiv as cdiv
from vga.arithmetic import cmod as cmod
from vga.arithmetic import f32 as f32
from vga.arithmetic import i8 as i8
from vga.arithmetic import i16 as i16
from vga.arithmetic import i32 as i32
from vga.arithmetic import pascal_round as pascal_round
from vga.arithmetic import real48 as real48
from vga.arithmetic import u8 as u8
from vga.arithmetic import u16 as u16
from vga.arithmetic import u32 as u32
from vga.bios.call import CpuRegisters as CpuRegisters
from vga.card.registers import Registers as Registers
from vga.cli.run import run as run
from vga.compare.comparing import compare as compare
from vga.compare.difference import Difference as Difference
from vga.compare.result import Comparison as Comparison
from vga.debug.breakpoints.kinds import Breakpoint as Breakpoint
from vga.debug.breakpoints.kinds import Hit as Hit
from vga.debug.checks.checks import Finding as Finding
from vga.debug.cpu_state import CpuState as CpuState
from vga.debug.history.limits import HistoryError as HistoryError
from vga.debug.tracing.authors import Blame as Blame
from vga.debug.tracing.authors import CallSite as CallSite
from vga.debug.tracing.locations import Location as Location
from vga.debug.vram import Vram as Vram
from vga.dos.errors import BinaryError as BinaryError
from vga.fast.decorator import fast as fast
from vga.fast.source import CompileError as CompileError
from vga.formats.palettes.palette import load_palette as load_palette
from vga.formats.palettes.save_palette import save_palette as save_palette
from vga.formats.palettes.set_palette import set_palette as set_palette
from vga.formats.pictures.picture import Picture as Picture
from vga.formats.pictures.picture import load_picture as load_picture
from vga.formats.reading import FormatError as FormatError
from vga.formats.recording.player import Recording as Recording
from vga.machine.memory.segment import Segment as Segment
from vga.machine.memory.segment import Wide as Wide
from vga.port.arguments import RegisterValues as RegisterValues
from vga.port.bios_calls import UnsupportedServiceWarning as UnsupportedServiceWarning
from vga.port.buffer import Buffer as Buffer
from vga.port.pc import PC as PC
from vga.pytest_plugin.dos import Dos as Dos
from vga.pytest_plugin.golden import Golden as Golden
from vga.session.binary import binary as binary
from vga.session.fiber import StuckError as StuckError
from vga.session.program import Program as Program
from vga.session.session import Session as Session
from vga.session.session import start as start
