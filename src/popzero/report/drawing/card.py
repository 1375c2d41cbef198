"""What surrounds the board in a picture: the title, the verdict, a progress bar and captions."""

import textwrap

from PIL import Image, ImageDraw

from popzero.model import Verdict
from popzero.report.drawing import sprites, wording
from popzero.report.text import printable
from popzero.scenes.scene import Color, Drawing

BACKGROUND: Color = (15, 23, 42)
TEXT: Color = (226, 232, 240)
FAINT: Color = (148, 163, 184)
_TRACK: Color = (51, 65, 85)
_GREEN: Color = (74, 222, 128)
_AMBER: Color = (251, 191, 36)
_PALE_RED: Color = (252, 165, 165)
_NARROWEST = 336
_MOST_LINES = 4


class Card:
    def __init__(self, drawing: Drawing, width: int, height: int, note: str) -> None:
        """`width` and `height` are those of what it holds. `note` goes in small print."""
        self._unit = unit = max(16, width // 42)  # the size of the text, which the rest follows
        self._margin, self._inner = unit * 3 // 2, max(width, _NARROWEST)
        self.corner = self._margin + (self._inner - width) // 2, unit * 4
        self._bar_top = self.corner[1] + height + unit * 5 // 4
        failed, verdict = wording.has_failed(drawing), drawing.result.verdict
        self._accent = wording.RED if failed else _GREEN if verdict is Verdict.AC else _AMBER
        self._ending = self._wrap(wording.conclusion(drawing), unit), _PALE_RED if failed else TEXT
        notes = self._wrap(note, unit * 7 // 8)
        bottom = round(self._line_top(len(self._ending[0]) + len(notes)) + unit * 0.75)
        self._blank = Image.new("RGB", (self._inner + 2 * self._margin, bottom), BACKGROUND)
        self._write_heading(wording.title(drawing), verdict)
        self._write(self._blank, notes, FAINT, unit * 7 // 8, len(self._ending[0]))
        self.size = self._blank.size

    def during(self, caption: str, progress: float) -> Image.Image:
        return self._filled([self._clip(caption, self._inner)], TEXT, progress)

    def at_the_end(self) -> Image.Image:
        return self._filled(*self._ending, 1.0)

    def _filled(self, lines: list[str], color: Color, progress: float) -> Image.Image:
        image = self._blank.copy()
        pen, top = ImageDraw.Draw(image), self._bar_top
        for share, paint in ((1.0, _TRACK), (progress, self._accent)):
            if share:
                right = self._margin + (self._inner - 1) * share
                pen.rectangle((self._margin, top, right, top + 2), paint)
        self._write(image, lines, color, self._unit)
        return image

    def _write_heading(self, title: str, verdict: Verdict) -> None:
        middle, badge = 2 * self._unit, sprites.badge_sprite(verdict, self._margin, self._accent)
        sprites.stamp(self._blank, badge, self._margin + self._inner - badge.width / 2, middle)
        text = self._clip(title, self._inner - badge.width - self._unit // 2)
        top = middle - self._unit * 5 // 8
        sprites.write(self._blank, (self._margin, top), text, self._unit, TEXT)

    def _write(
        self, image: Image.Image, lines: list[str], color: Color, size: int, first: int = 0
    ) -> None:
        for number, line in enumerate(lines, first):
            sprites.write(image, (self._margin, self._line_top(number)), line, size, color)

    def _line_top(self, number: int) -> int:
        return self._bar_top + round(self._unit * (0.9 + 1.4 * number))

    def _wrap(self, text: str, size: int) -> list[str]:
        for letters in range(self._inner * 5 // (2 * size), 10, -1):
            lines = textwrap.wrap(
                printable(text[:1000]), letters, max_lines=_MOST_LINES, placeholder="..."
            )
            if all(sprites.length_of(line, size) <= self._inner for line in lines):
                break
        return lines

    def _clip(self, text: str, room: int) -> str:
        text = shown = printable(text[:200])
        while text and sprites.length_of(shown, self._unit) > room:
            text = text[:-1]
            shown = text + "..."
        return shown
