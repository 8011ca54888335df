"""The registers behind the VESA modes, as a VGA mode meets them."""

import numpy as np
import pytest

from support import put, shown
from vga.card.extension import EXTENSION_PORT, Extension


@pytest.mark.parametrize(
    ("index", "value"), [(Extension.OFFSET_HIGH, 0x01), (Extension.START_HIGH, 0x01), (Extension.START_HIGH, 0x20)]
)
def test_the_high_bits_and_the_panning_do_nothing_while_the_extension_is_off(index, value):
    noise = np.random.default_rng(0).integers(0, 256, (200, 320), np.uint8)

    def main(pc):
        pc.int10(ax=0x13)
        put(pc, EXTENSION_PORT, index, value)
        pc.a000[:] = noise

    assert np.array_equal(shown(main, 3).pixels, noise)
