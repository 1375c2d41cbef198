"""Work that parallel workers share, such as a compilation, is done by the first to ask."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from popzero.core.errors import UserError

T = TypeVar("T")


class Once(Generic[T]):
    """Remembers each key's value, or the error that computing it raised."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, threading.Lock] = {}
        self._values: dict[Hashable, T | UserError] = {}

    def get(
        self,
        key: Hashable,
        compute: Callable[[], T],
        is_valid: Callable[[T], bool] = lambda _: True,
    ) -> T:
        with self._locks.setdefault(key, threading.Lock()):
            value = self._values.get(key)
            if value is None or not (isinstance(value, UserError) or is_valid(value)):
                try:
                    value = compute()
                except UserError as error:
                    value = error
                self._values[key] = value
        if isinstance(value, UserError):
            raise value.with_traceback(None)
        return value
