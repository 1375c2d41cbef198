"""Explaining what was not expected: what went in, what differed, and what the program said."""

import re
from collections.abc import Sequence

from popzero.files import shown
from popzero.model import CaseResult, Excerpt, FailureDetails, SolutionResult, Verdict
from popzero.report.text import Screen, Tone, clip, printable, width_of
from popzero.report.verdict_table import MOST_NAMED, Rerun

HEAD_LINES = 8
_MOST_SHOWN = 5
STDERR_LINES = 12
_COMPILER_LINES = 14
_TRANSCRIPT_LINES = 12
_LONG_LINES = 40  # for an output that is itself the result
_MARGIN = "    "
_TONES: dict[Verdict, Tone] = {Verdict.AC: "good", Verdict.UNCHECKED: "warn"}
_SPEAKERS = {"solution": b"solution   > ", "interactor": b"interactor < "}
_TURN_LINES = 3
_GCC_NOTE = re.compile(rb"\S.*: note: |In file included|\s+from \S+:\d+|\S+: In ")


def unexpected(results: Sequence[SolutionResult], rerun: Rerun, screen: Screen) -> list[str]:
    lines: list[str] = []
    told: set[str] = set()  # a broken checker or generator is every variant's JE: say it once
    for result in results:
        if result.verdict is Verdict.JE:
            message = _worst_cases(result)[0].message
            if message in told:
                continue
            told.add(message)
        if not result.ok:
            lines += [*explain_solution(result, rerun, screen), ""]
    return lines


def explain_solution(result: SolutionResult, rerun: Rerun, screen: Screen) -> list[str]:
    solution = result.solution
    if not result.unexpected:
        return screen.wrap(f"{solution.target}: {unmet_expectation(result)}", "bad")
    detailed = _worst_cases(result)[: _MOST_SHOWN if result.verdict is Verdict.UNCHECKED else 1]
    lines = [line for case in detailed for line in explain_case(solution.target, case, screen)]
    others = [case for case in result.unexpected if case not in detailed]
    if others and result.verdict is not Verdict.CE:
        names = ", ".join(f"{case.case} ({case.verdict})" for case in others[:MOST_NAMED])
        rest = f" and {len(others) - MOST_NAMED} more" if len(others) > MOST_NAMED else ""
        lines += screen.wrap(f"also: {names}{rest}", "dim", indent=2)
    for note in solution.problem.notes if result.verdict in (Verdict.WA, Verdict.RE) else ():
        lines += screen.wrap(f"hint: {note}", "warn", indent=2)
    return [*lines, screen.labelled("rerun", rerun(solution, detailed[0].case))]


def unmet_expectation(result: SolutionResult) -> str:
    solution = result.solution
    if not result.cases:
        return f"UNCHECKED: there are no cases in {shown(solution.problem.folder)}"
    settings = shown(solution.problem.folder / "problem.toml")
    return (
        f"expected {' or '.join(solution.expected)}, but it passed every case; "
        f"add a case that it fails, or change [expect] in {settings}"
    )


def accepted_runs(results: Sequence[SolutionResult], screen: Screen) -> list[str]:
    """What the first few accepted runs printed, when that was kept for `--debug`."""
    kept = [
        (result.solution.target, case)
        for result in results
        for case in result.cases
        if case.verdict is Verdict.AC and case.details
    ]
    return [line for run in kept[:_MOST_SHOWN] for line in (*explain_case(*run, screen), "")]


def _worst_cases(result: SolutionResult) -> list[CaseResult]:
    return [case for case in result.unexpected if case.verdict is result.verdict]


def explain_case(
    label: str, result: CaseResult, screen: Screen, input_lines: int = HEAD_LINES
) -> list[str]:
    where = "" if result.verdict is Verdict.CE else f" on {result.case}"
    where += " (cached)" if result.is_reused else ""
    lines = screen.wrap(f"{label}: {result.verdict}{where}", _TONES.get(result.verdict, "bad"))
    lines += screen.wrap(result.message, indent=2)
    if result.details and result.verdict is Verdict.CE:
        lines += _compiler(result.details.stderr, screen)
    elif result.details:
        lines += _details(result, result.details, screen, input_lines)
    if result.advice:
        lines += screen.wrap(f"hint: {result.advice}", "warn", indent=2)
    return lines


def block(title: str, content: bytes, screen: Screen, most: int = HEAD_LINES) -> list[str]:
    """A title, and the first lines of some text."""
    lines = content.splitlines()
    if not lines:
        return screen.wrap(f"{title}: nothing", "dim", indent=2)
    more = [_MARGIN + screen.paint("...", "dim")] if len(lines) > most else []
    return screen.wrap(f"{title}:", "dim", indent=2) + _quoted(lines[:most], screen) + more


