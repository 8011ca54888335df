import os

import pytest

# They would change the PATH of every test's program. xdist's workers inherit them under the other name.
_TOOLS = os.environ.setdefault("VGA_TOOLS_FOR_TESTS", os.environ.pop("VGA_TOOLS", ""))
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each Python that a test starts would compile all of vga again


@pytest.fixture
def users_tools():
    """The folders in VGA_TOOLS."""
    return [folder for folder in _TOOLS.split(os.pathsep) if folder]


@pytest.fixture
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """The whole suite uses up to four cores, unless `-n` says otherwise. Chosen tests run in this process."""
    option = config.option
    if getattr(option, "numprocesses", 0) is None and not (option.file_or_dir or option.keyword):
        is_worker = hasattr(config, "workerinput")
        option.numprocesses, option.maxprocesses = None if is_worker else "auto", 4
