"""Checks the syntax of each file in a list, as py_compile would, and marks those that draw no error or warning."""

import sys
import warnings


def main() -> None:
    warnings.simplefilter("error")
    with open(sys.argv[1], "rb") as listed:
        paths = listed.read().splitlines()
    for number, path in enumerate(paths):
        try:
            with open(path, "rb") as source:
                compile(source.read(), path, "exec", dont_inherit=True)
        except Exception:
            continue
        open(sys.argv[2] + "/" + str(number), "w").close()


main()
