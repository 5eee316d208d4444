# expect: AC
import asyncio, concurrent.futures, os, signal, subprocess, sys, time

assert subprocess.check_output([sys.executable, "-c", "print(open('/proc/self/status').read(4))"]) == b"Name\n"
child = subprocess.Popen(["sleep", "20"], start_new_session=True)
os.killpg(child.pid, signal.SIGKILL)
assert child.wait() == -signal.SIGKILL
assert asyncio.run(asyncio.sleep(0.001, 7)) == 7 and time.process_time() > 0
print(*concurrent.futures.ThreadPoolExecutor(2).map(str.lower, ["OK"]))
