"""SHA-256 of files and of values."""

import hashlib
from pathlib import Path


def digest_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def file_hash(path: Path | str) -> str:
    with open(path, "rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def short_hash(*parts: object) -> str:
    """A short name for a cache entry that depends on all of `parts`."""
    return digest_of(repr(parts).encode()).hex()[:24]
