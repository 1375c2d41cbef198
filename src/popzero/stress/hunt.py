"""The whole of a stress test: search, confirm cold, shrink, and confirm again."""

from collections.abc import Callable

from popzero.errors import ProgramOverLimit
from popzero.model import GeneratorArgs
from popzero.stress.confirm import repeat
from popzero.stress.crew import Crew
from popzero.stress.reduction import Reduction
from popzero.stress.results import Fault, Plan, Progress, Trial
from popzero.stress.search import Ending, Search, patient, play
from popzero.stress.trial import Subject, symptom

SHRINKING_S = 30.0


def hunt(
    subject: Subject, plan: Plan, crew: Crew, progress: Progress, tell: Callable[[], None]
) -> None:
    """Fills in `progress`, and calls `tell` as it does. Raises JudgeError for the jury's faults."""
    search, subject = Search(subject, plan, crew, progress, tell), patient(subject)
    while failure := search.next_failure():
        args, ending = failure
        progress.phase, progress.args = "confirming", args
        tell()
        if _is_real(subject, args, ending, crew, progress):
            break
        crew.go_cold()
        search.take_back()
        progress.phase, progress.args, progress.went_cold = "searching", None, True
    if progress.phase == "shrinking":
        assert progress.finding and progress.args
        reduction = Reduction(search.subject_at(args.size), progress.finding, crew, progress, tell)
        progress.cut_short = True
        try:
            progress.cut_short = not reduction.run(args, max(SHRINKING_S, plan.budget_s or 0))
        except KeyboardInterrupt:  # what it has reached is worth one more run
            progress.interrupted = True
        _settle_on(reduction.trail, subject, crew, progress)


def _is_real(
    subject: Subject, args: GeneratorArgs, ending: Ending, crew: Crew, progress: Progress
) -> bool:
    """False if the fork server is to blame. Records a failure, and raises a fault."""
    if not isinstance(ending, Trial):
        again = _replay(subject, args, ending, crew) if crew.is_warm else ending
        if isinstance(again, Trial):
            return False
        raise again
    cold = repeat(subject, ending, crew.referee)
    if not cold.failure and crew.is_warm and repeat(subject, ending, crew.scouts.worker).steady:
        return False  # it depends on the hash seed, say, or on a thread's default stack
    progress.original = progress.finding = cold.failure or ending
    progress.smallest_bytes = len(ending.input)
    progress.flaky = not cold.steady
    progress.reproducible = _regenerates(subject, args, ending.input, crew)
    if cold.failure:
        progress.phase = "shrinking"
    return True


def _replay(
    subject: Subject, args: GeneratorArgs, error: Fault | ProgramOverLimit, crew: Crew
) -> Ending:
    if isinstance(error, ProgramOverLimit) or error.input is None:
        return play(subject, args, crew.referee)
    return subject.examine(error.input, crew.referee)  # the generator may not print it twice


def _regenerates(subject: Subject, args: GeneratorArgs, input: bytes, crew: Crew) -> bool:
    try:
        # A tiny input may come out the same by chance.
        return all(subject.generate(args, crew.referee) == input for _ in range(2))
    except (Fault, ProgramOverLimit):
        return False


def _settle_on(trail: list[Trial], subject: Subject, crew: Crew, progress: Progress) -> None:
    """Take the smallest input that fails cold too."""
    progress.phase = "confirming"
    for suspect in reversed(trail):
        try:
            cold = repeat(subject, suspect, crew.referee)
        except (Fault, ProgramOverLimit):
            continue
        if cold.failure and symptom(cold.failure.result) == symptom(suspect.result):
            progress.finding = cold.failure
            progress.flaky |= not cold.steady
            return
