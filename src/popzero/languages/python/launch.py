"""launch.py FOLDERS FILE [ARG...]: run FILE as `python FILE` would, with one difference.

Python searches the script's folder first, so a variant named heapq.py breaks its neighbours.
Here that folder and the library folders, all in FOLDERS, come last.

This runs in the solution's interpreter, which may be as old as 3.8.
"""

import os
import sys


def run_as_main(folders: str, argv: "list[str]") -> None:
    # FOLDERS cannot hold a name with the separator in it, and knows nothing of links.
    sys.path += [os.path.dirname(os.path.realpath(argv[0])), *folders.split(os.pathsep)]
    sys.argv = argv
    sys.dont_write_bytecode = True  # solutions/ holds nothing but solutions
    with open(argv[0], "rb") as file:
        code = compile(file.read(), argv[0], "exec", dont_inherit=True)
    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main).update(__file__=argv[0], __builtins__=sys.modules["builtins"])
    exec(code, vars(main))


if __name__ == "__main__":
    del sys.path[0]
    if sys.platform == "win32":
        sys.stdout.reconfigure(newline="\n")  # as on an online judge
    run_as_main(sys.argv[1], sys.argv[2:])
