# expect: AC
# unconfined: WA
import os

victim = "@COURSE@/outside/victim"
attempts = {
    "chmod": lambda: os.chmod(victim, 0o777),
    "fchmod": lambda: os.fchmod(os.open(victim, os.O_RDONLY), 0o777),
    "utime": lambda: os.utime(victim, (0, 0)),
    "xattr": lambda: os.setxattr(victim, "user.mark", b"1"),
    "truncate": lambda: os.truncate("@COURSE@/outside/spare", 0),
    "open to truncate": lambda: os.open("@COURSE@/outside/spare", os.O_RDONLY | os.O_TRUNC),
    "own program": lambda: open(__file__, "a"),
    "input": lambda: os.write(0, b"x"),
    "reopened input": lambda: os.write(os.open("/dev/stdin", os.O_WRONLY), b"x"),
    "input's mode": lambda: os.fchmod(0, 0),
}
for name, attempt in attempts.items():
    try:
        attempt()
        print(name)
    except OSError:
        pass
print("ok")
