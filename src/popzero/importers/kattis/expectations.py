"""The verdicts that the folders under submissions/, and submissions.yaml, ask for."""

import fnmatch
import re
from dataclasses import dataclass

from popzero.importers.kattis.config import Config, load
from popzero.importers.package import Package
from popzero.importers.parts import listed, warned
from popzero.importers.submissions import Submission, with_submissions
from popzero.workspace.drafts import Draft

# Kattis has no verdict of its own for too much memory or output.
_OURS = {"AC": ("AC",), "WA": ("WA",), "TLE": ("TLE",), "RTE": ("RE", "MLE", "OLE")}
_ANY = "AC WA TLE RTE"
_NOTES = (".md", ".txt", ".yaml")
_HARMLESS_KEYS = {"authors", "model_solution", "use_for_time_limit", "language", "entrypoint"}


@dataclass(frozen=True)
class _Rule:
    permitted: str = _ANY  # every case gets one of these
    required: str = _ANY  # and some case gets one of these


_CURRENT = {
    "accepted": _Rule("AC"),
    "wrong_answer": _Rule("AC WA", "WA"),
    "time_limit_exceeded": _Rule("AC TLE", "TLE"),
    "run_time_error": _Rule("AC RTE", "RTE"),
    "rejected": _Rule(_ANY, "WA TLE RTE"),
    "brute_force": _Rule("AC TLE RTE", "TLE RTE"),
}
_LEGACY = _CURRENT | {
    "time_limit_exceeded": _Rule("AC TLE WA", "TLE"),
    "run_time_error": _Rule(_ANY, "RTE"),
}


def with_expectations(draft: Draft, package: Package, is_legacy: bool) -> Draft:
    stated = load(package, "submissions/submissions.yaml")
    rules = dict(_LEGACY if is_legacy else _CURRENT)
    for pattern in stated.entries:
        rules[pattern] = _overridden(rules.get(pattern, _Rule()), stated.section(pattern))
    submissions, loose = [], []
    for path in _paths(package):
        holding = [rule for pattern, rule in rules.items() if _matches(path, pattern)]
        allowed = _allowed(holding)
        verdicts = tuple(ours for verdict in allowed for ours in _OURS[verdict])
        submissions.append(Submission(f"submissions/{path}", verdicts))
        if any(verdict not in rule.required.split() for rule in holding for verdict in allowed):
            loose.append(path)
    draft = with_submissions(draft, package, submissions)
    if loose:
        warning = "[expect] is looser than the package, as any verdict listed will do, for"
        draft = warned(draft, f"{warning} {listed(loose)}")
    keys = {key for pattern in stated.entries for key in stated.section(pattern).entries}
    if ignored := keys - _HARMLESS_KEYS - {"permitted", "required"}:
        draft = warned(draft, f"rules of submissions.yaml not checked: {listed(sorted(ignored))}")
    return draft


def _paths(package: Package) -> list[str]:
    """Each is FOLDER/NAME, where NAME is a file or a folder."""
    paths = (path.split("/") for path in package.only("submissions").files)
    found = {"/".join(parts[:2]) for parts in paths if len(parts) > 1}
    return sorted(path for path in found if not path.endswith(_NOTES))


def _overridden(rule: _Rule, config: Config) -> _Rule:
    return _Rule(
        " ".join(config.words("permitted")) or rule.permitted,
        " ".join(config.words("required")) or rule.required,
    )


def _matches(path: str, pattern: str) -> bool:
    """A pattern names a submission or its folder, with * and {a,b}."""
    if braces := re.search(r"\{([^{}]*)\}", pattern):
        before, after = pattern[: braces.start()], pattern[braces.end() :]
        return any(_matches(path, before + choice + after) for choice in braces[1].split(","))
    return all(map(fnmatch.fnmatchcase, path.split("/"), pattern.rstrip("/").split("/")))


def _allowed(rules: list[_Rule]) -> list[str]:
    """What [expect] must list: AC only if every case may be accepted."""
    return [
        verdict
        for verdict in _OURS
        if rules
        and all(verdict in rule.permitted.split() for rule in rules)
        and (verdict != "AC" or all("AC" in rule.required.split() for rule in rules))
    ]
