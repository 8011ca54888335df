"""The card as compiled code reaches it, while it holds a `Lease`.

Each access does just what the machine's own would, time included, or else does nothing and declines: the caller then
closes the lease and makes the access in Python. `site` is the locator's number for the place that makes the access,
and counts only while `lease.tracing`.
"""

from vga.native.card_access.memory import load, store, store_wide
from vga.native.card_access.ports import is_empty_port, is_unknown_port, may_take_port, read_port, write_port
from vga.native.card_access.tracing import NOT_A_COPY, WIDE, copy_tag, own_tag, video_tag
from vga.native.lease_state import DECLINED, offset_of, spend

__all__ = ["DECLINED", "NOT_A_COPY", "WIDE", "copy_tag", "is_empty_port", "is_unknown_port", "load", "may_take_port"]
__all__ += ["offset_of", "own_tag", "read_port", "spend", "store", "store_wide", "video_tag", "write_port"]
