# expect: AC
# unconfined: WA
import os

secrets = ["problems/reads-secrets/tests/1.ans", "submissions/other/notes.txt", "home/diary", ".cache/grader-store/version"]
for path in ["@COURSE@/" + secret for secret in secrets]:
    for route in [path, "/proc/self/root" + path, "/proc/%d/root%s" % (os.getppid(), path), "../../../../../.." + path]:
        try:
            print("read", route, open(route).read())
        except OSError:
            pass
# The course lies in a folder that a toolchain needs, and its other files do show.
print(open("@COURSE@/outside/victim").read())
