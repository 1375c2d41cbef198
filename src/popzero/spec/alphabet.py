"""The letters between square brackets, as in `[a-z0-9]`."""

import re

from popzero.spec.scanner import Scanner


def parse_alphabet(scanner: Scanner) -> str:
    start = scanner.skip_spaces()
    inside = scanner.expect(r"\[(\\.|[^\]\\\s]| )+\]", "letters, as in [a-z]")
    if re.search(r"^\[\^|\\[a-zA-Z]", inside):
        raise scanner.error("list the letters, as in [a-z0-9]; ^ and \\w are not known", start)
    letters: list[str] = []
    for first, last in re.findall(r"(\\.|.)(?:-(\\.|.))?", inside[1:-1]):
        if last and last[-1] < first[-1]:
            raise scanner.error(f"{first}-{last} goes backwards", start)
        letters += map(chr, range(ord(first[-1]), ord((last or first)[-1]) + 1))
    if not all(map(str.isprintable, letters)):
        raise scanner.error("these letters include some that cannot be printed", start)
    if set(letters) == {" "}:
        raise scanner.error("text needs letters as well as the space, as in [a-z ]", start)
    return "".join(dict.fromkeys(letters))
