"""Keeping a program from writing outside one folder, with Linux's Landlock. It needs no rights."""

import os
import struct
import sys

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_WRITE_FILE, _REMOVE_FILE, _TRUNCATE = 1 << 1, 1 << 5, 1 << 14
_VERSION_WITH_TRUNCATE = 3
_PATH_BENEATH = 1
_PR_SET_NO_NEW_PRIVS = 38


def allow_writes_only_in(folder: str) -> None:
    """Call this between fork and exec. It does nothing on a system that lacks Landlock."""
    if sys.platform != "linux":
        return
    try:
        import ctypes
    except ImportError:
        return
    libc = ctypes.CDLL(None)
    version = libc.syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1)
    if version < 1:
        return
    rights = _WRITE_FILE | _REMOVE_FILE | (_TRUNCATE if version >= _VERSION_WITH_TRUNCATE else 0)
    ruleset = libc.syscall(_CREATE_RULESET, struct.pack("=Q", rights), ctypes.c_size_t(8), 0)
    for path in (folder, "/dev"):
        descriptor = os.open(path, os.O_PATH)
        libc.syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, descriptor), 0)
        os.close(descriptor)
    libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    libc.syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
