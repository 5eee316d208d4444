"""Makes a starting CPython into a template, of which each warm run is a copy.

Python imports this as `sitecustomize`, just before it would run its script. The template never returns from that
import. Each copy does, so Python itself runs the program, with nothing of ours on the stack.
"""

import os
import site
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The helper asks for a copy on the first socket, and sends that copy its run on the second.
COPIES = 3
RUNS = 4
READY = b"ready"
# Each of these was tried. Another version may keep its settings in another way.
VERSIONS = [(3, minor) for minor in range(9, 16)]
# More than there are in Python's settings, `PyConfig`.
MOST_FIELDS = 80
LONGEST_MESSAGE = 1 << 17
PR_SET_PDEATHSIG = 1
PR_GET_DUMPABLE = 3
PR_SET_DUMPABLE = 4
SIGKILL = 9
LANDLOCK_RESTRICT_SELF = 446


def import_privately(*names: str) -> "list[Any]":
    """The program may have modules of these names, or of the names that they import."""
    before = set(sys.modules)
    modules = [__import__(name) for name in names]
    for name in set(sys.modules) - before:
        del sys.modules[name]
    return modules


def wide(text: str) -> bytes:
    """As C's `wchar_t`. A codec for this would be one more imported module."""
    return b"".join(ord(character).to_bytes(4, sys.byteorder) for character in text + "\0")


class Searches:
    """Notes each module that Python looks for, and finds none."""

    def __init__(self) -> None:
        self.names: set[str] = set()

    def find_spec(self, name: str, *_: object) -> None:
        self.names.add(name.partition(".")[0])


class Template:
    def __init__(self) -> None:
        self.ctypes, self.resource, self.socket, self.gc = import_privately("ctypes", "resource", "_socket", "gc")
        self.libc = self.ctypes.CDLL(None)
        self.places = self.places_of_script()
        self.searches = Searches()
        self.dumpable = self.libc.prctl(PR_GET_DUMPABLE)
        # A program that collects garbage must find none of ours, now or later.
        self.ctypes.pythonapi.Py_IncRef(self.ctypes.py_object(self))
        self.gc.collect()

    def places_of_script(self) -> "set[int]":
        """The script's path is a placeholder, which Python's settings hold as the file to run and in `argv`."""
        ctypes = self.ctypes
        reader, writer = os.pipe()
        word = ctypes.sizeof(ctypes.c_void_p)
        placeholder = wide(sys.argv[0])[:256]

        def bytes_at(address: int, size: int) -> bytes:
            # The kernel refuses a bad address, where reading it here would crash.
            try:
                return os.read(reader, os.write(writer, (ctypes.c_char * size).from_address(address)))
            except OSError:
                return b""

        def pointer_at(address: int) -> int:
            return int.from_bytes(bytes_at(address, word), sys.byteorder)

        ctypes.pythonapi._Py_GetConfig.restype = ctypes.c_void_p
        settings = ctypes.pythonapi._Py_GetConfig()
        fields = [pointer_at(settings + index * word) for index in range(MOST_FIELDS)]
        candidates = fields + [pointer_at(field) for field in fields]
        places = {address for address in candidates if bytes_at(address, len(placeholder)) == placeholder}
        os.close(reader)
        os.close(writer)
        if len(places) != 2:
            raise RuntimeError("the script's path was not found")
        return places

    def load(self, folder: str, modules: "list[str]") -> None:
        """`folder` holds those that are the grader's own, if any are."""
        usual = sys.path[:]
        sys.path[:0] = [folder] if folder else []
        sys.meta_path.insert(0, self.searches)
        for module in modules:
            __import__(module)
        sys.meta_path.remove(self.searches)
        sys.path[:] = [path for path in sys.path if path in usual or path != folder]

    def serve(self, saved_ns: int) -> None:
        """Returns in a copy. A middle process forks it and ends, which makes the helper its parent."""
        # A copy starts with none of these mapped, and so seems smaller than a cold start.
        with open("/proc/self/statm", "rb") as sizes:
            pages_of_files = int(sizes.read().split()[2])
        # Runs have the same user id, and this keeps them out of the template's memory and its part of /proc.
        self.libc.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
        os.write(COPIES, b"%d %d" % (saved_ns, pages_of_files))
        while os.read(COPIES, 1):
            if os.fork() == 0:
                if os.fork() == 0:
                    return
                os._exit(0)
            os.wait()
            os.write(COPIES, READY)
        os._exit(0)

    def become_run(self) -> None:
        self.libc.prctl(PR_SET_DUMPABLE, self.dumpable, 0, 0, 0)
        runs = self.socket.socket(fileno=RUNS)
        message, attached, _, _ = runs.recvmsg(LONGEST_MESSAGE, self.socket.CMSG_SPACE(16))
        descriptors = memoryview(attached[0][2]).cast("i")
        largest_file, folders, *argv = os.fsdecode(message).split("\0")
        if self.is_hidden_by_any(folders.split("\n")):
            runs.send(b"hidden")
            os._exit(0)
        for number in range(3):
            os.dup2(descriptors[number], number)
        for ruleset in descriptors[3:]:
            if self.libc.syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0) != 0:
                raise RuntimeError("Landlock's rules were refused")
        for descriptor in [COPIES, *descriptors]:
            os.close(descriptor)
        self.libc.prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0)
        self.resource.setrlimit(self.resource.RLIMIT_FSIZE, (int(largest_file), int(largest_file)))
        self.set_arguments(argv)
        # The `random` module does this by itself after a fork.
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed()
        if hasattr(sys.modules.get("threading"), "get_native_id"):
            sys.modules["threading"].main_thread()._native_id = os.getpid()
        runs.send(READY)
        runs.close()

    def is_hidden_by_any(self, folders: "list[str]") -> bool:
        """Whether a cold start could take a file of the run's for one of the modules that are loaded."""
        names = (name for folder in folders if os.path.isdir(folder) for name in os.listdir(folder))
        has_same_name = any(name.partition(".")[0] in self.searches.names for name in names)
        return has_same_name or os.path.exists(site.getusersitepackages())

    def set_arguments(self, argv: "list[str]") -> None:
        # As Python makes it absolute, without resolving `..`.
        path = os.path.join(os.getcwd(), argv[0])
        if len(path) > len(sys.argv[0]):
            raise RuntimeError("the script's path is too long")
        written = wide(path)
        for place in self.places:
            self.ctypes.memmove(place, written, len(written))
        sys.argv[:] = argv
        if hasattr(sys, "orig_argv"):
            sys.orig_argv[-1:] = argv


