"""The parts, plugged together."""

from weakref import WeakValueDictionary, ref

from vga.machine.bus import Bus
from vga.machine.chips.pic import Pic
from vga.machine.chips.port_a import connect_port_a
from vga.machine.chips.rtc import RealTimeClock
from vga.machine.chips.silent import connect_silent_ports
from vga.machine.chips.sound_blaster import SoundBlaster
from vga.machine.chips.timer import Timer
from vga.machine.display import Display
from vga.machine.input import Input
from vga.machine.interrupts import Interrupts
from vga.machine.keyboard.keyboard import Keyboard
from vga.machine.memory.address_space import AddressSpace
from vga.machine.memory.far_segment import A000Segment, FarSegment, LinearSegment
from vga.machine.memory.memory_map import MEMORY_MAP, MemoryMap
from vga.machine.memory.ram import Ram
from vga.machine.memory.video_ram import VideoRam
from vga.machine.observers import WriteObserver
from vga.machine.ports import Ports


class Machine:
    """The PC's hardware, with no BIOS and no program."""

    def __init__(self, bus_name: str, memory_map: MemoryMap = MEMORY_MAP) -> None:
        self.bus = Bus(bus_name)
        self.clock = self.bus.clock
        self.ports = Ports(self.bus)
        self.display = Display(self.bus, self.ports)
        self.card = self.display.card
        self.space = AddressSpace(self.bus, VideoRam(self.bus, self.card), memory_map)
        self.pic = Pic(self.clock, self.ports)
        self.interrupts = Interrupts(self.bus, self.pic, self.space.cells)
        self.timer = Timer(self.clock, self.ports, self.pic)
        self.rtc = RealTimeClock(self.clock, self.ports, self.pic)
        self.keyboard = Keyboard(self.clock, self.ports, self.pic, self.space)
        self.interrupts.on_keyboard_served = self.keyboard.controller.follow_prefix
        self.input = Input(self.clock, self.keyboard)
        connect_silent_ports(self.ports)
        self.sound = SoundBlaster(self.clock, self.ports, self.pic)
        connect_port_a(self.ports, self.space)
        self.a000 = A000Segment(self.space, self.bus, self.card.units.memory)
        self.b800 = FarSegment(self.space, self.bus, 0xB800, 0x8000)
        self.linear = LinearSegment(self.space, self.bus)
        self.buffers: WeakValueDictionary[int, Ram] = WeakValueDictionary()  # by order of allocation
        self._allocated = 0
        self.lease: object = None  # made by `vga.native`, once compiled code runs here
        self.bus.machine = ref(self)

    def segment(self, paragraph: int) -> FarSegment:
        if paragraph == 0xA000:
            return self.a000
        return self.b800 if paragraph == 0xB800 else FarSegment(self.space, self.bus, paragraph)

    def add_buffer(self, ram: Ram) -> None:
        """Let the observers find a buffer's memory, for as long as that lives."""
        self._allocated += 1
        self.buffers[self._allocated] = ram

    def attach(self, tracer: WriteObserver | None) -> None:
        """Report every write to this tracer from now on, or with None to none."""
        self.bus.tracer, self.card.scanner.tags_of = tracer, tracer.shown_tags if tracer else None
        self.bus.observers_changed()

    def unplug(self) -> None:
        """Break the reference cycles, so that the memory is freed with its last user. The state can still be read."""
        self.clock.disconnect()
        self.ports.disconnect()
        self.sound.disconnect()
        self.interrupts.vectors.clear()
        self.attach(None)
        self.bus.checker = self.bus.tape = self.lease = None
        self.bus.machine = lambda: None
        self.display.on_frame = self.display.pointer = None
        self.display.mode_set_watchers.clear()
        self.input.on_mouse = self.input.on_delivery = None
        self.keyboard.has_room = self.interrupts.on_keyboard_served = None
