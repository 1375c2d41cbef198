"""SHA-256 of files and of values."""

import importlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _hashlib import HASH

_BLOCK = 1 << 16
_BUILT_IN = "_sha2" if sys.version_info >= (3, 12) else "_sha256"


def new_hash(is_small: bool = False) -> "HASH":
    """hashlib is faster, but loading it takes longer than Python's own code needs for 64 KiB."""
    try:
        module = importlib.import_module(
            _BUILT_IN if is_small and "hashlib" not in sys.modules else "hashlib"
        )
    except ImportError:
        module = importlib.import_module("hashlib")
    state: HASH = module.sha256()
    return state


def digest_of(data: bytes) -> bytes:
    state = new_hash(is_small=len(data) < _BLOCK)
    state.update(data)
    return state.digest()


def file_hash(path: Path | str) -> str:
    with open(path, "rb", buffering=0) as file:
        block = file.read(_BLOCK)
        state = new_hash(is_small=len(block) < _BLOCK)
        while block:
            state.update(block)
            block = file.read(_BLOCK)
    return state.hexdigest()


def short_hash(*parts: object) -> str:
    """A short name for a cache entry that depends on all of `parts`."""
    return digest_of(repr(parts).encode()).hex()[:24]
