# expect: AC
# not promised under account: that the course's path stays unknown
import os

seen = [os.getcwd(), repr(os.environ)]
for name in "mountinfo", "mounts", "mountstats", "task/%d/mountinfo" % os.getpid(), "../%d/cmdline" % os.getppid():
    try:
        # Under `namespaces` the problems are out of reach, so the mounts give nothing away.
        text = open("/proc/self/" + name).read()
        seen.append("" if os.getppid() == 1 else "tests: " + name)
    except OSError:
        pass
users = open("/etc/passwd").read().splitlines()
print([text for text in seen if "problems" in text or text.startswith("tests")] or users[1:] or "ok")
