"""A problem of Library Checker, after its generate.py has made in/ and out/."""

import tomllib

from popzero.errors import UserError
from popzero.importers.package import Package
from popzero.importers.parts import paired_cases, warned, with_testlib_program
from popzero.importers.submissions import Submission, with_submissions
from popzero.workspace import values
from popzero.workspace.drafts import Draft, one_line

_REFERENCE = "sol/correct.cpp"


def read(package: Package) -> list[Draft]:
    try:
        info = tomllib.loads(package.text("info.toml"))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"info.toml: not valid TOML: {error}") from None
    generated = [path for path in package.files if path.startswith(("in/", "out/"))]
    if not generated:
        raise UserError("it has no in/ folder; make its cases with Library Checker's generate.py")
    draft = Draft(
        package.name,
        {
            "title": one_line(str(info.get("title", ""))),
            "time_limit": values.within("timelimit", values.seconds, info.get("timelimit")),
        },
        paired_cases(package, generated),
    )
    if "checker.cpp" in package.files:
        draft = with_testlib_program(draft, "checker", package, "checker.cpp")
    else:
        draft = warned(draft, "it has no checker.cpp, so only the stored answers are accepted")
    known = [Submission(_REFERENCE, ("AC",))] if _REFERENCE in package.files else []
    return [with_submissions(draft, package, known)]