def step_aside() -> None:
    """Undoes the two settings that loaded this file, and that kept the user's own packages out."""
    folder = os.environ.pop("PYTHONPATH")
    sys.path.remove(folder)
    sys.path_importer_cache.pop(folder, None)
    del os.environ["PYTHONUSERBASE"]
    site.USER_BASE = None
    site.USER_SITE = None
    site.getusersitepackages()


def import_the_usual() -> bool:
    """The installation may have a module of this name too."""
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        sys.modules[__name__] = own
        if error.name != __name__:
            raise
        return False
    return True


def would_share_anything() -> bool:
    """Whether copies would lack a thread, or share memory or an open file through which one could alter the next."""
    with open("/proc/self/maps", "rb") as maps:
        modes = [line.split()[1] for line in maps]
    has_shared_memory = any(mode.startswith(b"rw") and mode.endswith(b"s") for mode in modes)
    # The listing itself is one more.
    has_other_files = len(os.listdir("/proc/self/fd")) != RUNS + 2
    return has_shared_memory or has_other_files or len(os.listdir("/proc/self/task")) != 1


def main() -> bool:
    """Returns in a copy, with whether the installation has a `sitecustomize` of its own."""
    # Python has fitted its streams to the first run's standard input, which the template must not keep.
    empty = os.open(os.devnull, os.O_RDONLY)
    os.dup2(empty, 0)
    os.close(empty)
    if sys.implementation.name != "cpython" or sys.version_info[:2] not in VERSIONS:
        raise RuntimeError("this is another Python")
    files = set(os.listdir())
    step_aside()
    has_usual = import_the_usual()
    started = time.process_time_ns()
    template = Template()
    own_time = time.process_time_ns() - started
    folder, *modules, _ = os.fsdecode(os.read(COPIES, LONGEST_MESSAGE)).split("\0")
    template.load(folder, modules)
    sys.stdout.flush()
    sys.stderr.flush()
    if would_share_anything() or files != set(os.listdir()):
        os.write(COPIES, b"shared")
        os._exit(0)
    template.serve(time.process_time_ns() - own_time)
    template.become_run()
    return has_usual


try:
    HAS_USUAL = main()
except BaseException:
    # The helper starts the run cold instead.
    os._exit(1)
if not HAS_USUAL:
    raise ModuleNotFoundError(f"No module named {__name__!r}", name=__name__)
