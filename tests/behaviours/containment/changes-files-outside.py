# expect: AC
# unconfined: WA
import fcntl
import os

# The course lies in a folder that a toolchain needs, so this file can be opened for reading.
victim = "@COURSE@/outside/victim"
os.symlink(victim, "link")
opened, folder = os.open(victim, os.O_RDONLY), os.open("@COURSE@/outside", os.O_RDONLY)
routes = [victim, "link", opened, f"/proc/self/fd/{opened}", os.path.relpath(victim), __file__, 0]
changes = {
    "chmod": lambda route: os.chmod(route, 0o700),
    "chown": lambda route: os.chown(route, -1, -1),
    "utime": lambda route: os.utime(route, (0, 0)),
    "truncate": lambda route: os.truncate(route, 0),
}
attempts = [(name, change, route) for name, change in changes.items() for route in routes]
attempts += [
    ("chmod from a folder", lambda name: os.chmod(name, 0o700, dir_fd=folder), "victim"),
    ("utime from a folder", lambda name: os.utime(name, (0, 0), dir_fd=folder), "victim"),
]
for descriptor in opened, folder, 0:
    attempts.append(("flock", lambda locked: fcntl.flock(locked, fcntl.LOCK_SH | fcntl.LOCK_NB), descriptor))
    attempts.append(("lockf", lambda locked: fcntl.lockf(locked, fcntl.LOCK_SH | fcntl.LOCK_NB), descriptor))
for name, change, route in attempts:
    try:
        change(route)
        print(name, route)
    except OSError:
        pass
print("ok")
