"""debug.py FOLDERS FILE INPUT: run FILE under pdb, on INPUT unless that is empty.

This runs in the solution's interpreter, which may be as old as 3.8.
"""

import os
import pdb
import sys

if __name__ == "__main__":
    folders, source, case = sys.argv[1:]
    home = os.path.dirname(os.path.realpath(source))
    sys.path[:] = [*sys.path[1:], home, *folders.split(os.pathsep)]
    sys.argv, sys.dont_write_bytecode = [source], True
    debugger = pdb.Pdb(stdin=os.fdopen(os.dup(0)), stdout=sys.stdout)  # it keeps the terminal
    if case:
        os.dup2(os.open(case, os.O_RDONLY), 0)
    with open(source, "rb") as file:
        code = compile(file.read(), source, "exec", dont_inherit=True)
    try:
        debugger.run(code, {"__name__": "__main__", "__file__": source})
    except Exception as error:
        print(repr(error), file=sys.stderr)
        debugger.reset()
        debugger.interaction(None, error.__traceback__)
        sys.exit(1)
