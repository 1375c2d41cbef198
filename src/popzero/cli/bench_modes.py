"""What `bench` does after its survey: races, or growth. Each table is shown when it is ready."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from popzero.bench import meet
from popzero.bench.history import Change, change_in, past_version
from popzero.bench.race import Race
from popzero.bench.scale import Scaling, measure_growth
from popzero.bench.startup import Startup, measure_startups
from popzero.bench.survey import disqualification, survey
from popzero.cli import console
from popzero.errors import UserError
from popzero.judge.scheduler import Scheduler
from popzero.model import CaseResult, Solution, SolutionResult, Verdict, by_problem
from popzero.report.bench import (
    change_note,
    race_section,
    races_document,
    scaling_document,
    scaling_section,
)
from popzero.report.run_json import Document
from popzero.report.text import Cell, Section, as_lines

_THRESHOLD_PERCENT = 10
_SCALE_BUDGET_S = 30


@dataclass
class Findings:
    races: list[Race] = field(default_factory=list)
    scalings: list[Scaling] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    document: Document = field(default_factory=dict)
    has_slowdown: bool = False

    def with_failures(self, surveyed: SolutionResult) -> tuple[CaseResult, ...]:
        """A solution's results in the survey, updated with the runs that failed afterwards."""
        later = [(one.solution, one.result) for race in self.races for one in race.timings]
        for growth in (growth for scaling in self.scalings for growth in scaling.growths):
            if growth.stop and growth.is_wrong:
                later.append((growth.solution, growth.stop[1]))
        cases = {result.case: result for result in surveyed.cases}
        for solution, result in later:
            if solution == surveyed.solution and result.verdict not in (
                Verdict.AC,
                Verdict.SKIPPED,
            ):
                cases[result.case] = result
        return tuple(cases.values())


def race_variants(
    results: Sequence[SolutionResult],
    scheduler: Scheduler,
    live: console.Live,
    args: argparse.Namespace,
) -> Findings:
    fields = (
        _with_their_pasts(results, scheduler, live, args) if args.against else by_problem(results)
    )
    heats = meet.plan(fields, every_case=bool(args.case))
    findings, changes = Findings(), list[Change]()
    startups: dict[Solution, Startup] = {}
    races = meet.run_heats(heats, scheduler.worker, args.budget, live.progress)
    for heat, race in zip(heats, races, strict=True):
        startups |= measure_startups((one.solution for one in race.ranked), scheduler.worker)
        section = race_section(race, startups)
        if args.against:
            percent = _THRESHOLD_PERCENT if args.threshold is None else args.threshold
            changes.append(change_in(race, heat.entrants[0].solution, percent / 100))
            section = replace(
                section, notes=[*section.notes, change_note(changes[-1], args.against)]
            )
        findings.races.append(race)
        _show(section, findings, live, args)
    if len(fields) == 1 and len(heats) < (total := len(fields[0][0].cases)) and not args.json:
        note = (
            f"{len(heats)} of {total} cases, picked to tell the variants apart; --case picks others"
        )
        console.show(console.screen().wrap(note, "dim"))
    findings.document = races_document(findings.races, startups, changes)
    findings.has_slowdown = any(change.is_slowdown for change in changes)
    return findings


def scale_variants(
    results: Sequence[SolutionResult],
    scheduler: Scheduler,
    live: console.Live,
    args: argparse.Namespace,
) -> Findings:
    fields = [
        field for field in by_problem(results) if field[0].solution.problem.programs.generator
    ]
    if not fields:
        raise UserError("--scale needs a generator: add generate.py, or give --generator FILE")
    findings, budget_s = Findings(), (args.budget or _SCALE_BUDGET_S) / len(fields)
    for entrants in fields:
        problem = entrants[0].solution.problem
        largest = max(reversed(problem.generated), key=lambda args: args.size, default=None)
        family = args.family or (largest.family if largest else "")
        top = args.max_size or (largest.size if largest else None)
        correct = [one.solution for one in entrants if not disqualification(one)]
        growths = measure_growth(correct, family, top, scheduler.worker, budget_s, live.progress)
        reached = max((size for growth in growths for size, _ in growth.points), default=1)
        findings.scalings.append(Scaling(problem, family, (*growths,), args.predict or 4 * reached))
        section = scaling_section(findings.scalings[-1])
        wrong = [one.solution.name for one in entrants if disqualification(one)]
        left_out = [Cell(f"{name}: left out, because it is wrong", "dim") for name in wrong]
        _show(replace(section, notes=[*section.notes, *left_out]), findings, live, args)
    findings.document = scaling_document(findings.scalings)
    return findings


def _with_their_pasts(
    results: Sequence[SolutionResult],
    scheduler: Scheduler,
    live: console.Live,
    args: argparse.Namespace,
) -> list[list[SolutionResult]]:
    """A field of two for each solution that has changed: as it was, and as it is."""
    fields = []
    for result in results:
        past = past_version(result.solution, args.against, scheduler.worker)
        if isinstance(past, Solution):
            fields.append([*survey([past], scheduler, live.progress), result])
        elif not args.json:
            live.clear()
            console.say(f"{result.solution.target} {past}")
    return fields


def _show(
    section: Section, findings: Findings, live: console.Live, args: argparse.Namespace
) -> None:
    findings.sections.append(section)
    if not args.json:
        live.clear()
        console.show([*as_lines(section, console.screen()), ""])
