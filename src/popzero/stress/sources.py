"""Where the inputs of a stress test come from: a generator, a spec, or a guessed spec."""

from collections.abc import Sequence

from popzero.core import files
from popzero.core.errors import UserError
from popzero.core.model import GeneratorArgs, Limits, Problem
from popzero.judge import testdata
from popzero.judge.problem_spec import checked_spec, guesses_for, why_no_guess
from popzero.judge.worker import Worker
from popzero.spec import shapes
from popzero.spec.generate import generate
from popzero.spec.grammar import Spec
from popzero.spec.guess import Guess
from popzero.spec.parse import parse_spec
from popzero.spec.read import Strictness, misfit_of
from popzero.spec.sizes import full_size
from popzero.stress import sizes

_STRICT_ROUNDS = 80  # before a guess is first loosened
_WIDE_ONE_IN = 4


class InputSource:
    """The problem's generator. Each subclass is another source."""

    spec: Spec | None = None  # set if the inputs come from a spec
    guesses: Sequence[Guess] = ()  # the first is in use
    warning = ""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    @property
    def name(self) -> str:
        assert self._problem.programs.generator
        return f"generator {files.shown(self._problem.programs.generator)}"

    @property
    def may_be_wrong(self) -> bool:
        """Whether an input may be one that the problem does not allow."""
        return bool(self.spec and self.spec.has_guesses)

    def generate(self, args: GeneratorArgs, worker: Worker, limits: Limits) -> bytes:
        return testdata.generate(self._problem, args, worker, limits)

    def needed_for(self, args: GeneratorArgs, input: bytes) -> str:
        """What the input has and no sample does, if anything."""
        return ""

    def call(self, args: GeneratorArgs) -> str:
        """How a message names the input of these arguments."""
        assert self._problem.programs.generator
        words = args.words(self._problem.generation.words)
        return f"`{' '.join([self._problem.programs.generator.name, *words])}`"

    def largest_size(self, asked: int | None, is_slowest: bool) -> int:
        return sizes.full_size(self._problem, asked)

    def family_of_round(self, index: int, args: GeneratorArgs) -> str:
        return ""

    def families(self) -> list[str]:
        """The families that --slowest tries."""
        return [*dict.fromkeys([*(args.family for args in self._problem.generation.cases), ""])]

    def spec_of(self, args: GeneratorArgs) -> Spec | None:
        """The spec by which the input of these arguments can be shrunk."""
        return parse_spec(self._problem.generation.spec) if self._problem.generation.spec else None


class SpecSource(InputSource):
    """Inputs from a spec. Its families are the spec's shapes."""

    spec: Spec

    def __init__(self, problem: Problem, spec: Spec, warning: str = "") -> None:
        super().__init__(problem)
        self.spec, self.warning, self._shapes = spec, warning, shapes.shapes_of(spec)

    @property
    def name(self) -> str:
        return "the spec"

    def generate(self, args: GeneratorArgs, worker: Worker, limits: Limits) -> bytes:
        return generate(self.spec, args.seed, args.size, args.family)

    def call(self, args: GeneratorArgs) -> str:
        if args.family in shapes.SHAPES:
            return f"the shape {args.family} ({shapes.SHAPES[args.family]})"
        return f"{self.name} at size {args.size:,}"

    @property
    def size_limit(self) -> int:
        return full_size(self.spec)

    def largest_size(self, asked: int | None, is_slowest: bool) -> int:
        limit = self.size_limit
        if is_slowest:
            return min(asked or limit, limit)
        # Wide values grow with the size, even when the counts are at their limit.
        return min(asked or sizes.DEFAULT_MAX_SIZE, max(limit, sizes.SMALL))

    def family_of_round(self, index: int, args: GeneratorArgs) -> str:
        if args.size > sizes.SMALL and args.seed % 2:
            return self._shapes[args.seed // 2 % len(self._shapes)].replace("many_tests", "random")
        return shapes.SMALL_VALUES if args.seed // 2 % _WIDE_ONE_IN else shapes.WIDE_VALUES

    def families(self) -> list[str]:
        return self._shapes

    def spec_of(self, args: GeneratorArgs) -> Spec:
        return self.spec


class GuessSource(SpecSource):
    """Inputs from a guessed spec. Later rounds may ignore one uncertain pattern of the samples.

    The family of such a round is `shape/N`, where N is the index of the loosened spec.
    """

    def __init__(self, problem: Problem, guesses: Sequence[Guess]) -> None:
        super().__init__(problem, parse_spec(guesses[0].spec))
        self.guesses = guesses

    @property
    def name(self) -> str:
        return "the guessed spec"

    @property
    def may_be_wrong(self) -> bool:
        return True

    @property
    def size_limit(self) -> int:
        specs = (self.spec, *(parse_spec(one.spec) for one in self.guesses[0].loosened))
        return max(map(full_size, specs))

    def use(self, guess: Guess) -> None:
        self.guesses = [guess, *(other for other in self.guesses if other != guess)]
        self.spec = parse_spec(guess.spec)
        self._shapes = shapes.shapes_of(self.spec)

    def generate(self, args: GeneratorArgs, worker: Worker, limits: Limits) -> bytes:
        return generate(self.spec_of(args), args.seed, args.size, args.family.partition("/")[0])

    def family_of_round(self, index: int, args: GeneratorArgs) -> str:
        shape, loosened = super().family_of_round(index, args), self.guesses[0].loosened
        if index < _STRICT_ROUNDS or not loosened or not index % 3:
            return shape
        return f"{shape}/{sizes.seeded_number('loosened', args.seed) % len(loosened)}"

    def spec_of(self, args: GeneratorArgs) -> Spec:
        index = args.family.partition("/")[2]
        return parse_spec(self.guesses[0].loosened[int(index)].spec) if index else self.spec

    def needed_for(self, args: GeneratorArgs, input: bytes) -> str:
        index = args.family.partition("/")[2]
        is_loose = index and misfit_of(self.spec, input, Strictness.ALL)
        return self.guesses[0].loosened[int(index)].needs if is_loose else ""


def input_source(problem: Problem, is_slowest: bool) -> InputSource:
    if problem.programs.generator:
        return InputSource(problem)
    if problem.generation.spec:
        source = SpecSource(problem, *checked_spec(problem))
        # A guess that was saved without changes is still treated as a guess.
        guesses = guesses_for(problem) if source.spec.has_guesses else []
        if same := [guess for guess in guesses if guess.spec == problem.generation.spec]:
            source = GuessSource(problem, same)
    elif guesses := guesses_for(problem):
        source = GuessSource(problem, guesses)
    else:
        raise UserError(f"{why_no_guess(problem)}, or name a generator with --generator FILE")
    if is_slowest and (source.guesses or source.spec.has_guessed_limits):
        raise UserError(
            "--slowest needs the problem's real limits, and samples do not show them; "
            "type them in this spec, and remove each ? that follows a range:\n"
            f"  --spec '{source.spec.text}'"
        )
    return source
