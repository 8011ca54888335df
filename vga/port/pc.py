"""The PC as a program sees it."""

import math
from collections.abc import Callable
from typing import SupportsIndex, Unpack, overload

from vga.arithmetic import whole
from vga.bios.call import CpuRegisters
from vga.bios.firmware import Firmware
from vga.card.beam import VERTICAL_RETRACE
from vga.machine.keyboard.keys import key_named
from vga.machine.machine import Machine
from vga.machine.memory.far_segment import FarSegment
from vga.machine.memory.segment import Data, Segment, as_bytes
from vga.machine.memory.vector_table import Handler
from vga.machine.pauses import Pause
from vga.port.arguments import NO_ES, GivenEs, RegisterValues, load_registers
from vga.port.bios_calls import PortBios
from vga.port.buffer import Buffer
from vga.port.console_calls import ConsoleCalls
from vga.port.generators import MICROSOFT_STEP, PASCAL_SEED, WATCOM_STEP, Generators
from vga.ticks import MILLISECOND, TICKS_PER_SECOND


def _port(port: SupportsIndex) -> int:
    return whole(port, "a port") & 0xFFFF


def _vector(number: SupportsIndex) -> int:
    vector = whole(number, "an interrupt's number")
    if not 0 <= vector <= 0xFF:
        raise ValueError(f"interrupts are numbered from 0 to 255, so there is no {vector}")
    return vector


