"""`oj`, from online-judge-tools-ng, with no update check and a limit on hack rounds."""

import itertools
import sys
from typing import Any

from onlinejudge_command import main, update_checking
from onlinejudge_command.subcommand import generate_input

HACK_ROUNDS = int(sys.argv.pop(1).removeprefix("--rounds=")) if "--rounds=" in sys.argv[1] else 200
rounds = itertools.count()
try_hack_once = generate_input.try_hack_once


def try_hack_or_stop(*arguments: Any, **options: Any) -> Any:
    return try_hack_once(*arguments, **options) if next(rounds) < HACK_ROUNDS else sys.exit(0)


generate_input.try_hack_once = try_hack_or_stop
update_checking.run = lambda: True
main.main()
