"""A problem of Library Checker, after its generate.py has made in/ and out/."""

from popzero.config import values
from popzero.config.toml import parse_toml
from popzero.errors import UserError
from popzero.layouts.description import Description, one_line
from popzero.layouts.package import Package
from popzero.layouts.parts import (
    PackageSolution,
    paired_cases,
    with_submissions,
    with_testlib_program,
)

_REFERENCE = "sol/correct.cpp"


def read(package: Package) -> list[Description]:
    info = parse_toml(package.text("info.toml"), "info.toml")
    generated = [path for path in package.files if path.startswith(("in/", "out/"))]
    if not generated:
        raise UserError("it has no in/ folder; make its cases with Library Checker's generate.py")
    problem = Description(
        package.name,
        {
            "title": one_line(str(info.get("title", ""))),
            "time_limit": values.within("timelimit", values.seconds, info.get("timelimit")),
        },
        paired_cases(package, generated),
    )
    if "checker.cpp" in package.files:
        problem = with_testlib_program(problem, "checker", package, "checker.cpp")
    else:
        problem = problem.warned("it has no checker.cpp, so only the stored answers are accepted")
    known = [PackageSolution(_REFERENCE, ("AC",))] if _REFERENCE in package.files else []
    return [with_submissions(problem, package, known)]
