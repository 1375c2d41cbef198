#!/usr/bin/env python3
"""popzero from a checkout, with nothing to install. Try `python3 judge.py --help`."""

import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        print(
            "error: the judge needs Python 3.11 or newer; solutions may use --python",
            file=sys.stderr,
        )
        sys.exit(2)
    sys.path.insert(0, os.path.join(os.path.dirname(os.path.realpath(__file__)), "src"))
    from popzero.__main__ import main

    sys.exit(main(script=sys.argv[0]))
