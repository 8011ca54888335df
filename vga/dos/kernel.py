"""INT 21h, and DOS's other interrupts."""

from collections.abc import Callable

from vga.bios.data_area import DataArea
from vga.bios.dos_clock import DosClock
from vga.bios.steps import Interrupt, Steps
from vga.dos import console_functions, tables
from vga.dos.arena import FREE
from vga.dos.bios_calls import BiosCalls
from vga.dos.console import Break, Console, NeedsInput
from vga.dos.disk import Disk
from vga.dos.errors import INVALID_FUNCTION, Refusal
from vga.dos.files import FileServices
from vga.dos.files.tree import Stamp
from vga.dos.memory import DosMemory
from vga.dos.post_mortem import PostMortem
from vga.dos.processes import BY_CTRL_C, RESIDENT, Processes
from vga.dos.rom import SEGMENT as ROM_SEGMENT
from vga.dos.rom import RomCode
from vga.dos.routines import CTRL_C_VECTOR, Transfer, registers_of
from vga.dos.standard_io import StandardIo
from vga.machine.machine import Machine
from vga.x86.cpu import Cpu

_VERSION, _MICROSOFT, _DRIVE_C = 0x0005, 0xFF00, 3
_LAST_FUNCTION = 0x6C
_AT_ONCE = (0x33, 0x50, 0x51, 0x62, 0x64)  # DOS answers these with interrupts still off, and no look for Ctrl-C
_REGISTERS = ("ax", "bx", "cx", "dx", "bp", "si", "di", "es", "ds")
_IN_DOS = 16 * tables.SEGMENT + tables.IN_DOS_FLAG


