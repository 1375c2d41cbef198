"""launch.py [OPTION...] FOLDERS FILE [ARG...]: run FILE as `python FILE` would, but for its path.

Python searches the script's folder first, so a variant named heapq.py breaks its neighbours.
Here that folder and the library folders, all in FOLDERS, come last.

--text=COPY  run this copy of FILE, so that saving FILE meanwhile changes nothing
--reads=LOG  list in this file what the program reads

This runs in the solution's interpreter, which may be as old as 3.8.
"""

import os
import sys


def run_as_main(folders: str, argv: "list[str]", text: str = "") -> None:
    # FOLDERS cannot hold a name with the separator in it, and knows nothing of links.
    sys.path += [os.path.dirname(os.path.realpath(argv[0])), *folders.split(os.pathsep)]
    sys.argv = argv
    sys.dont_write_bytecode = True  # solutions/ holds nothing but solutions
    with open(text or argv[0], "rb") as file:
        code = compile(file.read(), argv[0], "exec", dont_inherit=True)
    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main).update(__file__=argv[0], __builtins__=sys.modules["builtins"])
    exec(code, vars(main))


def log_reads(log: str) -> None:
    """Each path that is opened for reading or listed, imports included, with a NUL after it."""
    fd = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0))
    seen = set()

    def note(event: str, arguments: "tuple[object, ...]") -> None:
        is_read = (
            event == "open" and isinstance(arguments[2], int) and not arguments[2] & os.O_WRONLY
        )
        if is_read or event in ("os.listdir", "os.scandir"):
            path = arguments[0]
            if isinstance(path, (str, bytes, os.PathLike)) and path not in seen:
                seen.add(path)
                os.write(fd, os.path.join(os.getcwdb(), os.fsencode(path)) + b"\0")

    if hasattr(sys, "addaudithook"):
        sys.addaudithook(note)


if __name__ == "__main__":
    del sys.path[0]
    if sys.platform == "win32":
        sys.stdout.reconfigure(newline="\n")  # as on an online judge
    words, options = sys.argv[1:], {}
    while words[0].startswith("--"):
        name, _, value = words.pop(0).partition("=")
        options[name] = value
    if "--reads" in options:
        log_reads(options["--reads"])
    run_as_main(words[0], words[1:], options.get("--text", ""))
