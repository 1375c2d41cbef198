"""A titled table with notes under it, and how it is written for a terminal and in Markdown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from popzero.report.text import Cell, Screen, printable


@dataclass(frozen=True)
class Section:
    title: str
    rows: Sequence[Sequence[Cell]]  # the first is the header
    notes: Sequence[Cell] = ()

    def without_empty_columns(self) -> list[Sequence[Cell]]:
        columns = [
            cells for cells in zip(*self.rows, strict=True) if any(c.text for c in cells[1:])
        ]
        return list(zip(*columns, strict=True))


def as_lines(section: Section, screen: Screen) -> list[str]:
    notes = (line for note in section.notes for line in screen.wrap(note.text, note.tone, indent=2))
    table = screen.table(section.without_empty_columns())
    return [*screen.wrap(section.title, "bold"), *table, *notes]


def as_markdown(section: Section) -> str:
    rows = section.without_empty_columns()
    header, *body = ("| " + " | ".join(_escaped(cell.text) for cell in row) + " |" for row in rows)
    rule = "|---|" + "--:|" * (len(rows[0]) - 1)
    notes = [f"- {_escaped(note.text)}" for note in section.notes]
    return "\n".join([f"### {_escaped(section.title)}", "", header, rule, *body, "", *notes, ""])


def _escaped(text: str) -> str:
    # An underscore inside a word is safe, and names are full of them.
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))