class Kernel:
    """The parts of DOS, with the functions that are too small for a module of their own."""

    def __init__(self, machine: Machine, cpu: Cpu, rom: RomCode, bios: BiosCalls, disk: Disk, clock: DosClock) -> None:
        self._bus, self._cpu, self._rom = machine.bus, cpu, rom
        self.memory, self.data = DosMemory(machine), DataArea(machine.space.cells)
        self.clock = clock
        self.console = Console(bios, rom, self.data, machine.clock)
        self.drive = disk.new_drive()
        self.files = FileServices(self.drive, self.memory, self.console, lambda: Stamp.of(*clock.now()))
        self.processes = Processes(cpu, self.memory, self.drive, self.files)
        self.post_mortem = PostMortem(disk, self.drive, self.console)
        self.io = StandardIo(self.console, self.files)
        self._console_functions = console_functions.ConsoleFunctions(cpu, self.memory, self.console, self.io, rom)
        self.always_checks_for_break = False
        country = tables.Tables(cpu, self.memory, rom.far_return)
        self._reporting_by_carry: dict[int, Callable[[], None]] = {
            0x38: country.country,
            **dict.fromkeys((0x48, 0x49, 0x4A, 0x58), self._memory_function),
            0x4B: self.processes.execute,
            0x4D: self._exit_status,
            0x5D: self._internal_function,
            0x5E: _refuse,  # this and the next are for networks
            0x5F: _refuse,
            0x63: country.lead_bytes,
            0x65: country.extended_country,
            0x66: country.code_page,
            0x69: _refuse,  # the disk has no serial number
        }

    def call(self) -> Steps[None]:
        """INT 21h. After Ctrl-C the call starts again, unless the handler of INT 23h returns with carry."""
        cells = self.data.cells
        self._bus.spend_service_time()
        while True:
            self._rom.set_console_idle(False)  # the call may redirect input, or leave half a key
            cells[_IN_DOS], ax = 1, self._cpu.ax
            try:
                yield from self._dispatch(self._cpu.ah)
            except Transfer:
                cells[_IN_DOS] = 0
                raise
            except Break:
                self._cpu.ax = ax  # a write to a handle has its result before its output is shown
                yield from self.console.show_break()
            else:
                cells[_IN_DOS] = 0
                return
            cells[_IN_DOS], registers = 0, registers_of(self._cpu)
            registers.carry = False
            yield Interrupt(CTRL_C_VECTOR, registers, unsaved=_REGISTERS)
            if registers.carry:
                self.processes.end(0, BY_CTRL_C)

    def multiplex(self) -> None:
        """INT 2Fh. Unchanged registers say that DPMI, Windows, SHARE and the rest are absent."""
        cpu = self._cpu
        cpu.interrupts_enabled = True
        if cpu.ax == 0x4300:
            cpu.al = 0x80
        elif cpu.ax == 0x4310:
            cpu.es, cpu.bx = ROM_SEGMENT, self._rom.xms
        elif cpu.ax in (0x4A01, 0x4A02):  # there is no room in the high memory area
            cpu.bx, cpu.es, cpu.di = 0, 0xFFFF, 0xFFFF
        elif cpu.ax == 0x1203:
            cpu.ds = tables.SEGMENT

    def _dispatch(self, function: int) -> Steps[None]:
        is_at_once = function in _AT_ONCE or function > _LAST_FUNCTION
        self._cpu.interrupts_enabled |= not is_at_once
        if function in console_functions.FUNCTIONS:
            yield from self._console_functions.call(function)
            return
        if self.always_checks_for_break and not is_at_once:
            yield from self.console.check_for_break()
        if function in self._reporting_by_carry:
            self._report_by_carry(self._reporting_by_carry[function])
        elif not (self._program_function(function) or self._time_function(function) or self._setting(function)):
            yield from self._file_function()

    def _report_by_carry(self, function: Callable[[], None]) -> None:
        cpu = self._cpu
        try:
            function()
            cpu.carry = False
        except Refusal as refusal:
            cpu.carry, cpu.ax, self.files.last_error = True, refusal.code, refusal.code
            if refusal.largest_block is not None:
                cpu.bx = refusal.largest_block

    def _file_function(self) -> Steps[None]:
        while True:
            try:
                if not self.files.call(self._cpu):
                    self._cpu.al = 0  # as DOS answers a function that it does not have, such as those for long names
                break
            except NeedsInput as need:
                yield from self.io.wait_for_console(need.raw_count)
        yield from self.console.flush()

    def _memory_function(self) -> None:
        cpu, arena = self._cpu, self.processes.arena
        match cpu.ah, cpu.al:
            case 0x48, _:
                cpu.ax = arena.allocate(cpu.bx, self.files.psp)
            case 0x49, _:
                arena.set_owner(cpu.es, FREE)
            case 0x4A, _:
                arena.resize(cpu.es, cpu.bx)
                arena.set_owner(cpu.es, self.files.psp)
                cpu.ax = cpu.es
            case 0x58, 0x00:
                cpu.ax = arena.strategy
            case 0x58, 0x01:
                arena.strategy = cpu.bl
            case 0x58, 0x02:  # upper memory is not linked in, and cannot be
                cpu.al = 0
            case _:
                _refuse()

    def _exit_status(self) -> None:
        self._cpu.ax, self.processes.status = self.processes.status, 0

    def _internal_function(self) -> None:
        cpu = self._cpu
        if cpu.al != 0x06:
            _refuse()
        cpu.ds, cpu.si, cpu.cx, cpu.dx = tables.SEGMENT, tables.CRITICAL_ERROR_FLAG, 2, 2  # the swappable data

    def _program_function(self, function: int) -> bool:
        cpu, processes = self._cpu, self.processes
        match function:
            case 0x00:
                processes.end_by_code_segment()
            case 0x4C:
                processes.end(cpu.al)
            case 0x31:
                processes.end(cpu.al, RESIDENT, cpu.dx)
            case 0x25:
                self.data.set_vector(cpu.al, cpu.ds, cpu.dx)
            case 0x35:
                cpu.es, cpu.bx = self.data.vector(cpu.al)
            case 0x26 | 0x55:
                processes.copy_psp(cpu.dx, cpu.si if function == 0x55 else None)
            case 0x50:
                self.files.psp = cpu.bx
            case 0x51 | 0x62:
                cpu.bx = self.files.psp
            case _:
                return False
        return True

    def _time_function(self, function: int) -> bool:
        cpu, clock = self._cpu, self.clock
        match function:
            case 0x2A:
                (cpu.cx, cpu.dh, cpu.dl), cpu.al = clock.date(), clock.weekday()
            case 0x2B:
                cpu.al = 0 if clock.set_date(cpu.cx, cpu.dh, cpu.dl) else 0xFF
            case 0x2C:
                (cpu.ch, cpu.cl, cpu.dh, cpu.dl), cpu.al = clock.time(), 0
                self._rom.remember_time(self.data.ticks, cpu.cx, cpu.dx)
            case 0x2D:
                cpu.al = 0 if clock.set_time(cpu.ch, cpu.cl, cpu.dh, cpu.dl) else 0xFF
            case _:
                return False
        return True

    def _setting(self, function: int) -> bool:
        cpu = self._cpu
        match function, cpu.al:
            case 0x30, _:
                cpu.ax, cpu.bx, cpu.cx = _VERSION, 0 if cpu.al == 1 else _MICROSOFT, 0
            case 0x33, 0x00:
                cpu.dl = int(self.always_checks_for_break)
            case 0x33, 0x01:
                self.always_checks_for_break = bool(cpu.dl & 1)
            case 0x33, 0x02:
                cpu.dl, self.always_checks_for_break = int(self.always_checks_for_break), bool(cpu.dl & 1)
            case 0x33, 0x05:  # the drive that DOS started from
                cpu.dl = _DRIVE_C
            case 0x33, 0x06:
                cpu.bx, cpu.dx = _VERSION, 0
            case 0x37, 0x00:  # the character that starts a switch
                cpu.al, cpu.dl = 0, ord("/")
            case 0x33 | 0x37, _:
                cpu.al = 0xFF
            case 0x34, _:
                cpu.es, cpu.bx = tables.SEGMENT, tables.IN_DOS_FLAG
            case 0x52, _:
                cpu.es, cpu.bx = tables.SEGMENT, tables.LIST_OF_LISTS
            case _:
                return False
        return True


def _refuse() -> None:
    raise Refusal(INVALID_FUNCTION)
