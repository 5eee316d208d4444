# expect: AC
# under landlock: sandbox refused your program a file in /tmp
# only in a sandbox: it names a file in the machine's own /tmp
# not promised under account: a /tmp of the run's own
# tests: 3
import os, shutil

with open("@MARK@", "w") as file:
    file.write("ok")
assert not os.path.exists("/tmp/@MARK@")
shutil.copy("@MARK@", "/tmp/@MARK@")
os.rename("/tmp/@MARK@", "back")
os.makedirs("/tmp/@MARK@/left")
print(open("back").read())
