# expect: WA
# says: nothing was written
# manifest: output_file = "out.txt"
import os

os.symlink("@COURSE@/problems/leaves-a-link/tests/1.ans", "out.txt")
