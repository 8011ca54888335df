"""INT 8, which counts the timer's ticks, INT 70h, which serves the real-time clock, and INT 1Ah, which tells both."""

from vga.bios.call import CpuRegisters, Es, Unsupported
from vga.bios.data_area import DataArea
from vga.bios.steps import Interrupt, Steps
from vga.machine.chips import rtc
from vga.machine.chips.pic import RTC_IRQ
from vga.machine.machine import Machine

USER_TICK, USER_ALARM = 0x1C, 0x4A
TICKS_PER_DAY = 0x1800B0
# A BIOS saves only AX, DX and DS (AX to DI were measured on DOSBox). Intros count time in the others.
_CALL_USER_TICK = Interrupt(USER_TICK, unsaved=("bx", "cx", "bp", "si", "di", "es"))
_TIME = {"ch": rtc.HOURS, "cl": rtc.MINUTES, "dh": rtc.SECONDS}
_ALARM = {"ch": rtc.HOURS_ALARM, "cl": rtc.MINUTES_ALARM, "dh": rtc.SECONDS_ALARM}
_DATE = {"ch": rtc.CENTURY, "cl": rtc.YEAR, "dh": rtc.MONTH, "dl": rtc.DAY}


class TimeOfDay:
    """The BIOS's two clocks. Both start at midnight, when the machine is switched on."""

    def __init__(self, machine: Machine) -> None:
        self._pic, self._rtc = machine.pic, machine.rtc
        self._data = DataArea(machine.space.cells)

    def interrupt(self) -> Steps[None]:
        """INT 8."""
        self._data.ticks = ticks = self._data.ticks + 1
        if ticks == TICKS_PER_DAY:
            self._data.ticks, self._data.midnight = 0, 1
        yield _CALL_USER_TICK
        self._pic.end_of_interrupt()

    def clock_interrupt(self) -> Steps[None]:
        """INT 70h."""
        if self._rtc.read(rtc.STATUS_C) & self._rtc.read(rtc.STATUS_B) & rtc.ALARM:
            yield Interrupt(USER_ALARM)
        self._pic.end_of_interrupt(RTC_IRQ)

    def call(self, cpu: CpuRegisters, es: Es) -> None:
        """INT 1Ah. Times and dates are in BCD."""
        if (function := cpu.ah) > 0x01:
            self._clock_service(cpu)
            return
        if function == 0x00:
            (cpu.cx, cpu.dx), cpu.al = divmod(self._data.ticks, 0x10000), self._data.midnight
        else:
            self._data.ticks = cpu.cx << 16 | cpu.dx
        self._data.midnight = 0

    def _clock_service(self, cpu: CpuRegisters) -> None:
        if cpu.ah > 0x07:
            raise Unsupported(f"AH={cpu.ah:02X}h")
        status = self._rtc.read(rtc.STATUS_B)
        cpu.carry = False
        match cpu.ah:
            case 0x02:
                self._get(cpu, _TIME)
                cpu.dl = status & rtc.SUMMER_TIME
            case 0x03:
                self._set(cpu, _TIME, status & (rtc.PERIODIC | rtc.ALARM) | rtc.HOURS_24 | cpu.dl & rtc.SUMMER_TIME)
            case 0x04:
                self._get(cpu, _DATE)
            case 0x05:
                self._set(cpu, _DATE, status)
            case 0x06 if status & rtc.ALARM:  # there is only one alarm
                cpu.carry = True
            case 0x06:
                self._rtc.read(rtc.STATUS_C)  # or the flag of an earlier match would ring this alarm at once
                self._set(cpu, _ALARM, status | rtc.ALARM)
                self._pic.unmask(RTC_IRQ)
            case 0x07:
                self._rtc.write(rtc.STATUS_B, status & ~rtc.ALARM)

    def _get(self, cpu: CpuRegisters, indexes: dict[str, int]) -> None:
        for name, index in indexes.items():
            setattr(cpu, name, self._rtc.read(index))

    def _set(self, cpu: CpuRegisters, indexes: dict[str, int], status: int) -> None:
        for name, index in indexes.items():
            self._rtc.write(index, getattr(cpu, name))
        self._rtc.write(rtc.STATUS_B, status & ~rtc.SET)
