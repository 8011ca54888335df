"""The points at which a program may have a whole picture on the screen. A comparison listens for them."""

from enum import IntEnum

# In the BIOS's data: from the shift flags to the buffer's two ends, and the tick count
KEY_DATA_START, KEY_DATA_STOP, TICK_COUNT_AT = 0x417, 0x41E, 0x46C


class Pause(IntEnum):
    """Told to `Clock.on_pause`, if that is set, before the program gets its answer."""

    DELAY = 0  # it waits for a set time
    HALT = 1  # it waits for an interrupt
    SPIN = 2  # it has gone round a loop that only an interrupt can end
    RETRACE = 3  # it sees retrace begin
    KEY_WAIT = 4  # it is blocked until a key comes
    KEY_READ = 5  # it asks for a key, and will wait if there is none
    KEY_POLL = 6  # it asks whether there is a key
    KEY_PEEK = 7  # it looks for one in the BIOS's data
    MOUSE_POLL = 8
    DOS_TIME = 9
    TICKS = 10  # it asks the BIOS for the time
    TICKS_PEEK = 11  # it reads the tick count in the BIOS's data
    COUNTER = 12  # it reads a latched count of the timer, or the real-time clock
    REFRESH = 13  # it keeps reading the bit of port 61h that times delays


def pause_at(address: int, count: int) -> Pause | None:
    """The kind of poll that a read of the BIOS's data is, if any."""
    if address <= TICK_COUNT_AT < address + count:
        return Pause.TICKS_PEEK
    return Pause.KEY_PEEK if KEY_DATA_START <= address < KEY_DATA_STOP else None
