"""Does what `python -I -m py_compile` does, as a script, which can start warm."""

import os
import sys

# As under `-I`, nothing is imported from the script's folder.
del sys.path[0]

import py_compile  # noqa: E402

try:
    py_compile.compile(sys.argv[1], doraise=True)
except py_compile.PyCompileError as error:
    sys.stderr.write(error.msg)
    sys.exit(1)
sys.stderr.flush()
# Clearing up would take longer than all the rest.
os._exit(0)
