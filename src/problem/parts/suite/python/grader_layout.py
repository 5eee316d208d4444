"""Which files of the working folder are the teacher's and which the student's, and which cases to run."""

from __future__ import annotations

import os
from functools import lru_cache
from pathlib import Path
from typing import Any, Dict, List

WANTED_CASES = Path(".grader/cases")

# For each module the names that it defines, and for each of those its methods.
Names = Dict[str, Dict[str, List[str]]]


class Layout:
    def __init__(self, given: dict[str, Any]) -> None:
        self.root = os.getcwd()
        self.framework: str = given["framework"]
        self.libraries = [os.path.abspath(path) for path in given["libraries"]]
        self.teachers_files = set(given["teachers_files"])
        self.own_files: list[str] = given["own_files"]
        # The student's files that the tests import, and the modules that they import in vain.
        self.asked_for: list[str] = given["asked_for"]
        self.absent: list[str] = given["absent"]
        self.reference_names: Names = given["reference_names"]
        # Whether these are the visible cases of a suite that has hidden ones too.
        self.hides_loading: bool = given["hides_loading"]
        self.test_files: list[str] = given["test_files"]
        # The other files of the suite's folders, which may define tests too.
        self.other_scripts: list[str] = [name for name in given["other_scripts"] if name not in self.test_files]
        # Without a list, the reference is being run to make one.
        self.wanted: set[str] | None = None
        if WANTED_CASES.exists():
            self.wanted = set(WANTED_CASES.read_text("utf-8").split("\n"))
            with_cases = {case.split("::")[0] for case in self.wanted}
            self.test_files = [name for name in self.test_files + self.other_scripts if name in with_cases]

    @property
    def is_listing(self) -> bool:
        return self.wanted is None

    def wants(self, case: str) -> bool:
        return self.wanted is None or one_line(case) in self.wanted

    def name_of(self, path: object) -> str:
        return name_below(self.root, str(path))

    def is_teachers(self, path: object) -> bool:
        return self.name_of(path) in self.teachers_files

    def is_students(self, path: object) -> bool:
        return self.name_of(path) in self.own_files


@lru_cache(maxsize=1024)
def name_below(root: str, path: str) -> str:
    """Every `import` statement that runs asks for its own file's."""
    return os.path.normpath(os.path.join(root, path)).replace(root + "/", "", 1)


def one_line(case: str) -> str:
    return case.replace("\n", "\\n").encode("utf-8", "replace").decode()
