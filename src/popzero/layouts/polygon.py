"""A Polygon package: problem.xml, tests/01 and tests/01.a, and testlib programs."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from popzero.errors import UserError
from popzero.layouts.description import Description, Pair, one_line
from popzero.layouts.package import MOST_FILES, Package
from popzero.layouts.parts import PackageSolution, listed, with_submissions, with_testlib_program

_LARGEST_XML_KIB = 4096
_VERDICTS = {
    "main": ("AC",),
    "accepted": ("AC",),
    "wrong-answer": ("WA",),
    "presentation-error": ("WA",),
    "time-limit-exceeded": ("TLE",),
    "memory-limit-exceeded": ("MLE",),
    "time-limit-exceeded-or-accepted": ("AC", "TLE"),
    "time-limit-exceeded-or-memory-limit-exceeded": ("TLE", "MLE"),
    "rejected": ("WA", "TLE", "RE", "MLE", "OLE"),
}


def read(package: Package) -> list[Description]:
    if package.files["problem.xml"].stat().st_size > _LARGEST_XML_KIB << 10:
        raise UserError(f"problem.xml: it is larger than the limit of {_LARGEST_XML_KIB:,} KiB")
    try:
        xml = ElementTree.parse(package.files["problem.xml"]).getroot()
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise UserError(f"problem.xml: not valid XML: {error}") from None
    testsets = xml.findall("judging/testset")
    if not testsets:
        raise UserError("problem.xml has no <testset>; is it from Polygon?")
    if _attribute(xml, "judging", "run-count") not in ("", "1"):
        raise UserError("it is multi-pass (run-count), which popzero cannot judge")
    testset = next((one for one in testsets if one.get("name") == "tests"), testsets[0])
    cases, missing = _cases(package, testset)
    problem = Description(
        xml.get("short-name") or package.name,
        _settings(xml, testset),
        cases,
        warnings=tuple(_warnings(xml, testset, missing)),
    )
    for role in ("checker", "interactor"):
        if xml.find(f"assets/{role}") is not None:
            source = _attribute(xml, f"assets/{role}/source", "path")
            problem = with_testlib_program(problem, role, package, source)
    if "checker" not in problem.settings and "interactor" not in problem.settings:
        problem = problem.warned("it names no checker, so only the stored answers are accepted")
    solutions = xml.findall("assets/solutions/solution")
    submissions = [
        PackageSolution(_attribute(one, "source", "path"), _VERDICTS.get(one.get("tag", ""), ()))
        for one in sorted(solutions, key=lambda one: one.get("tag") != "main")
    ]
    return [with_submissions(problem, package, submissions)]


def _settings(xml: Element, testset: Element) -> dict[str, object]:
    english = _attribute(xml, "names/name[@language='english']", "value")
    settings: dict[str, object] = {
        "title": one_line(english or _attribute(xml, "names/name", "value")),
        "time_limit": _number(testset, "time-limit") / 1000,
        "memory_limit": _number(testset, "memory-limit") / 2**20,
    }
    for side, stream in (("input", "stdin"), ("output", "stdout")):
        if (name := _attribute(xml, "judging", f"{side}-file")) != stream:
            settings[f"{side}_file"] = name
    return settings


def _cases(package: Package, testset: Element) -> tuple[dict[str, Pair], list[str]]:
    """The cases that are there, and the names of those that are not."""
    inputs, answers = (_pattern(testset, f"{side}-path-pattern") for side in ("input", "answer"))
    stated = testset.findtext("test-count") and _number(testset, "test-count")
    count = stated or len(testset.findall("tests/test"))
    if not count:
        count = sum(inputs % number in package.files for number in range(1, len(package.files)))
    cases, missing = {}, []
    for number in range(1, min(count, MOST_FILES) + 1):
        if input := package.files.get(inputs % number):
            cases[f"{number:02}"] = Pair(input, package.files.get(answers % number))
        else:
            missing.append(inputs % number)
    if not cases:
        raise UserError(f"it has no {inputs % 1}; download the full package, with generated tests")
    return cases, missing


def _warnings(xml: Element, testset: Element, missing: list[str]) -> Iterator[str]:
    if missing:
        yield f"tests not in the package, and so not judged: {listed(missing)}; get the full one"
    if testset.find("tests/test[@points]") is not None:
        yield "scoring is not honoured: points are ignored, and each case is right or wrong"
    if others := [one for one in xml.findall("judging/testset") if one is not testset]:
        yield f"test sets left out: {listed(one.get('name', '') for one in others)}"


def _attribute(parent: Element, path: str, name: str) -> str:
    element = parent.find(path)
    return "" if element is None else element.get(name, "")


def _number(testset: Element, tag: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}", text := testset.findtext(tag, "").strip()):
        raise UserError(f"problem.xml: <{tag}> should be a whole number, not {text!r}")
    return int(text)


def _pattern(testset: Element, tag: str) -> str:
    if not re.fullmatch(r"[^%]*%0?[0-9]?d[^%]*", text := testset.findtext(tag, "").strip()):
        raise UserError(f"problem.xml: <{tag}> should be like tests/%02d, not {text!r}")
    return text