class PC:
    """The machine that a program's `main(pc)` is given: ports, memory, the BIOS, the keyboard and time.

    It powers on in text mode 3. Every access to the hardware takes emulated time; Python's own arithmetic takes none.
    `bus` is "pci" or "isa", and sets the speed of video memory.
    """

    def __init__(self, bus: str = "pci") -> None:
        self._machine = Machine(bus)
        self._firmware = Firmware(self._machine)
        self._bios = PortBios(self._machine, self._firmware)
        self._ports, self._hooks = self._machine.ports, self._bios.hooks
        self._console = ConsoleCalls(self._machine, self._hooks)
        self.a000: Segment = self._machine.a000
        """Segment A000h, the video memory of the EGA and VGA graphics modes: `pc.a000[320 * y + x] = colour`."""
        self.b800: Segment = self._machine.b800
        """Segment B800h, the video memory of the CGA modes and colour text, where a cell is a code and an attribute."""
        self.linear: Segment = self._machine.linear
        """All 2 MiB of video memory in a VESA mode, with no banks: `pc.linear.word[2 * (640 * y + x)] = colour`."""
        self._generators = Generators()

    # Ports

    def inp(self, port: SupportsIndex) -> int:
        """`inp`, `inportb` or `Port[port]`: read a byte, in 1 µs. A port with nothing behind it reads FFh."""
        return self._ports.inp(port & 0xFFFF if type(port) is int else _port(port))

    def inpw(self, port: SupportsIndex) -> int:
        """`inpw`, `inport` or `PortW[port]`: the low byte from `port` and the high byte from the next, in 1 µs."""
        return self._ports.inpw(_port(port))

    def outp(self, port: SupportsIndex, value: SupportsIndex) -> None:
        """`outp`, `outportb` or `Port[port] := value`: write the value's low byte, in 1 µs."""
        if type(port) is int and type(value) is int:
            self._ports.outp(port & 0xFFFF, value & 0xFF)
        else:
            self._ports.outp(_port(port), whole(value, "a port's value") & 0xFF)

    def outpw(self, port: SupportsIndex, value: SupportsIndex) -> None:
        """`outpw`, `outport` or `PortW[port] := value`: the low byte to `port` and the high to the next, in 1 µs.

        So `outpw(0x3C4, 0x0F02)` sets the sequencer's register 2 to 0Fh.
        """
        self._ports.outpw(_port(port), whole(value, "a port's value") & 0xFFFF)

    def outsb(self, port: SupportsIndex, data: Data) -> None:
        """`rep outsb`: write each byte of `data` to the one port, in 1 µs each, as for a palette to 3C9h."""
        number = _port(port)
        for value in as_bytes(data):
            self._ports.outp(number, value)

    def wait_for(self, port: SupportsIndex, mask: SupportsIndex) -> None:
        """`while not inp(port) & mask: pass`, in the same emulated time and far less real time."""
        self._ports.wait(_port(port), whole(mask, "a mask"), True)

    def wait_while(self, port: SupportsIndex, mask: SupportsIndex) -> None:
        """`while inp(port) & mask: pass`, in the same emulated time and far less real time."""
        self._ports.wait(_port(port), whole(mask, "a mask"), False)

    def vsync(self) -> None:
        """Wait until the next vertical retrace begins: the two loops on bit 3 of port 3DAh, or of 3BAh in mono."""
        self._ports.wait(self._machine.card.status_port, VERTICAL_RETRACE, False, True)

    # Memory

    def segment(self, paragraph: SupportsIndex) -> Segment:
        """`MK_FP(paragraph, 0)` or `Mem[paragraph:0]`: the 64 KiB at that segment, such as 0x40 for the BIOS's data.

        Raises ValueError above FFFFh.
        """
        number = whole(paragraph, "a segment")
        if number > 0xFFFF:
            raise ValueError(f"a segment has 16 bits; the flat address {number:#x} is segment({number >> 4:#x})")
        return self._machine.segment(number & 0xFFFF)

    def alloc(self, size: SupportsIndex) -> Buffer:
        """`calloc` or `GetMem`: a zeroed buffer of `size` bytes. Raises ValueError unless that is 0 to 65536."""
        buffer = Buffer(self._machine.bus, whole(size, "a size"))
        self._machine.add_buffer(buffer.ram)
        return buffer

    # BIOS

    def int10(self, ax: int = 0, *, buffer: "Data | None" = None, **registers: Unpack[RegisterValues]) -> CpuRegisters:
        """INT 10h, the video BIOS, as by `int86` or `Intr`: `pc.int10(ax=0x13)`. Returns the registers afterwards.

        `buffer` is the memory at ES, and calls that write fill it in place. A mode or function that is not there does
        nothing, and warns with `UnsupportedServiceWarning`.
        """
        es = NO_ES if buffer is None else buffer if isinstance(buffer, FarSegment) else GivenEs(buffer)
        return self._hooks.call(0x10, load_registers(ax, registers), es)

    def int11(self) -> CpuRegisters:
        """INT 11h, `biosequip`: the equipment list, in `.ax`."""
        return self._hooks.call(0x11, CpuRegisters())

    def int12(self) -> CpuRegisters:
        """INT 12h, `biosmemory`: the KiB of conventional memory, in `.ax`."""
        return self._hooks.call(0x12, CpuRegisters())

    def int15(self, ax: int = 0, **registers: Unpack[RegisterValues]) -> CpuRegisters:
        """INT 15h, the system services. AH=86h waits CX:DX microseconds. A function that is not there sets `.carry`."""
        return self._hooks.call(0x15, load_registers(ax, registers))

    def int16(self, ax: int = 0, **registers: Unpack[RegisterValues]) -> CpuRegisters:
        """INT 16h, the keyboard BIOS, or `bioskey`. Returns the registers afterwards.

        AH=0 waits for a key, and gives its scan code in `.ah` and its character in `.al`. AH=1 sets `.zero` if none
        waits.
        """
        return self._hooks.call(0x16, load_registers(ax, registers))

    def int1a(self, ax: int = 0, **registers: Unpack[RegisterValues]) -> CpuRegisters:
        """INT 1Ah, the time of day. AH=0 gives the timer's ticks, 18.2 a second, in `.cx` and `.dx`.

        AH=2 to 7 reach the real-time clock, in BCD.
        """
        return self._hooks.call(0x1A, load_registers(ax, registers))

    def int33(
        self,
        ax: int = 0,
        *,
        buffer: "Data | None" = None,
        handler: Callable[..., object] | None = None,
        **registers: Unpack[RegisterValues],
    ) -> CpuRegisters:
        """INT 33h, the mouse driver. AX=3 gives the buttons in `.bx`, and the position in `.cx` and `.dx`.

        `buffer` is the memory at ES. Where ES:DX would point at an event handler, pass the function as `handler`; it is
        called with the event's registers.
        """
        if handler is not None and not callable(handler):
            raise TypeError(f"handler= takes a function, not {handler!r}")
        return self._hooks.call(0x33, load_registers(ax, registers), GivenEs(buffer, handler))

    def print(self, text: object, colour: int | None = None) -> None:
        """`printf` or `Write`: show text at the cursor, in any mode, adding no newline.

        Bytes are taken as character codes. `colour` is the attribute in text modes, where None keeps each cell's own,
        and the pixel value in graphics, where None is 7.
        """
        content = text.decode("cp437") if isinstance(text, bytes | bytearray) else str(text)
        self._console.print(content, None if colour is None else whole(colour, "a colour") & 0xFF)

    # Keyboard

    def kbhit(self) -> bool:
        """`kbhit` or `KeyPressed`: whether `getch` would return at once."""
        return self._console.kbhit()

    def getch(self) -> int:
        """`getch` or `ReadKey`: wait for a key, and return its character code.

        An arrow or function key gives 0, and its scan code on the next call.
        """
        return self._console.getch()

    def key_down(self, name: str) -> bool:
        """Whether a key, such as "left" or "a", is held now. It stands for the table that a game's INT 9 keeps.

        Raises ValueError if no key has that name.
        """
        key = key_named(name)
        self._machine.clock.note_poll(Pause.KEY_POLL)
        self._machine.bus.spend_service_time()
        return key in self._machine.keyboard.held

    # Time and interrupts

    @property
    def time(self) -> float:
        """Emulated seconds since power-on. Reading it takes no time, so a loop on it alone never ends."""
        return self._machine.clock.now / TICKS_PER_SECOND

    @property
    def scanline(self) -> int:
        """The scan line under the beam, from 0 at the top of the picture. Reading it takes no time.

        Mode 13h has two scan lines for each row of pixels, and 449 in all.
        """
        return self._machine.card.beam.line(self._machine.clock.now)

    def gettime(self) -> tuple[int, int, int, int]:
        """`gettime` or `GetTime`: DOS's hour, minute, second and hundredth. The PC is switched on at midnight."""
        self._console.enter_dos()
        return self._firmware.dos_clock.time()

    def getdate(self) -> tuple[int, int, int]:
        """`getdate` or `GetDate`: DOS's year, month and day. The PC is switched on on 1 January 1995."""
        self._console.enter_dos()
        return self._firmware.dos_clock.date()

    def unix_time(self) -> int:
        """Borland C's `time(NULL)`: the seconds since 1970, by DOS's clock."""
        self._console.enter_dos()
        return self._firmware.dos_clock.unix_time()

    def delay(self, ms: float) -> None:
        """`delay` or `Delay`: wait `ms` emulated milliseconds, while interrupts are served.

        Raises ValueError if that is negative or not finite.
        """
        if not 0 <= ms < math.inf:
            raise ValueError(f"cannot delay for {ms} ms")
        clock = self._machine.clock
        end = clock.now + max(round(float(ms) * MILLISECOND), self._machine.bus.port_ticks)
        while clock.now < end:
            clock.idle(end)

    def halt(self) -> None:
        """`hlt`: wait for the next interrupt.

        After `cli` none can come: a session runs on with the program stopped, and a PC with none raises RuntimeError.
        """
        interrupts = self._machine.interrupts
        served = interrupts.served
        if not (interrupts.enabled or self._machine.keyboard.attended):
            raise RuntimeError("halt() after cli() would wait for ever")
        while interrupts.served == served:
            self._machine.clock.idle()

    def getvect(self, number: SupportsIndex) -> Handler:
        """`getvect` or `GetIntVec`: the handler of interrupt 0 to 255, to chain to or to put back."""
        return self._hooks.get(_vector(number))

    def setvect(self, number: SupportsIndex, handler: Handler) -> None:
        """`setvect` or `SetIntVec`: make a function the handler of interrupt 0 to 255.

        A handler of 8 or 9 takes no arguments, and must chain to the old one or send 20h to port 20h. A hook on a
        service, such as INT 10h, may take the registers. It changes them in place, or calls the old one.

        Raises ValueError for an interrupt that nothing here calls, such as 21h, and TypeError for the wrong arguments.
        """
        self._hooks.set(_vector(number), handler)

    def cli(self) -> None:
        """`cli` or `disable()`: hold interrupts back until `sti`.

        As on a PC, they still come in during a call of the BIOS or DOS.
        """
        self._machine.interrupts.enabled = False

    def sti(self) -> None:
        """`sti` or `enable()`: allow interrupts, and serve those that are waiting."""
        self._bios.enable_interrupts()

    # Random numbers

    def srand(self, seed: SupportsIndex, *, bits: int = 16) -> None:
        """C's `srand`: seed C's generators with the low `bits`: 32 for a 32-bit compiler. The first seed is 1."""
        self._generators.seed_c(whole(seed, "a seed"), bits)

    def randomize(self) -> None:
        """Borland C's `randomize`: seed `rand` and `random` from DOS's clock, which is the same in every run."""
        self.srand(self.unix_time())

    def pascal_randomize(self) -> None:
        """Turbo Pascal's `Randomize`: seed `pascal_random` from DOS's clock, which is the same in every run."""
        hour, minute, second, hundredth = self.gettime()
        self.rand_seed = second << 24 | hundredth << 16 | hour << 8 | minute

    def rand(self) -> int:
        """Borland C's `rand`: 0 to 32767, in the same sequence as under DOS."""
        return self._generators.c_rand()

    def microsoft_rand(self) -> int:
        """The `rand` of Microsoft C and QuickC: 0 to 32767."""
        return self._generators.c_rand(*MICROSOFT_STEP)

    def watcom_rand(self) -> int:
        """The `rand` of Watcom C: 0 to 32767."""
        return self._generators.c_rand(*WATCOM_STEP)

    def random(self, limit: int) -> int:
        """Borland C++ 3.1's `random` macro: 0 to `limit` - 1, scaled from `rand`."""
        return self._generators.c_random(limit)

    @property
    def rand_seed(self) -> int:
        """Turbo Pascal's `RandSeed`, which starts at 0. Set it to seed `pascal_random`."""
        return self._generators.seeds[PASCAL_SEED]

    @rand_seed.setter
    def rand_seed(self, seed: SupportsIndex) -> None:
        value = whole(seed, "a seed")
        self._generators.seeds[PASCAL_SEED] = value if value.bit_length() <= 32 else value & 0xFFFFFFFF

    @overload
    def pascal_random(self) -> float: ...
    @overload
    def pascal_random(self, limit: int, *, version: int = 7) -> int: ...
    def pascal_random(self, limit: int | None = None, *, version: int = 7) -> float:
        """Turbo Pascal's `Random(limit)`, from 0 to `limit` - 1, or with no limit a float from 0 up to 1.

        `version` is the compiler's: from the same seed, 6 takes a remainder where 7 scales.
        """
        return self._generators.pascal_random(limit, version)
