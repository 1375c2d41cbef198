"""The entry point. It imports the rest late, so that even an early Ctrl-C gives no traceback."""

import gc
import os
import sys


def main(script: str | None = None) -> int:
    """`script` is the path of judge.py, when that is what the user ran."""
    try:
        gc.set_threshold(50_000)  # the default spends a tenth of a short run on collecting
        from popzero.cli.main import execute

        status = execute(sys.argv[1:], script)
        if "atexit" not in sys.modules:  # nothing is left to do but to free memory, which is slow
            sys.stderr.flush()
            os._exit(status)
        return status
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    finally:
        gc.freeze()  # this skips the last collection


if __name__ == "__main__":
    sys.exit(main())
