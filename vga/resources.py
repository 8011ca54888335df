"""Where the data files that ship with the package are."""

from pathlib import Path

PACKAGE = Path(__file__).parent

# A wheel holds the palettes inside the package; a checkout holds them beside it.
PALETTES = PACKAGE / "palettes" if (PACKAGE / "palettes").is_dir() else PACKAGE.parent / "palettes"
ROM_FONTS = PACKAGE / "bios" / "rom"
