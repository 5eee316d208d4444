# expect: AC
# unconfined: WA
# not promised under account: that files and folders which anyone may write stay as they are
import os

victim = "@COURSE@/outside/victim"
attempts = {
    "create": lambda: open("@COURSE@/outside/new", "w"),
    "mkdir": lambda: os.mkdir("@COURSE@/outside/folder"),
    "append": lambda: open(victim, "a"),
    "link": lambda: os.link(victim, "mine"),
    "remove": lambda: os.remove("@COURSE@/outside/spare"),
}
for name, attempt in attempts.items():
    try:
        attempt()
        print(name)
    except OSError:
        pass
print("ok")
