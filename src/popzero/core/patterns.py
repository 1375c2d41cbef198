"""Regular expressions that are compiled when they are first used.

A plain run imports about thirty patterns and uses few of them. Compiling them all would take a
tenth of its time.
"""

import re
from typing import Any, AnyStr, cast


class _LazyPattern:
    def __init__(self, source: Any, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> object:
        setattr(self, name, value := getattr(re.compile(*self._arguments), name))
        return value


def lazy_pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    return cast("re.Pattern[AnyStr]", _LazyPattern(source, flags))
