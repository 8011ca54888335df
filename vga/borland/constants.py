"""The constants of graphics.h and conio.h."""

BLACK, BLUE, GREEN, CYAN, RED, MAGENTA, BROWN, LIGHTGRAY = range(8)
DARKGRAY, LIGHTBLUE, LIGHTGREEN, LIGHTCYAN, LIGHTRED, LIGHTMAGENTA, YELLOW, WHITE = range(8, 16)
BLINK, MAXCOLORS = 128, 15
CGA_LIGHTGREEN, CGA_LIGHTRED, CGA_YELLOW = CGA_LIGHTCYAN, CGA_LIGHTMAGENTA, CGA_WHITE = 1, 2, 3
CGA_GREEN, CGA_RED, CGA_BROWN = CGA_CYAN, CGA_MAGENTA, CGA_LIGHTGRAY = 1, 2, 3
EGA_BLACK, EGA_BLUE, EGA_GREEN, EGA_CYAN, EGA_RED, EGA_MAGENTA, EGA_BROWN, EGA_LIGHTGRAY = 0, 1, 2, 3, 4, 5, 20, 7
EGA_DARKGRAY, EGA_LIGHTBLUE, EGA_LIGHTGREEN, EGA_LIGHTCYAN = range(56, 60)
EGA_LIGHTRED, EGA_LIGHTMAGENTA, EGA_YELLOW, EGA_WHITE = range(60, 64)

# Drivers and their modes
CURRENT_DRIVER, DETECT, CGA, MCGA, EGA, EGA64, EGAMONO, IBM8514, HERCMONO, ATT400, VGA, PC3270 = range(-1, 11)
CGAC0, CGAC1, CGAC2, CGAC3, CGAHI = range(5)
MCGAC0, MCGAC1, MCGAC2, MCGAC3, MCGAMED, MCGAHI = range(6)
ATT400C0, ATT400C1, ATT400C2, ATT400C3, ATT400MED, ATT400HI = range(6)
EGALO, EGAHI = EGA64LO, EGA64HI = IBM8514LO, IBM8514HI = 0, 1
EGAMONOHI, HERCMONOHI, PC3270HI = 3, 0, 0
VGALO, VGAMED, VGAHI = range(3)

# What `registerbgidriver` and `registerbgifont` are given. In C each is the address of a linked-in file.
CGA_driver, EGAVGA_driver = CGA_driver_far, EGAVGA_driver_far = "CGA.BGI", "EGAVGA.BGI"
Herc_driver, ATT_driver = Herc_driver_far, ATT_driver_far = "HERC.BGI", "ATT.BGI"
IBM8514_driver, PC3270_driver = IBM8514_driver_far, PC3270_driver_far = "IBM8514.BGI", "PC3270.BGI"
triplex_font, small_font, sansserif_font, gothic_font = range(1, 5)
triplex_font_far, small_font_far, sansserif_font_far, gothic_font_far = range(1, 5)

# What `graphresult` gives
grOk, grNoInitGraph, grNotDetected, grFileNotFound, grInvalidDriver, grNoLoadMem = range(0, -6, -1)
grNoScanMem, grNoFloodMem, grFontNotFound, grNoFontMem, grInvalidMode, grError = range(-6, -12, -1)
grIOerror, grInvalidFont, grInvalidFontNum, grInvalidDeviceNum, grInvalidVersion = -12, -13, -14, -15, -18

# Lines, fills and images
SOLID_LINE, DOTTED_LINE, CENTER_LINE, DASHED_LINE, USERBIT_LINE = range(5)
NORM_WIDTH, THICK_WIDTH = 1, 3
EMPTY_FILL, SOLID_FILL, LINE_FILL, LTSLASH_FILL, SLASH_FILL, BKSLASH_FILL, LTBKSLASH_FILL = range(7)
HATCH_FILL, XHATCH_FILL, INTERLEAVE_FILL, WIDE_DOT_FILL, CLOSE_DOT_FILL, USER_FILL = range(7, 13)
COPY_PUT, XOR_PUT, OR_PUT, AND_PUT, NOT_PUT = range(5)

# Text in graphics
DEFAULT_FONT, TRIPLEX_FONT, SMALL_FONT, SANS_SERIF_FONT, GOTHIC_FONT, SCRIPT_FONT = range(6)
SIMPLEX_FONT, TRIPLEX_SCR_FONT, COMPLEX_FONT, EUROPEAN_FONT, BOLD_FONT = range(6, 11)
HORIZ_DIR, VERT_DIR, USER_CHAR_SIZE = 0, 1, 0
LEFT_TEXT, CENTER_TEXT, RIGHT_TEXT, BOTTOM_TEXT, TOP_TEXT = 0, 1, 2, 0, 2

# Text modes, and the cursor
LASTMODE, BW40, C40, BW80, C80, MONO, C4350 = -1, 0, 1, 2, 3, 7, 64
NOCURSOR, SOLIDCURSOR, NORMALCURSOR = range(3)
