"""check_syntax.py FILE: exit 1 with the interpreter's own message if FILE does not compile."""

import sys

if __name__ == "__main__":
    with open(sys.argv[1], "rb") as file:
        try:
            compile(file.read(), sys.argv[1], "exec")
        except (SyntaxError, ValueError) as error:
            sys.excepthook(type(error), error.with_traceback(None), None)
            sys.exit(1)
