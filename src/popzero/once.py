"""Work that parallel workers share, such as a compilation, is done by the first to ask."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from popzero.errors import UserError

T = TypeVar("T")


class Once(Generic[T]):
    """Remembers each key's value, or the error that computing it raised."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, threading.Lock] = {}
        self._values: dict[Hashable, T | UserError] = {}

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._values:
                try:
                    self._values[key] = compute()
                except UserError as error:
                    self._values[key] = error
        value = self._values[key]
        if isinstance(value, UserError):
            raise value.with_traceback(None)
        return value
