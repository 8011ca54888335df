"""The random number generators of the compilers' libraries, which give the same numbers from the same seed."""

from array import array

from vga.arithmetic import cdiv, i16, whole

C_SEED, PASCAL_SEED = range(2)
C_MULTIPLIER, PASCAL_MULTIPLIER = 22695477, 134775813
MICROSOFT_STEP, WATCOM_STEP = (214013, 2531011), (1103515245, 12345)  # (multiplier, increment)


class Generators:
    """The C compilers' generators, which share a seed, and Turbo Pascal's. Each starts as if no seed was set."""

    def __init__(self) -> None:
        self.seeds = array("q", [1, 0])  # an array, so that compiled code can step them too

    def seed_c(self, seed: int, bits: int = 16) -> None:
        if bits not in (16, 32):
            raise ValueError(f"an unsigned int has 16 or 32 bits, not {bits}")
        self.seeds[C_SEED] = seed & (1 << bits) - 1

    def c_rand(self, multiplier: int = C_MULTIPLIER, increment: int = 1) -> int:
        seed = self.seeds[C_SEED] = (self.seeds[C_SEED] * multiplier + increment) & 0xFFFFFFFF
        return seed >> 16 & 0x7FFF

    def c_random(self, limit: int) -> int:
        return i16(cdiv(self.c_rand() * whole(limit, "a limit"), 0x8000))

    def pascal_random(self, limit: int | None, version: int) -> float:
        seed = self.seeds[PASCAL_SEED] = (self.seeds[PASCAL_SEED] * PASCAL_MULTIPLIER + 1) & 0xFFFFFFFF
        if limit is None:
            return seed / 2**32
        word = whole(limit, "a limit") & 0xFFFF
        return seed * word >> 32 if version >= 7 or not word else (seed >> 16) % word
