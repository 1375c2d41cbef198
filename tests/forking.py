"""forking.py SOCKET MODULE...: import once, and fork a real popzero for each command.

The tests run thousands of commands, and Python's start and the imports are half of a small one.
Each child has its own folder, environment, streams and exit status. `support.Forker` is the client.
"""

import contextlib
import gc
import importlib
import marshal
import os
import socket
import sys

from popzero.__main__ import main


def await_a_command(channel):
    """Returns only in a child. The parent sends that child's id, and then its status."""
    while True:
        message, streams, *_ = socket.recv_fds(channel, 1 << 20, 3)
        if not message:
            os._exit(0)
        if not (pid := os.fork()):
            return streams, *marshal.loads(message)
        for stream in streams:
            os.close(stream)
        channel.send(b"%d" % pid)
        channel.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


if __name__ == "__main__":
    for name in sys.argv[2:]:
        with contextlib.suppress(ImportError):  # the list also holds imports that were only tried
            importlib.import_module(name)
    gc.freeze()  # a collection would make each child copy every page
    with socket.socket(fileno=int(sys.argv[1])) as channel:
        streams, arguments, cwd, env = await_a_command(channel)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["popzero", *arguments]
    sys.exit(main())
