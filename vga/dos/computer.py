"""A PC with a CPU and DOS, running one program."""

from collections.abc import Callable
from functools import partial
from pathlib import PureWindowsPath

from vga.bios.firmware import OTHER_IRQ_VECTORS, Firmware
from vga.bios.keyboard.key_interrupt import CTRL_BREAK_VECTOR
from vga.bios.steps import Steps
from vga.dos import rom
from vga.dos.bios_calls import BiosCalls
from vga.dos.disk import Disk
from vga.dos.errors import BinaryError, Fatal
from vga.dos.executable import LONGEST_READ, Unloadable, read_executable
from vga.dos.files import DosError
from vga.dos.files.caller import read_path
from vga.dos.files.shelf import Parts, dos_path
from vga.dos.kernel import Kernel
from vga.dos.kinds import DISK_SUFFIXES, PROGRAM_SUFFIXES, is_boot_sector
from vga.dos.post_mortem import DISK_VECTOR, EMS_VECTOR
from vga.dos.processes import RESIDENT, SHELL_PATH, Ended
from vga.dos.routines import Routines, Transfer
from vga.dos.shell import Shell, first_variables, shell_program
from vga.dos.xms import Xms
from vga.machine.chips.silent import connect_probed_ports
from vga.machine.machine import Machine
from vga.machine.speed import Speed
from vga.terminal import printable
from vga.x86.cpu import Cpu, Shutdown
from vga.x86.faults import DIVIDE_ERROR, INVALID_OPCODE

_RESTART_VECTORS = (0x18, 0x19)
_CODE_SHOWN = 6  # bytes, of an instruction that faulted
_FAULTS = {
    0: "a divide error",
    5: "an index out of bounds",
    6: "an invalid opcode",
    7: "an FPU that is switched off",
    10: "an invalid TSS",
    11: "a segment or gate that is not present",
    12: "a stack fault",
    13: "a general protection fault",
    14: "a page fault",
}
_HEADER_BYTES = 28  # of an .EXE
_OPEN, _EXECUTE, _EXTENDED_OPEN = 0x3D, 0x4B, 0x6C  # functions of INT 21h


