"""What the shipped draw.py programs say of right, wrong and senseless answers."""

import pytest

from examples.harness import as_bytes, call, committed_cases
from popzero.judge.drawing.parse import parse_scene

TRAVELLERS = ["red_knight", "pawn_exit", "cses_labyrinth"]  # one piece, which ends on another
PROBLEMS = [*TRAVELLERS, "sliding_puzzle"]
PUZZLE = "2 2\n1 2\n0 3\n"


def draw(problem, folder, given, output):
    (folder / "input").write_bytes(as_bytes(given))
    (folder / "output").write_bytes(as_bytes(output))
    done = call(f"cases/{problem}/draw.py", folder / "input", folder / "output")
    return parse_scene(done.stdout.encode())


@pytest.mark.parametrize("problem", PROBLEMS)
def test_every_stored_answer_is_drawn_to_its_goal(problem, tmp_path):
    for name, (given, answer) in committed_cases(problem).items():
        scene = draw(problem, tmp_path, given, answer)
        assert scene.mistake is None, name
        count = answer.removeprefix("YES").split()[0]
        if not count.isdecimal():
            assert not scene.moves and "cannot" in scene.caption, name
            continue
        assert len(scene.moves) == int(count), name
        assert scene.caption.startswith(("Reaches", "Solved")), name
        places = {piece.label: piece.at for piece in scene.pieces}
        places |= {move.piece.label: move.to for move in scene.moves}
        assert len(set(places.values())) == (1 if problem in TRAVELLERS else len(places)), name


@pytest.mark.parametrize(
    ("problem", "given", "output", "at", "caption"),
    [
        ("red_knight", "5\n4 4 0 0", "3\nUL R L", (2, 5), "Move 2: R leaves the board"),
        ("red_knight", "5\n4 4 0 0", "2\nUL up", (2, 3), "Move 2: 'up' is not a move"),
        ("pawn_exit", "RXO\nXXE", "3\nRRD", (0, 2), "Move 2: R hits the obstacle at row 1"),
        ("pawn_exit", "RXO\nXXE", "3\nRUD", (-1, 1), "Move 2: U leaves the grid"),
        ("cses_labyrinth", "1 4\nA.#B", "YES\n3\nRRR", (0, 2), "Move 2: R hits the wall"),
        ("cses_labyrinth", "1 4\nA..B", "YES\n3\nRxR", (0, 1), "Move 2: 'x' is not U, D, L or R"),
        ("sliding_puzzle", PUZZLE, "3\n1 3 2", (1, 1), "Move 2: tile 3 is not next to the blank"),
        ("sliding_puzzle", PUZZLE, "2\n1 0", (0, 0), "Move 2: there is no tile '0'"),
    ],
)
def test_the_first_illegal_move_is_marked_and_named(problem, given, output, at, caption, tmp_path):
    scene = draw(problem, tmp_path, given, output)
    assert (len(scene.moves), scene.mistake.at) == (1, at)
    assert scene.mistake.caption.startswith(caption)


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("output", [b"", b"\xff\x00 \xfe\x00 \x00", b"9" * 5000])
def test_nonsense_is_drawn_as_no_moves(problem, output, tmp_path):
    given, _ = committed_cases(problem)["sample_1"]
    scene = draw(problem, tmp_path, given, output)
    assert not scene.moves
    assert not scene.caption.startswith(("Reaches", "Solved"))
