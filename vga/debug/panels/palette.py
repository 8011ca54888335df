"""The DAC's entries: their colours, which have just changed, and how much each is used."""

from typing import NamedTuple

import numpy as np

from vga.arrays import Indices
from vga.card.colours import ColourTable
from vga.debug.moment import Moment, TracedPicture
from vga.debug.tracing.authors import Blame


class PaletteReport(NamedTuple):
    colours: ColourTable  # as they are now
    changed: set[int]  # since the retrace before
    changes_in_picture: Indices  # how often each was set while the picture was drawn
    pixel_counts: Indices


def palette_report(moment: Moment, picture: TracedPicture) -> PaletteReport:
    changes = np.bincount(np.array([change.entry for change in picture.scan.colour_changes], np.intp), minlength=256)
    differs = changes > 0
    if moment.earlier:
        differs |= (moment.earlier.colours.array != moment.dac.array).any(axis=1)
    counts = np.zeros(256, np.intp) if picture.scan.look.direct else np.bincount(picture.pixels.ravel(), minlength=256)
    return PaletteReport(moment.dac, set(np.flatnonzero(differs).tolist()), changes, counts)


def entry_blame(picture: TracedPicture, entry: int) -> Blame | None:
    """Who had last set a DAC entry when the picture ended."""
    return picture.authors.blame(int(picture.trace.dac_tags[entry])) if picture.trace else None
