"""What a stuck program leaves behind."""

import subprocess
import sys

TRACED_AFTERWARDS = """
import contextlib, sys, vga

def main(pc):
    while True:
        pass

with contextlib.suppress(vga.StuckError):
    vga.start(main, stuck_after=0.2).step()
sys.settrace(lambda *_: None)
(lambda: print("traced"))()
"""


def test_a_debugger_can_trace_after_a_program_was_stuck():
    assert (
        subprocess.run([sys.executable, "-c", TRACED_AFTERWARDS], capture_output=True, timeout=60).stdout.strip()
        == b"traced"
    )
