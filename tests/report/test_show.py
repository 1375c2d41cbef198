"""`show`, on the example in its manual and on the shipped problems."""

import os
import pty
import re
import shutil

import pytest
from PIL import Image, ImageSequence

from support import REPOSITORY

QUEEN, MISTAKE = (0x7C, 0x3A, 0xED), (239, 68, 68)


@pytest.fixture
def queens(project):
    manual = (REPOSITORY / "docs" / "drawing.md").read_text()
    return project.write(
        {
            "cases/queens/draw.py": re.search(r"```python\n(.*?)```", manual, re.S)[1],
            "cases/queens/problem.toml": 'reference = "good.py"',
            "cases/queens/four.in": "4\n",
            "cases/queens/four.out": "1 3 0 2\n",
            "solutions/queens/good.py": "print(*{4: (1, 3, 0, 2), 1: (0,)}[int(input())])",
            "solutions/queens/bad.py": "print(1, 3, 2, 0)",
        }
    )


def with_shipped(project, problem):
    for folder in ("cases", "solutions"):
        shutil.copytree(REPOSITORY / folder / problem, project.root / folder / problem)
    return project


def rows_of(finished):
    return ["".join(line.split()) for line in finished.out.split("\n\n")[1].splitlines()]


def colors_in(image):
    return {color for _, color in image.convert("RGB").getcolors(1 << 24)}


def on_a_terminal(project, *arguments, **env):
    master, slave = pty.openpty()
    env = {"TERM": "xterm", "NO_COLOR": "", "LINES": "24"} | env
    with project.start(*arguments, stdout=slave, stderr=slave, env=env):
        os.close(slave)
        seen = b""
        try:
            while chunk := os.read(master, 1 << 16):
                seen += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(master)
    return seen.decode()


def test_a_problem_stands_for_its_reference_and_a_pipe_gets_plain_text(queens):
    finished = queens.popzero("show", "queens", "four")
    assert finished.status == 0
    assert finished.out.startswith("queens/good on four: AC\n")
    assert rows_of(finished) == [".Q..", "...Q", "Q...", "..Q."]
    assert "\x1b" not in finished.out + finished.err


def test_a_wrong_answer_stops_at_its_first_illegal_move(queens):
    finished = queens.popzero("show", "queens/bad", "four")
    assert finished.status == 1
    assert rows_of(finished) == [".Q..", "...Q", "..!.", "...."]
    assert "four: WA" in finished.out
    assert "This queen is attacked" in finished.out


def test_what_was_printed_before_a_crash_is_drawn_and_stays_text(queens):
    queens.write({"solutions/queens/bad.py": r"print(1, '\x1b[2J'); 1 / 0"})
    finished = queens.popzero("show", "queens/bad", "four")
    assert rows_of(finished)[0] == ".Q.."
    assert r"\x1b[2J is not a column. RE: exit status 1: ZeroDivisionError" in finished.words


def test_a_solution_that_does_not_compile_is_explained_and_not_drawn(queens):
    queens.write({"solutions/queens/bad.py": "print("})
    finished = queens.popzero("show", "queens/bad", "four", "-o", "a.png")
    assert (finished.status, "SyntaxError" in finished.out) == (1, True)
    assert not (queens.root / "a.png").exists()


def test_an_input_file_is_judged_by_the_answer_beside_it_or_else_by_the_reference(queens):
    queens.write({"one.txt": "1\r\n".encode("utf-16")})
    assert "one.txt: WA" in queens.popzero("show", "queens/bad", "one.txt").out
    queens.write({"one.out": "1 3 2 0\n"})
    assert "one.txt: AC" in queens.popzero("show", "queens/bad", "one.txt").out
    queens.write({"cases/queens/problem.toml": "", "other.txt": "4"})
    assert "other.txt: UNCHECKED" in queens.popzero("show", "queens/good", "other.txt").out


