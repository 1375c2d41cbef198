#!/usr/bin/env python3
"""popzero from a checkout, with nothing to install. Try `python3 judge.py --help`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        print(
            "error: the judge needs Python 3.11 or newer; solutions may use --python",
            file=sys.stderr,
        )
        sys.exit(2)
    home = Path(__file__).resolve().parent
    sys.path[0:0] = [str(home / "src")]
    from popzero.cli.main import main

    sys.exit(main(home=home))
