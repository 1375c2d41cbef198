"""A scene's board as a picture: cells, trails, pieces, the illegal move, and smooth text."""

import functools
import math

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from popzero.judge.drawing.scene import (
    RED,
    Color,
    Piece,
    Place,
    Playback,
    Scene,
    Window,
    blend,
    ink_on,
)
from popzero.report.text import printable

Point = tuple[float, float]

_LARGEST_CELL = 112
_SMALLEST_CLEAR_CELL = 3  # the board may grow beyond its usual size to keep cells this large
_LARGEST_BOARD = 1000
_SMALLEST_PIECE = 24  # so that one can be found on a huge grid
_DETAILED_CELL = 10  # from here up, there are lines between cells and labels on them
_TRAIL_COLORS = 512
_HOP = 0.55  # its height, in cells
BLACK: Color = (0, 0, 0)
WHITE: Color = (255, 255, 255)
_FINER = 4  # Pillow smooths no edges, so shapes are drawn this much larger and then reduced
_SMALLEST_LABELLED = 14


def cell_size(window: Window, side: int) -> float:
    """In pixels, for a board that is about `side` across. Whole pixels keep thin walls crisp."""
    cells = max(len(window.rows), len(window.columns))
    if cells > _LARGEST_BOARD:
        return _LARGEST_BOARD / cells
    clear = min(_SMALLEST_CLEAR_CELL, _LARGEST_BOARD // cells)
    return min(max(side // cells, clear), _LARGEST_CELL)


class Board:
    def __init__(self, scene: Scene, window: Window, cell: float) -> None:
        self.scene, self.window, self.cell = scene, window, cell
        self.playback = Playback(scene)
        self.width = math.ceil(len(window.columns) * cell)
        self.height = math.ceil(len(window.rows) * cell)
        # Trails get smooth edges from being drawn at twice the size.
        self._finer = 2 if cell >= _DETAILED_CELL else 1
        self._ground = self._cells()
        self._pen = ImageDraw.Draw(self._ground)
        self._reduced: Image.Image | None = None
        self._sprites = {piece: self._sprite(piece) for piece in scene.pieces}
        if cell >= _DETAILED_CELL:
            for row in window.rows:
                for column in window.columns:
                    self._paint((row, column), scene.grid[row][column])

    def advance(self, until: int) -> None:
        """Play up to move number `until`."""
        strokes: dict[Piece, list[Place]] = {}
        batch = len(self.scene.moves) // _TRAIL_COLORS + 1  # one line per move is too slow
        while self.playback.done < until:
            for move, origin in self.playback.advance(min(self.playback.done + batch, until)):
                if move.paint:
                    self._draw_trails(strokes)
                    for place, style in move.paint:
                        self._paint(place, style)
                if move.piece and move.piece.trail and origin and move.to:
                    strokes.setdefault(move.piece, [origin]).append(move.to)
            self._draw_trails(strokes)
            self._reduced = None

    def draw(self, image: Image.Image, corner: tuple[int, int], share: float = 0.0) -> None:
        """Draw it on `image`, with this share of the next move made."""
        self._reduced = self._reduced or self._ground.reduce(self._finer)
        image.paste(self._reduced, corner)
        move = self.scene.moves[self.playback.done] if share else None
        for piece, place in self.playback.places.items():
            if not move or piece is not move.piece:
                stamp(image, self._sprites[piece], *self._centre(place, corner))
        if move and move.piece and move.to:
            self._draw_moving(image, corner, move.piece, move.to, share)

    def mark_mistake(self, image: Image.Image, corner: tuple[int, int]) -> None:
        mistake = self.scene.mistake
        if not mistake or not mistake.at:
            return
        rows, columns, pen = self.window.rows, self.window.columns, ImageDraw.Draw(image)
        x, y = self._centre(  # just outside the edge, for a place that is off the grid
            (
                min(max(mistake.at[0], rows.start - 0.5), rows.stop - 0.5),
                min(max(mistake.at[1], columns.start - 0.5), columns.stop - 0.5),
            ),
            corner,
        )
        if mistake.piece:
            start = self._centre(self.playback.places[mistake.piece], corner)
            pen.line([start, (x, y)], RED, max(round(self.cell / 12), 2))
            stamp(image, self._sprites[mistake.piece], *start)
        if self.window.holds(mistake.at) or self.cell < _SMALLEST_PIECE:
            reach = max(self.cell, _SMALLEST_PIECE + 8) / 2
            box = x - reach, y - reach, x + reach - 1, y + reach - 1
            pen.rounded_rectangle(box, reach / 4, outline=RED, width=max(round(reach / 10), 3))
            if self.cell < _SMALLEST_PIECE or mistake.at in self.playback.places.values():
                x, y = x + reach * 0.8, y - reach * 0.8  # aside, so that it hides no piece
        size = min(max(round(self.cell * 0.5), _SMALLEST_PIECE), 32)
        stamp(image, cross_sprite(size), x, y)

    def _draw_moving(
        self, image: Image.Image, corner: tuple[int, int], piece: Piece, to: Place, share: float
    ) -> None:
        row, column = self.playback.places[piece]
        eased = share * share * (3 - 2 * share)
        place = row + (to[0] - row) * eased, column + (to[1] - column) * eased
        (x, y), sprite = self._centre(place, corner), self._sprites[piece]
        if piece.hop:
            stamp(image, shadow_sprite(sprite.width), x, y)
            y -= _HOP * sprite.width * 4 * share * (1 - share)
        stamp(image, sprite, x, y)

    def _cells(self) -> Image.Image:
        numbers = {ord(key): number for number, key in enumerate(self.scene.styles)}
        data = "".join(self.window.cut(self.scene)).translate(numbers).encode("latin-1")
        image = Image.frombytes("P", (len(self.window.columns), len(self.window.rows)), data)
        # A trail one pixel wide is easy to see only on a pale background.
        faint = self.cell < _SMALLEST_CLEAR_CELL and any(move.to for move in self.scene.moves)
        paleness = 0.5 if faint else 0.0
        palette: list[int] = []
        for style in self.scene.styles.values():
            palette += blend(style.color, WHITE, paleness)
        image.putpalette(palette)
        size = self.width * self._finer, self.height * self._finer
        return image.convert("RGB").resize(size, Image.Resampling.BOX)

    def _paint(self, place: Place, key: str) -> None:
        style, side = self.scene.styles[key], self.cell * self._finer
        [(x, y)] = self._on_ground([place])
        left, top, reach = x - side // 2, y - side // 2, max(side - 1, 0)
        box = left, top, left + reach, top + reach
        if self.cell < _DETAILED_CELL:
            self._pen.rectangle(box, style.color)
            return
        self._pen.rectangle(box, style.color, blend(style.color, BLACK, 0.09))
        if style.label:
            write_label(self._pen, (x, y), style.label, side, ink_on(style.color))

    def _draw_trails(self, strokes: dict[Piece, list[Place]]) -> None:
        """Draw the strokes, and empty the dictionary."""
        while strokes:
            piece, places = strokes.popitem()
            color, points = self.playback.trail_color(piece), self._on_ground(places)
            if self.cell < _DETAILED_CELL:
                # As wide as a corridor; but a short line on a huge grid must be wider to be seen.
                short = len(self.scene.moves) * self.cell < 8 * max(self.width, self.height)
                self._pen.line(points, color, max(int(self.cell * 0.7), 3 if short else 1))
                continue
            reach = round(self.cell * 0.16 + 3)
            self._pen.line(points, color, 2 * reach + 1)
            if math.dist(*places[:2]) > 1:
                reach *= 2  # a larger dot shows where a jump landed
            for x, y in points:
                self._pen.ellipse((x - reach, y - reach, x + reach, y + reach), color)

    def _sprite(self, piece: Piece) -> Image.Image:
        smallest = max(_SMALLEST_PIECE, self.width // 28 if self.cell < _DETAILED_CELL else 0)
        if piece.shape == "tile":  # tiles must not overlap
            smallest = 1
        return piece_sprite(piece, max(round(self.cell), smallest))

    def _on_ground(self, places: list[Place]) -> list[tuple[int, int]]:
        side = self.cell * self._finer
        top, left = self.window.rows.start - 0.5, self.window.columns.start - 0.5
        return [(int((column - left) * side), int((row - top) * side)) for row, column in places]

    def _centre(self, place: Point, corner: tuple[int, int]) -> Point:
        return (
            corner[0] + (place[1] - self.window.columns.start + 0.5) * self.cell,
            corner[1] + (place[0] - self.window.rows.start + 0.5) * self.cell,
        )


@functools.cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def length_of(text: str, size: int) -> float:
    return font(size * _FINER).getlength(text) / _FINER


def write(image: Image.Image, corner: tuple[int, int], text: str, size: int, color: Color) -> None:
    """One line. Drawn large and reduced, because at its own size the font is unevenly spaced."""
    mask = Image.new("L", (round(length_of(text, size) + 2) * _FINER, 2 * size * _FINER))
    ImageDraw.Draw(mask).text((0, 0), text, 255, font(size * _FINER))
    image.paste(color, corner, mask.reduce(_FINER))


def write_label(
    pen: ImageDraw.ImageDraw, centre: tuple[float, float], label: str, room: float, ink: Color
) -> None:
    """Bold text in the middle of a square with sides of `room`."""
    text = printable(label)
    size = max(round(room * min(0.46, 1.2 / max(len(text), 1))), 1)
    pen.text(centre, text, ink, font(size), anchor="mm", stroke_width=size // 36)


def piece_sprite(piece: Piece, size: int) -> Image.Image:
    side = size * _FINER
    image, pen = _blank(side, piece.color)
    shade = blend(piece.color, BLACK, 0.32)
    centre, ink = (side / 2, side / 2), ink_on(piece.color)
    if piece.shape == "tile":
        pen.rounded_rectangle(_scaled(side, 0.04, 0.08, 0.96, 0.96), side * 0.13, shade)
        pen.rounded_rectangle(_scaled(side, 0.04, 0.04, 0.96, 0.9), side * 0.13, piece.color)
        centre = side / 2, side * 0.47
    elif piece.shape == "disc":
        pen.ellipse(_scaled(side, 0.1, 0.1, 0.9, 0.9), piece.color, WHITE, round(side * 0.06))
    elif piece.shape == "ring":
        box = _scaled(side, 0.04, 0.04, 0.96, 0.96)
        pen.ellipse(box, blend(piece.color, WHITE, 0.8), piece.color, round(side * 0.11))
        ink = shade
    elif not isinstance(piece.shape, str):
        points = [(x * side, y * side) for x, y in piece.shape]
        pen.line([*points, *points[:2]], WHITE, round(side * 0.1), joint="curve")  # a halo
        pen.polygon(points, piece.color)
        pen.line([*points, *points[:2]], shade, max(round(side * 0.03), 1), joint="curve")
    if isinstance(piece.shape, str) and size >= _SMALLEST_LABELLED:
        write_label(pen, centre, piece.label, side, ink)
    return image.reduce(_FINER)


@functools.cache
def shadow_sprite(size: int) -> Image.Image:
    image, pen = _blank(size, BLACK)
    pen.ellipse(_scaled(size, 0.18, 0.7, 0.82, 0.9), (*BLACK, 90))
    return image.filter(ImageFilter.GaussianBlur(size / 30))


def cross_sprite(size: int) -> Image.Image:
    side = size * _FINER
    image, pen = _blank(side, WHITE)
    pen.ellipse((0, 0, side - 1, side - 1), RED, WHITE, round(side * 0.08))
    for stroke in ((0.32, 0.32, 0.68, 0.68), (0.32, 0.68, 0.68, 0.32)):
        pen.line(_scaled(side, *stroke), WHITE, round(side * 0.12))
    return image.reduce(_FINER)


def badge_sprite(text: str, height: int, color: Color) -> Image.Image:
    tall = height * _FINER
    letters = font(round(tall * 0.6))
    wide = round(letters.getlength(text) / _FINER + height * 0.9) * _FINER
    image = Image.new("RGBA", (wide, tall), (*color, 0))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, wide - 1, tall - 1), tall / 2, color)
    pen.text((wide / 2, tall / 2), text, ink_on(color), letters, anchor="mm", stroke_width=1)
    return image.reduce(_FINER)


def stamp(image: Image.Image, sprite: Image.Image, x: float, y: float) -> None:
    """Paste it with its centre at (x, y)."""
    image.paste(sprite, (round(x - sprite.width / 2), round(y - sprite.height / 2)), sprite)


def _blank(side: int, color: Color) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (side, side), (*color, 0))
    return image, ImageDraw.Draw(image)


def _scaled(side: int, *shares: float) -> list[float]:
    return [side * share for share in shares]
