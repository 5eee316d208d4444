# expect: AC
# tests: 4
import os

facts = os.stat(".")
os.chmod(".", 0o711)
os.utime(".", (0, 7))
print("ok" if facts.st_mode & 0o777 != 0o711 and facts.st_mtime != 7 else "an earlier run left a mark")
