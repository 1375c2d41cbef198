"""What differs between systems: how to start a program, measure it, and kill all that it started.

Each back end has `prepare`, `pause`, `kill_everything` and `Child`. Importing this picks one.
"""

import os
import sys

__all__ = ["backend"]


def _linux_backend_works() -> bool:
    from popzero.process.backends import linux

    if not os.path.exists(f"/proc/self/task/{os.getpid()}"):
        sys.exit("/proc is missing or belongs to another container, so no run can be measured")
    return os.environ.get("POPZERO_BACKEND") != "portable" and linux.is_available()


if sys.platform == "linux" and _linux_backend_works():
    from popzero.process.backends import linux as backend
else:
    sys.path += sys.argv[3:]  # the judge's own search path, which holds psutil
    try:
        if sys.platform == "win32":
            from popzero.process.backends import windows as backend
        else:
            from popzero.process.backends import portable as backend  # type: ignore[no-redef]
    except ModuleNotFoundError as error:
        if error.name != "psutil":
            raise
        sys.exit("on this system it needs psutil; install it with `python3 -m pip install psutil`")
