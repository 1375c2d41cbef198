"""A .ctd file is a grammar of valid inputs. It is turned into a Python program, which is run."""

from pathlib import Path

from popzero.core.encoding import read_as_utf8
from popzero.core.errors import JudgeError
from popzero.core.files import shown


def as_python(grammar: Path, name: Path) -> bytes:
    """The program exits with 42 for a valid input, and with 43 for any other."""
    from checktestdata import parser, tokenizer

    mistakes = (
        parser.ParserException,
        tokenizer.EOFException,
        tokenizer.UnexpectedTokenException,
        tokenizer.UnknownTokenException,
    )
    try:
        parsed = parser.parse(tokenizer.tokenize(read_as_utf8(grammar)))
    except mistakes as error:
        raise JudgeError(f"{shown(name)} is not a valid checktestdata grammar: {error}") from None
    program: str = parsed.python_code(standalone=True)
    return program.encode()
