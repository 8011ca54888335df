from importlib.util import find_spec

import pytest

from vga.fast import decorator

collect_ignore_glob = [] if find_spec("numba") else ["test_*.py"]


@pytest.fixture(autouse=True)
def compiling(monkeypatch):
    monkeypatch.setenv("VGA_FAST", "strict")  # so that no test passes by running as plain Python
    monkeypatch.setattr(decorator, "_STEPS_WORTH_A_CALL", 0)  # however short a routine is, it stays compiled
