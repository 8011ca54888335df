"""The card as compiled code reaches it, while it holds a `Lease`.

Each access does just what the machine's own would, time included, or else does nothing and declines: the caller then
closes the lease and makes the access in Python. `site` is the locator's number for the place that makes the access,
and counts only while `lease.tracing`.
"""

from vga.native.card_access.memory import load, store, store_wide
from vga.native.card_access.ports import may_take_port, read_port, write_port
from vga.native.card_access.tracing import NOT_A_COPY, WIDE, copy_tag, own_tag, video_tag
from vga.native.lease_state import DECLINED, spend

__all__ = ["DECLINED", "NOT_A_COPY", "WIDE", "copy_tag", "load", "may_take_port", "own_tag", "read_port", "spend"]
__all__ += ["store", "store_wide", "video_tag", "write_port"]
