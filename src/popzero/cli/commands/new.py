"""Start a problem: a solution file from your template, and a folder for its cases.

Outside a workspace it follows the layout of the problems around it. Name your template in
~/.config/popzero/config.toml: template = "template.py".

examples:
  popzero new two_sum
  popzero new a b c d
  popzero new a --language cpp          add a second language to a
  popzero new a --generator --brute     start what `stress` needs
  popzero new weird_algorithm --language cpp --url https://cses.fi/problemset/task/1068
"""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from popzero.cli import console
from popzero.cli.announce import announce
from popzero.cli.context import Context
from popzero.cli.options import Shared, flag, option, positional
from popzero.core.errors import UserError
from popzero.core.files import shown
from popzero.edit.home import find_home
from popzero.edit.new_problem import new_problem
from popzero.edit.skeleton import ROLES, write_skeleton
from popzero.problems.config import values
from popzero.problems.config.template import find_template
from popzero.problems.layouts.native import typed_name

_skeleton = partial(flag, group="add a program to a problem that exists")
_ADDRESS = values.matching(r"https?://[^\s\x00-\x1f]+", "an address that starts with https://")


class Options(NamedTuple):
    names: list[str] = positional(
        "NAME", "one or more names, such as two_sum or a b c d", nargs="*"
    )
    url: str | None = option(None, "the problem's page, for `submit`", _ADDRESS)
    language: str | None = Shared.language
    checker: bool = _skeleton("a checker, for a problem with several right answers")
    interactor: bool = _skeleton("an interactor, which plays the judge")
    generator: bool = _skeleton("a generator of random inputs")
    brute: bool = _skeleton("a brute force, which `stress` uses as the reference")


def execute(options: Options, context: Context) -> int:
    if roles := [role for role in ROLES if getattr(options, role)]:
        return _write_skeletons(roles, options, context)
    if not options.names and not options.language:
        raise UserError(f"name the problem, as in `{context.prog} new a`")
    if "leetcode." in (options.url or ""):
        raise UserError("LeetCode asks for a function; popzero judges programs that read stdin")
    home = find_home(context.workspace())
    names = [typed_name(name) for name in options.names]
    template = find_template(home.workspace, options.language)
    if options.url and len(names) > 1:
        raise UserError("--url is one problem's page; give one name with it")
    if not names:  # a second language for the problem that was saved last
        names = [home.name_of(context.resolver().any_solution(None).path)]
    elif options.language and not options.url:
        names = [home.meant_by(name) for name in names]
    for name in names:
        written = new_problem(home, name, options.url, template)
        if isinstance(written, Path):
            console.say(f"{name}: kept its cases, and added {shown(written)}")
        else:
            announce(written)
    if isinstance(written, Path) and (
        home.style == "cph" or any(home.place(name).cases.glob("*.in"))
    ):
        console.say(f"next: write the solution, then `{context.prog} run {names[-1]}`")
    else:
        console.say(f"next: store a case with `{context.prog} add {names[0]}`")
    return 0


def _write_skeletons(roles: list[str], options: Options, context: Context) -> int:
    resolver = context.resolver()
    for name in options.names or [resolver.problem_target(None)]:
        solution = resolver.any_solution(name)
        template = find_template(resolver.workspace, options.language)
        for role in roles:
            console.say(f"wrote {shown(write_skeleton(solution, role, template))}; now edit it")
    return 0
