"""Tells when a side has run for too long with no agreed picture."""

from vga.compare import limits
from vga.compare.judging.record import SideRecord
from vga.compare.judging.steps import most_overwritten


class Runaway:
    """`budget` is in ticks of work. `check` is to be called whenever the record has grown."""

    def __init__(self, record: SideRecord, budget: int) -> None:
        self._record, self._budget = record, budget
        self.restart()

    def restart(self) -> None:
        self.is_over = self.overdraws = False
        self._stops, self._budgets, self._changes = limits.VAIN_LOOKS, 1, -1

    def check(self, other: SideRecord) -> None:
        record = self._record
        is_astray = min(len(record.stops), len(other.stops)) >= limits.UNMATCHED_POLLS
        is_too_big, is_spent = record.size > limits.MOST_SIZE, record.work > self._budgets * self._budget
        if not (is_too_big or is_spent or is_astray or len(record.stops) >= self._stops):
            return
        self.overdraws = most_overwritten(record.pending) >= limits.OVERDRAWN
        self.is_over = self.overdraws or is_too_big or is_astray
        self._stops = max(self._stops, 2 * len(record.stops))
        if is_spent:  # it gets another budget if it is still drawing
            changes = sum(len(stretch.drawing.changes(stretch.writes).keys) for stretch in record.pending)
            self.is_over |= changes == self._changes or self._budgets == limits.MOST_BUDGETS
            self._budgets, self._changes = self._budgets + 1, changes
