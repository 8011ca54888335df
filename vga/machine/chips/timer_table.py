"""The layout of the numbers that the timer shares with compiled code, so that it can be read from there.

The table has a row for each counter, and then the bits that were last written to port 61h.
"""

TIMER_HZ = 1_193_182
NOT_LATCHED = -1
(
    # What reading changes. The counter has no other copy of these.
    LATCHED_COUNT,
    LATCHED_STATUS,
    READS_HIGH,
    # A forecast, which holds before the cycle in UNTIL. From the cycle in ORIGIN, and again after each PERIOD, comes a
    # first part in which the count falls from TOP by STEP a cycle. In the rest of a period it falls towards 0, and the
    # output is low.
    UNTIL,
    ORIGIN,
    PERIOD,
    FIRST_PART,  # its length
    TOP,
    STEP,
    STATUS,  # as the read-back command gives it during the first part
    RISES,  # of the output, up to ORIGIN
) = range(11)
ROW_SIZE = 11
PORT_61H = 3 * ROW_SIZE
TABLE_SIZE = PORT_61H + 1
