"""One line of help for the mistakes that most often cost a competitor a submission."""

import re

from popzero.files import shown
from popzero.languages.program import Program
from popzero.model import PROGRAM_NAMES, FailureDetails, Problem, Verdict
from popzero.process.runner import RunResult

CLOSE_TO_A_LIMIT = 0.8

# An empty string where a number should be is what sys.stdin.readline gives at the end of input.
_PAST_THE_END = (
    rb"(?m)^EOFError|^StopIteration|invalid literal for int\(\) with base 10: b?''"
    rb"|could not convert string to float: b?''"
    rb"|not enough values to unpack \(expected \d+, got 0\)"
)


def advise(
    verdict: Verdict,
    run: RunResult,
    problem: Problem,
    program: Program,
    details: FailureDetails | None,
) -> str:
    if verdict is Verdict.AC or details is None:
        return _margin(run, problem)
    if any(program.path.stem in names for names in PROGRAM_NAMES.values()):
        return f"if this is not a solution, it belongs in {shown(problem.folder)}"
    if b"RecursionError" in details.stderr:
        return "Python stops at a depth of 1,000: call sys.setrecursionlimit, or use a stack"
    if verdict is Verdict.RE:
        return _after_a_crash(details.stderr, run, problem, program)
    if verdict is Verdict.TLE and problem.has_default_time:
        return "this limit is only the default: set the judge's with time_limit or --time-limit"
    return ""


def _after_a_crash(stderr: bytes, run: RunResult, problem: Problem, program: Program) -> str:
    if re.search(_PAST_THE_END, stderr):
        if problem.input_file:
            return f"stdin is empty in this problem: read from {problem.input_file}"
        return "it read past the end of the input: check how many lines and tokens it expects"
    if b"FileNotFoundError" in stderr and not problem.input_file:
        return 'it runs in an empty folder; if the problem names a file, set input_file = "NAME"'
    if b"ModuleNotFoundError" in stderr:
        return 'for modules of your own, set libraries = ["FOLDER"] under [tool.popzero]'
    if b"OUTPUT_PATH" in stderr:
        return "only HackerRank sets OUTPUT_PATH: export OUTPUT_PATH=/dev/stdout, or just print"
    if run.status < 0 and program.language.debug and not program.is_debug:
        return "`run --debug` builds it with checks that find the line"
    return ""


def _margin(run: RunResult, problem: Problem) -> str:
    time = run.cpu_s / problem.limits.cpu_s
    memory = run.memory_mib / problem.limits.memory_mib
    share, limit = max((time, "time"), (memory, "memory"))
    if share <= CLOSE_TO_A_LIMIT:
        return ""
    return f"it used {share:.0%} of the {limit} limit, and may not pass on another machine"
