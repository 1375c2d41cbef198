"""What can be said of a source in any language."""

from pathlib import Path


def imported_names(text: str) -> set[str]:
    """The language's row may still have a pattern for them."""
    return set()


def entry_point(members: list[Path]) -> str:
    """The value of {main}."""
    return members[0].stem


def is_outdated(text: str) -> bool:
    """Whether it is for a version of the language that is too old to run."""
    return False
