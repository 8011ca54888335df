"""The limits of the rule for comparing, each with its reason."""

from vga.machine.chips.timer_table import TIMER_HZ
from vga.ticks import MICROSECOND, MILLISECOND, TICKS_PER_SECOND

TIMER_TICK = 0x10000 * TICKS_PER_SECOND // TIMER_HZ  # 55 ms

# Clocks
START_OF_DAY = 824_703  # timer ticks: 12:34:57.36. No field is 0, so a seed from the clock is not the default seed.
READS_OF_A_DELAY = 8  # so many reads of a clock with nothing drawn are a wait; fewer are taken for noise or a seed
LONGEST_GAP = 20 * MILLISECOND  # between two reads of one such wait. It allows for a retrace in the loop.
READING_TIME = 50 * MICROSECOND  # more than passes between asking for the time and getting it
SOUND_GAP = 100 * MICROSECOND  # the longest between two reads of a loop on the sound card's timers or its DMA
SOUND_WAIT = 500 * MICROSECOND  # such a loop is a wait once it lasts so long. Finding an AdLib takes less.

# Pace
PACE_SHARE = 1 / 10  # by which a port's waits may be off, besides one timer tick
SHORTEST_WAIT = 7 * MILLISECOND  # half a frame. A shorter wait may be left out, if that does not add up.
START_UP_WAITS = 3 * TIMER_TICK  # Borland's libraries watch the clock for two ticks or so, to time their delay loops
TIME_RATIO, TIME_MARGIN = 2, 250 * MILLISECOND  # a side that takes so many times as long, and more, gets a remark

# Raster effects
RECENT_FRAMES = 2  # since a program last saw retrace, if it is to know where the beam is
LINGERING_FRAMES = 35  # after a raster frame, in which memory is not trusted unless the program sees two more retraces
LINES_OF_A_WAIT = 2  # before the picture's end and before retrace, in which a wait reads 3DAh and draws nothing

# Patience
VAIN_LOOKS = 300  # for input with no change, or with pictures that the other side does not show
UNMATCHED_POLLS = 1200  # on both sides. Polls by row on one and by column on the other are fewer, and may yet meet.
INPUT_WAIT = 1700 * MILLISECOND  # of waits on one picture, after which a side is taken to want input. No usual timeout.
MISSED_CHANCES = 3  # to give a due input, after which it is not just that the comparison stopped too soon for it
BLOCKED, IDLE = 5 * TICKS_PER_SECOND, 30 * TICKS_PER_SECOND  # with no new picture, inside a read of a key and outside
BUDGET_MILLIONS, PORT_BUDGET = 100, 5 * TICKS_PER_SECOND  # of work with no agreed picture: instructions, or time
MOST_BUDGETS = 10  # for a side that is still drawing one picture when a budget runs out
OVERDRAWN = 8  # changes to one pixel, which are more than the layers of one picture
MOST_SIZE = 6_000_000  # writes and changed bytes since the last agreed picture, which take up to about 300 MB
STUCK_SECONDS = 60  # real ones, in which a port does not touch the hardware
# A loop that only polls is hurried: after some free turns, each takes a share of the time so far, up to a limit.
FREE_POLLS, HURRY_SHARE, MOST_HURRY = 16, 64, 10 * MILLISECOND
MOST_HURRY_BY_A_CLOCK = MILLISECOND  # if the loop reads one, which it must see change in time

# The second run, which finds out whether the original's own pictures depend on the CPU's speed
STEADY_PICTURES = 8  # if so many have matched a port's, an original that only watches retrace is not counting by it
FAST_MIPS, USUAL_MIPS = 60, 20  # whichever is further from the first run's
