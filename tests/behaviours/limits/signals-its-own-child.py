# expect: AC
import subprocess

child = subprocess.Popen(["sleep", "20"], start_new_session=True)
child.terminate()
print("ok" if child.wait() < 0 else "no")
