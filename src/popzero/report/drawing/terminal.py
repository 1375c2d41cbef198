"""A drawing as lines of text: the frames of an animation, and the still that stays."""

from popzero.model import Verdict
from popzero.report.drawing import wording
from popzero.report.drawing.glyphs import TextBoard
from popzero.report.text import Screen, Tone, clip, printable
from popzero.scenes.playback import moments, needs_filmstrip, window_on
from popzero.scenes.scene import Drawing, Scene

_MOST_ROWS = 60
_MOST_PANELS = 40
_FILMSTRIP_ROWS = 120
_GAP = 3


def summary(drawing: Drawing, screen: Screen) -> list[str]:
    return [*_heading(drawing, screen), *_conclusion(drawing, screen)]


def still(drawing: Drawing, screen: Screen) -> list[str]:
    scene = drawing.scene
    board = _board(scene, screen, _MOST_ROWS)
    if needs_filmstrip(scene):
        body = _filmstrip(scene, board, screen)
    else:
        board.advance(len(scene.moves))
        body = [*board.lines(with_mistake=True), ""]
    notes = [wording.cropping(scene, board.window)]
    if board.block != (1, 1):
        down, across = board.block
        notes.append(f"A character stands for {down} by {across} cells; -o FILE.png shows more")
    return [
        *_heading(drawing, screen),
        "",
        *(line.rstrip() for line in body),
        *(line for note in notes for line in screen.wrap(note, "dim")),
        *_conclusion(drawing, screen),
    ]


def frames(drawing: Drawing, screen: Screen, height: int, most: int) -> list[list[str]]:
    """Each fits in `height` lines. There are none if nothing moves, or there is no room."""
    scene, heading = drawing.scene, _heading(drawing, screen)
    room = height - len(heading) - 3
    if not scene.moves or room < 2:
        return []
    board, found = _board(scene, screen, room), []
    for done in moments(scene, most):
        board.advance(done)
        caption = clip(printable(wording.narration(scene, done)), screen.width)
        found.append([*heading, "", *board.lines(done == len(scene.moves)), "", caption])
    return found


def _board(scene: Scene, screen: Screen, most_rows: int) -> TextBoard:
    return TextBoard(scene, window_on(scene, most_rows, screen.width // 2), screen, most_rows)


def _filmstrip(scene: Scene, board: TextBoard, screen: Screen) -> list[str]:
    """The board after each move, side by side, under the number of that move."""
    width = max(board.width, len(str(len(scene.moves))))
    abreast = max((screen.width + _GAP) // (width + _GAP), 1)
    panels = []
    for done in moments(scene, min(_MOST_PANELS, _FILMSTRIP_ROWS // board.height * abreast)):
        board.advance(done)
        rows = [row + " " * (width - board.width) for row in board.lines(done == len(scene.moves))]
        panels.append([screen.paint(str(done).center(width, "-"), "dim"), *rows, ""])
    return [
        (" " * _GAP).join(parts)
        for first in range(0, len(panels), abreast)
        for parts in zip(*panels[first : first + abreast], strict=True)
    ]


def _heading(drawing: Drawing, screen: Screen) -> list[str]:
    verdict = drawing.result.verdict
    tone: Tone = (
        "bad" if wording.has_failed(drawing) else "good" if verdict is Verdict.AC else "warn"
    )
    return screen.wrap(f"{wording.title(drawing)}: {verdict}", tone)


def _conclusion(drawing: Drawing, screen: Screen) -> list[str]:
    return screen.wrap(wording.conclusion(drawing))