def test_bad_calls_name_the_remedy(queens):
    assert queens.popzero("show", "queens", "fuor").refused("did you mean 'four'")
    assert queens.popzero("show", "queens", "four", "-o", "a.jpg").refused(".gif", ".png")
    queens.write({"cases/queens/problem.toml": ""})
    assert queens.popzero("show", "queens", "four").refused("queens/bad, queens/good")
    assert queens.sum_workspace().popzero("show", "sum", "1").refused("add cases/sum/draw.py")


@pytest.mark.parametrize(
    ("source", "phrase"), [("1 / 0", "ZeroDivisionError"), ("print('hello')", "not JSON")]
)
def test_a_broken_drawer_is_blamed(queens, source, phrase):
    queens.write({"cases/queens/draw.py": source})
    assert queens.popzero("show", "queens", "four").refused("cases/queens/draw.py", phrase)


def test_a_file_is_replaced_only_by_force(queens):
    queens.write({"a.png": "mine"})
    assert queens.popzero("show", "queens/bad", "four", "-o", "a.png").refused("--force")
    assert (queens.root / "a.png").read_text() == "mine"
    assert queens.popzero("show", "queens/bad", "four", "-o", "a.png", "--force").status == 1
    with Image.open(queens.root / "a.png") as image:
        board = image.crop((0, image.height // 4, image.width, image.height * 3 // 4))
        assert image.format == "PNG"
    assert {QUEEN, MISTAKE} <= colors_in(board)


def test_only_pictures_need_pillow(queens):
    queens.write({"hidden/PIL.py": "raise ModuleNotFoundError(name='PIL')"})
    queens.env["PYTHONPATH"] += os.pathsep + str(queens.root / "hidden")
    assert queens.popzero("show", "queens", "four").status == 0
    assert queens.popzero("show", "queens", "four", "-o", "a.gif").refused("pip install Pillow")


def test_a_terminal_gets_an_animation_in_colour_unless_that_is_refused(queens):
    seen = on_a_terminal(queens, "show", "queens/bad", "four")
    assert re.findall(r"Start|Move \d of 2", seen) == ["Start", "Move 1 of 2", "Move 2 of 2"]
    assert "48;5;" in seen
    seen = on_a_terminal(queens, "show", "queens/bad", "four", NO_COLOR="1")
    assert "Move 2 of 2" in seen
    assert not re.search(r"\x1b\[[\d;]*m", seen)


def test_tiles_slide_through_several_frames_for_each_move(project):
    with_shipped(project, "sliding_puzzle")
    assert project.popzero("show", "sliding_puzzle", "sample_1", "-o", "a.gif").status == 0
    with Image.open(project.root / "a.gif") as image:
        middle = 0, image.height // 5, image.width, image.height * 4 // 5  # with no caption
        boards = {
            frame.convert("RGB").crop(middle).tobytes() for frame in ImageSequence.Iterator(image)
        }
    assert len(boards) > 3 * 14


def test_a_filmstrip_fits_a_narrow_terminal(project):
    with_shipped(project, "sliding_puzzle")
    finished = project.popzero("show", "sliding_puzzle", "sample_1", env={"COLUMNS": "24"})
    assert max(map(len, finished.out.splitlines())) <= 24
    assert re.findall(r"-(\d+)-", finished.out) == [str(move) for move in range(15)]
    assert finished.words.endswith("1 2 3 4 5 6 7 8 . Solved in 14 moves")


def test_a_long_answer_on_a_large_grid_is_thinned_and_scaled(project):
    with_shipped(project, "red_knight").write({"big.in": "2000\n1998 1999 0 0\n"})
    (project.root / "cases/red_knight/problem.toml").write_text('reference = "fast.py"')
    assert project.popzero("show", "red_knight", "big.in", "-o", "a.gif").status == 0
    with Image.open(project.root / "a.gif") as image:
        assert max(image.size) < 1300
        assert 30 < image.n_frames <= 61
    finished = project.popzero("show", "red_knight", "big.in", env={"COLUMNS": "40"})
    assert max(map(len, finished.out.splitlines())) <= 40
    assert rows_of(finished)[0].startswith("N")
    assert "A character stands for 100 by 50 cells" in finished.words
