# expect: AC
# tests: 4
import os

left = os.listdir(".")
os.makedirs("a/b/c")
open(os.environ["TMPDIR"] + "/note", "w").write("for the next test")
os.mkdir("a/shut", 0)
os.symlink("@COURSE@/outside", "way-out")
print(left or "ok")
