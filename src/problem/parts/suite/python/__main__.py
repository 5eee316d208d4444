"""Runs a suite's cases under pytest or unittest, and tells the grader of each.

The other modules here have `grader_` before their names, so that none hides a student's.
"""

import json
import sys

from grader_channel import Channel
from grader_layout import Layout


def main() -> None:
    channel = Channel()
    layout = Layout({**json.loads(sys.argv.pop()), **json.loads(sys.argv.pop())})
    sys.path[1:1] = layout.libraries
    if layout.framework == "unittest":
        import grader_unittest

        grader_unittest.run(channel, layout)
        return
    try:
        import grader_pytest
    except ModuleNotFoundError as error:
        advice = "install it with `pip install pytest`, and grade with that virtual environment active"
        channel.tell("unusable", message=f"{sys.executable} has no module `{error.name}`; {advice}")
    else:
        grader_pytest.run(channel, layout)


main()
