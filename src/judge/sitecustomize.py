"""Notes how a Python program ended, and keeps its prompts on standard output.

Python imports this by itself, from the first folder of PYTHONPATH.
A traceback on standard error proves nothing, since a program may print one for an error that it has caught.
"""

import atexit
import os
import sys

# A module that is imported here would win over the program's own of the same name.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

FOLDER = os.path.dirname(__file__)
WORK = os.environ.pop("GRADER_WORK")
UNCAUGHT = os.path.join(WORK, ".grader-uncaught")
ENDED = os.path.join(WORK, ".grader-ended")


def step_aside() -> None:
    """Leaves the search path as it would have been, so that the program's children are not watched."""
    sys.path[:] = [folder for folder in sys.path if folder != FOLDER]
    others = os.environ.pop("PYTHONPATH").split(os.pathsep)
    others = [folder for folder in others if os.path.abspath(folder) != FOLDER]
    if others:
        os.environ["PYTHONPATH"] = os.pathsep.join(others)


def import_the_usual() -> None:
    """The installation may have a module of this name too."""
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = own


def note(path: str) -> None:
    try:
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o666))
    except OSError:
        # Without a note, the grader reads standard error.
        return


def watch() -> None:
    usual_hook = sys.excepthook
    process = os.getpid()

    def on_exception(kind: "type[BaseException]", error: BaseException, trace: "TracebackType | None") -> None:
        # The program may call the hook too. CPython calls it from no frame, and PyPy from its launcher.
        caller = sys._getframe().f_back
        is_from_python = caller is None or caller.f_globals.get("__name__") == "app_main"
        if is_from_python and os.getpid() == process:
            note(UNCAUGHT)
        usual_hook(kind, error, trace)

    def on_exit() -> None:
        # If the program's own hook got an exception, what that printed tells whether it was handled.
        if sys.excepthook is on_exception or not hasattr(sys, "last_value"):
            note(ENDED)

    # Libraries compare the two to see whether the program has a hook of its own.
    if usual_hook is sys.__excepthook__:
        sys.__excepthook__ = on_exception
    sys.excepthook = on_exception
    atexit.register(on_exit)
    try:
        # An earlier command of a shell line may have left it, and the program should not find it.
        os.unlink(ENDED)
    except OSError:
        return


def prompt_on_standard_output() -> None:
    """At a terminal `input` prompts on standard error, but only if `sys.stdin` has descriptor 0."""
    if os.isatty(0):
        sys.stdin = os.fdopen(os.dup(0), encoding=sys.stdin.encoding, errors=sys.stdin.errors)


step_aside()
import_the_usual()
prompt_on_standard_output()
watch()
