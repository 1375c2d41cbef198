"""What a stress test found, for the screen and as JSON."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from popzero.files import shown
from popzero.model import CaseResult, GeneratorArgs, Solution, Verdict
from popzero.report.failure import explain_case
from popzero.report.run_json import FORMAT, Document
from popzero.report.text import Cell, Screen, Tone, count, duration, printable, size
from popzero.stress.results import Progress, Trial

_INPUT_LINES = 30


def status(progress: Progress) -> str:
    """The words beside the progress bar."""
    if progress.phase == "confirming":
        return "confirming"
    if progress.finding and progress.phase == "shrinking":
        left = count(progress.smallest_bytes, "byte")
        return f"{progress.finding.result.verdict} in run {progress.runs:,}; shrinking: {left}"
    done = f"{count(progress.runs, 'run')}, sizes up to {progress.largest:,}"
    if progress.finding:
        return f"{done}; slowest {duration(progress.finding.result.cpu_s)}"
    return done


def failure(solution: Solution, trial: Trial, kept: Path, screen: Screen) -> list[str]:
    result = replace(trial.result, case=f"an input of {_extent(trial.input)}")
    if result.details:
        result = replace(result, details=replace(result.details, input_path=kept))
    return explain_case(solution.target, result, screen, _INPUT_LINES)


def timings(progress: Progress, screen: Screen) -> list[str]:
    """Each family's slowest input, slowest first."""
    rows = [[Cell(title, "dim") for title in ("family", "seed", "time", "memory")]]
    for timing in sorted(progress.timings.values(), key=lambda timing: -timing.result.cpu_s):
        args, result = timing.args, timing.result
        texts = args.family or "(none)", str(args.seed)
        figures = duration(result.cpu_s), size(result.memory_mib)
        tone: Tone = "bold" if args == progress.args else "plain"
        rows.append([Cell(text, tone) for text in (*texts, *figures)])
    return [*screen.table(rows), ""] if progress.timings else []


def slowest(solution: Solution, progress: Progress, kept: Path, screen: Screen) -> list[str]:
    assert progress.finding and progress.args
    result, limit = progress.finding.result, solution.problem.limits.cpu_s
    checked = "" if result.verdict is Verdict.AC else "; its output was not checked"
    headline = (
        f"{solution.target}: slowest on {generator_call(solution, progress.args)}: "
        f"{duration(result.cpu_s)}, {result.cpu_s / limit:.0%} of the time limit{checked}"
    )
    return [*screen.wrap(headline, "bold"), labelled("input", shown(kept), screen)]


def notes(solution: Solution, progress: Progress, screen: Screen) -> list[str]:
    """What the user should know before trusting the result."""
    return [
        line
        for text in _remarks(solution, progress)
        for line in screen.wrap(text, "warn", indent=2)
    ]


def _remarks(solution: Solution, progress: Progress) -> Iterator[str]:
    if progress.flaky:
        yield (
            "flaky: it does not fail every time on this input; look for randomness, "
            "the order of a set, uninitialised memory, or a time near the limit"
        )
    elif progress.original and not solution.problem.programs.validator:
        path = shown(solution.problem.folder / "validate.py")
        yield f"with a validator ({path}, or --validator FILE) the text itself is shrunk too"
    if progress.cut_short:
        yield "shrinking was cut short, so a smaller input may exist"
    if not progress.reproducible:
        yield (
            "the generator prints a different input each time, so no seed reproduces this; "
            "seed it from its first argument"
        )
    if progress.went_cold:
        yield "a failure in the fork server did not repeat cold, so the search went on without it"
    if progress.too_slow and not progress.found:
        effect = "there is no answer" if progress.timings else "sizes were kept down"
        yield f"{effect}: {progress.too_slow.replace(' failed: ', ' was ')}"


def closing_line(
    solution: Solution, progress: Progress, seed: int, elapsed_s: float, screen: Screen
) -> list[str]:
    work = f"{count(progress.runs, 'run')} in {duration(elapsed_s)}, seed {seed}"
    if not progress.found:
        sizes = "size" if progress.timings else "sizes up to"
        summary = f"no failure at {sizes} {progress.largest:,}; {work}"
        if progress.interrupted:
            return screen.wrap(f"STOPPED: {summary}", "warn")
        return screen.wrap(f"OK: {summary}", "good")
    assert progress.finding and progress.args
    origin = f"found with {generator_call(solution, progress.args)}"
    if progress.original and progress.original.input != progress.finding.input:
        origin += f" and shrunk from {_extent(progress.original.input)}"
    return screen.wrap(f"{'FLAKY' if progress.flaky else 'FAILED'}: {origin}; {work}", "bad")


def labelled(label: str, text: str, screen: Screen) -> str:
    """Never wrapped, so that it can be copied."""
    return screen.paint(f"  {label}: ", "dim") + printable(text)


def generator_call(solution: Solution, args: GeneratorArgs) -> str:
    assert solution.problem.programs.generator
    words = solution.problem.programs.generator.name, str(args.seed), str(args.size), args.family
    return f"`{' '.join(words).strip()}`"


def stress_document(progress: Progress, seed: int, saved: str | None) -> Document:
    trial = progress.finding
    document: Document = {
        "format": FORMAT,
        "found": progress.found,
        "runs": progress.runs,
        "verdict": trial.result.verdict if trial else None,
        "input": _text(trial.input) if trial else None,
        "expected": _text(trial.answer) if trial else None,
        "output": _text(trial.result.output) if trial and trial.failed else None,
        "message": trial.result.message if trial else "",
        "seed": seed,
        "flaky": progress.flaky,
        "saved": saved,
    }
    if trial and progress.args and progress.timings:
        args = progress.args
        document["slowest"] = {
            "family": args.family,
            "size": args.size,
            "seed": args.seed,
            "cpu_s": round(trial.result.cpu_s, 6),
        }
    return document


def compile_error_document(result: CaseResult, seed: int) -> Document:
    failed = {"found": True, "verdict": result.verdict, "message": result.message}
    return stress_document(Progress(), seed, None) | failed


def _extent(input: bytes) -> str:
    lines = count(len(input.splitlines()), "line")
    return f"{lines}, {count(len(input), 'byte')}"


def _text(content: bytes | None) -> str | None:
    return None if content is None else content.decode(errors="backslashreplace")
