"""A checker under testlib's convention: check.py INPUT OUTPUT ANSWER."""

import sys
from pathlib import Path

ACCEPTED, WRONG, SCORED = 0, 1, 7


def judge(amount: int, coins: list[bytes], fewest: int) -> tuple[int, str]:
    if any(coin not in (b"1", b"3", b"4") for coin in coins):
        return WRONG, "there is no such coin"
    paid = sum(map(int, coins))
    if paid != amount:
        return WRONG, f"the coins add up to {paid}, not {amount}"
    if len(coins) > fewest:
        return SCORED, f"points 0.5 for {len(coins)} coins where {fewest} are enough"
    return ACCEPTED, "ok"


given, printed, best = (Path(name).read_bytes().split() for name in sys.argv[1:4])
status, message = judge(int(given[0]), printed, len(best))
print(message, file=sys.stderr)
sys.exit(status)
