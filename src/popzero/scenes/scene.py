"""The vocabulary of drawings. docs/drawing.md has the format that these are read from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from popzero.model import CaseResult, Solution

Place = tuple[int, int]  # row and column, from the top left
Color = tuple[int, int, int]
Outline = tuple[tuple[float, float], ...]  # x and y within a cell, each from 0 to 1


@dataclass(frozen=True)
class Style:
    color: Color
    label: str = ""


@dataclass(frozen=True, eq=False)
class Piece:
    at: Place
    color: Color
    label: str = ""
    shape: str | Outline = "disc"  # or tile, ring
    trail: tuple[Color, ...] = ()  # from the first move to the last
    hop: bool = False


class Move(NamedTuple):  # a tuple, because there may be a million
    piece: Piece | None
    to: Place | None
    paint: tuple[tuple[Place, str], ...] = ()
    caption: str = ""


@dataclass(frozen=True)
class Mistake:
    """An illegal move, which comes after all the legal ones."""

    caption: str
    at: Place | None = None  # may lie off the grid
    piece: Piece | None = None


@dataclass(frozen=True)
class Scene:
    grid: Sequence[str]  # a character for each cell, which names its style
    styles: Mapping[str, Style]
    pieces: Sequence[Piece] = ()  # later ones lie on top
    moves: Sequence[Move] = ()
    caption: str = ""
    mistake: Mistake | None = None


@dataclass(frozen=True)
class Drawing:
    """A scene, with whose answer it shows and how that was judged."""

    solution: Solution
    result: CaseResult
    scene: Scene
