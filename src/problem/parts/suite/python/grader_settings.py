"""The options and the settings file with which pytest is started."""

from __future__ import annotations

import os
from importlib import import_module
from pathlib import Path
from typing import Any

from _pytest.config import default_plugins
from _pytest.config.findpaths import load_config_dict_from_file

from grader_layout import Layout

# In pytest's own order.
SETTINGS_FILES = "pytest.toml .pytest.toml pytest.ini .pytest.ini pyproject.toml tox.ini setup.cfg"
# The grader itself takes what a case prints, and every case is run.
OPTIONS = "--capture=no --tb=no --maxfail=0 -q --rootdir=. --confcutdir=. --continue-on-collection-errors"
# These change the order of the cases, or run them in other processes. Their options are taken and ignored.
BLOCKED_PLUGINS = "cacheprovider stepwise xdist xdist.looponfail randomly random_order"
IGNORED_FLAGS = """--ff --failed-first --lf --last-failed --nf --new-first --cache-clear --sw --stepwise
    --sw-skip --stepwise-skip --random-order --randomly-dont-reorganize --randomly-dont-reset-seed"""
IGNORED_VALUES = """-n --numprocesses --maxprocesses --dist --max-worker-restart --lfnf --last-failed-no-failures
    --randomly-seed --random-order-seed --random-order-bucket"""


def import_own_plugins() -> None:
    """pytest would import them when it starts, which is too late for a warm interpreter to share them."""
    for plugin in default_plugins:
        import_module(f"_pytest.{plugin}")


def arguments(layout: Layout) -> list[str]:
    words = ["-c", settings_file(layout), *OPTIONS.split()]
    for plugin in BLOCKED_PLUGINS.split():
        words += ["-p", f"no:{plugin}"]
    # The grader tries the installed plugins if this fails, so a mark or a setting of theirs must not be passed over.
    if layout.is_listing and "PYTEST_DISABLE_PLUGIN_AUTOLOAD" in os.environ:
        words += ["--strict-markers", "--strict-config"]
    return words + [f"./{name}" for name in layout.test_files]


def add_ignored_options(parser: Any) -> None:
    group = parser.getgroup("grader")
    # The public method refuses a short option.
    group._addoption(*IGNORED_FLAGS.split(), action="store_true", dest="ignored_flag")
    group._addoption(*IGNORED_VALUES.split(), dest="ignored_value")
    parser.addini("cache_dir", "ignored")


def settings_file(layout: Layout) -> str:
    """The one that pytest would find by itself, if the student's files were not there."""
    tests = layout.test_files or layout.other_scripts or ["."]
    nearest = Path(os.path.commonpath([os.path.dirname(name) for name in tests]))
    for folder in (nearest, *nearest.parents):
        for path in (folder / name for name in SETTINGS_FILES.split()):
            if layout.is_teachers(path) and has_settings(path):
                return str(path)
    return os.devnull


def has_settings(path: Path) -> bool:
    try:
        return load_config_dict_from_file(path) is not None
    except BaseException:
        # pytest says what is wrong with the file when it reads it again.
        return True