class Computer:
    """Raises BinaryError at once for a file that cannot be loaded."""

    def __init__(self, machine: Machine, firmware: Firmware, disk: Disk, args: str, speed: Speed) -> None:
        self._boots = check_disk(disk)  # before the CPU, which may take long to compile
        self._machine, self._name, self._path = machine, disk.file.name, dos_path(disk.program)
        self.cpu = cpu = Cpu(machine, speed.mips)
        self.is_compiled = cpu.is_compiled
        self.set_speed(speed)
        self.products: dict[Parts, bytes] = {}  # what was built for this run, which `--keep` saves
        self._exit_code = 0
        traps = self._traps(firmware)
        self._rom = rom.RomCode(machine.space, [number for number in traps if number < rom.RESUME])
        self._bios = BiosCalls(machine, firmware, cpu, self._rom)
        self._kernel = kernel = Kernel(machine, cpu, self._rom, self._bios, disk, firmware.dos_clock)
        self._routines = Routines(machine, cpu, self._rom, kernel.memory)
        self._handlers, self.drive, self.memory = traps, kernel.drive, kernel.memory
        self.console, self.processes = kernel.console, kernel.processes
        self._command: tuple[str, str] | None = self._path, f" {args}" if args else ""
        self._post_mortem = kernel.post_mortem
        connect_probed_ports(machine.ports, self._post_mortem.note_other_sound_card)
        kernel.processes.shell = shell_program(self._rom.shell)
        self._xms = Xms(machine, cpu, kernel.memory)
        if not self._boots:
            firmware.system.extended_kib = 0  # the XMS driver has taken it
            kernel.processes.start_shell(first_variables(disk.search_path))

    def set_speed(self, speed: Speed) -> None:
        """Its first speed is the CPU's already, and it has not been in protected mode."""
        self.speed = speed
        self.cpu.set_protected_mips(speed.protected_mips)

    @property
    def mips(self) -> float:
        """Its speed now."""
        return self.speed[self.cpu.has_been_protected]

    def run(self) -> None:
        """Run until the program ends, and raise SystemExit with its exit code."""
        __tracebackhide__ = True
        if self._machine.clock.on_pause:
            self._rom.trap_every_poll()
        if self._boots:
            self._rom.remove_dos()
            self.processes.boot(self._path)
        try:
            self._run_traps()
        except Fatal as cause:
            raise self._error(str(cause)) from None
        except Ended:
            self._exit_code = self._kernel.processes.status & 0xFF
            raise SystemExit(self._exit_code) from None
        finally:
            self._machine.interrupts.has_cpu = False  # the BIOS serves the timer and the keyboard from now on

    def closing_remarks(self) -> list[str]:
        """Lines for the user, at the end of a run with no error."""
        ending = [f"It ended with exit code {self._exit_code}.", *self.last_words()]
        return ending * bool(self._exit_code) + self._troubles()

    def last_words(self) -> list[str]:
        return self._post_mortem.last_words()

    def _troubles(self) -> list[str]:
        if self.cpu.has_been_protected:
            self._post_mortem.note_protected_mode()
        return self._post_mortem.troubles(has_found_sound=self._machine.sound.was_reset)

    def _run_traps(self) -> None:
        __tracebackhide__ = True
        cpu, handlers, routines = self.cpu, self._handlers, self._routines
        while isinstance(trap := cpu.run(), int):
            if trap not in handlers:
                raise Fatal(f"jumped into the ROM's data, at {cpu.cs:04X}:{cpu.ip:04X}")
            self._note_request(trap)
            try:
                if routine := handlers[trap]():
                    routines.run(routine)
            except Transfer:
                pass
        assert trap
        raise Fatal(_triple_fault(trap))

    def _note_request(self, trap: int) -> None:
        cpu = self.cpu
        ax = cpu.ax
        self._post_mortem.note_call(trap, ax)
        if trap == 0x21 and (function := ax >> 8) in (_OPEN, _EXECUTE, _EXTENDED_OPEN):
            path = read_path(self.memory, cpu.ds, cpu.si if function == _EXTENDED_OPEN else cpu.dx)
            self._post_mortem.note_opening(path, to_run=function == _EXECUTE)

    def _traps(self, firmware: Firmware) -> dict[int, Callable[[], Steps[None] | None]]:
        """What each trap does: its work at once, or else a routine to be run."""
        return {
            **dict.fromkeys(OTHER_IRQ_VECTORS, self._machine.pic.end_of_interrupt),
            **firmware.irq_handlers,
            **{vector: partial(self._call_bios, vector) for vector in firmware.services},
            DIVIDE_ERROR: partial(self._fault, "a division by zero, or a divide overflow,"),
            INVALID_OPCODE: partial(self._fault, "an invalid opcode"),
            **dict.fromkeys((*_RESTART_VECTORS, rom.RESTART), _restart),
            CTRL_BREAK_VECTOR: lambda: self._kernel.console.ctrl_break(),
            0x21: lambda: self._routines.returning_flags(self._kernel.call()),
            0x27: lambda: self._kernel.processes.end(0, RESIDENT, (self.cpu.dx + 15) // 16),
            0x29: lambda: self._kernel.console.teletype(self.cpu.al),
            0x2F: lambda: self._kernel.multiplex(),
            **dict.fromkeys((DISK_VECTOR, EMS_VECTOR), lambda: None),  # trapped only so that the request is noted
            rom.RESUME: lambda: self._routines.resume(),
            rom.SHELL: self._run_shell,
            rom.XMS: lambda: self._xms.call(),
        }

    def _call_bios(self, vector: int) -> Steps[None]:
        return self._routines.returning_flags(self._bios.serve(vector))

    def _run_shell(self) -> Steps[None]:
        shell, command, self._command = Shell(self.cpu, self._kernel, self._machine.clock), self._command, None
        return shell.run_file(*command) if command else shell.run_tail()

    def _fault(self, what: str) -> None:
        ip, cs = self.cpu.pop(), self.cpu.pop()
        code = self._kernel.memory.read(cs, ip, _CODE_SHOWN)
        self._post_mortem.note_instruction(code)
        self.cpu.flags, self.cpu.cs, self.cpu.ip = self.cpu.pop(), cs, ip  # so that `session.cpu` shows the place
        raise Fatal(
            f"met {what} at {cs:04X}:{ip:04X}, and has no handler for it. The bytes there are {code.hex(' ').upper()}"
        )

    def _error(self, cause: str) -> BinaryError:
        kernel = self._kernel
        path = kernel.processes.paths.get(kernel.files.psp, SHELL_PATH)
        name = self._name if path in (SHELL_PATH, self._path) else PureWindowsPath(path).name
        lines = [printable(f"{name} {cause}."), *self.last_words(), *self._troubles()]
        return BinaryError("\n".join(lines))


def _triple_fault(shutdown: Shutdown) -> str:
    first, second, *_ = (_FAULTS.get(vector, f"exception {vector}") for vector in shutdown.vectors)
    return f"met {first} at {shutdown.place}, and {second} on the way to its handler. That ended in a triple fault"


def _restart() -> None:
    raise Fatal("tried to restart the PC")


def check_disk(disk: Disk) -> bool:
    """Raise BinaryError if its program is none for this PC. Returns whether that is a boot sector."""
    file = disk.program_file
    suffix = file.path.suffix.upper()
    try:
        data = file.start(LONGEST_READ)
        if suffix not in PROGRAM_SUFFIXES and is_boot_sector(data):
            return True
        if suffix in DISK_SUFFIXES:
            raise Unloadable("is not a boot sector, which has 512 bytes and ends in 55h AAh. Whole disks do not run")
        if suffix != ".BAT":
            read_executable(data)
        elif data.startswith((b"MZ", b"ZM")) and b"\0" in data[:_HEADER_BYTES]:
            raise Unloadable("is an .EXE by its contents, and not a batch file: rename it")
    except DosError as error:
        reason = getattr(error.__cause__, "strerror", "it has changed")
        raise BinaryError(f"{printable(disk.file.name)} cannot be read: {reason}.") from None
    except Unloadable as reason:
        raise BinaryError(f"{printable(disk.file.name)} {reason}.") from None
    return False
