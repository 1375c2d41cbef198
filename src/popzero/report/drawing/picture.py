"""A drawing as an animated GIF or a still PNG."""

import io
import itertools
import math
from collections.abc import Iterator
from typing import cast

from PIL import Image

from popzero.report.drawing import sprites, wording
from popzero.report.drawing.board import Board, cell_size
from popzero.report.drawing.card import FAINT, TEXT, Card
from popzero.scenes.playback import Window, moments, needs_filmstrip, window_on
from popzero.scenes.scene import Color, Drawing, Scene

MOST_FRAMES = 400
THINNED_FRAMES = 60
MOST_PIXELS = 160_000_000  # in all frames together, which Pillow holds until it writes them
MOST_PANELS = 36

_UNCROPPED = 60  # cells across
_GIF_SIDE, _PNG_SIDE, _PANEL_SIDE = 560, 800, 168
_PANEL_GAP = 32
_MOVE_MS, _FRAME_MS = 480, 40  # a move is this slow unless there are many
_PLAYING_MS, _START_MS, _END_MS = 10_000, 900, 2600


def png(drawing: Drawing) -> bytes:
    scene = drawing.scene
    window = window_on(scene, _UNCROPPED, _UNCROPPED)
    if needs_filmstrip(scene) and max(len(window.rows), len(window.columns)) <= _PANEL_SIDE // 4:
        image = _filmstrip(drawing, window)
    else:
        board = Board(scene, window, cell_size(window, _PNG_SIDE))
        note = wording.cropping(scene, window)
        image = _last_frame(Card(drawing, board.width, board.height, note), board)
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def gif(drawing: Drawing) -> bytes:
    scene = drawing.scene
    window = window_on(scene, _UNCROPPED, _UNCROPPED)
    cell = cell_size(window, _GIF_SIDE)
    board = Board(scene, window, cell)
    card = Card(drawing, board.width, board.height, wording.cropping(scene, window))
    last = _last_frame(card, Board(scene, window, cell))
    palette = _palette(scene, last)
    frames = (
        _indexed(frame, palette, milliseconds)
        for frame, milliseconds in itertools.chain(_playing(card, board), [(last, _END_MS)])
    )
    file = io.BytesIO()
    next(frames).save(file, "GIF", save_all=True, append_images=frames, loop=0)
    return file.getvalue()


def _playing(card: Card, board: Board) -> Iterator[tuple[Image.Image, int]]:
    """Every frame but the last, with how many milliseconds it stays."""
    scene, total = board.scene, len(board.scene.moves)
    if not total:
        return

    def frame(done: int, share: float = 0.0) -> Image.Image:
        image = card.during(wording.narration(scene, done + bool(share)), (done + share) / total)
        board.draw(image, card.corner, share)
        return image

    room = min(MOST_FRAMES, MOST_PIXELS // math.prod(card.size))
    stops = moments(scene, total + 1 if total <= room else THINNED_FRAMES)
    move_ms = max(min(_MOVE_MS, _PLAYING_MS // (len(stops) - 1)), _FRAME_MS)
    steps = max(min(move_ms // _FRAME_MS * 2 // 3, room // total), 1)  # the rest is a pause
    yield frame(0), _START_MS
    for done in stops[1:]:
        slides = range(1, steps) if scene.moves[done - 1].piece else ()
        for step in slides:
            yield frame(done - 1, step / steps), _FRAME_MS
        board.advance(done)
        yield frame(done), move_ms - len(slides) * _FRAME_MS


def _last_frame(card: Card, board: Board) -> Image.Image:
    image = card.at_the_end()
    board.advance(len(board.scene.moves))
    board.draw(image, card.corner)
    board.mark_mistake(image, card.corner)
    return image


def _filmstrip(drawing: Drawing, window: Window) -> Image.Image:
    """The board after each move, under the number of that move."""
    scene = drawing.scene
    board = Board(scene, window, cell_size(window, _PANEL_SIDE))
    stops = moments(scene, MOST_PANELS)
    across, down = max(board.width, 2 * _PANEL_GAP) + _PANEL_GAP, board.height + _PANEL_GAP + 8
    abreast = min(math.ceil(math.sqrt(1.5 * len(stops) * down / across)), len(stops))
    size = abreast * across - _PANEL_GAP, math.ceil(len(stops) / abreast) * down - 16
    card = Card(drawing, *size, wording.cropping(scene, window))
    image = card.at_the_end()
    for index, done in enumerate(stops):
        row, column = divmod(index, abreast)
        left, top = card.corner[0] + column * across, card.corner[1] + row * down
        caption = f"Move {done:,}" if done else "Start"
        sprites.write(image, (left, top), caption, 15, FAINT)
        board.advance(done)
        board.draw(image, corner := (left, top + 24))
    board.mark_mistake(image, corner)
    return image


def _palette(scene: Scene, last: Image.Image) -> Image.Image:
    """One palette for all frames, so that colours do not flicker and only changes are stored."""
    colors = [style.color for style in scene.styles.values()] + [p.color for p in scene.pieces]
    shown = [color for _, color in sorted(last.getcolors(math.prod(last.size)) or ())]
    # The main colours weigh more, but not by their area: edges and letters need theirs too.
    pixels = shown + [*colors, TEXT, *shown[-24:]] * (len(shown) // 256 + 1)
    sample = Image.new("RGB", (len(pixels), 1))
    sample.putdata(cast(list[Color], pixels))
    return sample.quantize(255)


def _indexed(frame: Image.Image, palette: Image.Image, milliseconds: int) -> Image.Image:
    indexed = frame.quantize(palette=palette, dither=Image.Dither.NONE)
    indexed.info["duration"] = milliseconds
    return indexed