def _details(
    result: CaseResult, details: FailureDetails, screen: Screen, input_lines: int
) -> list[str]:
    verdict = result.verdict
    source = f" ({shown(details.input_path)})" if details.input_path else ""
    lines = block(f"input{source}", details.input, screen, input_lines)
    if details.difference:
        lines += _excerpt("expected", details.difference.expected, screen)
        lines += _excerpt("output", details.difference.found, screen)
    elif result.output is None:
        lines += _transcript(details.transcript, screen)
    elif verdict in (Verdict.AC, Verdict.UNCHECKED):
        lines += block("output", result.output, screen, _LONG_LINES)
    else:
        if details.answer is not None and verdict in (Verdict.WA, Verdict.JE):
            lines += block("expected", details.answer, screen)
        if result.output or verdict is Verdict.WA:
            lines += block("output", result.output, screen)
    if details.stderr.strip():
        lines += screen.wrap("end of stderr:", "dim", indent=2)
        for line in _stderr_lines(details.stderr)[-STDERR_LINES:]:
            lines += _folded(line, screen)
    return lines


def _compiler(message: bytes, screen: Screen) -> list[str]:
    lines = [part for line in _compiler_lines(message) for part in _folded(line, screen)]
    more = [_MARGIN + screen.paint("...", "dim")] if len(lines) > _COMPILER_LINES else []
    return screen.wrap("compiler:", "dim", indent=2) + lines[:_COMPILER_LINES] + more


def _transcript(turns: Sequence[tuple[str, bytes]], screen: Screen) -> list[str]:
    if not (lines := _transcript_lines(turns)):
        return screen.wrap("transcript: neither side wrote anything", "dim", indent=2)
    title = "transcript:" if len(lines) <= _TRANSCRIPT_LINES else "end of the transcript:"
    return screen.wrap(title, "dim", indent=2) + _quoted(lines[-_TRANSCRIPT_LINES:], screen)


def _excerpt(title: str, excerpt: Excerpt, screen: Screen) -> list[str]:
    digits = len(str(excerpt.line + 1))
    room = max(screen.width - len(_MARGIN) - digits - 3, 12)

    def numbered(number: int | str, text: str) -> str:
        return _MARGIN + screen.paint(f"{number:>{digits}} | ", "dim") + text

    def context(first: int, lines: Sequence[bytes]) -> list[str]:
        texts = (clip(printable(line.removesuffix(b"\r")), room) for line in lines)
        return [numbered(number, text) for number, text in enumerate(texts, first)]

    token = clip(printable(excerpt.token), room // 2)
    after = printable(excerpt.after.removesuffix(b"\r"))
    lead = room - width_of(token) - min(width_of(after), room // 4)
    before = clip(printable(excerpt.before)[::-1], lead)[::-1]
    after = clip(after, room - width_of(before + token))
    return [
        *screen.wrap(f"{title}:", "dim", indent=2),
        *context(excerpt.line - len(excerpt.above), excerpt.above),
        numbered(excerpt.line, before + screen.paint(token, "mark") + after),
        numbered("", " " * width_of(before) + screen.paint("^" * max(width_of(token), 1), "bad")),
        *context(excerpt.line + 1, excerpt.below),
    ]


def _quoted(lines: Sequence[bytes], screen: Screen) -> list[str]:
    room = screen.width - len(_MARGIN)
    return [_MARGIN + clip(printable(line.expandtabs(4)), room) for line in lines]


def _folded(line: bytes, screen: Screen) -> list[str]:
    # The end of a traceback's line holds the line number, so it is folded rather than cut.
    room = max(screen.width - len(_MARGIN), 1)
    text = clip(printable(line.expandtabs(4)), 3 * room)
    return [_MARGIN + text[start : start + room] for start in range(0, len(text), room)]


def _compiler_lines(message: bytes) -> list[bytes]:
    """Without GCC's notes and what they quote: one wrong operator gets hundreds of them."""
    kept, in_a_note = [], False
    for line in message.splitlines():
        if _GCC_NOTE.match(line) or not line[:1].isspace():
            in_a_note = bool(_GCC_NOTE.match(line))
        if not in_a_note:
            kept.append(line)
    return kept


def _stderr_lines(stderr: bytes) -> list[bytes]:
    """Without a recursion's repeated frames, or the memory map after a sanitizer's summary."""
    if b"Sanitizer" in stderr:
        frames = re.findall(rb"(?m)^    #\d+ .*", stderr.partition(b"\n\n")[0])
        return frames[:4] + re.findall(rb"(?m)^SUMMARY: .*", stderr) or stderr.splitlines()
    return re.sub(rb"(?m)^(  File .*\n(?:    .*\n)*)\1+", rb"\1", stderr).splitlines()


def _transcript_lines(turns: Sequence[tuple[str, bytes]]) -> list[bytes]:
    """Only the start of a long turn: a rejected solution may print on until it is killed."""
    lines = []
    for speaker, data in turns:
        said = data.splitlines()
        lines += [_SPEAKERS[speaker] + line for line in said[:_TURN_LINES]]
        lines += [_SPEAKERS[speaker] + b"..."] * (len(said) > _TURN_LINES)
    return lines
