"""Does what `python -I -m py_compile` does, as a script, which can start warm."""

import sys

# As under `-I`, nothing is imported from the script's folder.
del sys.path[0]

import py_compile  # noqa: E402

sys.exit(py_compile.main())  # type: ignore[func-returns-value]
