"""Small pictures with smooth edges, drawn once and pasted many times."""

import functools

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from popzero.report.text import printable
from popzero.visualize.captions import RED, ink_on
from popzero.visualize.scene import Color, Piece, blend

BLACK: Color = (0, 0, 0)
WHITE: Color = (255, 255, 255)
_FINER = 4  # Pillow smooths no edges, so shapes are drawn this much larger and then reduced
_SMALLEST_LABELLED = 14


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
