"""The DAC: 256 colours of three values, of 6 bits or, if the extension says so, of 8."""

from vga.card.colours import ColourTable


class Dac:
    """Ports 3C6h (PEL mask), 3C7h (read index, state), 3C8h (write index) and 3C9h (data)."""

    def __init__(self) -> None:
        self.levels = bytearray(768)
        self.bits, self.top_level = 6, 63
        self._copy = ColourTable(b"", self.bits)
        self.pel_mask = 0xFF
        self.read_index = 0
        self.write_index = 0
        self.state = 0  # as port 3C7h reads: 3 after a read index, 0 after a write index
        self.gun = 0  # which value of an entry comes next: 0 red, 1 green, 2 blue
        self.triplet = bytearray(3)  # the values of the entry that is being written

    def colours(self) -> ColourTable:
        """A copy of the entries. It is asked for several times a frame, so the last is kept while it is true."""
        if self.levels != self._copy.levels or self._copy.bits != self.bits:
            self._copy = ColourTable(bytes(self.levels), self.bits)
        return self._copy

    def restore(self, colours: ColourTable) -> None:
        """Take these entries, and their width."""
        self.levels[:], self.bits, self.top_level = colours.levels, colours.bits, colours.top_level

    def select_for_reading(self, index: int) -> None:
        # 3C8h then reads the next entry, as on DOSBox and 86Box. Cards vary; that it stays there is a guess.
        self.read_index, self.write_index, self.gun, self.state = index, (index + 1) & 0xFF, 0, 3

    def select_for_writing(self, index: int) -> None:
        self.write_index, self.gun, self.state = index, 0, 0

    def read_data(self) -> int:
        value = self.levels[3 * self.read_index + self.gun]
        self.gun = (self.gun + 1) % 3
        if self.gun == 0:
            self.read_index = (self.read_index + 1) & 0xFF
        return value

    def write_data(self, value: int) -> None:
        """The entry changes only when blue arrives."""
        self.triplet[self.gun] = value & self.top_level
        self.gun = (self.gun + 1) % 3
        if self.gun == 0:
            self.levels[3 * self.write_index : 3 * self.write_index + 3] = self.triplet
            self.write_index = (self.write_index + 1) & 0xFF
