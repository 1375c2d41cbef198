"""`languages`: building and running a small program in each language."""

from collections.abc import Iterator, Sequence

from popzero.errors import UserError, suggest
from popzero.languages.builder import Builder
from popzero.languages.table import Language
from popzero.languages.toolchain import Toolchain
from popzero.process.runner import Runner


def test_languages(
    toolchain: Toolchain, names: Sequence[str], python: str | None
) -> Iterator[tuple[Language, str]]:
    """Each language that is named, or else every one, with its fault. That is empty if it works."""
    known = {language.name: language for language in toolchain.languages}
    for name in names:
        if name not in known:
            raise UserError(f"no language '{name}'; {suggest(name, known)}")
    with Runner() as runner:
        for language in (known[name] for name in names or known):
            try:
                if language.self_test:
                    Builder(toolchain).self_test(language, runner, python)
            except UserError as error:
                yield language, str(error)
            else:
                yield language, ""
