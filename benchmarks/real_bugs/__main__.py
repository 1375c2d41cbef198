"""Run `stress` on real wrong and right programs, and print a Markdown table of the results.

The data is not included; docs/figures.md says where it is. Read its programs before you run this.
"""

import argparse
import json
import re
import shlex
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.measure import POPZERO
from benchmarks.real_bugs import contestants, juries
from benchmarks.real_bugs.trial import Result, Trial, passes_its_samples, search

TITLES = {
    "validator": "Juries' wrong submissions, with the whole package",
    "samples": "The same, from the samples alone",
    "statement": "The same, from the statement and the samples",
    "jury_pairs": "Pairs of juries' accepted submissions",
    "contestants": "Contestants' bugs",
    "contestant_pairs": "Pairs of contestants' accepted programs",
}


def main() -> None:
    args = _parser().parse_args()
    work = args.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    chosen = []
    for kind, trial in _trials(args, work):
        if re.search(args.only, f"{kind}:{trial.name}"):
            chosen.append((kind, trial))
    counts: dict[str, Counter[Result]] = defaultdict(Counter)
    with ThreadPoolExecutor(args.jobs) as pool, (work / args.log).open("w") as log:
        results = pool.map(lambda job: search(args.popzero, job[1], args.seed), chosen)
        for (kind, trial), (result, document) in zip(chosen, results, strict=True):
            counts[kind][result] += 1
            entry = {"kind": kind, "name": trial.name, "result": result, **document}
            print(json.dumps(entry), file=log, flush=True)
    print(f"| On | Trials | {' | '.join(result.capitalize() for result in Result)} |")
    print("|---" * (len(Result) + 2) + "|")
    for kind in filter(counts.__contains__, TITLES):
        total = counts[kind].total()
        cells = [
            f"{counts[kind][result]} ({counts[kind][result] / total:.0%})" for result in Result
        ]
        print(f"| {TITLES[kind]} | {total} | {' | '.join(cells)} |")


def _trials(args: argparse.Namespace, work: Path) -> list[tuple[str, Trial]]:
    memo = work / "passes.json"
    known = json.loads(memo.read_text()) if memo.exists() else {}

    def passes(folder: Path, solution: str) -> bool:
        key = str(folder / solution)
        if key not in known:
            known[key] = passes_its_samples(POPZERO, folder, solution)
        return bool(known[key])

    found: list[tuple[str, Trial]] = []
    if args.packages:
        found += juries.trials(args.packages, work, passes)
    if args.condefects:
        code, samples = args.condefects
        found += contestants.trials(code / "Code", samples, work, passes)
    memo.write_text(json.dumps(known))
    return found


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks.real_bugs", description=__doc__)
    add = parser.add_argument
    add("work", type=Path, help="a folder for copies, builds and the log; it is used again")
    add("--packages", type=Path, metavar="DIR", help="a folder with Kattis packages below it")
    add(
        "--condefects",
        type=Path,
        nargs=2,
        metavar=("DIR", "SAMPLES"),
        help="a clone of ConDefects, and a folder with AtCoder's samples as CONTEST/TASK/ below it",
    )
    add("--only", default="", metavar="PATTERN", help="the trials whose KIND:NAME matches")
    add("--popzero", type=shlex.split, default=POPZERO, metavar="COMMAND", help="another version")
    add("--log", default="log.jsonl", metavar="NAME", help="the file for each trial's JSON")
    add("--seed", type=int, default=1)
    add("--jobs", type=int, default=2)
    return parser


if __name__ == "__main__":
    main()
