# expect: WA
# manifest: output_file = "out.txt"
import os

os.mkfifo("out.txt")
