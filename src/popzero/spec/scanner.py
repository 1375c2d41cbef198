"""A place in the text of a spec, and errors that point at it."""

import re

from popzero.core.errors import UserError

QUOTED = r""""[^"\s]+"|'[^'\s]+'"""
NOT_A_NAME = r"(?!\s*[:,\[])"  # after a keyword, because a field may have the same name
_SHOWN = 70  # characters on each side of a mistake


class Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def skip_spaces(self) -> int:
        """Returns where the next word starts."""
        while self.text[self.at : self.at + 1].isspace():
            self.at += 1
        return self.at

    def sees(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern, re.ASCII).match(self.text, self.skip_spaces())

    def take(self, pattern: str) -> str:
        """Consume and return the next word if it matches. Otherwise return an empty string."""
        found = self.sees(pattern)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def expect(self, pattern: str, wanted: str) -> str:
        if found := self.take(pattern):
            return found
        raise self.unexpected(wanted)

    def unexpected(self, wanted: str) -> UserError:
        found = self.sees(r"\w+|\S")
        return self.error(f"expected {wanted}, found {repr(found[0]) if found else 'the end'}")

    def error(self, message: str, at: int | None = None) -> UserError:
        at = self.skip_spaces() if at is None else at
        start = max(at - _SHOWN, 0)
        shown = re.sub(r"\s", " ", self.text[start : at + _SHOWN])
        return UserError(f"{message} (column {at + 1})\n  {shown}\n  {' ' * (at - start)}^")
