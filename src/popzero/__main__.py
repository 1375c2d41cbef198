"""The entry point. It imports the rest late, so that even an early Ctrl-C gives no traceback."""

import gc
import sys


def main(script: str | None = None) -> int:
    """`script` is the path of judge.py, when that is what the user ran."""
    try:
        gc.set_threshold(50_000)  # the default spends a tenth of a short run on collecting
        from popzero.cli.main import execute

        return execute(sys.argv[1:], script)
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    finally:
        gc.freeze()  # and so does the last collection, on the way out


if __name__ == "__main__":
    sys.exit(main())
