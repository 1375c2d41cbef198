"""Cases and little else: from oj, Kattis's samples, HackerRank, AtCoder, USACO or CSES."""

from pathlib import Path

from popzero.errors import UserError
from popzero.importers.package import Package
from popzero.importers.parts import paired_cases, sources_in, warned, with_testlib_program
from popzero.workspace.drafts import Draft

_ROLES = {
    **dict.fromkeys(("check", "checker"), "checker"),
    **dict.fromkeys(("interact", "interactor"), "interactor"),
}


def read(package: Package) -> list[Draft]:
    # a.out is far more often what the compiler made than the answer to a.in.
    paths = [
        path
        for path in package.files
        if Path(path).name != "a.out" or path.removesuffix("out") + "in" in package.files
    ]
    if not (cases := paired_cases(package, paths)):
        raise UserError("it holds no cases; expected pairs such as 1.in and 1.out, or a package")
    draft = Draft(package.name, cases=cases)
    draft = warned(draft, "it states no limits, so the defaults apply; set time_limit")
    for source in sources_in(package):
        if (role := _ROLES.get(Path(source).stem)) and role not in draft.settings:
            draft = with_testlib_program(draft, role, package, source)
            draft = warned(draft, f"{source} is taken to be the {role}, in testlib's convention")
    return [draft]
