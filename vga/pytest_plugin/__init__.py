"""The pytest plugin's hooks and fixtures. Every pytest run imports this, so all else is imported when first needed."""

import sys
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from vga.pytest_plugin.dos import Dos
    from vga.pytest_plugin.golden import Golden


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("vga", "vga-sandbox")
    group.addoption("--vga-update", action="store_true", help="store vga_golden's baselines from tests that pass")
    meaning = "where failing tests leave their pictures, from the root directory (default: vga-failures)"
    group.addoption("--vga-failures", metavar="DIR", default="vga-failures", help=meaning)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("vga_update"):
        from vga.pytest_plugin.update import Update

        config.pluginmanager.register(Update(config), "vga-update")


@pytest.fixture
def dos() -> Iterator["Dos"]:
    """`dos.start(main)` gives a traced session, which is closed after the test."""
    from vga.pytest_plugin.dos import Dos

    machines = Dos()
    yield machines
    for session in machines.sessions:
        session.close()


@pytest.fixture
def vga_golden(request: pytest.FixtureRequest) -> "Golden":
    """`assert session == vga_golden`, or `== vga_golden("name")`, compares with a PNG kept beside the test."""
    from vga.pytest_plugin.golden import Baselines, Golden

    baselines = Baselines(request.node)
    if update := request.config.pluginmanager.get_plugin("vga-update"):
        update.follow(request.node, baselines)
    return Golden(baselines)


@pytest.hookimpl(tryfirst=True)
def pytest_assertrepr_compare(op: str, left: object, right: object) -> list[str] | None:
    if op not in ("==", "!=") or "vga.session.session" not in sys.modules:
        return None
    from vga.pytest_plugin.failures import explain_comparison

    return explain_comparison(op, left, right)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    is_in_use = "vga.session.runner" in sys.modules
    if call.excinfo and is_in_use:
        from vga.pytest_plugin.failures import explain_exception

        explain_exception(call.excinfo.value)
    report = yield
    if report.failed and call.when != "teardown" and is_in_use:
        from vga.pytest_plugin.failures import leave_pictures

        if lines := leave_pictures(item, call):
            report.sections.append(("vga", "\n".join(lines)))
    if results := sys.modules.get("vga.compare.result"):
        results.latest.clear()
    return report
