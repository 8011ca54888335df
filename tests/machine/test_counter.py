"""The 8254's counters, against the data sheet's waveforms and a model that takes every clock pulse."""

import random

import pytest

from vga.machine.chips.counter import Counter


class PlainCounter:
    """The data sheet's mode definitions, a pulse at a time. Counts are written whole."""

    def __init__(self):
        self.element, self.out, self.gate, self.rises = 2, True, True, 0

    def drive(self, level):
        self.rises += level and not self.out
        self.out = level

    def program(self, mode, bcd):
        self.mode, self.bcd = mode, bcd
        self.register, self.null, self.load, self.running = None, True, False, False
        self.drive(mode != 0)

    def write(self, count):
        if self.mode in (0, 4) or (self.mode in (2, 3) and self.register is None):
            self.load = True
        if self.mode == 0:
            self.drive(False)
        self.register, self.null = count, True

    def set_gate(self, level):
        if level and not self.gate and self.mode in (1, 2, 3, 5) and self.register is not None:
            self.load = True
        if not level and self.mode in (2, 3):
            self.drive(True)
        self.gate = level

    def reload(self):
        self.odd = self.mode == 3 and self.register & 1
        self.element = self.register - self.odd
        self.null, self.load, self.running, self.expired = False, False, True, False

    def decrement(self):
        self.element = (self.element or (0x9999 if self.bcd else 0xFFFF) + 1) - 1
        while self.bcd and "f" in f"{self.element:x}":
            self.element = int(f"{self.element:x}".replace("f", "9"), 16)

    def pulse(self):
        if self.mode in (4, 5):
            self.drive(True)
        if self.load:
            self.reload()
            if self.mode == 1:
                self.drive(False)
        elif not self.running or not (self.gate or self.mode in (1, 5)):
            pass
        elif self.mode == 2 and self.element == 1:
            self.drive(True)
            self.reload()
        elif self.mode == 2:
            self.decrement()
            self.drive(self.element != 1)
        elif self.mode == 3:
            if not self.expired:
                self.decrement(), self.decrement()
            if self.element == 0 and self.odd and self.out and not self.expired:
                self.expired = True
            elif self.element == 0:
                self.drive(not self.out)
                self.reload()
        else:
            self.decrement()
            if self.element == 0 and not self.expired:
                self.expired = True
                self.drive(self.mode in (0, 1))


def look(counter):
    """(output, null count, count), by the read-back command."""
    counter.latch_count(), counter.latch_status()
    status = counter.read()
    return bool(status & 0x80), bool(status & 0x40), counter.read() | counter.read() << 8


@pytest.mark.parametrize("seed", range(6))
def test_leaping_equals_taking_every_pulse(seed):
    rng, counter, plain, cycle = random.Random(seed), Counter(0x34, 2, True, 0), PlainCounter(), 0
    for step in range(3000):
        choice = rng.random()
        if choice < 0.06 or step == 0:
            mode, bcd = rng.randrange(8), rng.randrange(2)
            counter.program(0x30 | mode << 1 | bcd), plain.program(mode - 4 if mode > 5 else mode, bcd)
        elif choice < 0.25:
            count = int(str(rng.choice([0, 2, 3, 101, *range(2, 20)])), 16 if plain.bcd else 10)
            counter.write(count & 0xFF), counter.write(count >> 8), plain.write(count)
        elif choice < 0.4:
            level = rng.random() < 0.65
            counter.set_gate(level), plain.set_gate(level)
        else:
            event, rise, before = counter.next_event, counter.next_rise, (plain.out, plain.rises)
            for _ in range(rng.choice([1, 1, 2, 3, 7, 20, 150])):
                cycle += 1
                plain.pulse()
                assert cycle >= event or plain.out == before[0]
                assert cycle >= rise or plain.rises == before[1]
            counter.advance(cycle)
        assert (*look(counter), counter.rises) == (plain.out, plain.null, plain.element, plain.rises), step


@pytest.mark.parametrize(
    ("mode", "count", "outputs", "counts"),
    [
        (0, 4, "____--", [4, 3, 2, 1, 0, 0xFFFF]),
        (1, 3, "___--", [3, 2, 1, 0, 0xFFFF]),
        (2, 3, "--_--_-", [3, 2, 1, 3, 2, 1, 3]),
        (3, 4, "--__--__", [4, 2, 4, 2, 4, 2, 4, 2]),
        (3, 5, "---__---__", [4, 2, 0, 4, 2, 4, 2, 0, 4, 2]),
        (4, 3, "---_--", [3, 2, 1, 0, 0xFFFF, 0xFFFE]),
        (5, 3, "---_-", [3, 2, 1, 0, 0xFFFF]),
    ],
)
def test_each_mode_s_waveform(mode, count, outputs, counts):
    counter, seen = Counter(0x34, 2, False, 0), []
    counter.program(0x30 | mode << 1)
    counter.write(count), counter.write(0), counter.set_gate(True)
    for cycle in range(1, len(counts) + 1):
        counter.advance(cycle)
        seen.append(look(counter))
    assert seen == [(output == "-", False, count) for output, count in zip(outputs, counts, strict=True)]


@pytest.mark.parametrize(("control", "after"), [(0x30, 90), (0x38, 80)])
def test_half_a_count_stops_only_mode_0(control, after):
    counter = Counter(control, 100, True, 0)
    counter.advance(10)
    counter.write(5)
    counter.advance(20)
    assert look(counter)[2] == after


@pytest.mark.parametrize(("control", "after"), [(0x14, 0x0F), (0x24, 0x11)])
def test_a_count_of_one_byte(control, after):
    counter = Counter(0x34, 0x5555, True, 0)
    counter.program(control)
    counter.write(0x12)
    counter.advance(4)
    assert [counter.read(), counter.read()] == [after, after]


def test_a_second_latch_is_ignored_until_the_first_is_read():
    counter = Counter(0x34, 0x1234, True, 0)
    counter.latch_count()
    counter.advance(0x104)
    counter.latch_count()
    assert [counter.read() for _ in range(4)] == [0x34, 0x12, 0x30, 0x11]
