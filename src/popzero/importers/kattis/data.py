"""The cases under data/, and the flags that its groups give to the output validator."""

import statistics
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from popzero.errors import UserError
from popzero.importers.kattis.config import Config, load
from popzero.importers.package import Package
from popzero.workspace.drafts import Pair
from popzero.workspace.pairing import is_role_folder

Flags = tuple[str, ...]  # for the output validator

_JUDGED = ("data/sample/", "data/secret/")
_GROUP_FILES = ("testdata.yaml", "test_group.yaml")
_FLAG_KEYS = ("output_validator_flags", "output_validator_args")


def read_cases(package: Package) -> dict[str, Pair]:
    for path in (path for path in package.files if path.startswith(_JUDGED)):
        if ".files/" in path:
            raise UserError(
                f"{path} is a per-case file for the solution, which popzero cannot give"
            )
        if path.endswith(".ans") and path.removesuffix(".ans") + ".in" not in package.files:
            raise UserError(f"{path} is an answer with no input; get the whole package")
    return {
        _case_name(stem): Pair(package.files[f"{stem}.in"], package.files.get(f"{stem}.ans"))
        for stem in _stems(package)
    }


def read_configs(package: Package) -> dict[str, Config]:
    """The YAML file of each group and case that has one, by its path less the suffix."""
    configs = {
        str(PurePosixPath(path).parent): load(package, path)
        for path in package.files
        if (path.startswith(_JUDGED) or path.count("/") == 1)
        and path.startswith("data/")
        and Path(path).name in _GROUP_FILES
    }
    for stem in _stems(package):
        if f"{stem}.yaml" in package.files and f"{Path(stem).name}.yaml" not in _GROUP_FILES:
            configs[f"{stem}.in"] = load(package, f"{stem}.yaml")
    for config in configs.values():
        if config.words("args"):
            raise UserError(f"{config.place} gives the solution args, which popzero cannot pass")
    return configs


def validator_flags(package: Package, configs: Mapping[str, Config]) -> dict[str, Flags]:
    """The flags by group or case, where they differ from those inherited. "" is the whole.

    The whole gets the flags of most secret cases, since it decides the cases that are added later.
    """
    wanted = {_case_name(stem): _flags_of(stem, configs) for stem in sorted(_stems(package))}
    within: dict[str, set[Flags]] = {}
    for name, words in wanted.items():
        for holder in _holders(name):
            within.setdefault(holder, set()).add(words)
    secret = [words for name, words in wanted.items() if name.startswith("secret/")]
    flags = {"": statistics.mode(secret or wanted.values())}
    for name, words in wanted.items():
        holders = _holders(name)
        if next(flags[holder] for holder in [*holders, ""] if holder in flags) != words:
            agreeing = [holder for holder in holders if len(within[holder]) == 1]
            flags[agreeing[-1] if agreeing else name] = words
    return flags


def _flags_of(stem: str, configs: Mapping[str, Config]) -> Flags:
    """Those that the case's own file states, or else the nearest group's."""
    for place in (f"{stem}.in", *_holders(stem)[1:]):
        for key in _FLAG_KEYS:
            if place in configs and key in configs[place].entries:
                return tuple(configs[place].words(key))
    return ()


def _holders(name: str) -> list[str]:
    """The name and the folders around it, from the inside out."""
    return [name, *map(str, PurePosixPath(name).parents[:-1])]


def _stems(package: Package) -> list[str]:
    inputs = (path for path in package.files if path.startswith(_JUDGED) and path.endswith(".in"))
    return [path.removesuffix(".in") for path in inputs]


def _case_name(stem: str) -> str:
    """A group that is named `input` or `out` would be read as a folder of only those."""
    _, *groups, case = stem.split("/")
    return "/".join([*(f"{name}_group" if is_role_folder(name) else name for name in groups), case])
