"""Gives each cell of a student's notebook limits of its own, while the tests import it."""

from __future__ import annotations

import json
from pathlib import Path

from grader_channel import Channel

SETTINGS = Path(".grader/cells")
MOST_NAMED = 3


class Watch:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        settings = json.loads(SETTINGS.read_text("utf-8"))
        self.seconds: float = settings["seconds"]
        # A cell is in it once for each earlier process that ended there.
        self.stopped: list[str] = settings["stopped"]
        self.failures: dict[int, str] = {}

    def begin(self, file: str, number: int) -> int:
        """Returns how often the cell has had to be stopped."""
        cell = f"{Path(file).name}:{number}"
        self.channel.tell("cell", id=cell)
        return self.stopped.count(cell)

    def end(self, number: int, failure: str) -> None:
        self.channel.tell("cell", id=None)
        if failure:
            self.failures[number] = failure.partition("\n")[0][:100]


WATCH: Watch | None = None


def start(channel: Channel) -> None:
    global WATCH
    WATCH = Watch(channel) if SETTINGS.exists() else None


def failed_cells() -> str:
    failures = list(WATCH.failures.items())[:MOST_NAMED] if WATCH else []
    return "; ".join(f"cell {number} had failed ({failure})" for number, failure in failures)
