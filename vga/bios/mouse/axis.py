"""One direction of the mouse: from the host's pixels to the driver's units, and back."""

from dataclasses import dataclass

from vga.arithmetic import i16


@dataclass(eq=False, repr=False)  # each generated method slows start-up
class Axis:
    """Lengths are in the driver's units unless they say otherwise."""

    mickeys_per_unit: int
    pixels: int = 1  # of the picture
    picture_units: int = 1  # the picture's length
    mode_units: int = 1  # the length of the BIOS's mode, which is not the picture's if the CRTC is reprogrammed
    grain: int = 1  # reported positions are multiples of this, such as 8 in 80-column text
    limits: tuple[int, int] | None = None  # as the program set them
    position: int = 0
    mickeys: int = 0  # the mouse's own steps of motion, since the program last asked
    host: int | None = None  # the host pointer's pixel
    ratio: int = 0  # mickeys for 8 units, as function 0Fh set it; 0 for the usual
    _spare: int = 0  # eighths of a mickey, of motion that has not yet made a whole unit

    @property
    def range(self) -> tuple[int, int]:
        """The least and the greatest position."""
        return self.limits or (0, self.mode_units - 1)

    @property
    def span(self) -> int:
        """The units across the picture. A wider range is squeezed in, so that the host can reach its end."""
        return max(self.picture_units, self.limits[1] + 1) if self.limits else self.picture_units

    @property
    def reported(self) -> int:
        """The position as a register holds it."""
        return self._clamped(self.position) // self.grain * self.grain & 0xFFFF

    @property
    def pixel(self) -> int:
        """Where in the picture the pointer is."""
        return min(max(self.pixel_of(i16(self.reported)), 0), self.pixels - 1)

    def pixel_of(self, position: int) -> int:
        """The first pixel at or after a position."""
        return -(-position * self.pixels // self.span)

    def move_to(self, position: int) -> None:
        """Go to a position, or as near to it as the range allows."""
        self.position = self._clamped(position)

    def take_mickeys(self) -> int:
        """The motion since it was last taken, as a register holds it."""
        mickeys, self.mickeys = self.mickeys, 0
        return mickeys & 0xFFFF

    def follow(self, pixel: int) -> bool:
        """Go to the host's pointer, and return whether it has moved. A click alone leaves the position as it was."""
        if pixel == self.host:
            return False
        if self.host is not None:
            distance = pixel * self.picture_units // self.pixels - self.host * self.picture_units // self.pixels
            self.mickeys += distance * self.mickeys_per_unit
        self.host, self.position = pixel, pixel * self.span // self.pixels
        if self.limits:  # else the place is kept, for a program that is about to widen the range to its picture
            self.move_to(self.position)
        return True

    def move_by(self, mickeys: int) -> bool:
        """Follow a captured mouse, and return whether it moved. The range limits the position, not the mickeys."""
        self.host = None  # so that the pointer's jump, when it is freed, is not taken for motion
        self.mickeys += mickeys
        if mickeys:
            units, self._spare = divmod(self._spare + 8 * mickeys, self.ratio or 8 * self.mickeys_per_unit)
            self.move_to(self._clamped(self.position) + units)
        return bool(mickeys)

    def _clamped(self, position: int) -> int:
        low, high = self.range
        return min(max(position, low), high)
