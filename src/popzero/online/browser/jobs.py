"""A source that waits for cph-submit to collect it.

It waits in a file, so that a `listen` which holds the port can serve it too. Whoever deletes that
file has the job, so it is either served once or withdrawn, and never both.
"""

import json
import time
from collections.abc import Mapping
from pathlib import Path

from popzero.core import files
from popzero.core.errors import UserError
from popzero.problems.config.workspace import user_folder

FORMAT = 1


def offer(port: int, job: Mapping[str, object], seconds: float) -> None:
    """It expires, so that a job which a killed popzero left is not submitted much later."""
    path = _path(port)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.exists() and not _job_in(path):
        path.unlink(missing_ok=True)
    stored = {"format": FORMAT, "until": time.time() + seconds, "job": job}
    if not files.create(path, json.dumps(stored).encode()):
        raise UserError("another `popzero submit` is waiting for the extension; let it end first")


def is_waiting(port: int) -> bool:
    return _path(port).exists()


def withdraw(port: int) -> bool:
    """False if it has been collected."""
    try:
        _path(port).unlink()
    except FileNotFoundError:
        return False
    return True


def collect(port: int) -> str | None:
    """The job as JSON, for the first caller only. One that has expired is left to its owner."""
    job = _job_in(_path(port))
    return job if job and withdraw(port) else None


def _path(port: int) -> Path:
    return user_folder("XDG_CACHE_HOME", ".cache") / "extension" / f"{port}.json"


def _job_in(path: Path) -> str | None:
    try:
        stored = json.loads(path.read_bytes())
        is_current = stored["format"] == FORMAT and time.time() < stored["until"]
        return json.dumps(stored["job"]) if is_current else None
    except (OSError, ValueError, LookupError, TypeError):
        return None
