# expect: RTE
# says: Write files in the current folder
import os

open(os.path.join(os.path.dirname(os.path.abspath(__file__)), "notes.txt"), "w")
