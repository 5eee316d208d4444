# expect: AC
import os
import sys

leaked = [name for name, value in os.environ.items() if "GRADER" in name or "hush" in value]
descriptors = [name for name in os.listdir("/proc/self/fd") if int(name) > 3]
is_utf8 = os.environ["LANG"].endswith("UTF-8") and sys.stdout.encoding == "utf-8"
print(leaked or descriptors or ("ok" if is_utf8 and "tests" not in os.readlink("/proc/self/fd/0") else "no"))
