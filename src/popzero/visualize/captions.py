"""The words and the ink around a drawing, which the terminal and the pictures share."""

from popzero.model import Verdict
from popzero.report.text import count
from popzero.visualize.scene import Color, Drawing, Scene, Window, whole

RED: Color = (239, 68, 68)


def title(drawing: Drawing) -> str:
    return f"{drawing.solution.target} on {drawing.result.case}"


def narration(scene: Scene, done: int) -> str:
    """What the latest move was."""
    if not done:
        return "Start"
    caption = scene.moves[done - 1].caption
    return f"Move {done:,} of {len(scene.moves):,}" + (f": {caption}" if caption else "")


def conclusion(drawing: Drawing) -> str:
    """How it ended: the illegal move, or else what the judge found, or else the caption."""
    scene, result = drawing.scene, drawing.result
    summary = scene.caption or count(len(scene.moves), "move")
    if scene.mistake:
        summary = scene.mistake.caption
    if result.verdict is Verdict.AC or (result.verdict is Verdict.WA and scene.mistake):
        return summary
    return f"{summary}. {result.verdict}: {result.message}"


def has_failed(drawing: Drawing) -> bool:
    return drawing.result.verdict not in (Verdict.AC, Verdict.UNCHECKED)


def cropping(scene: Scene, window: Window) -> str:
    """Says which part of the grid is shown, unless all of it is."""
    grid = whole(scene)
    if window == grid:
        return ""
    return (
        f"Rows {window.rows.start + 1} to {window.rows.stop} of {len(grid.rows)}, "
        f"columns {window.columns.start + 1} to {window.columns.stop} of {len(grid.columns)}"
    )


def ink_on(color: Color) -> Color:
    """A colour for text that can be read on this one."""
    red, green, blue = color
    return (15, 23, 42) if 0.3 * red + 0.59 * green + 0.11 * blue > 140 else (255, 255, 255)
