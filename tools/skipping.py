"""A pytest plugin for `start.py test`: skip what fails for want of an optional package, and repeated grading.

CI has all the packages, so nothing is skipped there for want of one.
"""

import re
from collections.abc import Generator
from importlib.util import find_spec
from pathlib import Path

import pytest

from cbow_course.support.packages import OPTIONAL

Report = pytest.TestReport | pytest.CollectReport
ABSENT = [name for name in OPTIONAL if not find_spec(name)]
_stopped: dict[Path, str] = {}  # notebooks, whose later cells depend on the one that failed


def _skip_if_missing(report: Report, path: Path) -> Report:
    for name in ABSENT if report.failed else ():
        if re.search(
            rf"No module named '{name}'|{name} is not installed",
            report.longreprtext + report.capstderr + report.capstdout,
        ):
            report.outcome, report.longrepr = "skipped", (str(path), 0, f"needs {name}")
            if path.suffix == ".ipynb":
                _stopped[path] = name
            break
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Report, Report]:
    return _skip_if_missing((yield), collector.path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Report, Report]:
    return _skip_if_missing((yield), item.path)


def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.path in _stopped:
        pytest.skip(f"needs {_stopped[item.path]}")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """Wherever it stands in solutions/, `progress()` grades the same notebooks, so it runs once."""
    repeats = [item for item in items if _grades_all_solutions(item, config.rootpath)][1:]
    config.hook.pytest_deselected(items=repeats)
    items[:] = [item for item in items if item not in repeats]


def _grades_all_solutions(item: pytest.Item, root: Path) -> bool:
    cell = getattr(item, "cell", None)  # nbval's
    return cell is not None and cell.source == "progress()" and item.path.is_relative_to(root / "solutions")
