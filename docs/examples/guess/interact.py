"""An interactor under testlib's convention: interact.py INPUT OUTPUT ANSWER."""

import sys
from pathlib import Path

ACCEPTED, WRONG = 0, 1


def play(secret: int) -> tuple[int, str]:
    for _ in range(10):
        line = sys.stdin.buffer.readline(20).strip()
        if not line.isdigit():
            return WRONG, "that was not a guess"
        if int(line) == secret:
            print("right", flush=True)
            return ACCEPTED, "ok"
        print("higher" if secret > int(line) else "lower", flush=True)
    return WRONG, "not found in ten guesses"


status, message = play(int(Path(sys.argv[1]).read_text()))
print(message, file=sys.stderr)
sys.exit(status)
