"""The fast.py solutions against their targets. All times here are whole-process CPU times."""

import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import REPOSITORY, Command, Row, cost_of, race, write

MAZE_FAMILIES = {
    "pawn_exit": ("open", "random", "snake", "walled_off", "h_tree"),
    "cses_labyrinth": ("detour", "split", "spiral", "comb", "perfect"),
}
AS_PAWN_EXIT = bytes.maketrans(b".#AB", b"XORE")
AS_LABYRINTH = bytes.maketrans(b"XORE", b".#AB")


def near_start_up(folder: Path) -> Iterator[Row]:
    write(folder, {"empty.py": "", "31.in": "8 6 7\n2 5 4\n3 0 1\n"})
    knight = _generated("red_knight", 1, 2000, "far_corner", folder)
    commands = {
        "start-up": Command([sys.executable, folder / "empty.py"]),
        "red_knight/fast.py, n = 2000": _solving("red_knight/fast.py", knight),
        "aizu_8_puzzle/fast.py, 31 moves": _solving("aizu_8_puzzle/fast.py", folder / "31.in"),
    }
    costs = race(commands, rounds=41)
    start_up_s = costs.pop("start-up").cpu_s
    for (work, cost), most in zip(costs.items(), (1.5, 3), strict=True):
        ratio = cost.cpu_s / start_up_s
        yield Row(work, f"{ratio:.2f}x the interpreter's start-up", f"{most}x", ratio <= most)


def mazes(folder: Path) -> Iterator[Row]:
    """Every family of both problems, in both problems' formats."""
    commands = {}
    for problem, families in MAZE_FAMILIES.items():
        for family in families:
            rows = _generated(problem, 1, 1000, family, folder).read_bytes().split()
            rows = rows[2:] if rows[0].isdigit() else rows
            pawn, labyrinth = folder / f"{family}.pawn", folder / f"{family}.labyrinth"
            pawn.write_bytes(b"\n".join([*rows, b""]).translate(AS_PAWN_EXIT))
            header = b"%d %d\n" % (len(rows), len(rows[0]))
            labyrinth.write_bytes(header + pawn.read_bytes().translate(AS_LABYRINTH))
            scipy = [sys.executable, Path(__file__).with_name("scipy_maze.py")]
            commands |= {
                f"deque {family}": _solving("pawn_exit/deque.py", pawn),
                f"scipy {family}": Command(scipy, stdin=pawn),
                f"pawn_exit {family}": _solving("pawn_exit/fast.py", pawn),
                f"cses_labyrinth {family}": _solving("cses_labyrinth/fast.py", labyrinth),
            }
    times: dict[str, list[float]] = {}
    for name, cost in race(commands, rounds=5).items():
        times.setdefault(name.split()[0], []).append(cost.cpu_s)
    for problem in MAZE_FAMILIES:
        worst_s = max(times[problem])
        ratio = max(times["deque"]) / worst_s
        lead = min(
            theirs / ours for theirs, ours in zip(times["scipy"], times[problem], strict=True)
        )
        measured = f"{worst_s:.2f} s at worst: {ratio:.1f}x faster than deque.py at its worst; "
        measured += f"at least {lead:.1f}x faster than scipy on each"
        work = f"{problem}/fast.py, ten 1000x1000 mazes"
        yield Row(work, measured, "3x faster; faster", ratio >= 3 and lead > 1)


def fifteen_puzzles(folder: Path) -> Iterator[Row]:
    """Half are plain random walks, which seldom get that far but mislead an estimate most."""
    families = (itertools.islice(_deep_boards(family, folder), 50) for family in ("far", "tangled"))
    worst_s = max(itertools.chain(*families))
    work = "aizu_15_puzzle/fast.py, 100 boards of 40 to 45 moves"
    yield Row(work, f"{worst_s:.2f} s at worst", "0.5 s, half its limit", worst_s < 0.5)


def _deep_boards(family: str, folder: Path) -> Iterator[float]:
    for seed in itertools.count(1000):
        board = _generated("aizu_15_puzzle", seed, 44 + seed % 2, family, folder)
        command = _solving("aizu_15_puzzle/fast.py", board, folder / "answer")
        cpu_s = cost_of(command).cpu_s
        if int((folder / "answer").read_text()) >= 40:
            yield race({family: command}, 3)[family].cpu_s if cpu_s > 0.25 else cpu_s


def _solving(solution: str, case: Path, answer: Path | None = None) -> Command:
    return Command([sys.executable, REPOSITORY / "solutions" / solution], stdin=case, stdout=answer)


def _generated(problem: str, seed: int, size: int, family: str, folder: Path) -> Path:
    generator = REPOSITORY / "cases" / problem / "generate.py"
    cost_of(
        Command([sys.executable, generator, str(seed), str(size), family], stdout=folder / family)
    )
    return folder / family
